"""The grid at one moment: what a job is given to plan on."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from heed.arrays import Bits, BoolArray, FloatArray, IntArray
from heed.geometry import Point

Kind = TypeVar("Kind", bound=np.generic)

CELL = 0.05
"""m; the side of a cell, whatever the map's own resolution."""
MAX_CELLS = 16_000_000
"""The largest grid, 200 m by 200 m, on which a plan takes about a gigabyte."""
LARGE = 1_000_000
"""Cells, 50 m by 50 m, above which work on the whole grid is worth avoiding."""
LAYERS = "free", "occupied", "walls", "keepout"


def cell_of(point: Point, origin: Point) -> tuple[int, int]:
    """Return the row and column that hold a point; they may lie beyond the edge."""
    return int((point[1] - origin[1]) // CELL), int((point[0] - origin[0]) // CELL)


def cells_of(points: FloatArray, origin: Point) -> tuple[IntArray, IntArray]:
    """Return the rows and columns that hold points of shape (..., 2)."""
    cells = np.floor((points - origin) / CELL).astype(np.intp)
    return cells[..., 1], cells[..., 0]


def centres_of(rows: IntArray, columns: IntArray, origin: Point) -> FloatArray:
    """Return the centres of cells, with shape (n, 2)."""
    centres: FloatArray = (np.column_stack((columns, rows)) + 0.5) * CELL + origin
    return centres


def cells_within(
    centre: Point, radius: float, origin: Point, shape: tuple[int, ...]
) -> tuple[IntArray, IntArray]:
    """Return the rows and columns of a grid's cells whose centres lie within a circle."""
    reach = int(radius / CELL) + 1
    row, column = (
        np.arange(min(max(at - reach, 0), size), max(min(at + reach + 1, size), 0))
        for at, size in zip(cell_of(centre, origin), shape, strict=True)
    )
    x, y = (column + 0.5) * CELL + origin[0], (row + 0.5) * CELL + origin[1]
    rows, columns = np.nonzero(np.hypot(x - centre[0], y[:, None] - centre[1]) <= radius)
    return row[rows], column[columns]


def clearance_from(solid: BoolArray) -> FloatArray:
    """Return the distance in metres from each cell's centre to the nearest solid cell's side."""
    import cv2  # slow to import, and checking a file needs none of it

    cells = cv2.distanceTransform((~solid).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    clearance = np.asarray(cells, np.float32)
    clearance -= 0.5
    clearance *= CELL
    return clearance


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Cells indexed [row, column], with row 0 at the lowest y. It pickles."""

    free: BoolArray
    occupied: BoolArray
    """By the map, the lidar or touch. A cell that is neither free nor occupied is unknown."""
    walls: BoolArray
    """The occupied cells that the map gave, which never go away."""
    keepout: BoolArray
    origin: Point
    """The lower-left corner of cell [0, 0]."""
    mapped: bool
    """Whether a map was given, so that unknown space is most likely outside the building."""

    resolution = CELL

    def cell(self, point: Point) -> tuple[int, int]:
        return cell_of(point, self.origin)

    def distances(self, point: Point) -> FloatArray:
        """Return the straight distance from a point to each cell's centre."""
        y, x = (
            (np.arange(size, dtype=np.float32) + 0.5) * CELL + float(self.origin[i] - point[i])
            for size, i in zip(self.free.shape, (1, 0), strict=True)
        )
        distances: FloatArray = np.sqrt(y[:, None] ** 2 + x**2)
        return distances

    def disc(self, centre: Point, radius: float) -> tuple[IntArray, IntArray]:
        """Return the rows and columns of the cells whose centres lie within a circle."""
        return cells_within(centre, radius, self.origin, self.free.shape)

    def around(self, a: Point, b: Point, margin: float) -> Snapshot:
        """Return the box that holds two points with a margin; beyond the edge all is unknown."""
        low = self.cell((min(a[0], b[0]) - margin, min(a[1], b[1]) - margin))
        high = self.cell((max(a[0], b[0]) + margin, max(a[1], b[1]) + margin))
        return self.box(low, (high[0] + 1, high[1] + 1))

    def box(self, low: tuple[int, int], high: tuple[int, int]) -> Snapshot:
        """Return a copy of the rows and columns from `low` up to `high`."""
        origin = self.origin[0] + low[1] * CELL, self.origin[1] + low[0] * CELL
        layers = self.free, self.occupied, self.walls, self.keepout
        free, occupied, walls, keepout = (cut(layer, low, high) for layer in layers)
        return Snapshot(free, occupied, walls, keepout, origin, self.mapped)

    def without(self, things: BoolArray) -> Snapshot:
        """Return the grid as it would be if some of its occupied cells were free."""
        free, occupied = self.free | things, self.occupied & ~things
        return Snapshot(free, occupied, self.walls, self.keepout, self.origin, self.mapped)


class PackedSnapshot(Snapshot):
    """Unpacks a layer when it is first read. So it is small while it waits, and quickly sent."""

    def __init__(self, bits: Mapping[str, Bits], origin: Point, mapped: bool) -> None:
        vars(self).update(_bits=bits, origin=origin, mapped=mapped)

    def __getattr__(self, name: str) -> BoolArray:
        if name not in LAYERS:
            raise AttributeError(name)
        layer: BoolArray = vars(self)["_bits"][name].unpacked()
        vars(self)[name] = layer
        return layer


def grown(
    shape: tuple[int, ...], cell: tuple[int, int], reach: int, spare: int
) -> tuple[tuple[int, int], tuple[int, int]]:
    """Return the bounds, for `cut`, that hold a layer and all within `reach` of a cell.

    A side that has to move goes `spare` cells further, so that it seldom has to.
    """
    top, left = (at - reach - spare if at < reach else 0 for at in cell)
    bottom, right = (
        at + reach + spare if at >= size - reach else size
        for at, size in zip(cell, shape, strict=True)
    )
    return (top, left), (bottom, right)


def cut(layer: NDArray[Kind], low: tuple[int, int], high: tuple[int, int]) -> NDArray[Kind]:
    """Return a copy of the rows and columns from `low` up to `high`, with zeros beyond the edge."""
    piece = np.zeros((high[0] - low[0], high[1] - low[1]), layer.dtype)
    row, column = max(low[0], 0), max(low[1], 0)
    part = layer[row : max(high[0], 0), column : max(high[1], 0)]
    piece[row - low[0] :, column - low[1] :][: part.shape[0], : part.shape[1]] = part
    return piece
