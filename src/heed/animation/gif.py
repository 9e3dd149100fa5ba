"""Writes a GIF a frame at a time, so that memory does not grow with its length."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from heed.arrays import ByteArray

UNCHANGED = 255
"""The palette's transparent entry. A frame holds only the pixels that differ from the last."""
LEAVE_IN_PLACE = 1
"""GIF's code for a frame that the next is drawn over."""


def write_gif(
    file: BinaryIO, frames: Iterable[tuple[ByteArray, int]], samples: Sequence[ByteArray]
) -> None:
    """Write RGB frames, each with its milliseconds, in a palette that suits the samples."""
    palette = _palette(Image.fromarray(np.vstack(samples)))
    before = None
    for pixels, duration in frames:
        image = Image.fromarray(pixels).quantize(palette=palette, dither=Image.Dither.NONE)
        indices = np.asarray(image)
        if before is None:
            image.putpalette([*(palette.getpalette() or []), 0, 0, 0])
            file.writelines(GifImagePlugin.getheader(image, info={"loop": 0})[0])
        else:
            image = Image.fromarray(np.where(indices == before, np.uint8(UNCHANGED), indices))
        options = {"duration": duration, "transparency": UNCHANGED, "disposal": LEAVE_IN_PLACE}
        file.writelines(GifImagePlugin.getdata(image, (0, 0), **options))
        before = indices
    file.write(b";")


def _palette(sample: Image.Image) -> Image.Image:
    """Give half the entries to what covers most pixels, and half to keep the rare colours."""
    entries: list[int] = []
    for method in (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE):
        entries += sample.quantize(128, method).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette([*entries, *bytes(3 * UNCHANGED)][: 3 * UNCHANGED])
    return palette
