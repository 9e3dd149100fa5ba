"""Energy by prediction: the chance of reaching the charger, and when the charge is enough."""

import math
from collections.abc import Mapping
from statistics import NormalDist

from heed.motivation.gauge import Gauge
from heed.motivation.pace import Pace
from heed.perception.percepts import Percepts
from heed.robot import Robot

DETOUR, DELAY = 1.1, 20.0
"""The way that is driven over the one that was planned, and the s of being held up on it."""
DOUBT = 0.004
"""The least deviation of the charge on arrival, which keeps the chance from jumping."""
STILL = 0.05
"""The effort below which a robot at its charger is taken to be charging."""
FULL, LEAST_GAIN = 0.98, 0.15
"""The charge that is always enough, and the least that makes a stop at the charger worth it."""
NEARLY_FULL, RISE, LEVELLED = 0.8, 0.01, 900.0
"""Above this charge, a battery that has not risen by so much in so many s will take no more."""
REPEAT = 5.0
"""s after which an unchanged reading is a new one, and not the last one again."""
COMMIT = 1.0
"""s for which `recharge` has to hold the wheels before it keeps them."""


class Energy:
    def __init__(self, robot: Robot, reserve: float) -> None:
        self._robot = robot
        self._reserve = reserve
        self._gauge = Gauge()
        self._pace = Pace(robot)
        self._reading, self._unread, self._winning = math.nan, 0.0, 0.0
        self._arrived_with: float | None = None
        self._risen_to, self._level_for = 0.0, 0.0

    def step(
        self, seconds: float, percepts: Percepts | None, signals: Mapping[str, float]
    ) -> dict[str, float]:
        """Return the `energy.` signals. A battery that has never been heard is taken to be full."""
        gauge, robot = self._gauge, self._robot
        forward, turn = percepts.velocity if percepts else (0.0, 0.0)
        effort = min(max(abs(forward) / robot.max_forward, abs(turn) / robot.max_turn), 1.0)
        way = signals.get("charger.way", 0.0)
        gauge.advance(seconds, effort, charging=way == 0 and effort < STILL)
        self._pace.advance(seconds, abs(forward), effort)
        self._unread += seconds
        reading = percepts.battery if percepts else None
        if reading is not None and (reading != self._reading or self._unread >= REPEAT):
            self._reading, self._unread = reading, 0.0
            gauge.read(reading, effort)

        recharging = signals.get("charger.claim", 0.0)
        if recharging == 1 or (recharging and self._winning >= COMMIT):
            self._winning += seconds
        else:
            self._winning, self._arrived_with = 0.0, None
        if self._winning and way == 0 and self._arrived_with is None:
            self._arrived_with = gauge.charge
        self._level_for += seconds
        if self._arrived_with is None or gauge.charge > self._risen_to + RISE:
            self._risen_to, self._level_for = gauge.charge, 0.0
        later = signals.get("charger.later", 0.0) if gauge.charge < FULL - LEAST_GAIN else 0.0
        return {
            "energy.chance": self._chance(max(way, later)) if gauge.heard else 1.0,
            "energy.low": (1 - gauge.charge) ** 3,
            "energy.committed": float(self._winning >= COMMIT),
            "energy.enough": float(self._is_enough(signals.get("work.ahead", math.inf))),
        }

    def _chance(self, metres: float) -> float:
        """Return the chance of having the reserve left after driving so far."""
        seconds, effort = self._pace.cost(DETOUR * metres)
        mean, deviation = self._gauge.after(seconds + DELAY, effort)
        return NormalDist(self._reserve, math.hypot(deviation, DOUBT)).cdf(mean)

    def _is_enough(self, work: float) -> bool:
        if self._arrived_with is None:
            return False
        charge = self._gauge.charge
        covered = 0 < work < math.inf and self._chance(work) > 0.999
        full = charge >= (NEARLY_FULL if self._level_for > LEVELLED else FULL)
        return full or (covered and charge >= self._arrived_with + LEAST_GAIN)
