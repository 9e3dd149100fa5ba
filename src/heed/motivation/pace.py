"""Learns what a metre costs this robot here: among people or under another driver, it is slower."""

import math

from heed.robot import Robot

FIRST_SLOWNESS, FIRST_METRES = 1.2, 5.0
"""The time that a way takes over that at top speed, at first, and the m that this counts as."""
MEMORY = 60.0
"""m after which a metre counts 1/e as much."""
CREEP = 0.02
"""m/s below which the robot does not get on."""
HELD_UP = 10.0
"""s of each halt that count as part of the way. The rest is taken to be on purpose."""


class Pace:
    def __init__(self, robot: Robot) -> None:
        self._metres = FIRST_METRES
        self._seconds = self._effort = FIRST_SLOWNESS * FIRST_METRES / robot.max_forward
        self._halted = math.inf

    def advance(self, seconds: float, speed: float, effort: float) -> None:
        self._halted = self._halted + seconds if speed < CREEP else 0.0
        if self._halted <= HELD_UP:
            kept = math.exp(-speed * seconds / MEMORY)
            self._metres = kept * self._metres + speed * seconds
            self._seconds = kept * self._seconds + seconds
            self._effort = kept * self._effort + effort * seconds

    def cost(self, metres: float) -> tuple[float, float]:
        """Return the s that a way takes, and the integral of the effort over them."""
        return metres * self._seconds / self._metres, metres * self._effort / self._metres
