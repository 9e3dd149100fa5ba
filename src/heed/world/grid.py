"""The occupancy grid: the map's walls, and what the lidar has seen and the body has felt.

Each cell holds a count of evidence. A return adds HIT, a beam that passes through takes one away,
and the cell is occupied above zero and free below. The map's walls stay whatever the lidar says,
since they may be glass or lie below it.
"""

import math

import numpy as np

from heed.arrays import BoolArray, FloatArray
from heed.geometry import Point
from heed.navigation.snapshot import (
    CELL,
    MAX_CELLS,
    Snapshot,
    cell_of,
    cells_of,
    centres_of,
    clearance_from,
    cut,
)
from heed.site import Briefing
from heed.world.outline import Outline, sectors_of
from heed.world.seeding import seeded

HIT, MOST, LEAST = 3, 5, -3
"""So two sweeps mark a cell that was free, and six clear one that was occupied."""
RANGE = 5.0
"""m beyond which returns are not mapped: a small error in yaw puts them cells away."""
SHORT = 0.04
"""m before its end at which a beam stops clearing."""
EXPLAINED = 0.1
"""m from a wall of the map within which a return is that wall, seen from a slightly wrong pose."""
GROWTH = 80
"""Cells added to spare whenever the grid grows."""

Window = tuple[slice, slice]


