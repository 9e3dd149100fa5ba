"""Finds patches of colour: coarsely over the whole image, then to the pixel around each."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import cv2
from cv2.typing import MatLike, Rect

from heed.arrays import ByteArray
from heed.scenario import Colour

SAMPLES = 3
"""The coarse search has so many samples across the smallest patch that must be found."""
DETAIL = 64
"""A patch is measured with at least so many samples along its longer side, if it has them."""
MOST_PATCHES = 16
"""Only the largest patches of a colour are measured, so that a speckled scene costs no more."""
SOLID = 0.5
"""The least share of its box that a patch fills."""


class Patch(NamedTuple):
    """A box in pixels. `right` and `bottom` are one past its last column and row."""

    colour: str
    left: int
    top: int
    right: int
    bottom: int


def find_patches(rgb: ByteArray, colours: Mapping[str, Colour], smallest: float) -> Iterator[Patch]:
    """Yield the solid patches of each colour. None is missed that is `smallest` pixels across."""
    stride = max(1, int(smallest / SAMPLES))
    hsv = _sample(rgb, stride)
    for name, colour in colours.items():
        for box in _boxes(_mask(hsv, colour))[:MOST_PATCHES]:
            if patch := _measure(rgb, name, colour, [side * stride for side in box], stride):
                yield patch


def _measure(rgb: ByteArray, name: str, colour: Colour, box: Rect, slack: int) -> Patch | None:
    """Return the patch whose edges lie within `slack` pixels of a coarse box."""
    x, y, width, height = box
    left, top = max(x - slack, 0), max(y - slack, 0)
    window = rgb[top : y + height + slack, left : x + width + slack]
    stride = max(1, min(max(width, height) // DETAIL, slack))
    mask = _mask(_sample(window, stride), colour)
    if not (boxes := _boxes(mask)):
        return None
    x, y, width, height = boxes[0]
    if cv2.countNonZero(mask[y : y + height, x : x + width]) < SOLID * width * height:
        return None
    # A patch that reaches the last sample also covers the few pixels that sampling left over.
    right = window.shape[1] if x + width == mask.shape[1] else (x + width) * stride
    bottom = window.shape[0] if y + height == mask.shape[0] else (y + height) * stride
    return Patch(name, left + x * stride, top + y * stride, left + right, top + bottom)


def _sample(rgb: ByteArray, stride: int) -> MatLike:
    """Return every `stride`th pixel of every `stride`th row, in HSV."""
    rows, columns = max(rgb.shape[0] // stride, 1), max(rgb.shape[1] // stride, 1)
    whole = rgb[: rows * stride, : columns * stride]
    small = cv2.resize(whole, (columns, rows), interpolation=cv2.INTER_NEAREST)
    return cv2.cvtColor(small, cv2.COLOR_RGB2HSV)


def _mask(hsv: MatLike, colour: Colour) -> MatLike:
    def between(low: float, high: float) -> MatLike:
        least = (low / 2, colour.saturation * 255, colour.value * 255)  # OpenCV's hue is 0..180
        return cv2.inRange(hsv, least, (high / 2, 255.0, 255.0))

    low, high = colour.hue
    if low <= high:
        return between(low, high)
    return cv2.bitwise_or(between(low, 360), between(0, high))


def _boxes(mask: MatLike) -> list[Rect]:
    """Return the boxes around a mask's connected parts, the largest first."""
    if not cv2.countNonZero(mask):
        return []
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return sorted(map(cv2.boundingRect, outlines), key=lambda box: -box[2] * box[3])
