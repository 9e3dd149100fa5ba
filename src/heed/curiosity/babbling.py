"""Motor babbling: the Curiosity Loop that chooses movements for the body model to learn from.

It goes in rounds. Each is some movements and a stop, and the body model is then fitted anew.
`curiosity.body` is 1 while that makes the model's error on new samples fall, and steps down to 0
over the rounds in which it does not. It comes back when the error outgrows what it was then.
"""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from heed.curiosity.bandit import Bandit
from heed.curiosity.body.body import Body
from heed.curiosity.body.samples import Sample
from heed.curiosity.faculty import Experience, Faculty, Learned
from heed.curiosity.loop import Loop
from heed.curiosity.movements import HOLD, Movements
from heed.curiosity.progress import learning_progress
from heed.geometry import Velocity
from heed.site import Briefing

ROUND = 10
"""Movements, of which the last is a stop."""
BOREDOM = 0.25
"""What a round without progress takes off `curiosity.body`."""
FRUITLESS, PAUSE = 10, 300.0
"""After a round of fewer samples, as under an emergency stop, it waits for so many seconds."""
REFUSED = 0.25
"""A movement that ends with less than this share of its speed has found no room."""
WATCHED = 30
"""Samples of driving by whose median error a change of the body is judged."""
CHANGED, SLIGHT = 1.5, 0.03
"""It has changed if that is so many times the usual one, plus this share of the top speeds."""
MOVING = 0.1
"""The share of a top speed below which a command says little about the body."""
BEAT = 0.5
"""s between two reports of `curiosity.body`."""


@dataclass(frozen=True)
class _Try:
    name: str
    began: float
    samples: list[Sample] = field(default_factory=list)


class Babbling(Faculty):
    """It steps after `body`, and asks for movements only while the node `babble` has the wheels."""

    def __init__(self, body: Body, briefing: Briefing, rng: np.random.Generator) -> None:
        self._body = body
        self._limits = np.array([briefing.robot.max_forward, briefing.robot.max_turn])
        self._movements = Movements(briefing.robot, rng)
        bandit = Bandit(rng, memory=2 * ROUND, hope=1.0, spread=0.05)
        self._loop = Loop(self._movements, bandit)
        self._left, self._usual = 1.0, 0.0
        self._outdated = False
        self._try: _Try | None = None
        self._tries = 0
        self._errors: list[float] = []
        self._earlier_errors: list[float] = []
        self._watched: deque[float] = deque(maxlen=WATCHED)
        self._paused_at = self._reported_at = -math.inf

    def step(self, experience: Experience) -> Mapping[str, float]:
        now, sample = experience.percepts.time, self._body.sample
        if sample and not self._left:
            self._watch(sample)
        if experience.winners.get("forward") == "babble" and self._curiosity(now):
            forward, turn = self._babble(now, sample, experience.command)
        elif self._try:
            self._close(now, self._try)  # so that it gives up if it is always cut short
            self._try, forward, turn = None, 0.0, 0.0
        elif 0 <= now - self._reported_at < BEAT:
            return {}
        else:
            self._reported_at = now
            return {"curiosity.body": self._curiosity(now)}
        left = self._curiosity(now)
        return {"curiosity.body": left, "babble.forward": forward, "babble.turn": turn}

    def learned(self) -> Learned:
        return {"state": np.array([self._left, self._usual, self._outdated])}

    def recall(self, learned: Learned) -> None:
        state = learned.get("state", np.empty(0)).astype(float)
        if not (state.shape == (3,) and 0 <= state[0] <= 1 and 0 <= state[1] < math.inf):
            raise ValueError("what babbling has learned is damaged")
        self._left, self._usual, self._outdated = float(state[0]), float(state[1]), bool(state[2])

    def _curiosity(self, now: float) -> float:
        return 0.0 if 0 <= now - self._paused_at < PAUSE else self._left

    def _babble(self, now: float, sample: Sample | None, sent: Velocity) -> Velocity:
        if self._outdated:  # samples of the body as it was would hold the model back
            self._outdated = False
            self._body.forget()
            self._movements.forget()
        commands, barred = self._movements.commands, 0.0
        if tried := self._try:
            if sample and any(sample.command):
                tried.samples.append(sample)
            asked = commands[tried.name]
            if 0 <= now - tried.began < HOLD:
                return asked
            self._close(now, tried)
            barred = asked.forward if abs(sent.forward) < REFUSED * abs(asked.forward) else 0.0
        stops = self._tries == ROUND - 1 or not self._curiosity(now)
        costs = {
            name: 1 / promise
            for name, promise in self._movements.promises(sent).items()
            if (commands[name] == Velocity()) == stops and commands[name].forward * barred <= 0
        }
        self._try = _Try(self._loop.choose(costs), now)
        return commands[self._try.name]

    def _close(self, now: float, tried: _Try) -> None:
        self._loop.close(tried.name, tried.samples)
        self._errors += map(self._error, tried.samples)
        self._tries = (self._tries + 1) % ROUND
        if self._tries:
            return
        errors, self._errors = self._errors, []
        if len(errors) < FRUITLESS:
            self._paused_at = now
            return
        falling = learning_progress(self._earlier_errors + errors) > 0
        self._left = 1.0 if falling else max(self._left - BOREDOM, 0.0)
        self._earlier_errors, self._usual = errors, median(errors)
        self._body.refit()

    def _watch(self, sample: Sample) -> None:
        if (np.abs(sample.command) < MOVING * self._limits).all():
            return
        self._watched.append(self._error(sample))
        if len(self._watched) == WATCHED and median(self._watched) > CHANGED * self._usual + SLIGHT:
            self._left, self._outdated, self._earlier_errors = 1.0, True, []
            self._watched.clear()

    def _error(self, sample: Sample) -> float:
        """Return how far the model is off, as a share of the top speeds.

        A load shows between the command and the odometry; a worn wheel, only to the lidar.
        """
        model, seen = self._body.model, sample.lidar
        missed = np.subtract(model.ground(sample.odometry), seen) / self._limits if seen else ()
        return math.hypot(model.error(sample), *missed)
