"""Lays a Nav2 map and a keep-out mask, of any resolution and origin, on the grid's cells."""

import math

import numpy as np

from heed.arrays import BoolArray
from heed.errors import InputError
from heed.geometry import Point
from heed.maps import Map
from heed.navigation.snapshot import CELL, MAX_CELLS, Snapshot

ROUNDING = 1e-4
"""Cells; edges that are nearer each other than this coincide."""


def seeded(floor: Map | None, mask: Map | None) -> Snapshot:
    """Return what is known before the first sweep, cropped to the part that is not unknown.

    A cell is a wall if any wall overlaps it, and free only if all that overlaps it is free.
    """
    corners = [] if floor is None else known_corners(floor)
    corners += [] if mask is None else _corners(mask, mask.occupied)
    origin, shape = (0.0, 0.0), (0, 0)
    if corners:
        anchor = np.array(corners[0])
        low = anchor + np.floor((np.min(corners, axis=0) - anchor) / CELL + ROUNDING) * CELL
        width, height = np.max(corners, axis=0) - low
        origin = float(low[0]), float(low[1])
        shape = math.ceil(height / CELL - ROUNDING), math.ceil(width / CELL - ROUNDING)
        if math.prod(shape) > MAX_CELLS:
            limit = f"the limit is {MAX_CELLS * CELL**2:,.0f} m². Crop it, or check its resolution."
            raise InputError(f"the map spans {width:.0f} m by {height:.0f} m; {limit}")
    free, walls, keepout = (np.zeros(shape, bool) for _ in range(3))
    if floor is not None:
        free, walls = laid(floor, origin, shape)
    if mask is not None:
        keepout = _overlapped(mask, mask.occupied, origin, shape)
    return Snapshot(free, walls.copy(), walls, keepout, origin, mapped=floor is not None)


def laid(floor: Map, origin: Point, shape: tuple[int, int]) -> tuple[BoolArray, BoolArray]:
    """Return a map's free cells and its walls, on a grid."""
    free = _overlapped(floor, floor.free, origin, shape)
    free &= ~_overlapped(floor, ~floor.free, origin, shape)
    return free, _overlapped(floor, floor.occupied, origin, shape)


def known_corners(floor: Map) -> list[Point]:
    return _corners(floor, floor.free | floor.occupied)


def _corners(source: Map, cells: BoolArray) -> list[Point]:
    """Return the lower-left and upper-right corners of the box around some cells."""
    rows, columns = np.flatnonzero(cells.any(axis=1)), np.flatnonzero(cells.any(axis=0))
    if not len(rows):
        return []
    (x, y), size = source.origin, source.resolution
    return [
        (x + columns[0] * size, y + rows[0] * size),
        (x + (columns[-1] + 1) * size, y + (rows[-1] + 1) * size),
    ]


def _overlapped(source: Map, cells: BoolArray, origin: Point, shape: tuple[int, int]) -> BoolArray:
    """Return which cells of the grid any of a map's chosen cells overlaps."""
    for axis in (0, 1):
        offset = origin[1 - axis] - source.origin[1 - axis]
        edges = (offset + np.arange(shape[axis] + 1) * CELL) / source.resolution
        first = np.floor(edges[:-1] + ROUNDING).astype(int).clip(0, cells.shape[axis])
        beyond = np.ceil(edges[1:] - ROUNDING).astype(int).clip(0, cells.shape[axis])
        lines = np.moveaxis(cells, axis, 0)
        merged = np.zeros((shape[axis], lines.shape[1]), bool)
        for step in range((beyond - first).max(initial=0)):
            within = first + step < beyond
            merged[within] |= lines[first[within] + step]
        cells = np.moveaxis(merged, 0, axis)
    return np.ascontiguousarray(cells)
