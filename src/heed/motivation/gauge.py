"""Learns this robot's battery: its charge, how fast it drains and fills, and how it sags.

A Kalman filter over x = (charge, idle, driving, filling, sag), with effort u from 0 to 1:

    d charge / dt = −(idle + driving·u), or `filling` while the robot stands at its charger
    reading = charge − sag·u + noise
"""

import math

import numpy as np

CHARGE, IDLE, DRIVING, FILLING, SAG = range(5)
PRIOR = np.array([1.0, 1 / 30_000, 1 / 8_000, 1 / 7_200, 0.0])
PRIOR_SPREAD = np.array([1.0, 1 / 4_000, 1 / 1_500, 1 / 600, 0.05])
"""A TurtleBot's figures, and wide enough for a battery that lasts ten minutes."""
WANDER = np.array([2e-4, 1e-7, 1e-6, 5e-6, 1e-4])
"""Of each, in a second's square root: a voltage is not linear in the charge."""
LEAST_NOISE, FIRST_NOISE, NOISE_MEMORY = 0.004, 0.02, 50
"""The deviation of a reading, which may come in whole percents, and the readings that tell it."""
OUTLYING, SWAPPED = 5.0, 6
"""Deviations that make a reading an outlier, and as many in a row that mean another battery."""

_STEADY, _DIFFUSION = np.eye(len(PRIOR)), np.diag(WANDER**2)


class Gauge:
    def __init__(self) -> None:
        self.heard = False
        self._x = PRIOR.copy()
        self._covariance = np.diag(PRIOR_SPREAD**2)
        self._noise = FIRST_NOISE**2
        self._surprise = 0.0
        self._outliers = 0

    @property
    def charge(self) -> float:
        return min(max(float(self._x[CHARGE]), 0.0), 1.0)

    def drained_while_charging(self, gain: float) -> float:
        """Return the charge that standing still takes while a like battery gains so much."""
        idle, filling = self._x[IDLE], max(self._x[FILLING], PRIOR[FILLING])
        return max(float(gain * idle / filling), 0.0)

    def advance(self, seconds: float, effort: float, *, charging: bool) -> None:
        if not self.heard:
            return
        step = _STEADY.copy()
        step[CHARGE, IDLE:SAG] = (0, 0, seconds) if charging else (-seconds, -seconds * effort, 0)
        self._x = step @ self._x
        self._x[CHARGE] = self.charge
        self._covariance = step @ self._covariance @ step.T + _DIFFUSION * seconds

    def read(self, reading: float, effort: float) -> None:
        if not self.heard or self._outliers >= SWAPPED:
            self.heard, self._x[CHARGE], self._outliers = True, reading, 0
            self._covariance[CHARGE, :] = self._covariance[:, CHARGE] = 0.0
            self._covariance[CHARGE, CHARGE] = PRIOR_SPREAD[SAG] ** 2
        observed = np.array([1.0, 0, 0, 0, -effort])
        surprise, shared = reading - observed @ self._x, self._covariance @ observed
        variance = observed @ shared + max(self._noise, LEAST_NOISE**2)
        # From differences, so that an error of the model is not taken for noise.
        self._noise += ((surprise - self._surprise) ** 2 / 2 - self._noise) / NOISE_MEMORY
        self._surprise = surprise
        self._outliers = self._outliers + 1 if surprise**2 > OUTLYING**2 * variance else 0
        # A reading that is stuck at full says nothing of how fast the battery fills or drains.
        if not self._outliers and (reading < 1 or self.charge < 0.99):
            self._x += shared * surprise / variance
            self._covariance -= np.outer(shared, shared) / variance

    def after(self, seconds: float, effort: float) -> tuple[float, float]:
        """Return the charge's mean and deviation after `seconds`, with `effort` = ∫u dt."""
        weights = np.array([1.0, -seconds, -effort, 0, 0])
        mean = min(float(weights @ self._x), self.charge)
        return mean, math.sqrt(max(weights @ self._covariance @ weights, 0.0))
