"""A simulated lidar, with the faults of the real one that its profile describes."""

import math

import numpy as np

from heed.geometry import Pose
from heed.readings import Scan
from heed.robot import LidarProfile
from heed.sim.arena import Arena
from heed.sim.rays import Fan

NO_RETURN = {"zero": 0.0, "nan": math.nan, "inf": math.inf}


class Lidar:
    def __init__(self, profile: LidarProfile, arena: Arena, random: np.random.Generator) -> None:
        self._profile = profile
        self._arena = arena
        self._random = random
        self._increment = math.tau / profile.beams
        self._fan = Fan(np.arange(profile.beams) * self._increment - math.pi)
        # The fan begins at −π and the scan at 0.
        self._mount = profile.mount.then(Pose(yaw=math.pi))

    def scan(self, stamp: float, body: Pose, *, blind: bool) -> Scan:
        """Return a whole turn, taken in an instant. A blind lidar gets no return at all."""
        profile = self._profile
        ranges = np.minimum(*self._arena.cast(self._fan, body.then(self._mount), profile.range_max))
        ranges += self._random.normal(0, profile.noise, profile.beams)
        lost = (ranges < profile.range_min) | (ranges > profile.range_max) | blind
        if profile.dropout:
            lost |= self._random.random(profile.beams) < profile.dropout
        ranges[lost] = NO_RETURN[profile.no_return]
        limits = profile.range_min, profile.range_max
        return Scan(stamp, 0.0, self._increment, *limits, ranges.astype(np.float32))
