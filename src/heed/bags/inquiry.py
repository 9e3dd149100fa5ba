"""Explains one moment of a bag. A recorded decision is looked up; only a shadow reads up to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from heed.bags.hearsay import Hearsay
from heed.bags.reading.bag import Bag
from heed.bags.reading.topics import RobotTopics, find, team_in
from heed.bags.records import Records, decision_at, has_records
from heed.errors import InputError, Origin
from heed.executive.record import rerun
from heed.executive.weights import Weights
from heed.explanation import Explanation, explain
from heed.messages.about import read_about
from heed.team.remarks import remarks

ROUNDING = 0.05
"""s past the end that are let pass, since a duration is shown rounded."""
FRESH = 1.0
"""s for which what the guard last said is taken to hold."""
RUN_UP = 20.0
"""s for which a shadow runs before the moment. It costs a fraction of a second."""


@dataclass(frozen=True)
class Answer:
    time: float
    """Of the decision, in seconds since the bag's start."""
    shadow: bool
    explanation: Explanation
    warnings: Sequence[str]


@dataclass(frozen=True)
class Inquiry:
    """The fields are those of `Replay`. A scenario or tasks call for a shadow."""

    path: Path
    weights: Path | None = None
    scenario: str | None = None
    tasks: Sequence[str] = ()
    robot: str | None = None
    namespace: str | None = None
    topics: Mapping[str, str] = field(default_factory=dict)

    def answers(self, seconds: float, node: str | None = None) -> dict[str, Answer]:
        """Return each robot's answer by its name, if the bag is a team's and none was chosen.

        Otherwise there is one answer, under an empty name.
        """
        for_one = self.namespace is not None or self.scenario or self.tasks or self.topics
        with Bag(self.path) as bag:
            if team := {} if for_one else team_in(bag):
                return {
                    name: replace(self, namespace=namespace)._answer(bag, seconds, node)
                    for name, namespace in team.items()
                }
            return {"": self._answer(bag, seconds, node)}

    def _answer(self, bag: Bag, seconds: float, node: str | None) -> Answer:
        topics = find(bag, self.namespace, self.topics)
        if not 0 <= seconds <= bag.duration + ROUNDING:
            cause = f"{seconds:g} s is outside the bag, which runs from 0 to {bag.duration:.2f} s."
            raise InputError(cause, Origin(self.path))
        decided = has_records(bag, topics)
        if decided and not (self.scenario or self.tasks):
            return self._recorded(bag, topics, seconds, node)
        # What a scenario's tasks, or recorded ones, do at a time depends on all that came before.
        start = 0.0 if decided or self.scenario else max(seconds - RUN_UP, 0.0)
        return self._shadowed(start, seconds, node)

    def _recorded(self, bag: Bag, topics: RobotTopics, seconds: float, node: str | None) -> Answer:
        message = decision_at(bag, topics, seconds)
        record = Records(bag, topics).take(message) if message else None
        if message is None or record is None:
            raise InputError(
                f"the decision at {seconds:g} s lacks its keyframe, or was recorded by a Heed that "
                "could not replay. Record heed/keyframe too, or give --scenario for a shadow.",
                Origin(self.path),
            )
        guard, takeover = "", False
        for heard in bag.decoded([topics.heed("guard_state")], seconds - FRESH, seconds):
            guard, takeover = heard.decode().reason, heard.decode().overridden
        weights, team = self._read_weights(), _remarks(bag, topics, message.time)
        explanation = explain(
            record, node, weights=weights, guard=guard, takeover=takeover, team=team
        )
        unheard = [
            f"The weights add the signal {name}, which was not recorded. It was left out."
            for name in sorted(rerun(record, weights).unheard if weights else ())
        ]
        return Answer(message.time, False, explanation, [*bag.warnings, *unheard])

    def _read_weights(self) -> Weights | None:
        if self.weights is None:
            return None
        from heed.teaching.weights_file import read_weights

        return read_weights(self.weights)

    def _shadowed(self, start: float, seconds: float, node: str | None) -> Answer:
        from heed.bags.replay import Replay

        replay = Replay(
            self.path,
            self.robot,
            self.weights,
            self.scenario,
            tasks=self.tasks,
            namespace=self.namespace,
            topics=self.topics,
        )
        last = None
        for scene in replay.since(start):
            if last and scene.time > seconds:
                break
            last = scene if scene.record else last
        if last is None or last.record is None:
            raise InputError("it has nothing for a shadow to decide on.", Origin(self.path))
        explanation = explain(last.record, node, guard=last.guard, takeover=last.takeover)
        warnings = replay.warnings
        if start:
            warnings.append(
                f"The shadow began at {start:g} s, and knows nothing from before. "
                "With --scenario, it runs from the bag's start."
            )
        if (self.scenario or self.tasks) and not (explanation.standings or explanation.fate):
            warnings.append("The shadow had no task running then.")
        return Answer(last.time, True, explanation, warnings)


def _remarks(bag: Bag, topics: RobotTopics, time: float) -> list[str]:
    if topics.bulletins and (about := next(bag.decoded([topics.heed("about")]), None)):
        with suppress(InputError):  # the decision stands without it
            muster = Hearsay(bag, topics, read_about(about.decode())).at(time)
            return remarks(muster) if muster else []
    return []
