"""Makes scenes of what was heard, as of a bag, and only when somebody looks."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from heed.bags.playback import AFTERMATH, STALE, Playback
from heed.bags.reading import topics as stored
from heed.bags.reading.bag import Topic as StoredTopic
from heed.console.source import Snapshot
from heed.errors import InputError
from heed.messages.standpoints import read_feared, read_standpoint
from heed.pages.timeline import Timeline
from heed.perception.percepts import Sweep, View
from heed.ros import topics
from heed.ros.console.tape import Heard, Tape
from heed.ros.topics import Topic
from heed.scene import Scene

JOINED = (topics.DECISION, topics.KEYFRAME, topics.PERCEPTS, topics.GUARD_STATE, topics.MOOD)
KEPT = (*JOINED, topics.STANDPOINT, topics.FEARED)
MOST_BYTES = 64 << 20
"""About ten minutes of a usual mission."""
RUN_UP = 0.5
"""s that are played ahead of a moment, for its sweep and its view."""
STRIDE, EFFORT = 0.5, 0.015
"""s of a backlog that are played at once, and s of work after which others get their turn."""

T = TypeVar("T")


class Sight(NamedTuple):
    """A scene, with the last sweep and view up to it and their times."""

    scene: Scene
    sweep: Sweep | None = None
    swept: float = -math.inf
    view: View | None = None
    viewed: float = -math.inf

    def then(self, scene: Scene) -> "Sight":
        sight, percepts = self._replace(scene=scene), scene.percepts
        if percepts and percepts.sweep:
            sight = sight._replace(sweep=percepts.sweep, swept=scene.time)
        if percepts and percepts.view:
            sight = sight._replace(view=percepts.view, viewed=scene.time)
        return sight


class History:
    def __init__(self) -> None:
        self.tape, self.timeline = Tape(MOST_BYTES), Timeline()
        self._playback, self._played = _playback(), 0.0
        self._latest = Sight(Scene(0.0))
        self._read: dict[str, tuple[Heard, Any]] = {}

    def catch_up(self, now: float) -> None:
        """Add the next scenes to the timeline."""
        deadline = monotonic() + EFFORT
        while self._played < now and monotonic() < deadline:
            self._advance(now)

    def _advance(self, now: float) -> None:
        after = max(self._played, self.tape.start)
        until = min(after + STRIDE, now)
        for scene in self._play(self._playback, after, until, resumes=after > self._played):
            self.timeline.add(scene)
            self._latest = self._latest.then(scene)
        if until - self._latest.scene.time > STALE:  # the timeline goes on without a robot
            self.timeline.add(Scene(until))
        self._played = until

    def sight(self, time: float) -> Sight:
        """Return the last up to a time; an empty one if there is none in the second before."""
        sight = self._latest
        if not sight.scene.time <= time <= self._played:
            sight = Sight(Scene(time))
            for scene in self._play(_playback(), time - RUN_UP, time + AFTERMATH, resumes=True):
                sight = sight.then(scene) if scene.time <= time else sight
        return sight if time - sight.scene.time <= STALE else Sight(Scene(time))

    def snapshot(self, sight: Sight) -> Snapshot:
        time = sight.scene.time + AFTERMATH
        return Snapshot(
            sight.scene,
            standpoint=self.last(topics.STANDPOINT, time, read_standpoint, within=2 * STALE),
            sweep=sight.sweep if time - sight.swept <= STALE else None,
            feared=self.last(topics.FEARED, time, read_feared),
            stopped=bool((guard := self.guard_state(time)) and guard.stopped),
        )

    def guard_state(self, time: float) -> Any:
        return self.last(topics.GUARD_STATE, time, lambda state: state)

    def last(
        self, topic: Topic, time: float, read: Callable[[Any], T], within: float = math.inf
    ) -> T | None:
        """Return what a topic said last, unless it is old or damaged. A topic has one `read`."""
        if (heard := self.tape.last(topic, time)) and time - heard.time <= within:
            with suppress(InputError, ValueError):
                if self._read.get(topic.name, (None,))[0] is not heard:
                    self._read[topic.name] = heard, read(heard.decode())
                value: T = self._read[topic.name][1]
                return value
        return None

    def _play(
        self, playback: Playback, after: float, until: float, *, resumes: bool
    ) -> Iterable[Scene]:
        messages = self.tape.between(JOINED, after, until)
        # A decision may overtake its keyframe, which is sent reliably.
        keyframes = [each for each in messages if each.topic == topics.KEYFRAME.name]
        earlier = [self.tape.last(each, after) for each in (topics.KEYFRAME, topics.MOOD)] * resumes
        with suppress(InputError):  # of a damaged keyframe, which leaves a hole
            for played in playback.play([*filter(None, earlier), *keyframes, *messages]):
                yield played.scene


def _playback() -> Playback:
    own = {t.name.removeprefix("heed/"): StoredTopic(t.name, t.type_name, 1) for t in JOINED}
    return Playback(None, stored.RobotTopics("", own))
