"""The teaching stage: it watches, gathers each takeover, and has the weights fitted to it."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from typing import Literal, NamedTuple

import numpy as np

from heed.arrays import FloatArray
from heed.errors import InputError, suggest
from heed.executive.syntax import parse_call
from heed.executive.weights import Weights, schema_of
from heed.geometry import Velocity
from heed.robot import Robot
from heed.settings.teaching import TeachingSettings
from heed.teaching.course import Course
from heed.teaching.cues import Kind
from heed.teaching.demonstration import Demonstration
from heed.teaching.lag import Lag
from heed.teaching.moments import DIGITS, Moment
from heed.teaching.questions import approvals, corrections
from heed.teaching.swerves import without_recoveries
from heed.teaching.takeovers import MOST_FRAMES, Sample, Takeover, as_frames, thinned
from heed.teaching.verdict import Verdict, judge

WATCH_PERIOD = 0.25
"""s between the moments that are kept while the person only watches."""
DOUBT = 1.0
"""s before a takeover that are no approval: the person was already reaching for the stick."""
REFIT = 0.5
"""s of steering between fits, for as long as the executive still chooses otherwise."""
NAMING = 2.0
"""s of steering that naming the right winner counts for."""


class Remark(NamedTuple):
    """Something to tell the person."""

    kind: Literal["learned", "added", "agreed", "unexplained", "kept", "forgotten", "shown"]
    text: str


def require_torch(purpose: str = "teaching") -> None:
    if find_spec("torch") is None:
        raise InputError(f"{purpose} needs PyTorch. Run `make teach`, or see docs/teaching.md.")


def sigma_of(robot: Robot, settings: TeachingSettings) -> FloatArray:
    """Return how far a person's command may be from what they mean, in (m/s, rad/s)."""
    ranges = [robot.max_forward + robot.max_reverse, 2 * robot.max_turn]
    return np.array([settings.tolerance * each for each in ranges])


