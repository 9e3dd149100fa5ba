"""Tells a robot that is getting somewhere from one that is stuck or going to and fro."""

import math

from heed.geometry import Pose, wrap
from heed.navigation.route import Route

STRIDE, STRIDE_TIME = 0.3, 3.0
"""m by which the way has to shrink to count, and the s that a slow robot takes for that."""
SETBACK, SETBACK_COST = 1.0, 5.0
"""m by which the way has to grow to be a setback, and the s of waiting that one counts as."""
TILE, TILE_WORTH = 0.5, 1.0
"""m, the side of the squares that new ground is known by, and the s that each wins back."""
BUDGE, SWIVEL = 0.08, 0.4
"""m and rad that count as having moved at all: more than localisation wanders by."""


class Progress:
    """Two clocks, which run only on the time that they are given.

    Progress is a new least distance to go. Making up for a setback takes no time, and nor does
    new ground, which on an open way even wins some back: without a map, a detour may lead far
    away. Ground is finite and each setback on old ground costs, so every trip ends.
    """

    def __init__(self, pose: Pose) -> None:
        self.idle = 0.0
        """s of patience used since the last progress."""
        self.still = 0.0
        """s since the robot last moved."""
        self._budged = pose
        self._best = self._left = math.inf
        """m to go: the least so far, and at the last stride or setback."""
        self._grace, self._on_new_ground, self._gaining = 0.0, 0.0, False
        self._visited: set[tuple[float, float, bool]] = set()

    def update(self, pose: Pose, route: Route | None, seconds: float, *, driven: bool) -> None:
        """`driven` is False while something else moves the robot, which is no setback."""
        self._grace -= seconds
        self._on_new_ground -= seconds
        self.idle += seconds if self._grace < 0 else 0.0
        self.still += seconds
        turned = abs(wrap(pose.yaw - self._budged.yaw))
        if pose.distance_to(self._budged.position) > BUDGE or turned > SWIVEL:
            self._budged, self.still = pose, 0.0
        if route is None:
            return
        if (tile := (pose.x // TILE, pose.y // TILE, route.arrives)) not in self._visited:
            self._visited.add(tile)
            self.idle = max(self.idle - TILE_WORTH * route.arrives, 0.0)
            self._grace, self._on_new_ground = STRIDE_TIME, STRIDE_TIME * route.arrives
        left = route.remaining + route.beyond
        if left < self._best - STRIDE:
            self._best, self.idle = left, 0.0
        if left < self._left - STRIDE:
            self._left, self._grace = left, STRIDE_TIME
            self._gaining = True
        elif left > self._left + SETBACK * self._gaining:
            # One setback may grow for long, as when the robot retreats down a corridor.
            # On new ground it is only a wall turning out longer than it seemed.
            costs = driven and self._gaining and self._on_new_ground <= 0
            self.idle += SETBACK_COST * costs
            self._left, self._gaining = left, False
