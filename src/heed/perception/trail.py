"""The last few seconds of odometry, to tell where the robot was when a sensor looked."""

import math
from bisect import bisect_left
from collections import deque

from heed.geometry import Pose, Velocity, wrap
from heed.readings import Odometry
from heed.robot import Robot

SPAN = 3.0
"""s of odometry that are kept. A stamp further off than this is taken to be on another clock."""
FORESIGHT = 0.1
"""s; how far the last velocity is trusted beyond the last odometry."""
PLAUSIBLE = 2.0
"""A reported speed above this multiple of the robot's limit is false."""
LEAP, YAW_LEAP = 0.1, 0.3
"""m and rad beyond what the wheels could have done that show the odometry to have been reset."""


class Trail:
    """Poses in the odometry frame. False while it is empty."""

    def __init__(self, robot: Robot) -> None:
        self._limit = Velocity(PLAUSIBLE * robot.max_forward, PLAUSIBLE * robot.max_turn)
        self._stamps: deque[float] = deque()
        self._poses: deque[Pose] = deque()
        self.velocity = Velocity()
        self.jump: Pose | None = None
        """If the last reading was reset: where the old odometry frame lies in the new one."""

    def __bool__(self) -> bool:
        return bool(self._poses)

    @property
    def pose(self) -> Pose:
        """The latest."""
        return self._poses[-1]

    def add(self, odometry: Odometry) -> bool:
        """Take in a reading, and return whether it could be used."""
        stamp, pose, velocity = odometry.stamp, odometry.pose, odometry.velocity
        if not math.isfinite(stamp + sum(pose)):
            return False
        self.jump = pose.then(self.pose.inverse()) if self._leapt(stamp, pose) else None
        # No pose lies between two frames, nor between the stamps of a clock that has restarted.
        if self.jump or (self._stamps and stamp <= self._stamps[-1]):
            self._stamps.clear()
            self._poses.clear()
        # A TurtleBot3 reports ±125 rad/s when its IMU's heading wraps, though its pose is right.
        self.velocity = velocity if self._plausible(velocity) else self._measured(stamp, pose)
        self._stamps.append(stamp)
        self._poses.append(pose)
        while self._stamps[0] < stamp - SPAN:
            self._stamps.popleft()
            self._poses.popleft()
        return True

    def at(self, stamp: float) -> Pose:
        """Return the pose at a sensor's stamp, or the latest if the stamp means nothing here."""
        ahead = stamp - self._stamps[-1]
        if not 0 < abs(ahead) <= SPAN:
            return self.pose
        if ahead > 0:
            return self.pose.advanced(self.velocity, min(ahead, FORESIGHT))
        later = bisect_left(self._stamps, stamp)
        if later == 0:
            return self._poses[0]
        a, b = self._poses[later - 1], self._poses[later]
        share = (stamp - self._stamps[later - 1]) / (self._stamps[later] - self._stamps[later - 1])
        return Pose(
            a.x + share * (b.x - a.x),
            a.y + share * (b.y - a.y),
            wrap(a.yaw + share * wrap(b.yaw - a.yaw)),
        )

    def _leapt(self, stamp: float, pose: Pose) -> bool:
        if not self._poses:
            return False
        last, seconds = self.pose, max(stamp - self._stamps[-1], 0.0)
        return (
            last.distance_to(pose.position) > self._limit.forward * seconds + LEAP
            or abs(wrap(pose.yaw - last.yaw)) > self._limit.turn * seconds + YAW_LEAP
        )

    def _plausible(self, velocity: Velocity) -> bool:
        limit = self._limit
        return abs(velocity.forward) <= limit.forward and abs(velocity.turn) <= limit.turn

    def _measured(self, stamp: float, pose: Pose) -> Velocity:
        """Return the velocity that the poses show; the last one if they jumped."""
        if self._poses:
            moved, seconds = self.pose.inverse().then(pose), stamp - self._stamps[-1]
            velocity = Velocity(moved.x / seconds, moved.yaw / seconds)
            if self._plausible(velocity):
                return velocity
        return self.velocity
