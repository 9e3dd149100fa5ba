"""The solid part of a map, as the straight edges between free cells and all the others."""

import math
from functools import lru_cache

import numpy as np

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.geometry import Point, Pose
from heed.maps import Map
from heed.sim.rays import Fan, Points

TILE = 1.0
"""m; the edges that matter are picked out once for each square of this size."""
TILES_KEPT = 64


class Walls:
    """Occupied cells, unknown cells and the map's edge are all solid."""

    def __init__(self, floor: Map) -> None:
        self._ends = _outline(floor.free) * floor.resolution + complex(*floor.origin)
        self._low, self._high = self._ends.min(axis=0), self._ends.max(axis=0)
        self._near = lru_cache(TILES_KEPT)(self._select)

    def cast(self, fan: Fan, pose: Pose, reach: float) -> FloatArray:
        """Return the distance along each ray from a pose. It is exact up to `reach`."""
        ends = self._around(pose.position, reach)
        return fan.to_segments(ends * complex(math.cos(pose.yaw), -math.sin(pose.yaw)))

    def clearance(self, point: Point, reach: float) -> float:
        """Return the distance from a free point to the nearest wall, or `reach` if that is less."""
        start, end = self._around(point, reach)
        along = end - start
        nearest = start - along * (start / along).real.clip(-1, 0)
        return float(np.abs(nearest).min(initial=reach))

    def separate(self, eye: Point, target: Point) -> bool:
        """Return whether a wall stands between a free point and another point."""
        distance = math.dist(eye, target)
        facing = Pose(*eye, Pose(*eye).bearing_to(target))
        return bool(self.cast(Fan(np.zeros(1)), facing, math.ceil(distance))[0] < distance)

    def _around(self, point: Point, reach: float) -> Points:
        """Return the edges that may lie within reach of a point, relative to it."""
        return self._near(point[0] // TILE, point[1] // TILE, reach) - complex(*point)

    def _select(self, column: float, row: float, reach: float) -> Points:
        """Return the edges that are within reach of some point of a tile, and face it."""
        centre = complex(column + 0.5, row + 0.5) * TILE
        low, high = self._low - centre, self._high - centre
        gap_x = np.maximum(np.maximum(low.real, -high.real) - TILE / 2, 0)
        gap_y = np.maximum(np.maximum(low.imag, -high.imag) - TILE / 2, 0)
        ends = self._ends[:, gap_x**2 + gap_y**2 <= reach**2]
        along = ends[1] - ends[0]
        in_front = ((ends[0] - centre).conj() * along).imag / np.abs(along)
        return np.ascontiguousarray(ends[:, in_front >= -TILE / 2])


def _outline(free: BoolArray) -> Points:
    """Return edges of shape (2, n), in cells, each with free space on its left."""
    padded = np.pad(free, 1)
    below, above = padded[:-1, 1:-1], padded[1:, 1:-1]
    left, right = padded[1:-1, :-1].T, padded[1:-1, 1:].T
    edges = []
    for boundary, along, across, step in (
        (above & ~below, 1, 1j, 1),
        (below & ~above, 1, 1j, -1),
        (left & ~right, 1j, 1, 1),
        (right & ~left, 1j, 1, -1),
    ):
        line, span = _runs(boundary)
        edges.append((span * along + line * across)[::step])
    return np.concatenate(edges, axis=1)


def _runs(cells: BoolArray) -> tuple[IntArray, IntArray]:
    """Return the row of each run of true cells, and its first and one-past-last columns, (2, n)."""
    rows, columns = np.diff(cells, axis=1, prepend=False, append=False).nonzero()
    return rows[::2], columns.reshape(-1, 2).T
