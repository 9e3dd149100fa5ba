"""Cheapest ways over the grid, searched on blocks of 2 × 2 cells.

A block costs what its cheapest cell does, so a search takes a quarter of the time and still finds
every gap. It cannot jump a wall, since the band that a body keeps out of is wider than two blocks.
"""

import math

import numpy as np

from heed.arrays import FloatArray, IntArray
from heed.geometry import Point
from heed.navigation.snapshot import CELL, Snapshot, clearance_from

STEPS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)], np.int32)
SQUEEZE = 0.02
"""m beyond its radius that a body needs on either side to pass."""
BLUR = 0.05
"""m by which cells and errors of pose can make a thing that the lidar mapped seem nearer."""
FOOTHOLD = 0.5
"""m around a point that the body does not fit at, within which it may stand instead."""


class Field:
    """The least cost from one cell to all others, given each cell's cost per metre (or inf)."""

    def __init__(self, costs: FloatArray, source: tuple[int, int]) -> None:
        from scipy.sparse import csgraph, csr_array  # slow to import

        self._costs = costs
        rows, columns = costs.shape
        # A rim of impassable blocks keeps steps from wrapping round the edge.
        even = np.full((rows + rows % 2 + 4, columns + columns % 2 + 4), np.inf, np.float32)
        even[2 : 2 + rows, 2 : 2 + columns] = costs
        pairs = np.minimum(even[::2], even[1::2])
        blocks = np.minimum(pairs[:, ::2], pairs[:, 1::2])
        self._even, self._width = even, int(blocks.shape[1])

        passable = np.isfinite(blocks).ravel()
        nodes = np.flatnonzero(passable).astype(np.int32)
        ends = nodes[:, None] + (STEPS[:, 0] * self._width + STEPS[:, 1])
        weights = blocks.ravel().take(ends) * (2 * CELL * np.hypot(*STEPS.T))
        starts = np.zeros(blocks.size + 1, np.int32)
        np.cumsum(passable * len(STEPS), out=starts[1:])
        graph = csr_array((weights.ravel(), ends.ravel(), starts), shape=(blocks.size,) * 2)
        (totals,), (self._previous,) = csgraph.dijkstra(
            graph, indices=[self._block(*source)], return_predecessors=True
        )
        self.blocks: FloatArray = totals.astype(np.float32).reshape(blocks.shape)[1:-1, 1:-1]
        """The cost to each block; cell [r, c] lies in block [r // 2, c // 2]."""

    def totals(self) -> FloatArray:
        """Return the cost to every cell; inf where there is no way."""
        rows, columns = self._costs.shape
        spread = self.blocks.repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns]
        return np.where(np.isfinite(self._costs), spread, np.inf)

    def way_to(self, row: int, column: int) -> tuple[IntArray, IntArray]:
        """Return the rows and columns of the cheapest cell in each block, from the source on."""
        chain = [self._block(row, column)]
        while (block := self._previous[chain[-1]]) >= 0:
            chain.append(block)
        rows, columns = (2 * index for index in np.divmod(chain[::-1], self._width))
        corners = [self._even[rows + down, columns + right] for down in (0, 1) for right in (0, 1)]
        best = np.argmin(corners, axis=0)
        return rows + best // 2 - 2, columns + best % 2 - 2

    def _block(self, row: int, column: int) -> int:
        return (row // 2 + 1) * self._width + column // 2 + 1


def travel_distances(
    snapshot: Snapshot, start: Point, radius: float, *, through_unknown: bool = False
) -> FloatArray:
    """Return how far a body would drive from `start` to each cell, in m; inf if it cannot.

    If the body does not fit at the start, the way begins at the nearest cell where it does.
    """
    fits = clearance_from(snapshot.occupied) >= radius + SQUEEZE - BLUR / 2
    fits &= clearance_from(snapshot.walls | snapshot.keepout) >= radius + SQUEEZE
    if not through_unknown:
        fits &= snapshot.free
    row, column = snapshot.cell(start)
    reach = math.ceil((FOOTHOLD + radius) / CELL)
    top, left = max(row - reach, 0), max(column - reach, 0)
    near = np.argwhere(fits[top : max(row + reach, 0), left : max(column + reach, 0)])
    if not len(near):
        return np.full(fits.shape, np.inf, np.float32)
    gaps = np.hypot(near[:, 0] + top - row, near[:, 1] + left - column)
    foothold = near[gaps.argmin()] + (top, left)
    costs = np.where(fits, np.float32(1), np.float32(np.inf))
    return Field(costs, tuple(foothold)).totals() + np.float32(gaps.min() * CELL)
