"""What is near the robot now, and how pressing it is.

    nearness = max over returns of  (1 − gap / RANGE) · ahead · closing

clipped to 1. `gap` is from the body's rim. `ahead` falls from 1 straight ahead to 0 behind.
`closing` is STANDING in proportion to the robot's speed; for a thing that has just moved into free
space it is MOVING, while the robot is under way. The value jumps up and fades slowly, so whoever
acts on it is not cut short. It fades to nothing for a robot that stands, even beside a person who
paces, so it cannot hold the robot for ever.
"""

import math
from collections import deque

import numpy as np

from heed.arrays import BoolArray, FloatArray, Points, pairs
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts, Sweep
from heed.robot import Robot
from heed.world.outline import Outline

RANGE = 1.0
"""m from the body's rim within which things count."""
STANDING, MOVING = 0.5, 1.6
"""How much a thing counts that stands still, at top speed, and one that moves."""
FADE = 0.15
"""1/s; how fast nearness falls."""
SETTING_OFF, SETTLING = 1.5, 2.0
"""s of driving until the robot is fully under way, and of standing until it no longer is."""
CREEP = 0.03
"""m/s above which the robot is driving."""
COMPARED = 0.6
"""s between the two sweeps whose difference shows what moves."""
INTRUSION, INTRUDERS = 0.12, 4
"""A thing moves if it is so many metres inside what was free, with so many returns."""


class Surroundings:
    def __init__(self, robot: Robot) -> None:
        self.nearness = 0.0
        self.clutter = 0.0
        """1 − the least gap / RANGE, in the last sweep."""
        self.stirred = -math.inf
        """When something near was last seen to move."""
        self._robot = robot
        self._under_way = 0.0
        self._points: Points = np.empty(0, complex)
        """In the odometry frame, which does not jump."""
        self._outlines: deque[tuple[float, Outline]] = deque()

    def points(self, odometry: Pose) -> FloatArray:
        """Return the last sweep's near returns in the body's present frame, with shape (n, 2)."""
        return pairs(odometry.inverse().carry(self._points))

    def fade(self, seconds: float, velocity: Velocity) -> None:
        change = seconds / SETTING_OFF if velocity.forward > CREEP else -seconds / SETTLING
        self._under_way = min(max(self._under_way + change, 0.0), 1.0)
        self.nearness = max(self.nearness - FADE * seconds, 0.0)

    def forget(self) -> None:
        """Drop the earlier sweeps, against which everything would seem to have moved."""
        self._outlines.clear()

    def add(
        self, now: float, percepts: Percepts, sweep: Sweep, outline: Outline, strange: BoolArray
    ) -> None:
        """Take in a sweep. Only the `strange` returns press: the rest are teammates."""
        self._outlines.append((now, outline))
        while now - self._outlines[0][0] > COMPARED + 1e-6:
            self._outlines.popleft()
        hits = sweep.hits[:, 0] + 1j * sweep.hits[:, 1]
        ranges = np.abs(hits)
        near = (ranges < self._robot.radius + RANGE) & (ranges > 0)
        self._points = percepts.odometry_at(sweep).carry(hits[near])
        gap = ranges[near].min(initial=math.inf) - self._robot.radius
        self.clutter = min(max(1 - float(gap) / RANGE, 0.0), 1.0)
        near &= strange
        hits, ranges = hits[near], ranges[near]
        if not len(hits):
            return
        ahead = (1 + hits.real / ranges) / 2
        pressing = (1 - (ranges - self._robot.radius) / RANGE) * ahead
        speed = min(max(percepts.velocity.forward / self._robot.max_forward, 0.0), 1.0)
        nearness = STANDING * speed * pressing.max()
        moving = self._outlines[0][1].depth(pairs(sweep.pose.carry(hits))) > INTRUSION
        if np.count_nonzero(moving) >= INTRUDERS:
            self.stirred = now
            nearness = max(nearness, MOVING * self._under_way * pressing[moving].max())
        self.nearness = min(max(self.nearness, float(nearness)), 1.0)
