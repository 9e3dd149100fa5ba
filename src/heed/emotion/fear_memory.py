"""The places that the robot fears, and how much it fears them from where it is.

Each place has a strength w, the worst outcome that is expected there. It learns from prediction
errors, fast upwards and slowly downwards, which is what makes it the worst and not the mean:

    a startle of size r:  w ← w + r · (1 − w)        a safe pass:  w ← w + FADING · (0 − w)

The value of a state is that of the worst place to which it leads, discounted by the way there:

    V(pose) = max over places of  w · discount(m ahead) · discount(m aside)

A TD backup would carry w along one approach, a little further with each pass. The approach is
known from geometry, so the backup is done at once, and one startle serves every direction.
"""

import cmath
from typing import NamedTuple, TypeAlias

import numpy as np

from heed.arrays import FloatArray, IntArray
from heed.geometry import Point, Pose

MOST_PLACES = 1000
"""Past this, the weakest is forgotten."""
SAME_PLACE = 0.7
"""m within which two startles happened at one place."""
FADING, FORGOTTEN = 0.15, 0.1
"""The share of its strength that a safe pass takes from a place, and the least that is kept."""
AHEAD = (0.2, 0.4, 0.9, 1.25), (0.0, 1.0, 1.0, 0.0)
"""m by which a place lies ahead, and the discounts. Once in the way, it is best to get through."""
ASIDE = (0.6, 0.9), (1.0, 0.0)
"""Likewise to either side. A place behind a wall lies further aside than this, as a rule."""
PASSING, PASSED = 0.8, 1.6
"""m from a place at which a pass begins, and at which it is over and nothing of it is feared."""


class FearedPlace(NamedTuple):
    x: float
    y: float
    strength: float
    """From 0 to 1."""
    cause: str
    """What last happened there, such as "someone stepped out"."""


Fears: TypeAlias = tuple[FearedPlace, ...]


class FearMemory:
    def __init__(self, places: Fears = ()) -> None:
        self._passing: set[Point] = set()
        self._troubled: set[Point] = set()
        """The places whose present pass is not a safe one."""
        self._keep(list(places))

    def startle(self, point: Point, size: float, cause: str) -> None:
        """Learn of a startle, with a size from 0 to 1, at a point of the map."""
        places, spot, strength = list(self.places), complex(*point), size
        if (near := self._within(SAME_PLACE, spot)).size:
            old = places.pop(near[np.abs(self._spots[near] - spot).argmin()])
            spot += (complex(old.x, old.y) - spot) * old.strength / (old.strength + size)
            strength = old.strength + size * (1 - old.strength)
        self._troubled.add((spot.real, spot.imag))
        self._keep([*places, FearedPlace(spot.real, spot.imag, strength, cause)])

    def visit(self, position: Point, *, safe: bool) -> None:
        """Follow the robot, and let each place fade that it has passed with nothing astir."""
        here = complex(*position)
        near = [self.places[i] for i in self._within(PASSED, here).tolist()]
        around = {place[:2] for place in near}
        passed = self._passing - around - self._troubled
        self._troubled = self._troubled & around if safe else around
        self._passing &= around
        self._passing |= {spot for spot in around if abs(complex(*spot) - here) < PASSING}
        if passed:
            self._keep([_faded(place) if place[:2] in passed else place for place in self.places])

    def worst(self, pose: Pose) -> tuple[float, FearedPlace | None]:
        """Return V at a pose in the map, and the place that gives it."""
        here = complex(*pose.position)
        if not (near := self._within(PASSED, here)).size:
            return 0.0, None
        offsets = (self._spots[near] - here) * cmath.rect(1.0, -pose.yaw)
        discounts = np.interp(offsets.real, *AHEAD) * np.interp(np.abs(offsets.imag), *ASIDE)
        values: FloatArray = self._strengths[near] * discounts
        return float(values.max()), self.places[near[values.argmax()]]

    def _within(self, distance: float, spot: complex) -> IntArray:
        near: IntArray = (np.abs(self._spots - spot) < distance).nonzero()[0]
        return near

    def _keep(self, places: list[FearedPlace]) -> None:
        kept = (place for place in places if place.strength >= FORGOTTEN)
        self.places: Fears = tuple(sorted(kept, key=lambda place: -place.strength)[:MOST_PLACES])
        self._spots = np.array([complex(place.x, place.y) for place in self.places], complex)
        self._strengths = np.array([place.strength for place in self.places])


def _faded(place: FearedPlace) -> FearedPlace:
    return place._replace(strength=place.strength * (1 - FADING))