class Tutor:
    """A step that fits takes a tenth of a second or more, so it belongs off the control path."""

    def __init__(
        self,
        course: Course,
        robot: Robot,
        settings: TeachingSettings,
        save: Callable[[], None] = lambda: None,
        *,
        live: bool = True,
    ) -> None:
        """Go on with a course.

        Args:
            save: called whenever the course has changed.
            live: also fit while a takeover lasts, so that the robot yields before it ends. What is
                learned in the end is the same.
        """
        require_torch()
        self.course = course
        self.weights = course.weights
        """What the executive should use: during a takeover, ahead of the course's."""
        self.remarks: list[Remark] = []
        """The host empties it."""
        self.on_order: Callable[[Kind, str], None] = lambda kind, node: None
        """Hears of each keep, forget and prefer, for a host that records them."""
        self._settings, self._save, self._live = settings, save, live
        self._sigma = sigma_of(robot, settings)
        self._lesson = 1 + max((takeover.lesson for takeover in course.takeovers), default=0)
        self._watched: list[Sample] = []
        self._recent: deque[Sample] = deque()
        self._steered: list[Sample] = []
        self._lag = Lag(settings.lag)
        self._latest: Callable[[], Moment] | None = None
        self._now = self._refit = -math.inf
        if course.takeovers and course.takeovers[-1].after is None:
            self._fit_last()

    def step(
        self,
        now: float,
        moment: Callable[[], Moment],
        joy: Velocity | None,
        *,
        teaches: bool = True,
    ) -> None:
        """Take in one cycle.

        Args:
            moment: gives the cycle; called only if it is wanted.
            joy: the person's command while they hold the wheels.
            teaches: False for a cycle that says nothing of what the person wants, as when they
                only move the robot out of the way.
        """
        now = round(now, DIGITS)
        seconds, self._now, self._latest = min(abs(now - self._now), WATCH_PERIOD), now, moment
        if joy is None:
            self.release()
            if teaches:
                self._watch(now, moment)
            return
        self._recent.clear()
        seen = self._lag.answered(now, moment())
        if seen and teaches and math.isfinite(sum(joy)):
            self._steer(Sample(seen, seconds, joy))

    def imitate(self, cycles: Iterable[tuple[Moment, Velocity | None]]) -> None:
        """Learn from a whole drive by hand, as one takeover. A command of None says nothing."""
        shown = Demonstration(cycles, self._sigma, self._settings.lag)
        self.remarks.append(Remark("shown", str(shown)))
        if shown.teaches and (frames := tuple(as_frames(shown.samples, approved=False))):
            course = self.course
            course.takeovers.append(Takeover(self._lesson, frames, course.base, course.weights))
            self._fit_last()

    def release(self) -> None:
        """End the takeover, if there is one, and learn from it."""
        if self._steered:
            self._conclude(self._steered)
        self.abandon()

    def abandon(self) -> None:
        """End the takeover and learn nothing from it, as when the pad has frozen."""
        self._steered, self._refit, self.weights = [], -math.inf, self.course.weights
        self._lag.clear()

    def name_winner(self, name: str) -> None:
        """Teach that a node or schema, or what runs below it, should have the wheels now."""
        self.on_order("prefer", name)
        self.release()
        name = str(parse_call(name))
        if self._latest is None:
            raise InputError("the executive has not decided anything yet")
        moment = self._latest()
        lines = [moment.situation.above(part.name)[1:] for part in moment.situation.contenders]
        named = [any(name in (node, schema_of(node)) for node in line) for line in lines]
        if not any(named):
            hint = suggest(name, (node for line in lines for node in line), otherwise="Nothing is.")
            raise InputError(f"'{name}' is not contending for the wheels now. {hint}")
        self._recent.clear()
        self._conclude([Sample(moment, NAMING, None, named)])

    def keep(self) -> None:
        """End the lesson. What is taught from now on is a new one, which is undone by itself."""
        self.on_order("keep", "")
        self.release()
        self._lesson += 1
        self.remarks.append(Remark("kept", "kept this lesson"))

    def begin_again(self) -> None:
        """Hear that the run starts afresh: the next takeover may well correct what was watched."""
        self.release()
        self._watched.clear()
        self._recent.clear()

    def forget(self, *, whole_lesson: bool = False) -> None:
        """Take back the takeover that is under way, or else the last one since `keep`.

        With `whole_lesson`, take back all of those.
        """
        self.on_order("forget", "")
        takeovers, text = self.course.takeovers, "forgot the last takeover"
        if whole_lesson:
            text = "undid this lesson"
        taught = takeovers and takeovers[-1].lesson == self._lesson
        if taught and (whole_lesson or not self._steered):
            self.course.undo(whole_lesson=whole_lesson)
            self._save()
        elif not self._steered:
            text = "nothing to forget in this lesson; `heed weights undo` takes back an earlier one"
        self.abandon()
        # What was watched since was driven by weights that are gone.
        self._watched.clear()
        self._recent.clear()
        self.remarks.append(Remark("forgotten", text))

    def _watch(self, now: float, moment: Callable[[], Moment]) -> None:
        if self._recent and abs(now - self._recent[-1].moment.time) < WATCH_PERIOD - 1e-6:
            return
        seen = moment()
        self._recent.append(Sample(seen, WATCH_PERIOD, seen.chosen, seen.winning))
        while abs(now - self._recent[0].moment.time) > DOUBT:
            if len((old := self._recent.popleft()).moment.proposals) > 1:
                self._watched.append(old)
        if len(self._watched) > 20 * MOST_FRAMES:
            self._watched = thinned(self._watched, 10 * MOST_FRAMES)

    def _steer(self, sample: Sample) -> None:
        self._steered.append(sample)
        if len(self._steered) > 50 * MOST_FRAMES:
            self._steered = thinned(self._steered, 25 * MOST_FRAMES)
        if not self._live:
            return
        seconds = sum(each.seconds for each in self._steered)
        if seconds >= max(self._refit, REFIT):
            self._refit = max(seconds + REFIT, 1.25 * seconds)
            lately = judge(self._steered[-round(REFIT / sample.seconds) :], self._sigma)
            if lately.corrects and judge(self._steered, self._sigma).explained:
                fitted = self._fitted([*self.course.takeovers, self._takeover(self._steered)])
                self.weights = fitted.after or self.weights

    def _conclude(self, samples: list[Sample]) -> None:
        verdict = judge(samples, self._sigma)
        if not verdict.explained:
            text = "no behaviour would have done that, so nothing was changed"
            self.remarks.append(Remark("unexplained", text))
        elif not verdict.had_rivals:
            self.remarks.append(Remark("agreed", f"{verdict.wanted} would have done that anyway"))
        else:
            self.course.takeovers.append(self._takeover(samples))
            self._watched = []
            self._save()  # before the fit, so that nothing is lost if the process dies in it
            before = self.course.weights
            self._fit_last()
            self._report(judge(self._corrective(samples) or samples, self._sigma), before)

    def _takeover(self, samples: list[Sample]) -> Takeover:
        watched = approvals(thinned(self._watched, MOST_FRAMES))
        steered = self._corrective(samples)
        frames = as_frames(watched, approved=True) + as_frames(steered, approved=False)
        return Takeover(self._lesson, tuple(frames), self.course.base, self.course.weights)

    def _corrective(self, samples: list[Sample]) -> list[Sample]:
        return list(without_recoveries(corrections(samples, self._sigma), self._sigma))

    def _fitted(self, takeovers: list[Takeover]) -> Takeover:
        from heed.teaching.learner import learn  # imports torch

        return learn(takeovers, self._sigma, self._settings)

    def _fit_last(self) -> None:
        takeovers = self.course.takeovers
        takeovers[-1] = self._fitted(takeovers)
        self.weights = self.course.weights = takeovers[-1].after or self.weights
        self._save()

    def _report(self, verdict: Verdict, before: Weights) -> None:
        if verdict.overruled:
            text = f"learned to prefer {verdict.wanted} to {verdict.overruled} here"
            self.remarks.append(Remark("learned", text))
        else:
            self.remarks.append(Remark("agreed", f"{verdict.wanted} would have done that anyway"))
        for node, kind, signal in self.weights.added.keys() - before.added.keys():
            effect = "stimulates" if kind == "stimuli" else "inhibits"
            text = f"the corrections depend on {signal}, which now {effect} {node}"
            self.remarks.append(Remark("added", text))
