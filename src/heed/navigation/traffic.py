"""Which way a person is going, from the spots at which something stepped into free space."""

from dataclasses import dataclass

import numpy as np

from heed.arrays import FloatArray
from heed.geometry import Point

NEARBY = 1.0
"""m around a point within which footfalls are taken to be one person's."""
SPAN, STEP = 2.0, 0.5
"""s of footfalls to which a velocity is fitted, and s between the spans that are tried."""
FEWEST, SLOWEST = 10, 0.15
"""Footfalls, and m/s, that it takes to tell a walk from noise."""


@dataclass(frozen=True, eq=False)
class Lane:
    """The straight line along which a person walks, or walked until they had to wait."""

    centre: FloatArray
    direction: FloatArray
    """A unit vector."""

    def leads_to(self, point: Point) -> bool:
        """Return whether the person is coming nearer to a point."""
        return bool((point - self.centre) @ self.direction > 0)

    def offsets(self, points: FloatArray) -> FloatArray:
        """Return how far points, of shape (n, 2), lie to either side."""
        offsets: FloatArray = np.abs((points - self.centre) @ (self.direction[::-1] * (1, -1)))
        return offsets


def lane_at(point: Point, footfalls: FloatArray) -> Lane | None:
    """Return the lane of whoever is at a point. Footfalls are rows of x, y and time, in order."""
    near = footfalls[np.hypot(*(footfalls[:, :2] - point).T) < NEARBY]
    # One who stands still leaves stray footfalls too, so look back for the last real walk.
    for end in np.unique(np.ceil(near[:, 2] / STEP))[::-1] * STEP:
        if lane := _fitted(near[(near[:, 2] <= end) & (near[:, 2] > end - SPAN)]):
            return lane
    return None


def _fitted(footfalls: FloatArray) -> Lane | None:
    """Fit a velocity v = Σ t·p / Σ t², with times t counted from their mean."""
    points, times = footfalls[:, :2], footfalls[:, 2] - footfalls[:, 2].mean()
    if len(points) < FEWEST or np.ptp(times) < SPAN / 2:
        return None
    velocity = times @ points / (times @ times)
    speed = np.hypot(*velocity)
    return Lane(points.mean(axis=0), velocity / speed) if speed > SLOWEST else None
