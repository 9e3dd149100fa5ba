"""Lays a Nav2 map and a keep-out mask, of any resolution and origin, on the grid's cells."""

import math
from functools import reduce

import numpy as np

from heed.arrays import BoolArray, IntArray
from heed.errors import InputError
from heed.geometry import Point
from heed.maps import Map
from heed.navigation.snapshot import CELL, MAX_CELLS, Snapshot

ROUNDING = 1e-4
"""Cells; edges that are nearer each other than this coincide."""
FREE, NOT_FREE, WALL = map(np.uint8, (1, 2, 4))
"""A bit for each thing that may overlap a cell."""


def seeded(floor: Map | None, mask: Map | None) -> Snapshot:
    """Return what is known before the first sweep, cropped to the part that is not unknown."""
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
    free, walls = laid(floor, origin, shape) if floor else np.zeros((2, *shape), bool)
    keepout = laid(mask, origin, shape)[1] if mask else np.zeros(shape, bool)
    return Snapshot(free, walls.copy(), walls, keepout, origin, mapped=floor is not None)


def laid(floor: Map, origin: Point, shape: tuple[int, int]) -> tuple[BoolArray, BoolArray]:
    """Return a map's free cells and its walls, on a grid. The rest of the map costs nothing.

    A cell is a wall if any wall overlaps it, and free only if all that overlaps it is free.
    """
    (rows, down), (columns, across) = (_overlaps(floor, origin, shape[i], i) for i in (0, 1))
    free, walls = floor.free[rows, columns], floor.occupied[rows, columns]
    kinds = np.pad(free * FREE | ~free * NOT_FREE | walls * WALL, 1)
    for axis, overlaps in enumerate((down, across)):
        kinds = reduce(np.bitwise_or, (kinds.take(lines, axis, mode="clip") for lines in overlaps))
    return kinds == FREE, kinds >= WALL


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


def _overlaps(source: Map, origin: Point, size: int, axis: int) -> tuple[slice, IntArray]:
    """Return the lines of a map under a grid, and which of those each of the grid's overlaps.

    The second has shape (most, size), and counts from 1. A line that overlaps fewer than the most
    repeats its last.
    """
    offset = origin[1 - axis] - source.origin[1 - axis]
    edges = (offset + np.arange(size + 1) * CELL) / source.resolution
    starts, ends = np.floor(edges + ROUNDING).astype(int), np.ceil(edges - ROUNDING).astype(int)
    under = slice(max(starts[0], 0), max(ends[-1], 0))
    steps = np.arange(1, (ends[1:] - starts[:-1]).max(initial=1) + 1)[:, None]
    return under, np.minimum(starts[:-1] + steps, ends[1:]) - under.start
