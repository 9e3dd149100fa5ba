"""Whether the robot is at a named place, and faces the way that the place asks."""

from collections.abc import Mapping

from heed.geometry import Pose, Velocity, wrap
from heed.scenario import PLACE_RANGE
from heed.site import Place
from heed.world.points import is_point

ARRIVING = PLACE_RANGE - 0.13
"""m within which the robot comes to be at a place. The rest is left for localisation's error."""
PARKED = PLACE_RANGE - 0.06
"""m that will do for a robot that stands still, as it must short of a place beside a wall."""
LEAVING = PLACE_RANGE - 0.05
"""m beyond which it is no longer there."""
STILL = 0.01
"""m/s below which the robot stands still."""
FACING, TURNED_AWAY = 0.06, 0.15
"""rad within which it comes to face a place's yaw, and beyond which it no longer does."""


class Places:
    def __init__(self, places: Mapping[str, Place]) -> None:
        self.named = places
        self.at: set[str] = set()
        self.facing: set[str] = set()
        """Of the places that the robot is at, those whose yaw it has, or that have none."""
        self._points: dict[str, Place] = {}
        """Those that have been asked about since the last update."""

    def watched(self, name: str) -> str:
        """Return a place's name, and if it is a point, count it in the next update."""
        if is_point(name):
            self._points[name] = self.named[name]
        return name

    def update(self, pose: Pose, velocity: Velocity) -> None:
        places, self._points = {**self.named, **self._points}, {}
        arriving = PARKED if abs(velocity.forward) < STILL else ARRIVING
        self.at = {
            name
            for name, place in places.items()
            if pose.distance_to(place.position) <= (LEAVING if name in self.at else arriving)
        }
        self.facing = {
            name
            for name in self.at
            if (yaw := places[name].yaw) is None
            or abs(wrap(yaw - pose.yaw)) <= (TURNED_AWAY if name in self.facing else FACING)
        }
