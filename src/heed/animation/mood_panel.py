"""The mood: its ring of lights, its name and its cause."""

import math

import numpy as np

from heed.animation.canvas import FAINT, INK, MUTED, Canvas
from heed.emotion.expression import LIGHTS, LOOKS
from heed.emotion.mood import Mood

HEIGHT = 36
RING, LIGHT = 11, 4.5
"""Pixels: the radii of the ring, and of one light."""


def draw(canvas: Canvas, mood: Mood) -> None:
    look, middle = LOOKS[mood.name], HEIGHT / 2
    for light in range(LIGHTS):
        angle = math.tau * light / LIGHTS
        centre = middle - RING * np.array([math.sin(angle), math.cos(angle)])
        if light in look.lit:
            canvas.disc(centre, LIGHT, MUTED)
            canvas.disc(centre, LIGHT - 0.7, look.colour)
        else:
            canvas.disc(centre, 1, FAINT)
    x = HEIGHT + 8
    x += canvas.text((x, middle), mood.name, INK, 16, bold=True) + 10
    canvas.text((x, middle), mood.cause, INK, 15, room=canvas.width - x)
