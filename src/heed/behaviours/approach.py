"""Drives to within picking range of an object."""

from py_trees.common import Status

from heed.behaviours.driver import Driver
from heed.geometry import Point
from heed.scenario import PICK_RANGE

OVERLAP = 0.02
"""m by which the drive aims inside the range, so that `within_reach` holds before it ends."""


class Approach(Driver):
    def __init__(self, target: str, name: str | None = None) -> None:
        super().__init__(name)
        self.target = target

    def update(self) -> Status:
        world, objects = self.world, self.world.objects
        position = objects.positions.get(self.target)
        if position is None:
            return self.fail(f"it is not known where {self.target} lies")
        if objects.within_reach(self.target, world.pose, world.grid):
            return Status.SUCCESS
        within = objects.pick_distance(self.target) - OVERLAP
        status = self.drive_to(position, within=within, at_worst=PICK_RANGE)
        if status is not Status.SUCCESS:
            return status
        objects.stretch(self.target)
        if objects.within_reach(self.target, world.pose, world.grid):
            return Status.SUCCESS
        return self.fail(f"cannot reach {self.describe(position)}: it is behind a wall")

    def describe(self, point: Point) -> str:
        return f"{self.target} at {super().describe(point)}"
