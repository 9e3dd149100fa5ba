"""Casts a fan of rays at segments and discs.

Points and directions are complex numbers, x + iy. Each shape is tried only against the rays within
the angle that it covers, so the cost follows what is in view, not rays × shapes.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from heed.arrays import FloatArray, IntArray

Points: TypeAlias = NDArray[np.complexfloating]


class Fan:
    """Rays from the origin, at ascending angles within [−π, π]. A miss is at infinity."""

    def __init__(self, angles: FloatArray) -> None:
        self.angles = angles
        self._unturn: Points = np.exp(-1j * angles)

    def to_segments(self, ends: Points) -> FloatArray:
        """Return each ray's distance to segments of shape (2, n) that run anticlockwise about it.

        A ray along u meets the segment from a to b at (a × b) / (u × (b − a)).
        """
        area = (ends[0].conj() * ends[1]).imag
        facing = (area > 0).nonzero()[0]
        ends = ends.take(facing, axis=1)
        ray, segment = self._pairs(np.arctan2(ends.imag, ends.real))
        slant = (self._unturn[ray] * (ends[1] - ends[0])[segment]).imag
        # Rounding can leave a ray that grazes a segment with no slant at all.
        return self._nearest(ray, area[facing][segment] / np.maximum(slant, 1e-300))

    def to_discs(self, centres: Points, radii: FloatArray) -> FloatArray:
        """Return each ray's distance to the discs."""
        half = np.arcsin(radii / np.maximum(np.abs(centres), radii))
        bounds = np.arctan2(centres.imag, centres.real) + np.array([-half, half])
        ray, disc = self._pairs((bounds + np.pi) % (2 * np.pi) - np.pi)
        seen = centres[disc] * self._unturn[ray]
        chord = np.sqrt(np.maximum(radii[disc] ** 2 - seen.imag**2, 0))
        return self._nearest(ray, seen.real - chord)

    def _pairs(self, bounds: FloatArray) -> tuple[IntArray, IntArray]:
        """Return every ray and shape such that the ray lies between the shape's two bounds.

        Neighbouring segments share a bound to the last bit, so no ray slips between them.
        """
        first, last = self.angles.searchsorted(bounds)
        counts = last - first
        counts[bounds[0] - bounds[1] > np.pi / 2] += len(self.angles)
        shape = np.arange(len(counts)).repeat(np.maximum(counts, 0, out=counts))
        ray = np.arange(len(shape)) + (first + counts - counts.cumsum())[shape]
        ray[ray >= len(self.angles)] -= len(self.angles)
        return ray, shape

    def _nearest(self, ray: IntArray, distance: FloatArray) -> FloatArray:
        nearest = np.full(len(self.angles), np.inf)
        np.minimum.at(nearest, ray, distance)
        return nearest