class Grid:
    """Cells indexed [row, column], with row 0 at the lowest y. Growing replaces every array."""

    resolution = CELL

    def __init__(self, briefing: Briefing) -> None:
        seed = seeded(briefing.map, briefing.keepout)
        self.origin, self.mapped = seed.origin, seed.mapped
        self.free, self.occupied, self.keepout = seed.free, seed.occupied, seed.keepout
        self.changes = 0
        """How many times a cell has become, or ceased to be, occupied."""
        self._walls, self._floor = seed.walls, seed.free.copy()
        self._explained = clearance_from(seed.walls) < EXPLAINED if seed.walls.any() else seed.walls
        self._felt = np.zeros_like(seed.free)
        self._evidence = seed.free * np.int8(LEAST)
        self._hit_at = np.zeros(seed.free.shape, np.float32)
        self._epoch: float | None = None
        self._has_unseen = bool(seed.keepout.any())

        self._range = min(briefing.robot.lidar.range_max, RANGE)
        self._reach = math.ceil(self._range / CELL) + 1
        y, x = np.mgrid[-self._reach : self._reach + 1, -self._reach : self._reach + 1] * CELL
        self._sectors, self._ranges = sectors_of(x, y), np.hypot(x, y).astype(np.float32)

    def cell(self, point: Point) -> tuple[int, int]:
        """Return the row and column that hold a point; they may lie beyond the edge."""
        return cell_of(point, self.origin)

    def snapshot(self) -> Snapshot:
        return self._view().box((0, 0), (self.free.shape[0], self.free.shape[1]))

    def sees(self, a: Point, b: Point) -> bool:
        """Return whether no occupied cell lies between two points, leaving their own aside."""
        length = math.dist(a, b)
        shares = np.arange(CELL, length - CELL, CELL / 2)[:, None] / max(length, CELL)
        rows, columns = cells_of(a + shares * np.subtract(b, a), self.origin)
        height, width = self.occupied.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        return not self.occupied[rows[inside], columns[inside]].any()

    def clearance(self, points: FloatArray, up_to: float) -> FloatArray:
        """Return how far neighbouring points are from any occupied cell; exact `up_to` so far."""
        rows, columns = cells_of(points, self.origin)
        room = math.ceil(up_to / CELL) + 1
        low = rows.min() - room, columns.min() - room
        window = cut(self.occupied, low, (rows.max() + room + 1, columns.max() + room + 1))
        clearance: FloatArray = clearance_from(window)[rows - low[0], columns - low[1]]
        return clearance

    def unseen(self, centre: Point, reach: float) -> FloatArray:
        """Return the cells near a point that the lidar cannot warn of: kept out, or only felt."""
        if not self._has_unseen:
            return np.empty((0, 2))
        (row, column), cells = self.cell(centre), math.ceil(reach / CELL)
        low, high = (row - cells, column - cells), (row + cells + 1, column + cells + 1)
        found, keepout = cut(self._felt, low, high), cut(self.keepout, low, high)
        if not keepout[cells, cells]:  # from inside a zone, the way out must stay open
            found |= keepout
        rows, columns = np.nonzero(found)
        return centres_of(rows + low[0], columns + low[1], self.origin)

    def add(self, now: float, outline: Outline, hits: FloatArray) -> None:
        """Take in a sweep: its free space, and its returns in the map, with shape (n, 2)."""
        window = self._window(outline.centre)
        if window is None:
            return
        offsets = hits - outline.centre
        mapped = offsets[:, 0] ** 2 + offsets[:, 1] ** 2 < self._range**2
        cells = cells_of(hits[mapped], self.origin)
        before = self._evidence[cells]
        evidence = self._evidence[window]
        free_to = np.minimum(outline.ranges, self._range) - np.float32(SHORT)
        evidence -= (self._ranges < free_to.take(self._sectors)) & (evidence > LEAST)
        self._evidence[cells] = np.where(
            self._explained[cells], before, np.minimum(before + HIT, MOST)
        )
        self._hit_at[cells] = self._age(now)
        self._judge(window)

    def feel(self, points: FloatArray) -> None:
        """Mark neighbouring points of the map at which something unseen stopped the robot."""
        if window := self._window((points[0, 0], points[0, 1])):
            self._felt[cells_of(points, self.origin)] = self._has_unseen = True
            self._judge(window)

    def forget_felt(self) -> None:
        self._felt[:] = False
        self._judge(np.s_[:, :])

    def forget_older(self, time: float) -> None:
        """Free the map's floor of the obstacles that have not been seen since a time."""
        if self.mapped and self._epoch is not None:
            self._evidence[self._floor & (self._hit_at < self._age(time))] = LEAST
            self._judge(np.s_[:, :])

    def forget_seen(self) -> None:
        """Forget every obstacle that the map lacks, since it was placed from a wrong pose."""
        seen = self._evidence >= 0
        self._evidence[seen] = self._floor[seen] * np.int8(LEAST)
        self.forget_felt()

    def _age(self, time: float) -> float:
        """Return a time that is small enough for single precision."""
        if self._epoch is None:
            self._epoch = time
        return time - self._epoch

    def _judge(self, window: Window) -> None:
        evidence = self._evidence[window]
        occupied: BoolArray = (evidence > 0) | self._walls[window] | self._felt[window]
        self.changes += int(np.count_nonzero(occupied != self.occupied[window]))
        self.occupied[window] = occupied
        # At zero the evidence is even, and a cell that was free stays so.
        self.free[window] = ((evidence < 0) | self.free[window]) & ~occupied

    def _view(self) -> Snapshot:
        layers = self.free, self.occupied, self._walls, self.keepout
        return Snapshot(*layers, self.origin, self.mapped)

    def _window(self, centre: Point) -> Window | None:
        """Return the cells in the lidar's range, growing to hold them; None past MAX_CELLS."""
        if not self.free.size:
            self.origin = centre[0] // CELL * CELL, centre[1] // CELL * CELL
        (row, column), reach, shape = self.cell(centre), self._reach, self.free.shape
        if reach <= row < shape[0] - reach and reach <= column < shape[1] - reach:
            return np.s_[row - reach : row + reach + 1, column - reach : column + reach + 1]
        top, left = (at - reach - GROWTH if at < reach else 0 for at in (row, column))
        bottom, right = (
            at + reach + GROWTH if at >= size - reach else size
            for at, size in zip((row, column), shape, strict=True)
        )
        if (bottom - top) * (right - left) > MAX_CELLS:
            return None
        for name in _LAYERS:
            setattr(self, name, cut(getattr(self, name), (top, left), (bottom, right)))
        self.origin = self.origin[0] + left * CELL, self.origin[1] + top * CELL
        return self._window(centre)


_LAYERS = "free occupied keepout _walls _floor _explained _felt _evidence _hit_at".split()  # noqa: SIM905
