"""Tells whether a patch of colour is an object on the floor, and where that object stands.

The range comes from the patch's height, which neither a tilted camera nor a door frame that hides
one side can change. The width and the place in the image then have to agree with it. Edges are
slopes: metres to the right, or down, per metre ahead of the camera.
"""

import math

import numpy as np

from heed.perception.cameras import Detection, lowest_slope, slopes
from heed.perception.colours import Patch
from heed.readings import Intrinsics
from heed.scenario import OBJECT_SIZE

RELIABLE_PIXELS = 8
"""An object that is so many pixels high is always found."""
FEWEST_PIXELS = 6
"""A lower patch cannot be told from noise."""
NARROWEST, DIAGONAL, WIDEST = 0.2 * OBJECT_SIZE, 1.5 * OBJECT_SIZE, 2.4 * OBJECT_SIZE
"""m; a sliver of an object, a cube seen corner on, and an object whose lower half is hidden."""
HEIGHT_SLACK = 0.02
"""m by which an object's top may be higher or lower than expected."""
LEAST_ERROR, ERROR_PER_METRE, EDGE_PIXELS = 0.04, 0.03, 1.2
"""What is left unknown by the object's shape (m), by the calibration, and by blurred edges."""


def colour_reach(lens: Intrinsics) -> float:
    """Return the distance, in metres, up to which the camera has pixels enough for an object."""
    return lens.fy * OBJECT_SIZE / RELIABLE_PIXELS


def colour_near(lens: Intrinsics, elevation: float) -> float:
    """Return the distance from which on half an object shows, and does not fill the image."""
    below = (elevation - OBJECT_SIZE / 2) / lowest_slope(lens)
    return max(below, 1.5 * OBJECT_SIZE * lens.fx / lens.width) + OBJECT_SIZE / 2


def locate(patch: Patch, lens: Intrinsics, elevation: float, tilt: float) -> Detection | None:
    """Return the object that a patch shows, if it shows one.

    The camera is `elevation` metres above the floor, and level to within `tilt` radians.
    """
    cut_left, cut_right = patch.left == 0, patch.right == lens.width
    if patch.bottom - patch.top < FEWEST_PIXELS or patch.top == 0 or (cut_left and cut_right):
        return None
    left, top, right, bottom = _edges(patch, lens)
    if bottom <= max(top, -tilt):
        return None

    if patch.bottom < lens.height:
        depth = _depth(bottom - top, elevation)
        by_floor = elevation / bottom if bottom > 0 else math.inf
        doubt = min(abs(by_floor - depth), depth)
    else:  # its foot is below the image, so it is no further away than the nearest floor in view
        furthest = elevation / bottom
        depth = min(OBJECT_SIZE / (right - left), furthest)
        doubt = depth / 2 if cut_left or cut_right or depth == furthest else OBJECT_SIZE / 4

    # An oblique ray cuts a wider slice of the image plane than the object is wide.
    stretch = math.hypot(1, (left + right) / 2)
    width = (right - left) * depth / stretch
    if abs(top - _top(depth, elevation)) > tilt + HEIGHT_SLACK / depth:
        return None
    if not NARROWEST <= width <= WIDEST:
        return None
    if width > DIAGONAL:
        doubt += depth * (1 - OBJECT_SIZE / width)

    ahead = depth + OBJECT_SIZE / 2
    hidden = max(OBJECT_SIZE - width, 0) / 2
    aside = (left + right) / 2 * ahead + hidden * (cut_right - cut_left)
    blur = EDGE_PIXELS * depth**2 / (lens.fy * OBJECT_SIZE)
    error = LEAST_ERROR + hidden + stretch * (ERROR_PER_METRE * depth + max(blur, doubt))
    return Detection(patch.colour, ahead, -aside, error)


def _edges(patch: Patch, lens: Intrinsics) -> tuple[float, float, float, float]:
    _, left, top, right, bottom = patch
    x, y = (left + right) / 2, (top + bottom) / 2
    rays = slopes(lens, np.array([(left, y), (x, top), (right, y), (x, bottom)]) - 0.5).tolist()
    return rays[0][0], rays[1][1], rays[2][0], rays[3][1]


def _top(depth: float, elevation: float) -> float:
    """Return the slope to an object's upper outline, which from above is its far edge."""
    above = elevation - OBJECT_SIZE
    return above / (depth + OBJECT_SIZE if above > 0 else depth)


def _depth(extent: float, elevation: float) -> float:
    """Return the depth d of an object's near side: extent = elevation / d − top(d)."""
    if elevation <= OBJECT_SIZE:
        return OBJECT_SIZE / extent
    half = OBJECT_SIZE * (1 - extent) / (2 * extent)
    return half + math.sqrt(half**2 + OBJECT_SIZE * elevation / extent)
