"""Gives things a wide berth, for as long as they press."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from py_trees.common import Status

from heed.executive.behaviour import Behaviour
from heed.geometry import Velocity
from heed.navigation.follower import Follower

if TYPE_CHECKING:
    from heed.world.world import World

WIDER = 0.35
"""m that are added to the usual berth."""
CAUTION = 0.5
"""The share of its speed that the robot gives up at an `obstacle_nearness` of 1."""


class AvoidObstacles(Behaviour):
    """Keeps to the route that was being driven, but more slowly and further from everything.

    So the more it wins, the wider the berth, and the robot still gets where it was going. With no
    route it goes nowhere, and only turns away from what presses.
    """

    world: World

    def setup(self, **kwargs: Any) -> None:
        settings = self.world.settings
        berth, margin = settings.navigation.berth + WIDER, settings.guard.margin
        self._follower = Follower(self.world.briefing.robot, berth=berth, margin=margin)

    def update(self) -> Status:
        command = Velocity() if self.world.silent else self._command()
        self.propose(forward=command.forward, turn=command.turn)
        return Status.RUNNING

    def _command(self) -> Velocity:
        world = self.world
        obstacles, nearness = world.obstacles(), world.surroundings.nearness
        if world.route is not None:
            world.route.advance(world.pose.position)
            forward, turn = self._follower.follow(world.route, world.pose, obstacles)
            return Velocity(forward * (1 - CAUTION * nearness), turn)
        if not len(obstacles):
            return Velocity()
        x, y = obstacles[np.hypot(obstacles[:, 0], obstacles[:, 1]).argmin()]
        bearing = math.atan2(y, x)
        aside = math.copysign(max(math.pi / 2 - abs(bearing), 0.0), -bearing)
        return Velocity(0.0, nearness * self._follower.turn(aside))
