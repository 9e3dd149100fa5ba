"""Cuts the robot's experience into samples: what each channel said between two sweeps."""

import math
from dataclasses import dataclass

from heed.curiosity.body.motion import Motion, Outline, match
from heed.curiosity.faculty import Experience
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts
from heed.perception.trail import PLAUSIBLE
from heed.robot import Robot

SPAN = 0.34
"""s that a sample lasts at least. Two fit into a second, and a slow crawl still shows in one."""
HURRIED = 0.18
"""s that a sample lasts at least when it is to confirm a suspicion."""
OVERDUE = 0.7
"""s after which a sample ends without a sweep."""
GAP = 0.3
"""s without percepts after which nobody knows what the wheels were told."""
FROZEN, ROLLING = 0.12, Velocity(0.03, 0.15)
"""Odometry whose pose stands for so many s, while it claims such a speed, has ceased to come."""
CARRIED = 0.1
"""m beyond the body within which a return may be its load, or a foot that follows it."""
LEAST_AGREEMENT = 0.5
"""A match that explains less of the sweep than this has failed."""


@dataclass(frozen=True)
class Sample:
    """Velocities are means over the sample, bar `before`."""

    time: float
    """At its end."""
    seconds: float
    command: Velocity
    before: Velocity
    """The odometry's velocity as the sample began."""
    odometry: Velocity
    seen: Motion | None = None
    """None if the lidar was silent or blind, or its sweeps did not match."""
    placed: Pose | None = None
    """The motion of the localised pose, in the body's frame as the sample began."""

    @property
    def lidar(self) -> Velocity | None:
        return velocity_of(self.seen.pose, self.seconds) if self.seen else None


@dataclass(frozen=True)
class _Mark:
    time: float
    odometry: Pose
    pose: Pose
    velocity: Velocity
    outline: Outline | None


def velocity_of(moved: Pose, seconds: float) -> Velocity:
    """Return the steady velocity whose arc ends nearest to a pose: `Pose.advanced`, undone."""
    half = moved.yaw / 2
    chord = moved.x * math.cos(half) + moved.y * math.sin(half)
    arc = chord * half / math.sin(half) if half else chord
    return Velocity(arc / seconds, moved.yaw / seconds)


class Sampler:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._mark: _Mark | None = None
        self._time = self._fresh_at = -math.inf
        self._odometry = Pose()
        self._driven = self._turned = 0.0

    def step(self, experience: Experience, *, hurried: bool = False) -> Sample | None:
        """Return the sample that this cycle ends, if any."""
        percepts, robot, mark = experience.percepts, self._robot, self._mark
        now, sweep, (forward, turn) = percepts.time, percepts.sweep, experience.command
        seconds, self._time = now - self._time, now
        if not 0 <= seconds <= GAP:
            mark = None
        if self._is_frozen(percepts):
            self._mark = None
            return None
        if mark:
            self._driven += seconds * min(max(forward, -robot.max_reverse), robot.max_forward)
            self._turned += seconds * min(max(turn, -robot.max_turn), robot.max_turn)
            if now - mark.time < ((HURRIED if hurried else SPAN) if sweep else OVERDUE):
                return None
        self._mark = _Mark(
            now,
            percepts.odometry_at(sweep) if sweep else percepts.odometry,
            sweep.pose if sweep else percepts.pose,
            percepts.velocity,
            Outline.of(sweep, robot.radius + CARRIED) if sweep else None,
        )
        sample = self._between(mark, self._mark) if mark else None
        self._driven = self._turned = 0.0
        return sample

    def _is_frozen(self, percepts: Percepts) -> bool:
        forward, turn = percepts.velocity
        still = abs(forward) < ROLLING.forward and abs(turn) < ROLLING.turn
        if still or percepts.odometry != self._odometry:
            self._odometry, self._fresh_at = percepts.odometry, percepts.time
        return percepts.time - self._fresh_at > FROZEN

    def _between(self, first: _Mark, last: _Mark) -> Sample | None:
        seconds, rolled = last.time - first.time, first.odometry.inverse().then(last.odometry)
        robot, leeway = self._robot, PLAUSIBLE * seconds
        far = math.hypot(*rolled.position) > leeway * robot.max_forward
        if far or abs(rolled.yaw) > leeway * robot.max_turn:
            return None  # the odometry was reset
        seen = (
            match(first.outline, last.outline, rolled) if first.outline and last.outline else None
        )
        return Sample(
            last.time,
            seconds,
            Velocity(self._driven / seconds, self._turned / seconds),
            first.velocity,
            velocity_of(rolled, seconds),
            seen if seen and seen.agreement >= LEAST_AGREEMENT else None,
            first.pose.inverse().then(last.pose),
        )
