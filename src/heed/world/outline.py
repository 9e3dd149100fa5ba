"""The space that one sweep saw to be free, as a range for each degree around the lidar."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from heed.arrays import FloatArray, IntArray
from heed.geometry import Point, Pose
from heed.perception.percepts import Sweep

SECTORS = 360


def sectors_of(x: FloatArray, y: FloatArray, yaw: float = 0.0) -> IntArray:
    """Return the sector of each offset from the lidar, in a frame that is turned by `yaw`."""
    turns = (np.arctan2(y, x) + (yaw + 2 * math.tau)) * (SECTORS / math.tau)
    sectors: IntArray = turns.astype(np.intp) % SECTORS
    return sectors


@dataclass(frozen=True, eq=False)
class Outline:
    centre: Point
    """The lidar in the map."""
    ranges: FloatArray
    """For each sector of the map's frame, the shortest beam in or beside it; 0 if there is none.

    Taking in the neighbours bridges missing beams, and spares thin things and walls seen edge-on.
    """

    @classmethod
    def of(cls, sweep: Sweep) -> Outline:
        x, y = (np.concatenate((sweep.hits, sweep.misses)) - sweep.origin).T
        own = np.full(SECTORS + 2, np.inf)
        np.minimum.at(own, sectors_of(x, y, sweep.pose.yaw) + 1, np.sqrt(x * x + y * y))
        own[0], own[-1] = own[-2], own[1]
        ranges = np.minimum(np.minimum(own[:-2], own[2:]), own[1:-1]).astype(np.float32)
        ranges[np.isinf(ranges)] = 0
        return cls(sweep.pose.then(Pose(*sweep.origin)).position, ranges)

    def depth(self, points: FloatArray) -> FloatArray:
        """Return how far inside the free space each point of the map lies, along its beam."""
        x, y = (points - self.centre).T
        depth: FloatArray = self.ranges[sectors_of(x, y)] - np.hypot(x, y)
        return depth
