"""Places that need no name: wherever a task takes a place, it takes "x, y" in the map.

So `goto("1.5, 2.25")` is an ordinary task, for the action `heed/run_task` and for `heed run`, and
`goto("1.5, 2.25, 3.14")` also turns to a yaw. It fails at once if the point is in a wall.

For a click on a map, stop the running tasks for which `is_click` holds, and start
`goto_point(x, y, map)` alongside the others with `CLICK_WEIGHT`. They go on once it has arrived.
"""

import math
import re

from heed.errors import InputError
from heed.geometry import Point
from heed.maps import Map
from heed.site import Place

CLICK_WEIGHT = 20.0
"""Enough to outbid a task of ordinary weight, even one that has been taught to come first."""
IN_A_WALL = "it is in a wall"

_NUMBER = r" *(-?\d{1,6}(?:\.\d+)?) *"
_POINT = re.compile(f"{_NUMBER},{_NUMBER}(?:,{_NUMBER})?")
_GOTO = re.compile(rf'goto\("{_POINT.pattern}"\)')


class Gazetteer(dict[str, Place]):
    """Lists the named places, and also answers for any point."""

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or is_point(str(name))

    def __missing__(self, name: str) -> Place:
        if not (match := _POINT.fullmatch(name)):
            raise KeyError(name)
        return Place(*(float(number) for number in match.groups() if number))


def goto_point(x: float, y: float, floor: Map | None = None) -> str:
    """Return the task of driving to a point, to the centimetre; refuse one that is not floor."""
    name = f"{x:.2f}, {y:.2f}"
    if not is_point(name):
        raise InputError(f"cannot reach ({x:g}, {y:g}): it is outside the map")
    if fault := fault_of((round(x, 2), round(y, 2)), floor):
        raise InputError(f"cannot reach ({name}): {fault}")
    return f'goto("{name}")'


def is_point(place: str) -> bool:
    return bool(_POINT.fullmatch(place))


def is_click(task: str, weight: float) -> bool:
    """Return whether a task is a click's, and not a point that someone wrote as a task."""
    return weight == CLICK_WEIGHT and bool(_GOTO.fullmatch(task))


def fault_of(point: Point, floor: Map | None) -> str:
    """Return why nothing can be at a point of a map; empty if it can, for all that is known."""
    if floor is None:
        return ""
    if not math.isfinite(sum(point)) or (cell := floor.cell(point)) is None:
        return "it is outside the map"
    return IN_A_WALL if floor.occupied[cell] else ""
