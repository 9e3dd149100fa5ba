"""Draws the learning curves: a panel for each lesson, and a line with its band for each pupil."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

COLOURS = ((0, 114, 178), (213, 94, 0), (0, 158, 115))
PANEL, COLUMNS, SCALE = (300, 200), 3, 2
LEFT, TOP, RIGHT, BOTTOM = 36, 28, 16, 30
"""Pixels about a panel's plot."""
INK, RULE = (40, 40, 40), (222, 222, 222)
CAPTION = (
    "Correction still needed in a new layout (s a run) by joypad time (s), with 95 % intervals"
)


def draw(
    path: Path, times: Sequence[float], curves: Mapping[str, Mapping[str, np.ndarray]]
) -> None:
    """Write a PNG. Each curve has the rows mean, low and high, and a column for each time."""
    width, height = PANEL[0] * COLUMNS, PANEL[1] * math.ceil(len(curves) / COLUMNS) + 50
    image = Image.new("RGB", (width * SCALE, height * SCALE), "white")
    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(13 * SCALE)

    def write(x: float, y: float, text: str, anchor: str, colour: tuple[int, ...] = INK) -> None:
        pen.text((x * SCALE, y * SCALE), text, colour, font, anchor)

    def pixels(xs: np.ndarray, ys: np.ndarray) -> list[float]:
        return (SCALE * np.column_stack(np.broadcast_arrays(xs, ys))).ravel().tolist()

    write(width / 2, 14, CAPTION, "mm")
    for i, name in enumerate(next(iter(curves.values()))):
        write(width / 2 + 150 * (i - 1), 36, name, "mm", COLOURS[i])
    for i, (title, lines) in enumerate(curves.items()):
        left, top = i % COLUMNS * PANEL[0] + LEFT, i // COLUMNS * PANEL[1] + TOP + 50
        wide, high = PANEL[0] - LEFT - RIGHT, PANEL[1] - TOP - BOTTOM
        most = math.ceil(max(line.max() for line in lines.values()))
        xs = left + wide * np.array(times) / times[-1]
        write(left + wide / 2, top - 14, title, "mm")
        for level in range(0, most + 1, 1 + most // 6):
            y = top + high * (1 - level / most)
            pen.line(pixels(xs, y), RULE, SCALE)
            write(left - 6, y, str(level), "rm")
        for x, time in zip(xs, times, strict=True):
            write(x, top + high + 12, f"{time:g}", "mm")
        for colour, line in reversed(list(zip(COLOURS, lines.values(), strict=True))):
            mean, low, upper = top + high * (1 - line / most)
            pen.polygon(pixels(np.r_[xs, xs[::-1]], np.r_[low, upper[::-1]]), (*colour, 45))
            pen.line(pixels(xs, mean), colour, 2 * SCALE)
    image.resize((width, height), Image.Resampling.LANCZOS).quantize(128).save(path, optimize=True)
