"""The motion that the lidar saw between two sweeps, by matching points to lines.

A sweep is boiled down to patches of equal width, so that a person nearby counts for no more than
their size. Each new patch p is paired with the old one q at the same bearing, whose normal is n.
Gauss-Newton then finds the motion T that maximises

    Σ 1 / (1 + (e/s)²),   e = n · (T p − q)

in which whatever has moved by itself soon counts for nothing. Points are complex, x + iy in metres.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from heed.arrays import BoolArray, FloatArray, Points
from heed.geometry import Pose
from heed.perception.percepts import Sweep

PATCH = 0.08
"""m across the beams."""
EDGE = 0.15
"""m of range between neighbouring returns that part two patches."""
JOINED, BENT = 0.25, 0.025
"""m; patches this near are of one surface, which is flat if it keeps this near their chord."""
ASIDE = 0.15
"""rad; a thing that lies further round than this is not the same wall, seen at a glancing angle."""
FEWEST = 4
"""Patches without which a sweep shows nothing."""
TOLERANCE, TOLERANCE_PER_METRE = 0.025, 0.008
"""m; s above. It grows with range, as do a real lidar's noise and the effect of a small turn."""
APART = 0.4
"""m; patches further apart than this are not of one surface."""
ROUNDS, SETTLED = 8, 0.003
"""The most iterations, and the step, in m and rad, after which no other is needed."""
LEAST_NOISE = 0.005
"""m, of a patch."""
WOBBLE = 0.08
"""rad by which noise tilts a normal. The tilts would seem to show motion along a bare wall."""
RAGGED = 0.17
"""rad; the same for a wall whose texture is too faint to outvote a person walking along it."""
VAGUE = 4.0
"""1/m² and 1/rad²; what is known of a motion that nothing shows."""
DAMPING = np.diag([0.05, 0.05, 0.05])
"""In patches; keeps the motion at its guess in a direction that nothing shows."""
PERSON, PEOPLE = 0.6, 2
"""m within which a person lies of any point of theirs, and how many may walk together."""


@dataclass(frozen=True)
class Outline:
    """A sweep's patches, in the body's frame and in order of bearing. Arrays have shape (n,)."""

    origin: complex
    points: Points
    normals: Points
    flat: BoolArray
    borders: FloatArray
    """rad, shape (n − 1,); the bearings from the lidar at which one patch gives way to the next."""

    @classmethod
    def of(cls, sweep: Sweep, beyond: float = 0.0) -> "Outline | None":
        """Return None if too little is in sight. Returns within `beyond` m are the robot's own."""
        origin = complex(*sweep.origin)
        hits = sweep.hits[:, 0] + 1j * sweep.hits[:, 1]
        rays = hits[np.abs(hits) > beyond] - origin
        if len(rays) < FEWEST:
            return None
        bearings = np.arctan2(rays.imag, rays.real)
        order = bearings.argsort(kind="stable")
        rays, bearings = rays[order], bearings[order]
        ranges = np.abs(rays)
        widths = ranges[1:] * (bearings[1:] - bearings[:-1])
        widths[np.abs(ranges[1:] - ranges[:-1]) > EDGE] = PATCH
        patch = np.zeros(len(rays), int)
        patch[1:] = widths.cumsum() / PATCH
        counts = np.bincount(patch)
        counts = counts[counts > 0]
        if len(counts) < FEWEST:
            return None
        rays = np.add.reduceat(rays, counts.cumsum() - counts)
        rays /= counts
        bearings = np.arctan2(rays.imag, rays.real)
        return cls(origin, rays + origin, *_surfaces(rays), (bearings[1:] + bearings[:-1]) / 2)


