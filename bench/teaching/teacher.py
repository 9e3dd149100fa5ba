"""A simulated person at the joypad: late, shaky, and now and then mistaken."""

import math
from collections import deque

import numpy as np

from bench.teaching.lessons import Lesson, Style
from heed.geometry import Velocity
from heed.sim.simulation import Simulation

PERIOD = 0.05
"""s of a cycle."""
MISTAKES = 0.1
"""The share of takeovers in which the teacher does the opposite of the lesson."""
SHAKE, SHAKE_TIME = np.array([0.025, 0.2]), 0.3
"""The deviation of the stick, in m/s and rad/s, and the s for which an error lasts."""
GLANCE = 0.3
"""s for which the robot has to do wrong before it is noticed."""
HOLD = (1.5, 3.0)
"""s for which the stick is held."""


def draw_style(random: np.random.Generator) -> Style:
    uniform = random.uniform
    return Style(uniform(0.2, 0.6), uniform(0.6, 1.0), uniform(1.0, 2.5), uniform() < 0.5)


class Teacher:
    """Watches one run."""

    def __init__(
        self, lesson: Lesson, style: Style, random: np.random.Generator, mistakes: float
    ) -> None:
        self.seconds = 0.0
        """Of joypad time so far."""
        self._lesson, self._style, self._random, self._mistakes = lesson, style, random, mistakes
        self._hand: deque[Velocity | None] = deque([None] * round(style.delay / PERIOD))
        self._wrong_for = self._holding = 0.0
        self._mistaken = False
        self._shake = np.zeros(2)

    @property
    def busy(self) -> bool:
        return any(self._hand)

    def take_over(self, seconds: float) -> None:
        self._holding, self._mistaken = seconds, self._random.uniform() < self._mistakes

    def step(self, sim: Simulation) -> Velocity | None:
        """Return the stick's command for this cycle, or None if the teacher only watches."""
        if self._holding <= 0:
            wrong = not self.busy and self._lesson.objects(sim)
            self._wrong_for = self._wrong_for + PERIOD if wrong else 0.0
            if self._wrong_for >= GLANCE:
                self.take_over(self._random.uniform(*HOLD))
        self._hand.append(self._command(sim) if self._holding > 0 else None)
        self._holding -= PERIOD
        joy = self._hand.popleft()
        self.seconds += PERIOD * (joy is not None)
        return joy

    def _command(self, sim: Simulation) -> Velocity:
        kept = math.exp(-PERIOD / SHAKE_TIME)
        self._shake = kept * self._shake + math.sqrt(1 - kept**2) * self._random.normal(0, SHAKE)
        wish = self._lesson.wish(sim, self._style, mistaken=self._mistaken)
        limits = np.array([sim.site.robot.max_forward, sim.site.robot.max_turn])
        return Velocity(*np.clip(wish + self._shake, -limits, limits).tolist())
