"""Chooses the readings that the gauge hears: each new one, and a repeat unless it is frozen."""

import math
from copy import deepcopy

from heed.motivation.gauge import Gauge

REPEAT = 5.0
"""s after which an unchanged reading is a new one, and not the last one again."""
STEPS, LEAST_FALL = 2.0, 0.03
"""A reading is frozen once driving has used so many of its steps, and at least this charge, by
more than the doubt. One that has never changed has taught no drain, and so is believed."""
STILL = 0.05
"""The effort below which the robot stands, and so may be plugged in."""


class Meter:
    def __init__(self) -> None:
        self.gauge = Gauge()
        self._reading, self._step, self._unread = math.nan, math.inf, 0.0
        self._unmisled: Gauge | None = None
        """A gauge that has not heard the repeats, which teach that nothing drains."""

    def step(self, seconds: float, reading: float | None, effort: float, *, docked: bool) -> None:
        self.gauge.advance(seconds, effort, charging=docked and effort < STILL)
        self._unread += seconds
        if reading is not None and reading != self._reading:
            self._step = abs(reading - self._reading) if self.gauge.heard else math.inf
            self._reading, self._unread, self._unmisled = reading, 0.0, None
            self.gauge.read(reading, effort)
        elif reading is not None and self._unmisled is not self.gauge:
            self._repeat(seconds, effort, docked=docked)

    def _repeat(self, seconds: float, effort: float, *, docked: bool) -> None:
        if self._unmisled and (effort >= STILL or docked):
            self._unmisled.advance(seconds, effort, charging=effort < STILL)
            charge, deviation = self._unmisled.after(0.0, 0.0)
            if self.gauge.charge - charge - deviation > max(STEPS * self._step, LEAST_FALL):
                self.gauge = self._unmisled
                return
        if self._unread >= REPEAT:
            self._unread, self._unmisled = 0.0, self._unmisled or deepcopy(self.gauge)
            self.gauge.read(self._reading, effort)
