"""Learns which expression makes people stop and look, while the robot asks for help.

A try shows one expression for ten pictures, a second apart. Its outcome is the number of
newcomers: the rises in the count of faces, so that whoever was there already earns it nothing.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from heed.arrays import ByteArray
from heed.curiosity.bandit import Bandit
from heed.curiosity.faculty import Experience, Faculty, Learned
from heed.curiosity.loop import Loop
from heed.perception.faces import FaceCounter
from heed.plea import CHOSEN, EXPRESSIONS, RESOURCE, SHOWN
from heed.site import Briefing

PERIOD, EARLY = 1.0, 0.25
"""s between pictures, and by which one may come early, as experiences lag behind a host's clock."""
BLIND = 5.0
"""s without a picture after which a try is given up."""
PICTURES, SETTLING = 10, 2
"""In a try, and at its start, where a new face was not won by this expression."""
STEADYING = 4
"""A face is there while it is in two of so many pictures: the detector misses some."""
NEAR = 6
"""A try that wins nobody counts only within so many tries of one that wins somebody."""
MEMORY, HOPE, SPREAD = 200.0, -0.5, 0.55
"""The bandit's: in tries, and in standard deviations. Most expressions do worse than the usual."""
HABIT = 50.0
"""Tries over which the usual turnout is averaged."""


class Turnout:
    """Predicts a try's newcomers by their running mean, and pays the error in standard deviations.

    So a busy hour favours no expression, and one bandit suits a corridor and a fair alike.
    """

    def __init__(self) -> None:
        self.moments = np.array([1.0, 0.5, 0.5])
        """The faded sums of 1, of the newcomers, and of their square; at first, one vague try."""

    def learn(self, action: str, outcome: int) -> float:
        self.moments = self.moments * (1 - 1 / HABIT) + (1, outcome, outcome**2)
        _, mean, square = self.moments / self.moments[0]
        return float(outcome - mean) / math.sqrt(max(square - mean**2, 1 / HABIT))


@dataclass
class _Try:
    expression: str
    pictures: int = 0
    newcomers: int = 0


class Appeal(Faculty):
    """`count` gives the number of faces in a picture; by default, it is a `FaceCounter`."""

    def __init__(
        self,
        briefing: Briefing,
        rng: np.random.Generator,
        count: Callable[[ByteArray], int] | None = None,
    ) -> None:
        self._has_camera = briefing.robot.camera is not None
        self._count = count or FaceCounter()
        self._turnout = Turnout()
        self._bandit = Bandit(rng, EXPRESSIONS, memory=MEMORY, hope=HOPE, spread=SPREAD)
        self._loop = Loop(self._turnout, self._bandit)
        self.favourite = EXPRESSIONS[0]
        """The best guess: the expression that the bandit has lately chosen most."""
        self._watching, self._looked = False, -math.inf
        self._try: _Try | None = None
        self._counts: deque[int] = deque(maxlen=STEADYING)
        self._present = 0
        self._unwitnessed: deque[str] = deque(maxlen=NEAR)
        """The last tries, if nobody seemed to be about. They count if somebody comes now."""
        self._since_somebody = math.inf

    def wants_picture(self, now: float, activations: Mapping[str, float]) -> bool:
        return self._watching and abs(now - self._looked) >= PERIOD - 1e-6

    def step(self, experience: Experience) -> Mapping[str, float]:
        asking = RESOURCE in experience.winners
        self._watching = asking and self._has_camera and experience.signals.get(SHOWN, 0.0) > 0.5
        waited = abs(experience.percepts.time - self._looked)
        if self._try and (not self._watching or waited > BLIND):
            self._break_off()
        if not asking:
            return {}
        if self._watching and experience.picture is not None and waited >= PERIOD - EARLY:
            self._looked = experience.percepts.time
            self._see(self._count(experience.picture))
        return {
            CHOSEN: EXPRESSIONS.index(self._try.expression if self._try else self.favourite) + 1
        }

    def learned(self) -> Learned:
        return self._bandit.learned() | {"turnout": self._turnout.moments.copy()}

    def recall(self, learned: Learned) -> None:
        moments = learned.get("turnout", np.zeros(0)).astype(float)
        if moments.shape != (3,) or not np.isfinite(moments).all() or (moments < 0).any():
            raise ValueError("the turnout must be three finite sums, none of them negative")
        self._bandit.recall(learned)
        self._turnout.moments = moments
        self._name_favourite()

    def _see(self, faces: int) -> None:
        self._counts.append(faces)
        before, self._present = self._present, sorted(self._counts)[-2:][0]
        current = self._try = self._try or self._next_try()
        current.pictures += 1
        if current.pictures > SETTLING and len(self._counts) == STEADYING:
            current.newcomers += max(self._present - before, 0)
        if current.pictures == PICTURES:
            self._judge(current)
            self._try = self._next_try()

    def _next_try(self) -> _Try:
        return _Try(self._loop.choose(dict.fromkeys(EXPRESSIONS, 1.0)))

    def _judge(self, ended: _Try) -> None:
        """Learn from a try, unless nobody was about.

        To drop every try that won nobody would hide the failures, and make all expressions look
        alike. To keep them all would let one empty night wipe out what the day has taught.
        """
        self._since_somebody = 0 if ended.newcomers else self._since_somebody + 1
        if self._since_somebody > NEAR:
            self._unwitnessed.append(ended.expression)
            return
        while self._unwitnessed:
            self._loop.close(self._unwitnessed.popleft(), 0)
        self._loop.close(ended.expression, ended.newcomers)
        self._name_favourite()

    def _name_favourite(self) -> None:
        # Not the highest value, which may be that of one lucky try.
        self.favourite = max(EXPRESSIONS, key=self._bandit.tries().__getitem__)

    def _break_off(self) -> None:
        self._try, self._since_somebody = None, math.inf
        self._counts.clear()
        self._unwitnessed.clear()
