"""The learner. It predicts what the lidar will show in each cell, and revises that if it pays.

A glimpse that goes against a cell's belief is an error. It becomes progress only if it would itself
have predicted the next STEADY glimpses, and then the belief is revised. A walker is gone by then.
A streak that breaks off adds to the cell's doubt, so that a flickering one is soon past believing.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from heed.arrays import BoolArray, FloatArray
from heed.curiosity.patrol.blind_spots import BlindSpots
from heed.curiosity.patrol.sheet import CELL, CLEAR, SOLID, UNKNOWN, Sheet, Window
from heed.geometry import Point
from heed.perception.percepts import Sweep
from heed.robot import Robot
from heed.world.grid import RANGE
from heed.world.outline import Outline, sectors_of

STEADY = 5
"""Glimpses in a row that make a change where all has been calm."""
MOST_DOUBT, SETBACK, CALMING = 20.0, 2.0, 0.97
"""A cell's doubt at most, what a broken streak adds, and what a right prediction leaves of it."""
WATCHED, ARRIVAL_DOUBT = 3.0, 15.0
"""What comes into a cell within so many s of a look at it may be a person who has stopped."""
STRIDE = 17
"""Cells across the square in which such a person may stop unseen."""
LEEWAY = 2
"""Cells by which a return may be misplaced. Only what is further from all returns is clear."""
FRINGE = 0.7
"""m at the end of the lidar's reach in which a region is not yet seen as a whole."""
EXTENT = 0.8
"""m around a change that are learned afresh, so that a box's far side is not a second change."""
LOST_CELLS, LOST_FOR = 15, 10
"""If so many cells are wrong in each way, and more than are right, it is the pose that is wrong.
After so many glimpses of that, the surroundings are learned afresh."""


@dataclass(frozen=True)
class Look:
    sweep: Sweep
    clock: float
    """s on the patrol's own clock, which is above 0 and never runs back."""


class Change(NamedTuple):
    """A lasting change to the site."""

    clock: float
    """When it was found, in s on the patrol's clock, which goes on from run to run."""
    position: Point
    """In the map."""
    appeared: bool
    """Whether something has come; otherwise it has gone."""

    def __str__(self) -> str:
        x, y = self.position
        did = "appeared at" if self.appeared else "has gone from"
        return f"something {did} [{x:.1f}, {y:.1f}], found at {self.clock:.0f} s"


@dataclass(frozen=True)
class Glimpse:
    """What came of one sweep. Its changes are the reward."""

    changes: tuple[Change, ...] = ()
    unsettled: bool = False
    """Whether a few more glimpses from here may confirm a change."""
    discovered: int = 0
    """Cells that were seen for the first time."""
    familiar: float = 0.0
    """The share of the cells with a return that had one, or lie beside one that had."""


