"""Names for the kinds of array that pass between modules."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.floating[Any]]
IntArray: TypeAlias = NDArray[np.integer[Any]]
BoolArray: TypeAlias = NDArray[np.bool_]
ByteArray: TypeAlias = NDArray[np.uint8]
Points: TypeAlias = NDArray[np.complex128]
"""x + iy, so that a change of frame is one product and one sum."""


def pairs(points: Points) -> FloatArray:
    """Return points of shape (n,) as x and y, with shape (n, 2). They share their memory."""
    return points.view(float).reshape(-1, 2)


class Bits(NamedTuple):
    """Truth values, eight to a byte."""

    packed: ByteArray
    shape: tuple[int, ...]

    @classmethod
    def of(cls, values: BoolArray | ByteArray) -> "Bits":
        return cls(np.packbits(values), values.shape)

    def unpacked(self) -> BoolArray:
        flat = np.unpackbits(self.packed, count=math.prod(self.shape))
        return flat.view(bool).reshape(self.shape)
