"""What stands close to the robot: the last scan, and earlier returns where that scan is silent."""

import math

import numpy as np

from heed.arrays import BoolArray, FloatArray, Points
from heed.geometry import Pose
from heed.perception.scans import Beams

MEMORY = 0.5
"""s for which a return outlives silence in its direction, which may be a dropout."""
BLIND_SLACK = 0.02
"""m by which noise blurs the edge of the lidar's blind zone."""
SHADOW_ANGLE = 0.15
"""rad; a thing in the blind zone silences some beam within this angle of where it was seen."""
GRAIN = 0.005
"""m; one point in each square of this size is enough for the blind zone."""
ROUGHNESS = 0.03
"""m; a return this close to the mean of it and its neighbours lies on one surface with them."""

_THREE = np.full(3, 1 / 3)


class Surroundings:
    """Points in the odometry frame, within `horizon` metres of the lidar."""

    def __init__(self, horizon: float) -> None:
        self._horizon = horizon
        self.points: Points = np.empty(0, complex)
        self._seen: FloatArray = np.empty(0)

    def update(self, now: float, beams: Beams, lidar: Pose) -> None:
        """Take in a scan that was made with the lidar at a pose in the odometry frame."""
        near = (beams.hit & (beams.ranges < self._horizon)).nonzero()[0]
        if not (len(near) or len(self.points)):
            return
        points = lidar.carry(_smoothed(beams.ranges[near]) * beams.directions[near])
        seen = np.full(len(points), now)
        if len(self.points):
            kept = self._unrefuted(now, beams, lidar)
            points = np.concatenate((points, self.points[kept]))
            seen = np.concatenate((seen, self._seen[kept]))
        self.points, self._seen = points, seen

    def move(self, old_frame: Pose) -> None:
        """Carry the points over to a new odometry frame, given where the old one lies in it."""
        self.points = old_frame.carry(self.points)

    def _unrefuted(self, now: float, beams: Beams, lidar: Pose) -> BoolArray:
        """Return which old points may still be there without showing in this scan."""
        local = lidar.inverse().carry(self.points)
        bearings = np.arctan2(local.imag, local.real)
        kept = _silent(beams, bearings) & (self._seen > now - MEMORY)
        if beams.hidden is not None:
            # What has passed behind a part of the robot is there until it is seen not to be.
            kept |= _at(beams, beams.hidden, bearings) & (np.abs(local) < self._horizon)
        blind = (np.abs(local) < beams.blind + BLIND_SLACK).nonzero()[0]
        if len(blind):
            # What is too near to be seen still blocks beams, so it is remembered for as long as
            # it casts a shadow. Whoever has walked away casts none.
            blind = blind[np.unique(np.round(self.points[blind] / GRAIN), return_index=True)[1]]
            step = max(abs(beams.scan.angle_increment), GRAIN / self._horizon)
            fan = np.arange(-SHADOW_ANGLE, SHADOW_ANGLE, step)
            kept[blind] = _silent(beams, bearings[blind, None] + fan).any(axis=1)
        return kept


def _silent(beams: Beams, bearings: FloatArray) -> BoolArray:
    """Return whether the scan has no return at each bearing, or has no beam there at all."""
    return ~_at(beams, beams.hit, bearings)


def _at(beams: Beams, flags: BoolArray, bearings: FloatArray) -> BoolArray:
    """Return the flag of the beam at each bearing; false where there is no beam."""
    first, step = beams.scan.angle_min, beams.scan.angle_increment
    index = (((bearings - (first - step / 2)) / step) % (math.tau / abs(step))).astype(np.intp)
    flagged: BoolArray = flags.take(index, mode="clip") & (index < len(flags))
    return flagged


def _smoothed(ranges: FloatArray) -> FloatArray:
    """Average out the noise along surfaces, which would otherwise close a narrow gap."""
    if len(ranges) < len(_THREE):
        return ranges
    mean = np.correlate(ranges, _THREE, "same")
    return np.where(np.abs(mean - ranges) < ROUGHNESS, mean, ranges)
