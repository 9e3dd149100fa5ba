"""Drives to within picking range of an object."""

import math
from typing import Any

import numpy as np
from py_trees.common import Status

from heed.behaviours.driver import Driver
from heed.geometry import Point
from heed.scenario import PICK_RANGE
from heed.world.objects import Track

OVERLAP = 0.02
"""m by which the drive aims inside the range, so that `within_reach` holds before it ends."""
SURE = 0.12
"""m of error up to which a position is driven to. A worse one may lie on a wall's wrong side."""
VANTAGE, NEAR, NEAR_ENOUGH = 0.9, 0.15, 0.5
"""m from which to take a closer look, and m from that spot at which to stop, and at worst."""
STARE = 2.0
"""s for which a closer look lasts."""


class Approach(Driver):
    """An object that was only glimpsed from afar is first looked at from nearer by."""

    def __init__(self, target: str, name: str | None = None) -> None:
        super().__init__(name)
        self.target = target

    def setup(self, **kwargs: Any) -> None:
        self.target = self.world.objects.meant(self.target)

    def initialise(self) -> None:
        self._stare: tuple[float, int] | None = None
        """When the closer look began, and how often the object had been seen by then."""

    def update(self) -> Status:
        world, objects = self.world, self.world.objects
        track = objects.track(self.target)
        if track is None:
            return self.fail(f"it is not known where {self.target} lies")
        if objects.within_reach(self.target, world.pose, world.grid):
            return Status.SUCCESS
        if track.seen_from is not None and track.error > SURE:
            self._inspect(track, track.seen_from)
            return Status.RUNNING
        self._stare = None
        within = objects.pick_distance(self.target) - OVERLAP
        status = self.drive_to(track.position, within=within, at_worst=PICK_RANGE)
        if status is not Status.SUCCESS:
            return status
        objects.stretch(self.target)
        if objects.within_reach(self.target, world.pose, world.grid):
            return Status.SUCCESS
        return self.fail(f"cannot reach {self.describe(track.position)}: it is behind a wall")

    def describe(self, point: Point) -> str:
        return f"{self.target} at {super().describe(point)}"

    def _inspect(self, track: Track, seen_from: Point) -> None:
        """Look again from further along the line of sight, which no wall crosses."""
        (x, y), (dx, dy) = track.position, np.subtract(seen_from, track.position)
        share = min((VANTAGE + track.error / 2) / max(math.hypot(dx, dy), VANTAGE), 1.0)
        vantage, pose = (x + share * dx, y + share * dy), self.world.pose
        if self._stare is not None and self.in_charge:
            self.propose(forward=0.0, turn=0.0)
            began, sightings = self._stare
            if self.now - began >= STARE:
                self._stare = track.seen_from = None
                if track.sightings == sightings:
                    self.world.objects.forget(track)
            return
        yaw = pose.yaw + pose.bearing_to(track.position)
        status = self.drive_to(vantage, within=NEAR, yaw=yaw, at_worst=NEAR_ENOUGH)
        self._stare = (self.now, track.sightings) if status is Status.SUCCESS else None
        if status is Status.FAILURE:
            track.seen_from = None
