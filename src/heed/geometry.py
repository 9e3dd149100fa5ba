"""Poses and velocities in the plane: metres, radians, x ahead and y to the left."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple, TypeAlias

import numpy as np

from heed.arrays import FloatArray, Points

Point: TypeAlias = tuple[float, float]


def wrap(angle: float) -> float:
    """Return the same angle in [−π, π]."""
    return math.remainder(angle, math.tau)


def yaw_of(x: float, y: float, z: float, w: float) -> float:
    """Return the turn about z of a quaternion, which need not be of unit length."""
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


class Velocity(NamedTuple):
    """What the wheels are asked for, or are doing: m/s and rad/s."""

    forward: float = 0.0
    turn: float = 0.0


class Pose(NamedTuple):
    """Where a child frame lies in its parent."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    @property
    def position(self) -> Point:
        return self.x, self.y

    def then(self, other: Pose) -> Pose:
        """Return `other`, which is given in this frame, in the parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + cos * other.x - sin * other.y,
            self.y + sin * other.x + cos * other.y,
            wrap(self.yaw + other.yaw),
        )

    def inverse(self) -> Pose:
        """Return where the parent frame lies in this one."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, -self.yaw)

    def apply(self, points: FloatArray) -> FloatArray:
        """Return points of shape (..., 2), which are given in this frame, in the parent frame."""
        return self.carry(np.ascontiguousarray(points, float).view(complex)).view(float)

    def carry(self, points: Points) -> Points:
        """Likewise for points that are complex numbers."""
        return points * cmath.rect(1.0, self.yaw) + complex(self.x, self.y)

    def advanced(self, velocity: Velocity, seconds: float) -> Pose:
        """Return the pose after driving an arc at a steady velocity."""
        half = velocity.turn * seconds / 2
        chord = velocity.forward * seconds * (math.sin(half) / half if half else 1.0)
        return self.then(Pose(chord * math.cos(half), chord * math.sin(half), 2 * half))

    def distance_to(self, point: Point) -> float:
        return math.hypot(point[0] - self.x, point[1] - self.y)

    def bearing_to(self, point: Point) -> float:
        """Return the turn that would face a point of the parent frame."""
        return wrap(math.atan2(point[1] - self.y, point[0] - self.x) - self.yaw)
