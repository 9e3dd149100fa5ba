"""The occupancy grid: the map's walls, and what the lidar has seen and the body has felt.

Each cell holds a count of evidence. A return adds HIT, a beam that passes through takes one away,
and the cell is occupied above zero and free below. The map's walls stay whatever the lidar says,
since they may be glass or lie below it.

A return from a cell that was seen to be free is of something passing, and is soon forgotten unless
it is repeated. Otherwise a person who walks towards the robot would leave a trail behind them,
where no beam can clear it.
"""

import math
from collections import deque
from collections.abc import Iterator
from typing import Any, SupportsInt

import numpy as np
from numpy.typing import NDArray

from heed.arrays import Bits, BoolArray, ByteArray, FloatArray, IntArray
from heed.errors import InputError
from heed.geometry import Point
from heed.maps import Map
from heed.navigation.snapshot import (
    CELL,
    LARGE,
    MAX_CELLS,
    PackedSnapshot,
    Snapshot,
    cell_of,
    cells_of,
    cells_within,
    centres_of,
    clearance_from,
    cut,
    grown,
)
from heed.site import Briefing
from heed.world.layers import enlarged, packed, where
from heed.world.outline import Outline, sectors_of
from heed.world.seeding import known_corners, laid, seeded

HIT, MOST, LEAST = 3, 5, -5
"""So two sweeps mark a cell that was free, and five clear one that was occupied."""
PRESUMED = -2
"""The evidence for a cell that is taken to be free, but has not been seen to be."""
PASSING = 1.5
"""s for which something passing is remembered."""
TRODDEN = 10.0
"""s for which it is remembered where something stepped into free space."""
DEEPER = 0.02
"""m by which a return is moved along its beam, so that noise does not thicken walls."""
RANGE = 5.0
"""m beyond which returns are not mapped: a small error in yaw puts them cells away."""
SHORT = 0.02
"""m before its end at which a beam stops clearing."""
EXPLAINED = 0.1
"""m from a wall of the map within which a return is that wall, seen from a slightly wrong pose."""
GROWTH = 80
"""Cells added to spare whenever the grid grows."""

BAND = 250_000
"""Cells on which a map is laid in one step."""
RING = 1000
"""Cells after which the times of returns wrap round, so that they never have to grow. A thing may
therefore be remembered for longer, if there was a later return from exactly 50 m away."""

LAYERS = "free", "occupied", "keepout", "_evidence", "_marks"
"""The arrays that hold a byte for each cell."""
_RIM = math.floor(EXPLAINED / CELL + 0.5)
_BESIDE = np.argwhere(np.hypot(*np.ogrid[-_RIM : _RIM + 1, -_RIM : _RIM + 1]) < _RIM + 0.5)
"""The cells whose centres lie within EXPLAINED of the side of cell [_RIM, _RIM]."""
_WALL, _FLOOR, _EXPLAINED, _FELT, _PASSING = (np.uint8(1 << bit) for bit in range(5))
"""The marks. The first three are the map's."""

Window = tuple[slice, slice]
Cells = tuple[IntArray, IntArray]


