"""The bodies of the teammates, where they say that they are.

A lidar shows little of a TurtleBot but its turret, and cannot tell that it will move on. So returns
from a teammate that is heard are kept out of the grid, and its whole disc stands in for them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from heed.arrays import BoolArray, FloatArray, pairs
from heed.geometry import Point, Pose
from heed.navigation.route import SPACING, Route
from heed.navigation.snapshot import Snapshot
from heed.navigation.terrain import Toll
from heed.world.outline import Outline

RIM = pairs(np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False)))
"""Points on the unit circle, with shape (24, 2)."""
BLUR = 0.15
"""m beyond a teammate's rim within which a return is from it: both poses are a little wrong."""
GRAZE = 0.03
"""m between two bodies below which one cannot drive past the other."""
TOLL = 4.0
"""The added cost of a metre through a teammate that stands, and would have to make room."""
TURRET = 0.8
"""The share of a body's radius within which its turret stands."""
IN_SIGHT = 2.5
"""m within which a lidar is sure to hit a turret."""


@dataclass(frozen=True)
class Mate:
    name: str
    position: Point
    radius: float
    doubt: float = 0.0
    """m that it may have strayed from there since it was heard."""
    standing: bool = True
    fixed: bool = False
    """Whether it is not going to make room."""


class Company:
    def __init__(self, radius: float) -> None:
        self.mates: Sequence[Mate] = ()
        """Those that are heard."""
        self.giving_way = False
        """Whether this robot is off its route on purpose."""
        self.driver: object = None
        self.goal: Point = (0.0, 0.0)
        """Whose route `World.route` is, and where that one is bound."""
        self._radius = radius
        self._silent: dict[str, Mate] = {}
        """As they were last heard, until the lidar finds the spot empty."""
        self._seen: set[str] = set()
        """Those of the silent ones that the lidar has found still there."""

    @property
    def bodies(self) -> list[Mate]:
        """The teammates that are heard, and the silent ones that still stand where they were."""
        return [*self.mates, *(mate for name, mate in self._silent.items() if name in self._seen)]

    def hear(self, mates: Sequence[Mate]) -> list[Mate]:
        """Take the teammates that are heard now, and return those that were not before."""
        before = {mate.name: mate for mate in self.mates}
        fresh = [mate for mate in mates if before.pop(mate.name, None) is None]
        for name, mate in before.items():
            self._silent[name] = Mate(name, mate.position, mate.radius, fixed=True)
        for mate in fresh:
            self._silent.pop(mate.name, None)
            self._seen.discard(mate.name)
        self.mates = mates
        return fresh

    def strangers(self, hits: FloatArray) -> BoolArray:
        """Return which hits in the map, of shape (n, 2), are from no teammate that is heard."""
        strange = np.ones(len(hits), bool)
        for mate in self.mates:
            strange &= _ranges(hits, mate) > mate.radius + BLUR + mate.doubt
        return strange

    def look_for_the_silent(self, outline: Outline, hits: FloatArray) -> None:
        for name, mate in list(self._silent.items()):
            if math.dist(outline.centre, mate.position) > IN_SIGHT:
                continue
            # A beam may pass a turret, which is off centre, and a wall may lie just beside the rim.
            nearest = _ranges(hits, mate).min(initial=math.inf)
            if nearest > TURRET * mate.radius and outline.depth(np.array([mate.position]))[0] > 0:
                del self._silent[name]
                self._seen.discard(name)
            elif nearest < mate.radius + BLUR:
                self._seen.add(name)

    def rims(self, pose: Pose, reach: float) -> list[FloatArray]:
        """Return the outlines of the bodies within reach of this one's rim, in its frame."""
        return [
            pose.inverse().apply(RIM * mate.radius + mate.position)
            for mate in self.bodies
            if pose.distance_to(mate.position) < self._radius + reach + mate.radius
        ]

    def stamped(self, snapshot: Snapshot) -> Snapshot:
        """Mark the bodies that will not make room as occupied in a snapshot, and return it."""
        for mate in self.bodies:
            if mate.fixed:
                disc = snapshot.disc(mate.position, mate.radius)
                snapshot.occupied[disc], snapshot.free[disc] = True, False
        return snapshot

    def tolls(self, waited: float = 0.0) -> tuple[Toll, ...]:
        """Return what it costs to plan through those that stand: more with each s of waiting."""
        return tuple(
            Toll(mate.position, self._radius + mate.radius + BLUR, TOLL + waited)
            for mate in self.mates
            if mate.standing and not mate.fixed
        )

    def is_beside(self, position: Point) -> bool:
        """Return whether a teammate that is heard is near enough to stop the robot there."""
        reach = self._radius + BLUR
        return any(math.dist(position, m.position) < reach + m.radius for m in self.mates)

    def on(self, route: Route, metres: float) -> list[Mate]:
        """Return the bodies that the next metres of a route lead into."""
        ahead = route.points[route.passed : route.passed + round(metres / SPACING) + 1]
        found = []
        for mate in self.bodies:
            touching = self._radius + mate.radius + GRAZE
            if math.dist(route.ahead(0), mate.position) < touching + len(ahead) * SPACING:
                ranges = _ranges(ahead, mate)
                if ranges.min() < min(touching, ranges[0] - GRAZE):
                    found.append(mate)
        return found


def _ranges(points: FloatArray, mate: Mate) -> FloatArray:
    ranges: FloatArray = np.hypot(points[:, 0] - mate.position[0], points[:, 1] - mate.position[1])
    return ranges
