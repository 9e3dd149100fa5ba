"""How far a disc can drive along an arc, and how fast it may then go."""

import math

import numpy as np

from heed.arrays import Points
from heed.geometry import Velocity

STRAIGHT = 1e4
"""m; the turning radius that stands for a straight line."""


def free_distance(points: Points, velocity: Velocity, radius: float) -> float:
    """Return the metres that a disc can drive on a velocity's arc before it touches a point.

    Points are in the body's frame. One that is inside the disc already blocks only if the disc is
    moving towards it. With the arc's centre at distance ρ, a point at distance D and angle φ from
    that centre is touched after ρ·(φ − α), where cos α = (D² + ρ² − radius²) / 2Dρ.
    """
    forward, turn = velocity
    bend = abs(forward) / max(abs(turn), abs(forward) / STRAIGHT)
    # Mirror the scene so that the disc drives forwards and to the left.
    ahead = points.real if forward > 0 else -points.real
    inward = bend - points.imag if forward * turn >= 0 else bend + points.imag
    distance = np.hypot(ahead, inward)
    swept = np.abs(distance - bend) < radius
    swept &= (ahead > 0) | (np.abs(points) > radius)
    if not np.count_nonzero(swept):
        return math.inf
    distance = np.maximum(distance[swept], 1e-9)
    angle = np.arctan2(ahead[swept], inward[swept]) % math.tau
    cosine = (distance + (bend**2 - radius**2) / distance) / (2 * bend)
    early = np.arccos(np.minimum(np.maximum(cosine, -1.0), 1.0))
    return max(bend * float((angle - early).min()), 0.0)


def stopping_distance(speed: float, delay: float, braking: float) -> float:
    """Return the metres driven in `delay` seconds at a speed, and in braking after that."""
    return speed * delay + speed**2 / (2 * braking)


def stoppable_speed(distance: float, delay: float, braking: float) -> float:
    """Return the speed whose stopping distance is `distance`."""
    return braking * (math.sqrt(delay**2 + 2 * max(distance, 0.0) / braking) - delay)