class Grid:
    """Cells indexed [row, column], with row 0 at the lowest y. Growing spoils the old arrays."""

    resolution = CELL

    def __init__(self, briefing: Briefing) -> None:
        seed = seeded(briefing.map, briefing.keepout)
        self.origin, self.mapped = seed.origin, seed.mapped
        self.free, self.occupied, self.keepout = seed.free, seed.occupied, seed.keepout
        self.changes = 0
        """How many times a cell has become, or ceased to be, occupied."""
        self._marks = _marks_of(seed.free, seed.walls)
        self._evidence = seed.free * np.int8(PRESUMED)
        self._hit_at = np.zeros((RING, RING), np.float32)
        self._corner = 0, 0
        """The row and column that cell [0, 0] would have had in the seed."""
        self._charted: dict[str, Bits] = {}
        self._judged: dict[str, Bits] = {}
        """Packed layers, which snapshots share until they change."""
        self._footfalls: deque[FloatArray] = deque()
        self._epoch = 0.0
        """The time of the first sweep. Counted from it, a time fits single precision."""
        self._has_unseen = bool(seed.keepout.any())

        self._range = min(briefing.robot.lidar.range_max, RANGE)
        self._reach = math.ceil(self._range / CELL) + 1
        y, x = np.mgrid[-self._reach : self._reach + 1, -self._reach : self._reach + 1] * CELL
        self._sectors, self._ranges = sectors_of(x, y), np.hypot(x, y).astype(np.float32)
        if briefing.map and seed.free.size > LARGE:
            # Or the cycle in which the robot first nears an edge would have to copy it all.
            for corner in known_corners(briefing.map):
                self._window(corner)
            self.snapshot()  # likewise packs the walls ahead

    def cell(self, point: Point) -> tuple[int, int]:
        """Return the row and column that hold a point; they may lie beyond the edge."""
        return cell_of(point, self.origin)

    def chart(self, floor: Map, *, complete: bool) -> None:
        """Take a map's walls and floor in place of the last one's. What was seen is kept."""
        for _ in self.charting(floor, complete=complete):
            pass

    def charting(self, floor: Map, *, complete: bool) -> Iterator[None]:
        """Do `chart` in steps that each fit a cycle. The grid may be used between them."""
        large, corners = floor.free.size > BAND, known_corners(floor)
        for corner in corners:
            if large:
                yield
            if self._window(corner) is None:
                raise InputError(f"the grid would pass its limit of {MAX_CELLS * CELL**2:,.0f} m²")
        (x, y), (height, width), corner_then = self.origin, self.free.shape, self._corner
        rows = BAND // max(width, 1) + 1
        for first in range(0, height, rows):
            if large or first:
                yield
            count = min(rows, height - first)
            band = laid(floor, (x, y + (first - _RIM) * CELL), (count + 2 * _RIM, width))
            top, left = first + corner_then[0] - self._corner[0], corner_then[1] - self._corner[1]
            self._lay(np.s_[top : top + count, left : left + width], _marks_of(*band)[_RIM:-_RIM])
        self.mapped = complete and bool(corners)

    def snapshot(self) -> Snapshot:
        """Return the cells as they are now."""
        if not self._charted:
            self._charted = {"walls": packed(self._marks, _WALL), "keepout": Bits.of(self.keepout)}
        if not self._judged:
            self._judged = {"free": Bits.of(self.free), "occupied": Bits.of(self.occupied)}
        return PackedSnapshot(self._charted | self._judged, self.origin, self.mapped)

    def sees(self, a: Point, b: Point) -> bool:
        """Return whether no occupied cell lies between two points, leaving their own aside."""
        length = math.dist(a, b)
        shares = np.arange(CELL, length - CELL, CELL / 2)[:, None] / max(length, CELL)
        return not self._read(self.occupied, a + shares * np.subtract(b, a), beyond=0).any()

    def explains(self, points: FloatArray) -> BoolArray:
        """Return which returns, of shape (n, 2), are of the map's walls or beyond the grid."""
        return _has(self._read(self._marks, points, beyond=_EXPLAINED), _EXPLAINED)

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
        found, keepout = _has(cut(self._marks, low, high), _FELT), cut(self.keepout, low, high)
        if not keepout[cells, cells]:  # from inside a zone, the way out must stay open
            found |= keepout
        rows, columns = np.nonzero(found)
        return centres_of(rows + low[0], columns + low[1], self.origin)

    def footfalls(self) -> FloatArray:
        """Return where and when things lately stepped into free space, as rows of x, y and time."""
        return np.vstack((np.empty((0, 3)), *self._footfalls))

    def add(self, now: float, outline: Outline, hits: FloatArray) -> None:
        """Take in a sweep: its free space, and its returns in the map, with shape (n, 2)."""
        self._epoch = self._epoch or now
        window = self._window(outline.centre)
        if window is None:
            return
        offsets = hits - outline.centre
        ranges = np.hypot(offsets[:, 0], offsets[:, 1])
        near = (ranges > 0) & (ranges < self._range - DEEPER)
        deeper = hits[near] + offsets[near] * (DEEPER / ranges[near, None])
        rows, columns = cells_of(deeper, self.origin)
        new = ~_has(self._marks[rows, columns], _EXPLAINED)
        cells, age = (rows[new], columns[new]), now - self._epoch
        before = self._evidence[cells]

        evidence = self._evidence[window]
        free_to = np.minimum(outline.ranges, self._range) - np.float32(SHORT)
        evidence -= (self._ranges < free_to.take(self._sectors)) & (evidence > LEAST)
        self._evidence[cells] = np.minimum(before + HIT, MOST)
        self._hit_at[self._wrapped(cells)] = age
        if len(steps := deeper[new][before == LEAST]):
            self._marks[cells_of(steps, self.origin)] |= _PASSING
            self._footfalls.append(np.column_stack((steps, np.full(len(steps), now))))
        while self._footfalls and abs(now - self._footfalls[0][0, 2]) > TRODDEN:
            self._footfalls.popleft()
        if _has(self._marks[window], _PASSING).any():
            rows, columns = _marked(self._marks[window], _PASSING)
            gone = self._older((rows + window[0].start, columns + window[1].start), age - PASSING)
            self._evidence[gone] = np.minimum(self._evidence[gone], PRESUMED)
            self._marks[gone] &= ~_PASSING
        self._judge(window)

    def feel(self, points: FloatArray, time: float) -> None:
        """Mark neighbouring points at which the robot was stopped. The marks age from `time`."""
        if window := self._window((points[0, 0], points[0, 1])):
            cells = cells_of(points, self.origin)
            self._marks[cells] |= _FELT
            self._hit_at[self._wrapped(cells)], self._has_unseen = time - self._epoch, True
            self._judge(window)

    def vacate(self, centre: Point, radius: float) -> None:
        """Forget what was seen within a circle, since it turns out to be something that moves."""
        cells = cells_within(centre, radius, self.origin, self.free.shape)
        if (self._evidence[cells] > 0).any():
            self._evidence[cells] = np.minimum(self._evidence[cells], PRESUMED)
            self._judge(cells)

    def forget_felt(self, before: float = math.inf) -> None:
        if self._has_unseen:
            old = self._older(_marked(self._marks, _FELT), before - self._epoch)
            self._marks[old] &= ~_FELT
            self._judge(old)

    def forget_older(self, time: float) -> None:
        """Forget what was last felt, or last seen on the map's floor, before a time."""
        old = self._older(where(_is_thing, self._marks, self._evidence), time - self._epoch)
        self._evidence[old] = PRESUMED
        self._judge(old)
        self.forget_felt(time)

    def forget_seen(self) -> None:
        """Go back to the map, since all else was placed from a wrong pose.

        With no map, the floor that was seen is kept: it is still roughly where the building is.
        """
        floor = _has(self._marks, _FLOOR)
        self.free[:] = floor if self.mapped else floor | self.free
        np.multiply(self.free, np.int8(PRESUMED), out=self._evidence)
        self.changes += int(np.count_nonzero(self.occupied))
        np.bitwise_and(self._marks, _WALL, out=self.occupied.view(np.uint8))
        self.changes -= int(np.count_nonzero(self.occupied))
        self._marks &= ~_FELT
        self._judged = {}

    def _lay(self, window: Window, charted: ByteArray) -> None:
        marks, evidence = self._marks[window], self._evidence[window]
        marks &= _FELT | _PASSING
        marks |= charted
        self._charted = {}
        evidence *= ~_has(marks, _EXPLAINED) | (evidence < 0)
        evidence += (_has(marks, _FLOOR) & (evidence == 0)) * np.int8(PRESUMED)
        self._judge(window)

    def _wrapped(self, cells: Cells) -> Cells:
        return (cells[0] + self._corner[0]) % RING, (cells[1] + self._corner[1]) % RING

    def _older(self, cells: Cells, age: float) -> Cells:
        """Return those of the cells that were last hit or felt before an age."""
        old = self._hit_at[self._wrapped(cells)] < age
        return cells[0][old], cells[1][old]

    def _read(self, layer: NDArray[Any], points: FloatArray, *, beyond: SupportsInt) -> ByteArray:
        """Return a layer's value at each point, and `beyond` for those off the grid."""
        (rows, columns), (height, width) = cells_of(points, self.origin), layer.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        values = np.full(inside.shape, beyond, np.uint8)
        values[inside] = layer[rows[inside], columns[inside]]
        return values

    def _judge(self, window: Window | Cells) -> None:
        evidence = self._evidence[window]
        occupied: BoolArray = (evidence > 0) | _has(self._marks[window], _WALL | _FELT)
        self.changes += int(np.count_nonzero(occupied != self.occupied[window]))
        known = (evidence < 0) | self.free[window] | self.occupied[window]
        self.free[window], self.occupied[window] = known & ~occupied, occupied
        self._judged = {}

    def _window(self, centre: Point) -> Window | None:
        """Return the cells in the lidar's range, growing to hold them; None past MAX_CELLS."""
        if not self.free.size:
            self.origin = centre[0] // CELL * CELL, centre[1] // CELL * CELL
        (row, column), reach, shape = self.cell(centre), self._reach, self.free.shape
        if reach <= row < shape[0] - reach and reach <= column < shape[1] - reach:
            return np.s_[row - reach : row + reach + 1, column - reach : column + reach + 1]
        (top, left), (bottom, right) = grown(shape, (row, column), reach, GROWTH)
        if (bottom - top) * (right - left) > MAX_CELLS:
            return None
        for name in LAYERS:
            layer = getattr(self, name)
            # Zeros cost nothing until they are written.
            kept = layer if name != "keepout" or layer.any() else layer[:0]
            setattr(self, name, enlarged(kept, (top, left), (bottom, right)))
        self.origin = self.origin[0] + left * CELL, self.origin[1] + top * CELL
        self._corner = self._corner[0] + top, self._corner[1] + left
        self._charted, self._judged = {}, {}
        return self._window(centre)


def _marked(marks: ByteArray, mark: np.uint8) -> Cells:
    return where(lambda piece: _has(piece, mark), marks)


def _is_thing(marks: ByteArray, evidence: NDArray[np.int8]) -> BoolArray:
    return _has(marks, _FLOOR) & (evidence > PRESUMED)


def _has(marks: ByteArray, mark: np.uint8) -> BoolArray:
    has: BoolArray = (marks & mark) != 0
    return has


def _marks_of(floor: BoolArray, walls: BoolArray) -> ByteArray:
    padded, beside = np.pad(walls, _RIM), np.zeros_like(walls)
    for row, column in _BESIDE:
        beside |= padded[row:, column:][: walls.shape[0], : walls.shape[1]]
    return walls * _WALL | floor * _FLOOR | beside * _EXPLAINED
