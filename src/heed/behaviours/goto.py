"""Drives to a place, or to a point."""

from py_trees.common import Status

from heed.behaviours.driver import Driver
from heed.geometry import Point
from heed.world.places import ARRIVING, PARKED
from heed.world.points import IN_A_WALL, fault_of, is_point


class GoTo(Driver):
    def __init__(self, place: str, name: str | None = None) -> None:
        super().__init__(name)
        self.place = place

    def update(self) -> Status:
        place = self.world.briefing.places[self.place]
        # A named place may well be a shelf or a table, to which the robot gets as near as it can.
        fault = fault_of(place.position, self.world.briefing.map)
        if fault and (fault != IN_A_WALL or is_point(self.place)):
            return self.fail(f"cannot reach {self.place}: {fault}")
        return self.drive_to(place.position, within=ARRIVING, yaw=place.yaw, at_worst=PARKED)

    def describe(self, point: Point) -> str:
        return self.place
