"""Reads the scans of any planar lidar, whatever it says when it has seen nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from heed.arrays import BoolArray, FloatArray, Points, pairs
from heed.geometry import Pose
from heed.perception.percepts import Sweep
from heed.readings import Scan
from heed.robot import LidarProfile, Sector

STRAY = 1.0
"""m; a lone return that lies this far behind both its neighbours is a glitch or a reflection."""
DROPOUT_BEAMS = 3
"""So many silent beams in a row are common on a solid wall."""
DROPOUT_WIDTH = 0.25
"""m; silence between two returns this close together is a dark or shiny patch, not an opening."""
SURE_SHARE, SURE_RANGE = 0.85, 4.0
"""Within this share of its reach, and these metres, a working lidar keeps seeing what it saw."""
SURE_RETURNS = 5
"""Fewer returns than this may all vanish by chance."""
COLLAPSE = 0.1
"""A lidar whose returns fall to this share of the sure ones, in one scan, has failed."""
MOST_BEAMS = 100_000
"""A scan of more is malformed. The finest planar lidars have about a quarter of that."""


@dataclass(frozen=True)
class Beams:
    """One scan, beam by beam, in the lidar's frame. Arrays have shape (n,)."""

    scan: Scan
    directions: Points
    ranges: FloatArray
    """m; meaningful only where `hit`."""
    hit: BoolArray
    blind: float
    """m; nothing nearer than this can be seen."""
    reach: float
    """m; nothing further than this is trusted."""
    hidden: BoolArray | None = None
    """The beams that the robot's own body may have stopped; None if the profile has no mask."""


class Lidar:
    """Tells returns from silence, and notices when the sensor has failed."""

    def __init__(self, profile: LidarProfile) -> None:
        self._profile = profile
        self.mount = profile.mount
        self.suspect = False
        """Whether the returns have vanished faster than the robot could leave them behind."""
        self._sure = 0
        self._layout = (0.0, 0.0, 0)
        self._directions: Points = np.empty(0, complex)
        self._own: FloatArray = np.empty(0)
        """m along each beam up to which a return is the robot itself."""

    def read(self, scan: Scan) -> Beams | None:
        """Return the scan's beams; None if it is malformed or the lidar is suspect."""
        layout = first, increment, count = scan.angle_min, scan.angle_increment, len(scan.ranges)
        if not (0 < count <= MOST_BEAMS and increment and math.isfinite(first + increment)):
            return None
        if layout != self._layout:
            self._layout = layout
            angles = first + increment * np.arange(count)
            self._directions = np.exp((-1j if self._profile.upside_down else 1j) * angles)
            self._own = masked_ranges(self._profile.mask, angles)
        if self._profile.upside_down:
            scan = replace(scan, angle_min=-first, angle_increment=-increment)

        blind, reach = max(self._profile.range_min, scan.range_min), self._profile.range_max
        if blind < scan.range_max < reach:
            reach = scan.range_max
        ranges = scan.ranges.astype(float)
        ranges[ranges == -np.inf] = blind  # "too near to measure", by REP 117
        # Some drivers write the limit itself for silence, so a return lies strictly within it.
        hit = (ranges >= max(blind, math.ulp(0.0))) & (ranges < reach * (1 - 1e-6))
        hidden = None
        if self._profile.mask:
            hit &= ranges > self._own
            hidden = (self._own > 0) & ~hit

        returns = ranges[hit]
        self.suspect = self._sure >= SURE_RETURNS and len(returns) < COLLAPSE * self._sure
        if self.suspect:
            return None
        self._sure = int(np.count_nonzero(returns < min(SURE_SHARE * reach, SURE_RANGE)))
        return Beams(scan, self._directions, ranges, hit, blind, reach, hidden)

    def sweep(self, beams: Beams, pose: Pose) -> Sweep:
        """Return what the beams show to be solid and to be open, with the body at `pose`."""
        hit = _without_strays(beams)
        hits = beams.ranges[hit] * beams.directions[hit]
        openings = _openings(beams, hit, hits)
        if beams.hidden is not None:
            openings &= ~beams.hidden
        misses = beams.reach * beams.directions[openings]
        mount = self.mount
        return Sweep(pose, mount.position, pairs(mount.carry(hits)), pairs(mount.carry(misses)))


def masked_ranges(mask: Sequence[Sector], angles: FloatArray) -> FloatArray:
    """Return how far the mask reaches at each of a scan's angles; 0 outside it."""
    ranges = np.zeros(len(angles))
    for sector in mask:
        within = np.cos(angles - sector.angle) >= math.cos(sector.width / 2)
        ranges[within] = np.maximum(ranges[within], sector.range)
    return ranges


def _without_strays(beams: Beams) -> BoolArray:
    index = beams.hit.nonzero()[0]
    ranges = beams.ranges[index]
    around = np.concatenate((ranges[-1:], ranges, ranges[:1]))
    lone = index[ranges > np.maximum(around[:-2], around[2:]) + STRAY]
    # A return with silence on both sides is a thin thing in the open, such as a far table leg.
    flanked = beams.hit[lone - 1] | beams.hit[(lone + 1) % len(beams.hit)]
    hit = beams.hit.copy()
    hit[lone[flanked]] = False
    return hit


def _openings(beams: Beams, hit: BoolArray, hits: Points) -> BoolArray:
    """Return which beams crossed open space: those in a gap too wide to be a dropout."""
    silent = ~hit
    if len(hits) < 2:
        return silent
    index = hit.nonzero()[0]
    step = abs(beams.scan.angle_increment)
    # Gap k ends at return k. The first runs round from the last return.
    previous = np.arange(-1, len(index) - 1)
    angle = ((index - index[previous]) * step) % math.tau
    narrow = (np.abs(hits - hits[previous]) < DROPOUT_WIDTH) & (angle < math.pi)
    wide = (angle > (DROPOUT_BEAMS + 1.5) * step) & ~narrow
    openings: BoolArray = silent & wide[hit.cumsum() % len(index)]
    return openings
