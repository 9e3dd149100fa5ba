"""What the sensors said, in their own words. Every host builds these; perception reads them.

`stamp` is the sensor's clock, in seconds. It orders readings against each other, and is never
compared with a stage's `now`, since a robot's clock may be off.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from heed.arrays import ByteArray, FloatArray
from heed.geometry import Pose, Velocity

Hazard: TypeAlias = Literal["backup_limit", "bump", "cliff", "stall", "wheel_drop"]


@dataclass(frozen=True)
class Scan:
    """A sensor_msgs/LaserScan, in the lidar's frame. Ranges may be 0, NaN or inf."""

    stamp: float
    angle_min: float
    angle_increment: float
    range_min: float
    range_max: float
    ranges: FloatArray


@dataclass(frozen=True)
class Odometry:
    """The pose in the odometry frame, which is smooth and drifts, and the reported velocity."""

    stamp: float
    pose: Pose
    velocity: Velocity


@dataclass(frozen=True)
class Image:
    """A sensor_msgs/Image, or a CompressedImage, whose `encoding` is "compressed"."""

    stamp: float
    encoding: str
    data: ByteArray
    width: int = 0
    height: int = 0
    step: int = 0


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera, in pixels, for an image of the given size."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()


@dataclass(frozen=True)
class Readings:
    """Whatever has arrived since the last step; None where nothing has."""

    scan: Scan | None = None
    odometry: Odometry | None = None
    correction: Pose | None = None
    """Where the odometry frame lies in the map, as AMCL or SLAM has it."""
    image: Image | None = None
    intrinsics: Intrinsics | None = None
    battery: float | None = None
    """The percentage, on the robot's own scale."""
    hazards: frozenset[Hazard] | None = None
