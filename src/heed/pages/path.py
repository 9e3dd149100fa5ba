"""Where the robot went, in fixed memory."""

import math

import numpy as np

from heed.geometry import Pose

MOST_POSES = 32768
FIRST_STEP = 0.09
"""s; every other cycle, in which a TurtleBot moves a few centimetres."""
FURTHEST = 1e8
"""m; beyond any frame on Earth, so only a fault puts a robot there."""


def is_sound(pose: Pose) -> bool:
    return math.hypot(*pose) < FURTHEST


class Path:
    """Keeps poses evenly spaced in time. When it is full, it drops every other one."""

    def __init__(self) -> None:
        self._poses = np.full((MOST_POSES, 4), np.nan)
        """Time, x, y and yaw. After the `_count` that are kept stands the latest."""
        self._count = 0
        self._step = FIRST_STEP
        self._due = -math.inf

    def add(self, time: float, pose: Pose) -> None:
        if not is_sound(pose):
            return
        if self._count == MOST_POSES:
            self._count //= 2
            self._poses[: self._count] = self._poses[::2]
            self._poses[self._count :] = np.nan
            self._step *= 2
        self._poses[self._count] = (time, *pose)
        if time >= self._due:
            self._count += 1
            self._due = time + self._step

    def row(self, since: float) -> dict[str, list[float]]:
        poses = self._poses[self._poses[:, 0] >= since].round(3)
        return dict(zip(("times", "x", "y", "yaw"), poses.T.tolist(), strict=True))
