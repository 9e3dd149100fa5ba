"""Tells from the lidar when someone has stepped out close by.

A mover is a knot of returns inside space that an earlier sweep saw to be free. A wall or a chair
that comes into view was hidden and not free, so it is none. A mover startles only if it has
moved on by the next look, unlike a dark or shiny thing that flickers, and if its track leads back
into what was hidden, unlike someone who was in plain view all along.
"""

import cmath
import math
from collections import deque
from typing import NamedTuple

import numpy as np

from heed.arrays import pairs
from heed.geometry import Point, Pose
from heed.perception.percepts import Sweep
from heed.world.outline import Outline
from heed.world.surroundings import INTRUDERS, INTRUSION

LOOK, STALE = 0.39, 1.0
"""s between looks, and s after which a sweep is too old to compare with."""
REMEMBERED = 4
"""Looks that are kept. A track is followed back to the time of the oldest."""
SHADOW, COVER = 0.15, 0.5
"""m behind a return at which a point is hidden, and m to its side that a person leaves open."""
SIGHT = 3.2
"""m within which movers are looked for."""
KNOT = 0.4
"""m from the nearest of a mover's returns within which the others lie."""
SCATTER = 0.5
"""With a smaller share of the intruding returns in the knot, it is the robot's pose that is off."""
EXPECTED, TRACKED = 3.0, 1.5
"""A mover is no news within so many s and m of where one was last seen."""
STRIDE = 0.1
"""m that a mover has to cover between looks."""


class Glimpse(NamedTuple):
    time: float
    robot: Pose
    mover: Point
    """In the robot's frame."""

    @property
    def in_map(self) -> Point:
        return self.robot.then(Pose(*self.mover)).position


class Lookout:
    def __init__(self) -> None:
        self._outlines: deque[tuple[float, Outline]] = deque(maxlen=REMEMBERED)
        self._first: Glimpse | None = None
        """Of a new mover that has yet to be seen moving."""
        self._last: Glimpse | None = None
        self._walked = -math.inf

    def is_calm(self, now: float) -> bool:
        """Return whether nobody has been seen walking of late."""
        return abs(now - self._walked) > STALE

    def look(self, now: float, sweep: Sweep) -> Glimpse | None:
        """Return the first glimpse of someone who has just stepped out, if anyone has."""
        outlines = self._outlines
        if outlines and not 0 <= now - outlines[-1][0] <= STALE:
            outlines.clear()
        if outlines and now - outlines[-1][0] < LOOK:
            return None
        mover = _mover(sweep, outlines[-2][1]) if len(outlines) > 1 else None
        news = self._track(Glimpse(now, sweep.pose, mover)) if mover else None
        outlines.append((now, Outline.of(sweep)))
        return news

    def _track(self, glimpse: Glimpse) -> Glimpse | None:
        last, self._last = self._last, glimpse
        recent = last is not None and 0 < glimpse.time - last.time < EXPECTED
        stride = math.dist(last.in_map, glimpse.in_map) if last and recent else math.inf
        if stride > TRACKED:
            self._first = glimpse
        elif stride > STRIDE:
            self._walked = glimpse.time
            first, self._first = self._first, None
            if first and _was_hidden(first, glimpse, *self._outlines[0]):
                return first
        return None


def _was_hidden(first: Glimpse, second: Glimpse, time: float, outline: Outline) -> bool:
    """Return whether a steady walk through two glimpses was behind cover at an earlier time."""
    start, end = complex(*first.in_map), complex(*second.in_map)
    then = start + (end - start) * (time - first.time) / (second.time - first.time)
    across = cmath.rect(COVER, cmath.phase(then - complex(*outline.centre)) + math.pi / 2)
    probes = pairs(np.array([then, then + across, then - across]))
    itself, left, right = outline.depth(probes) < -SHADOW
    return bool(itself and (left or right))


def _mover(sweep: Sweep, earlier: Outline) -> Point | None:
    """Return the middle of the nearest mover's returns, in the body's frame."""
    intruding = earlier.depth(sweep.pose.apply(sweep.hits)) > INTRUSION
    if np.count_nonzero(intruding) < INTRUDERS:
        return None
    points = sweep.hits[intruding] @ (1, 1j)
    knot = points[np.abs(points - points[np.abs(points).argmin()]) < KNOT]
    if len(knot) < max(INTRUDERS, SCATTER * len(points)) or abs(middle := knot.mean()) > SIGHT:
        return None
    return float(middle.real), float(middle.imag)
