"""Steers for a point ahead on the route, past what the lidar sees now.

All of it is in the body's frame, so an error in localisation moves the aim but never an obstacle.
Of a fan of headings about the aim, the follower takes the one with the least

    (heading − aim)² + CROWDING · mean over probes along it of (shortfall / berth)²

where the shortfall is how much less than the berth would be left beside the body at a probe.
A heading on which the guard would not let the robot set off costs far more.
"""

import math

import numpy as np

from heed.arrays import FloatArray
from heed.geometry import Pose, Velocity
from heed.navigation.route import Route
from heed.robot import Robot
from heed.settings.guard import GuardSettings

LOOKAHEAD = 0.4
"""m along the route to the point that is aimed for."""
FAN = np.radians([-80, -65, -50, -40, -30, -22, -15, -9, -4, 0, 4, 9, 15, 22, 30, 40, 50, 65, 80])
PROBES = np.array([0.2, 0.45, 0.7, 1.0])
"""Where a heading is probed, as shares of the way to the aim."""
CROWDING = 2.5
"""rad²; what it is worth turning aside not to graze something."""
LEAST_RUN = 0.01
"""m beyond the guard's stand-off that have to be clear for the robot to set off."""
BARRED = 60.0
"""rad²; the cost of a heading on which they are not."""
LAST_STRETCH = 0.2
"""m from the aim within which to be stopped is to have arrived."""
TURN_GAIN = 3.0
"""1/s; rad/s of turn for each radian off the heading."""
FULL_SPEED_WITHIN, STANDING_BEYOND = 0.45, 1.2
"""rad off the heading up to which the robot keeps top speed, and from which it turns in place."""
BRAKING = 0.5
"""The share of the robot's acceleration that is counted on, which leaves room for delays."""
ARRIVED = 0.02
"""m from a route's end at which the robot stops."""

_X, _Y = np.outer(PROBES, np.cos(FAN)), np.outer(PROBES, np.sin(FAN))
_SQUARING = np.stack((-2 * _X, -2 * _Y, np.ones_like(_X)), axis=2)
"""For each probe p of a unit reach r, what takes (r·o, |o|²) to |o − r·p|² − |r·p|²."""


class Follower:
    def __init__(self, robot: Robot, guard: GuardSettings, *, berth: float) -> None:
        """`berth` is the gap that is wanted beside the body."""
        self._robot, self._berth, self._margin = robot, berth, guard.margin
        self._width, self._least_run = robot.radius + guard.margin, guard.standoff + LEAST_RUN

    def follow(self, route: Route, pose: Pose, obstacles: FloatArray) -> Velocity:
        """Return the command that follows a route. Obstacles are points of shape (n, 2)."""
        robot, aim = self._robot, route.ahead(LOOKAHEAD)
        distance, heading = pose.distance_to(aim), pose.bearing_to(aim)
        run = max(route.remaining, distance)
        if run < ARRIVED:
            return Velocity()
        reach = min(distance, LOOKAHEAD)
        ranges = np.hypot(obstacles[:, 0], obstacles[:, 1])
        near = obstacles[ranges < reach + robot.radius + self._berth]
        if len(near):
            heading = self._best_heading(heading, reach, near)
            run = min(run, self.free_run(near))
        aligned = (STANDING_BEYOND - abs(heading)) / (STANDING_BEYOND - FULL_SPEED_WITHIN)
        forward = min(
            robot.max_forward * min(max(aligned, 0.0), 1.0),
            math.sqrt(2 * BRAKING * robot.acceleration * run),
            # Any faster, and the robot would circle an aim that is close and to its side.
            robot.max_turn * distance / max(4 * abs(math.sin(heading)), 1e-6),
        )
        return Velocity(forward, self.turn(heading))

    def turn(self, angle: float) -> float:
        """Return the rate at which to turn through an angle without overshooting."""
        stoppable = math.sqrt(2 * BRAKING * self._robot.turn_acceleration * abs(angle))
        return math.copysign(min(TURN_GAIN * abs(angle), stoppable, self._robot.max_turn), angle)

    def free_run(self, obstacles: FloatArray) -> float:
        """Return how far the body can go straight ahead before it is within its margin."""
        width = self._width
        x, y = obstacles[(np.abs(obstacles[:, 1]) < width) & (obstacles[:, 0] > 0)].T
        return max(float((x - np.sqrt(width**2 - y * y)).min(initial=np.inf)), 0.0)

    def _best_heading(self, aim: float, reach: float, obstacles: FloatArray) -> float:
        facing = Pose(yaw=-aim).apply(obstacles).T
        terms = np.concatenate((reach * facing, [facing[0] ** 2 + facing[1] ** 2]))
        nearest = (_SQUARING @ terms).min(axis=2) + (reach * PROBES[:, None]) ** 2
        gaps = np.sqrt(np.abs(nearest)) - self._robot.radius
        shortfall = np.maximum(1 - gaps / self._berth, 0) ** 2
        # Whatever the berth, a heading that cannot be driven is worse than any that can.
        shortfall += (np.maximum(self._margin + 0.01 - gaps, 0) * 40) ** 2
        # Close to the route's end the aim matters more: it may lie near a wall on purpose.
        costs = FAN**2 + CROWDING * (reach / LOOKAHEAD) ** 2 * shortfall.sum(axis=0) / len(PROBES)
        # What holds the robot at once lies short of the first probe.
        close = terms[2] < (self._width + self._least_run) ** 2
        if reach > LAST_STRETCH and close.any():
            points = (facing[0, close] + 1j * facing[1, close]) * np.exp(-1j * FAN)[:, None]
            swept = np.abs(points - np.minimum(points.real, self._least_run)) < self._width
            costs += BARRED * (swept & (points.real > 0)).any(axis=1)
        return math.remainder(aim + FAN[costs.argmin()], math.tau)
