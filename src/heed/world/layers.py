"""Work on a whole layer of the grid that takes no fresh memory.

On a large grid, having the system hand over new pages costs several times as much as the work.
"""

import mmap
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heed.arrays import Bits, BoolArray, ByteArray, IntArray
from heed.navigation.snapshot import LARGE, MAX_CELLS, Kind, cut

PIECE = 1 << 17
"""Cells that are worked on at once. Their intermediate results stay in the heap and the cache."""


def enlarged(layer: NDArray[Kind], low: tuple[int, int], high: tuple[int, int]) -> NDArray[Kind]:
    """Return what `cut` does, for bounds that hold all of a layer. The layer is spoilt.

    A large one lies at the start of room for MAX_CELLS, of which only the part in use costs memory,
    and its rows are moved within that.
    """
    (height, width), above, before = layer.shape, -low[0], -low[1]
    rows, columns = high[0] + above, high[1] + before
    if rows * columns <= LARGE:
        return cut(layer, low, high)
    room = layer.base
    if room is None or np.shape(room) != (MAX_CELLS,):
        # NumPy's own zeros would come in huge pages, each of which may take milliseconds.
        zeros = mmap.mmap(-1, MAX_CELLS * layer.itemsize, access=mmap.ACCESS_COPY)
        room = np.frombuffer(zeros, layer.dtype)
    larger = room[: rows * columns].reshape(rows, columns)
    moved, step = larger[above : above + height], PIECE // columns + 1
    for first in reversed(range(0, height, step)):  # rows only move to later places
        moved[first : first + step, before : before + width] = layer[first : first + step]
    if room is layer.base:
        larger[:above] = moved[:, :before] = moved[:, before + width :] = 0
    return larger


def where(test: Callable[..., BoolArray], *layers: NDArray[Any]) -> tuple[IntArray, IntArray]:
    """Return the rows and columns of the cells at which the layers' values pass a test."""
    pieces = enumerate(zip(*map(_pieces, layers), strict=True))
    found = [np.flatnonzero(test(*values)) + number * PIECE for number, values in pieces]
    return np.divmod(np.concatenate(found), layers[0].shape[1])


def packed(marks: ByteArray, mark: np.uint8) -> Bits:
    """Return which cells have a mark."""
    pieces = [np.packbits(piece & mark) for piece in _pieces(marks)]
    return Bits(np.concatenate(pieces), marks.shape)


def _pieces(layer: NDArray[Kind]) -> list[NDArray[Kind]]:
    return np.split(layer.ravel(), range(PIECE, layer.size, PIECE))
