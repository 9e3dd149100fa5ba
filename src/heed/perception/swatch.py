"""Measures the colour of something that is held in front of the camera."""

import cv2
import numpy as np

from heed.arrays import ByteArray
from heed.errors import InputError
from heed.scenario import Colour

WINDOW = 0.1
"""The share of the image's width and height that is its middle."""
PALEST = 0.25
"""The saturation below which a hue is mostly the light's, and would match walls and floors."""
DARKEST = 0.12
"""The value below which a hue is mostly noise."""
HUE_SLACK = 14
"""Degrees to either side, as the shipped colours allow for changes of light."""
AGREEMENT = 0.7
"""The least share of the middle that the measured colour must cover."""
FADING = 0.65
"""The share of its saturation that the thing keeps in glare, or at a distance."""
SHADE = 0.35
"""The share of its value that the thing keeps in shadow."""


def colour_in_middle(rgb: ByteArray) -> Colour:
    """Return the region of HSV space around the middle of an image, shape (height, width, 3)."""
    if rgb.ndim != 3:
        raise InputError("the camera's images are grey, so it cannot tell colours")
    top, left = (int(side * (1 - WINDOW) / 2) for side in rgb.shape[:2])
    middle = rgb[top : rgb.shape[0] - top, left : rgb.shape[1] - left].astype(np.float32) / 255
    hues, saturations, values = cv2.cvtColor(middle, cv2.COLOR_RGB2HSV).reshape(-1, 3).T
    saturation, value = float(np.median(saturations)), float(np.median(values))
    if saturation < PALEST or value < DARKEST:
        raise InputError(
            f"the middle of the image is too {'dark' if value < DARKEST else 'pale'} to be told "
            "by its colour. Hold a brightly coloured thing close in front of the camera."
        )
    # Hues are angles, and red's lie on both sides of zero: the median is taken about their mean.
    directions = np.exp(1j * np.radians(hues))
    mean = (directions * saturations).sum()
    offsets = np.angle(directions * mean.conjugate(), deg=True)
    offset = np.median(offsets)
    matching = (np.abs(offsets - offset) <= HUE_SLACK) & (saturations >= FADING * saturation)
    if matching.mean() < AGREEMENT:
        raise InputError("the middle of the image has several colours. Bring the thing closer.")
    hue = round(float(np.angle(mean, deg=True) + offset))
    return Colour(
        hue=((hue - HUE_SLACK) % 360, (hue + HUE_SLACK) % 360),
        saturation=round(FADING * saturation, 2),
        value=round(SHADE * value, 2),
    )
