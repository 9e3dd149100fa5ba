"""What the simulated objects look like."""

import colorsys

import cv2
import numpy as np

from heed.arrays import ByteArray
from heed.perception.markers import dictionary
from heed.scenario import MARKER_SIZE, OBJECT_SIZE, Colour
from heed.site import Site

TEXELS = 160
"""Pixels along the side of a marked face."""
PAPER, INK, PLAIN = 235, 25, 170


def rgb(colour: Colour) -> tuple[int, int, int]:
    """Return a paint that lies well inside a region of HSV space."""
    low, high = colour.hue
    hue = (low + (high - low) % 360 / 2) % 360 / 360
    saturation, value = 0.7 + 0.3 * colour.saturation, 0.8 + 0.2 * colour.value
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, value))
    return red, green, blue


def faces(site: Site) -> dict[str, ByteArray]:
    """Return the RGB picture on the sides of each object; a single pixel for a plain one."""
    palette = site.scenario.palette
    pictures: dict[str, ByteArray] = {}
    for name, item in site.objects.items():
        if item.marker is not None:
            pictures[name] = _marked(dictionary(site.scenario.markers), item.marker)
        else:
            paint = rgb(palette[item.colour]) if item.colour else PLAIN
            pictures[name] = np.full((1, 1, 3), paint, np.uint8)
    return pictures


def _marked(markers: cv2.aruco.Dictionary, marker: int) -> ByteArray:
    side = round(TEXELS * MARKER_SIZE / OBJECT_SIZE)
    pattern = cv2.aruco.generateImageMarker(markers, marker, side)
    padded = np.pad(pattern, (TEXELS - side) // 2, constant_values=255)
    return np.dstack([np.where(padded, PAPER, INK).astype(np.uint8)] * 3)
