"""How far the robot would have to drive to a point, cheaply enough to ask in every cycle.

Each point gets a field of distances that is rooted at the point. It stays right while the robot
moves, so it is computed again only when the grid has changed.
"""

import math
from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from heed.arrays import FloatArray
from heed.geometry import Point
from heed.navigation.lattice import travel_distances
from heed.navigation.snapshot import CELL, LARGE, Snapshot, cell_of
from heed.world.grid import Grid

SAME = 0.25
"""m; the side of the squares whose points share a field."""
REFRESH, CHANGES = 15.0, 40
"""A field is renewed when it is so many seconds old and so many cells have changed."""
KEPT = 64
"""How many fields are kept."""
STRIDE = 2
"""A field keeps every second row and column, since the search is no finer."""
NEARBY = 3
"""Entries around the robot that are tried when its own is too near a wall to have a distance."""


@dataclass(frozen=True, eq=False)
class _Field:
    distances: FloatArray
    origin: Point

    def at(self, position: Point) -> float | None:
        """Return the distance from a position, or None beyond the edge."""
        row, column = (index // STRIDE for index in cell_of(position, self.origin))
        if not (0 <= row < self.distances.shape[0] and 0 <= column < self.distances.shape[1]):
            return None
        if math.isfinite(distance := self.distances.item(row, column)):
            return distance
        rows, columns = (slice(max(at - NEARBY, 0), at + NEARBY + 1) for at in (row, column))
        return float(self.distances[rows, columns].min()) + NEARBY * STRIDE * CELL


@dataclass
class _Entry:
    field: _Field | None = None
    job: Future[_Field] | None = None
    asked: float = -math.inf
    changes: float = -math.inf


class Distances:
    def __init__(self, grid: Grid, radius: float, jobs: Executor) -> None:
        self._grid, self._radius, self._jobs = grid, radius, jobs
        self._entries: dict[tuple[float, float], _Entry] = {}

    def between(self, now: float, position: Point, point: Point) -> float:
        """Return the length of the way in m: the straight line's until it is known."""
        key = point[0] // SAME, point[1] // SAME
        entry = self._entries.pop(key) if key in self._entries else _Entry()
        self._entries[key] = entry  # the last used goes last
        if len(self._entries) > KEPT:
            del self._entries[next(iter(self._entries))]
        stale = abs(now - entry.asked) >= REFRESH and self._grid.changes - entry.changes >= CHANGES
        if stale and entry.job is None and self._grid.free.size:
            entry.asked, entry.changes = now, self._grid.changes
            snapshot = self._grid.snapshot()
            entry.job = self._jobs.submit(_measure, snapshot, point, position, self._radius)
        if entry.job is not None and entry.job.done():
            entry.field, entry.job = entry.job.result(), None
        known = entry.field and entry.field.at(position)
        return max(known or 0.0, math.dist(position, point))


def _measure(snapshot: Snapshot, point: Point, position: Point, radius: float) -> _Field:
    """Return the distances to a point. If obstacles cut the robot off, count on their going."""
    row, column = snapshot.cell(point)
    if not (0 <= row < snapshot.free.shape[0] and 0 <= column < snapshot.free.shape[1]):
        beyond = np.full(np.floor_divide(snapshot.free.shape, STRIDE) * snapshot.mapped, np.inf)
        return _Field(beyond, snapshot.origin)
    bare = snapshot.without(snapshot.occupied & ~snapshot.walls)
    # Half precision is right to 0.05 %, and a hectare's field still takes 2.4 MB in it.
    kind = np.float16 if snapshot.free.size > LARGE else np.float32
    for grid, unknown in (
        (snapshot, not snapshot.mapped),
        (bare, not snapshot.mapped),
        (bare, True),
    ):
        distances = travel_distances(grid, point, radius, through_unknown=unknown)
        field = _Field(distances[::STRIDE, ::STRIDE].astype(kind), snapshot.origin)
        if field.at(position) != math.inf:
            break
    return field