class Scenery:
    def __init__(self, robot: Robot) -> None:
        self.sheet = Sheet()
        self._blind_spots = BlindSpots(robot.radius + CELL / 2)
        self._range = min(robot.lidar.range_max, RANGE)
        self.sight = max(self._range - LEEWAY * CELL - FRINGE, self._range / 2)
        """m within which a region counts as seen."""
        self._reach = reach = math.ceil(self._range / CELL) + 1
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1] * CELL
        self._offsets = np.stack((x, y), axis=-1)
        self._sectors, self._ranges = sectors_of(x, y), np.hypot(x, y).astype(np.float32)
        self._in_range, self._in_sight = self._ranges < self._range, self._ranges <= self.sight
        self._leeway = (
            np.hypot(*np.mgrid[-LEEWAY : LEEWAY + 1, -LEEWAY : LEEWAY + 1]) < LEEWAY + 0.5
        )
        self._lost = 0

    def learn(self, action: object, outcome: Look) -> Glimpse:
        """Take in a sweep, wherever the robot was heading."""
        import cv2  # slow to import, and checking a file needs none of it

        sweep, clock = self._blind_spots.removed(outcome.sweep), outcome.clock
        outline = Outline.of(sweep)
        if (window := self.sheet.window(outline.centre, self._reach)) is None:
            return Glimpse()
        hit = self._returns(sweep, window)
        crossed = (self._ranges < outline.ranges.take(self._sectors)) & self._in_range & ~hit
        clear = cv2.erode(crossed.view(np.uint8), self._leeway.view(np.uint8)).view(bool)
        touched = cv2.dilate(hit.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)

        belief, latest, streak, doubt, agreed, checked = (
            layer[window] for layer in self.sheet.layers.values()
        )
        was_clear, was_solid = belief == CLEAR, belief == SOLID
        come, gone = hit & was_clear, clear & was_solid
        if self._is_lost(come, gone, hit & was_solid, window):
            return Glimpse()
        marked = cv2.dilate((latest == SOLID).view(np.uint8), self._leeway.view(np.uint8))
        familiar = np.count_nonzero(marked[hit]) / max(int(hit.sum()), 1)
        discovered = np.count_nonzero(crossed & (latest == UNKNOWN))
        latest[clear | (crossed & (latest == UNKNOWN))], latest[hit] = CLEAR, SOLID
        checked[(crossed | touched) & self._in_sight] = clock

        wrong, right = (touched & ~was_solid) | gone, (clear & ~was_solid) | (hit & was_solid)
        begun = streak > 0
        doubt[right] *= CALMING
        if (broken := right & begun).any():
            doubt[broken] = np.minimum(doubt[broken] + SETBACK, MOST_DOUBT)
        arrived = wrong & ~begun & (agreed > max(clock - WATCHED, 0))
        if arrived.any():
            # Whoever walks away hides the cells in which they will stop.
            stride = cv2.dilate(arrived.view(np.uint8), np.ones((STRIDE, STRIDE), np.uint8))
            np.maximum(doubt, ARRIVAL_DOUBT, out=doubt, where=stride.view(bool) & ~clear)
        streak += wrong & (streak < STEADY + MOST_DOUBT)
        streak[right], agreed[right] = 0, clock
        belief[clear & ~was_solid] = CLEAR

        lacking = STEADY + np.floor(doubt) - streak
        ripe = (lacking <= 0) & (hit | gone) & wrong
        belief[ripe & hit], streak[ripe] = SOLID, 0
        changes = []
        while (found := ripe & (come | gone)).any():
            appeared = bool((found & come).any())
            kind = come if appeared else gone
            near = self._around(self._offsets[found & kind][0])
            offset = self._offsets[near & kind].mean(axis=0)
            near |= self._around(offset)
            belief[near & ~(touched & (belief == SOLID))] = UNKNOWN
            belief[near & clear], streak[near & clear] = CLEAR, 0
            doubt[near] = agreed[near] = 0
            come, gone = come & ~near, gone & ~near
            changes.append(Change(clock, _shifted(outline.centre, offset), appeared))
        unsettled = bool(((come | gone) & (lacking < STEADY - 1)).any())
        return Glimpse(tuple(changes), unsettled, int(discovered), float(familiar))

    def _returns(self, sweep: Sweep, window: Window) -> BoolArray:
        """Return the window's cells that hold a return, if near enough to be seen clear."""
        near = np.hypot(*(sweep.hits - sweep.origin).T) < self._range - LEEWAY * CELL
        rows, columns = self.sheet.cells(sweep.pose.apply(sweep.hits[near]))
        hit = np.zeros(self._ranges.shape, bool)
        hit[rows - window[0].start, columns - window[1].start] = True
        return hit

    def _is_lost(self, come: BoolArray, gone: BoolArray, kept: BoolArray, window: Window) -> bool:
        wrong = np.count_nonzero(come), np.count_nonzero(gone)
        lost = min(wrong) >= LOST_CELLS and sum(wrong) > np.count_nonzero(kept)
        self._lost = self._lost + 1 if lost else 0
        if self._lost >= LOST_FOR:
            for layer in self.sheet.layers.values():
                layer[window] = 0
        return bool(lost)

    def _around(self, offset: FloatArray) -> BoolArray:
        near: BoolArray = np.linalg.norm(self._offsets - offset, axis=-1) <= EXTENT
        return near


def _shifted(centre: Point, offset: FloatArray) -> Point:
    """Return the point at an offset from the middle of the cell that holds `centre`."""
    x, y = ((np.floor(np.divide(centre, CELL)) + 0.5) * CELL + offset).tolist()
    return x, y
