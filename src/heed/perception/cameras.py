"""The pinhole model of a level camera. Pixel centres lie at whole numbers, as in OpenCV."""

import math
from typing import NamedTuple

import numpy as np

from heed.arrays import FloatArray
from heed.readings import Intrinsics
from heed.robot import CameraProfile


class Detection(NamedTuple):
    """An object's centre, in metres from the camera."""

    detector: str
    ahead: float
    left: float
    error: float


def intrinsics_of(profile: CameraProfile) -> Intrinsics:
    """Return the ideal camera that a profile describes."""
    width, height = profile.width, profile.height
    focal = width / 2 / math.tan(profile.fov / 2)
    return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)


def is_calibrated(lens: Intrinsics) -> bool:
    """Return whether the numbers mean anything: an uncalibrated camera publishes zeros."""
    finite = math.isfinite(lens.fx + lens.fy + sum(lens.distortion))
    centred = 0 < lens.cx < lens.width and 0 < lens.cy < lens.height
    return finite and centred and lens.fx > 0 and lens.fy > 0


def resized(lens: Intrinsics, width: int, height: int) -> Intrinsics:
    """Return the same camera for an image scaled to a width, and cropped about its middle."""
    scale = width / lens.width
    return Intrinsics(
        width,
        height,
        lens.fx * scale,
        lens.fy * scale,
        (lens.cx - (lens.width - 1) / 2) * scale + (width - 1) / 2,
        (lens.cy - (lens.height - 1) / 2) * scale + (height - 1) / 2,
        lens.distortion,
    )


def field_of_view(lens: Intrinsics) -> float:
    """Return the widest angle about straight ahead that the image holds, in radians."""
    return 2 * math.atan((min(lens.cx, lens.width - 1 - lens.cx) + 0.5) / lens.fx)


def lowest_slope(lens: Intrinsics) -> float:
    """Return how steeply the image's bottom edge looks down, in metres per metre."""
    return (lens.height - 0.5 - lens.cy) / lens.fy


def slopes(lens: Intrinsics, pixels: FloatArray) -> FloatArray:
    """Return the rays through pixels (n, 2), as metres to the right and down per metre ahead."""
    import cv2  # the simulator and `heed check` need the rest of this module without it

    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    distortion = np.zeros(14)  # OpenCV's longest model, of which the others are the beginning
    distortion[: len(lens.distortion)] = lens.distortion[:14]
    rays = cv2.undistortPoints(pixels.astype(float).reshape(-1, 1, 2), matrix, distortion)
    return np.asarray(rays, float).reshape(-1, 2)