@dataclass(frozen=True)
class Motion:
    pose: Pose
    """The body at the second sweep, in its frame at the first."""
    agreement: float
    """The share of the patches that this motion explains, from 0 to 1."""
    points: Points
    """The patches, shape (n,)."""
    evidence: FloatArray
    """What each says of (x, y, yaw): its weighted row of the Jacobian over the noise, (n, 3)."""

    @cached_property
    def covariance(self) -> FloatArray:
        """That of (x, y, yaw), shape (3, 3). It is vast along a bare corridor."""
        return _covariance(self.evidence, WOBBLE)

    def covariance_without_people(self, direction: FloatArray) -> FloatArray:
        """Return the covariance if the things that best show a direction, (3,), may be walking."""
        near, evidence = np.abs(self.points[:, None] - self.points) < PERSON, self.evidence.copy()
        for _ in range(PEOPLE):
            evidence[near[(near @ (evidence @ direction) ** 2).argmax()]] = 0
        return _covariance(evidence, RAGGED)


def match(before: Outline, after: Outline, guess: Pose) -> Motion:
    """Return the motion between two sweeps, sought from `guess` or from rest, whichever fits."""
    tolerance = TOLERANCE + TOLERANCE_PER_METRE * np.abs(after.points)
    starts = [(start, _pair(before, after, start, tolerance)) for start in (guess, Pose())]
    pose, (points, normals, errors, fits) = max(starts, key=lambda start: start[1][3].sum())
    rows = np.empty((len(points), 3))
    for remaining in reversed(range(ROUNDS)):
        lever = points - complex(pose.x, pose.y)
        rows[:, 0], rows[:, 1] = normals.real, normals.imag
        rows[:, 2] = (lever.conj() * normals).imag
        rows *= fits[:, None]
        errors = errors * fits
        step = np.linalg.solve(rows.T @ rows + DAMPING, errors @ rows)
        x, y, yaw = step.tolist()
        pose = Pose(pose.x - x, pose.y - y, pose.yaw - yaw)
        if not remaining or math.hypot(x, y, yaw) < SETTLED:
            break
        points, normals, errors, fits = _pair(before, after, pose, tolerance)
    noise = max(math.sqrt(errors @ errors / (fits @ fits + 1e-9)), LEAST_NOISE)
    agreement = float(fits.sum()) / max(int(after.flat.sum()), FEWEST)
    return Motion(pose, min(agreement, 1.0), points, rows / noise)


def _surfaces(rays: Points) -> tuple[Points, BoolArray]:
    """Return each patch's normal, and whether it is to be trusted. `rays` begin at the lidar."""
    ring = np.concatenate((rays[-1:], rays, rays[:1]))
    steps = ring[1:] - ring[:-1]
    joined = np.abs(steps) < JOINED
    steps *= joined
    chords = steps[1:] + steps[:-1]
    # A post by itself has no chord. Its range tells as much as a wall that faces the lidar.
    alone = chords == 0
    chords[alone] = 1j * rays[alone]
    normals = 1j * chords / (np.abs(chords) + 1e-9)
    ratios = ring[1:] / ring[:-1]
    rising, aside = np.abs(ratios) > 1, np.abs(np.arctan2(ratios.imag, ratios.real)) > ASIDE
    foremost = (rising | aside)[1:] & (~rising | aside)[:-1]
    return normals, np.where(alone, foremost, np.abs((steps[1:] * normals.conj()).real) < BENT)


def _pair(
    before: Outline, after: Outline, pose: Pose, tolerance: FloatArray
) -> tuple[Points, Points, FloatArray, FloatArray]:
    """Return the new patches in the old frame, and for each n, e and how well it fits, 0 to 1."""
    points = pose.carry(after.points)
    rays = points - before.origin
    partner = before.borders.searchsorted(np.arctan2(rays.imag, rays.real))
    gaps, normals = points - before.points[partner], before.normals[partner]
    errors = (gaps * normals.conj()).real
    paired = before.flat[partner] & after.flat & (np.abs(gaps) < APART)
    return points, normals, errors, paired / (1 + (errors / tolerance) ** 2)


def _covariance(evidence: FloatArray, wobble: float) -> FloatArray:
    information = evidence.T @ evidence
    seeming = wobble**2 * (information[0, 0] + information[1, 1])
    information[0, 0] -= seeming
    information[1, 1] -= seeming
    amounts, axes = np.linalg.eigh(information)
    covariance: FloatArray = (axes / (np.maximum(amounts, 0.0) + VAGUE)) @ axes.T
    return covariance
