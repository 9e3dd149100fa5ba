"""Drives to a named place."""

from py_trees.common import Status

from heed.behaviours.driver import Driver
from heed.geometry import Point
from heed.world.places import ARRIVING, PARKED


class GoTo(Driver):
    def __init__(self, place: str, name: str | None = None) -> None:
        super().__init__(name)
        self.place = place

    def update(self) -> Status:
        place = self.world.briefing.places[self.place]
        floor = self.world.briefing.map
        if floor is not None and floor.cell(place.position) is None:
            return self.fail(f"cannot reach {self.place}: it is outside the map")
        return self.drive_to(place.position, within=ARRIVING, yaw=place.yaw, at_worst=PARKED)

    def describe(self, point: Point) -> str:
        return self.place
