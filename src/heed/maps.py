"""Nav2 maps: a YAML file and the image that it names."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal
from zlib import crc32

import numpy as np
from pydantic import ConfigDict, Field

from heed.arrays import BoolArray, ByteArray
from heed.errors import InputError, suggest
from heed.files.document import Document
from heed.files.model import Fraction, Keyword, Model
from heed.geometry import Point

MAX_CELLS, MAX_SIDE = 64_000_000, 100_000
"""Of an image. Pillow takes eight bytes for each row, however short."""
FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF", "WEBP")
"""As Pillow calls them; PPM includes PGM. For some others it would run an outside program."""
SAVERS_GREY = 205
"""What map_saver writes for unknown cells, and its own default threshold reads back as free."""
FINEST, COARSEST = 0.001, 10
"""m; the side of a cell."""
FARTHEST = 1e7
"""m from zero to the origin. It leaves room for a map in UTM coordinates."""

Coordinate = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST)]


class MapFile(Model):
    model_config = ConfigDict(extra="ignore")

    image: str
    resolution: float = Field(ge=FINEST, le=COARSEST)
    origin: tuple[Coordinate, Coordinate, float]
    negate: bool
    occupied_thresh: Fraction
    free_thresh: Fraction
    mode: Keyword[Literal["trinary", "scale", "raw"]] = "trinary"


@dataclass(frozen=True, eq=False)
class Map:
    """Cells indexed [row, column], with row 0 at the lowest y. Some are neither: unknown."""

    free: BoolArray
    occupied: BoolArray
    resolution: float
    origin: Point
    """The lower-left corner of cell [0, 0]."""

    @cached_property
    def fingerprint(self) -> str:
        """Tells this map from others, in the files of what was learned on it."""
        rows, columns = self.occupied.shape
        frame = np.array([*self.origin, self.resolution], "<f4").tobytes()
        return f"{columns}x{rows}-{crc32(frame + np.packbits(self.occupied).tobytes()):08x}"

    def cell(self, point: Point) -> tuple[int, int] | None:
        """Return the row and column that hold a point, or None beyond the edge."""
        row = int((point[1] - self.origin[1]) // self.resolution)
        column = int((point[0] - self.origin[0]) // self.resolution)
        rows, columns = self.free.shape
        return (row, column) if 0 <= row < rows and 0 <= column < columns else None


def check_frame(resolution: float, origin: Point) -> None:
    """Hold a map that comes in a message to the limits of one in a file."""
    if not (FINEST <= resolution <= COARSEST and all(abs(each) <= FARTHEST for each in origin)):
        raise InputError(
            f"a map needs cells of {FINEST:g} to {COARSEST:g} m and an origin within "
            f"{FARTHEST / 1000:,.0f} km, got {resolution:g} m and {list(origin)}"
        )


def load_map(path: str | Path) -> Map:
    """Read a map as Jazzy's map_server does, but for `SAVERS_GREY`, which is always unknown.

    The origin's yaw is ignored, as it is by Nav2's costmaps and AMCL.
    """
    document = Document(path)
    file = document.validate(MapFile)
    if file.free_thresh > file.occupied_thresh:
        raise InputError("free_thresh is above occupied_thresh", document.origin("free_thresh"))
    grey, opaque = _read_image(document, file.image)

    shades = np.arange(256)
    if file.mode == "raw":
        occupancy, known = shades / 100, shades <= 100
    else:
        occupancy = shades / 255 if file.negate else 1 - shades / 255
        known = (shades != SAVERS_GREY) | file.negate | (file.mode == "scale")
    occupied = known & (occupancy >= file.occupied_thresh)
    # Between the thresholds, scale and raw give a cost where trinary gives unknown.
    free = known & ~occupied & ((occupancy <= file.free_thresh) | (file.mode != "trinary"))
    return Map(free[grey] & opaque, occupied[grey] & opaque, file.resolution, file.origin[:2])


def _read_image(document: Document, written: str) -> tuple[ByteArray, BoolArray]:
    """Return each pixel's shade and whether it is opaque, with the lowest y first."""
    # Slow to import. Without these two plugins at hand, Pillow would import all its fifty.
    from PIL import Image, PngImagePlugin, PpmImagePlugin  # noqa: F401

    path, origin = document.beside(written, "image"), document.origin("image")
    if not path.is_file():
        images = (file.name for kind in ("*.pgm", "*.png") for file in path.parent.glob(kind))
        hint = suggest(path.name, images, otherwise="Its path is relative to this file.")
        raise InputError(f"the map's image '{path}' does not exist. {hint}", origin)
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MAX_CELLS or max(image.size) > MAX_SIDE:
                raise Image.DecompressionBombError
            # Pillow's conversion clips 16-bit shades where it should scale them.
            deep = image.mode.startswith("I")
            eight_bit = (
                Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)) if deep else image
            )
            if eight_bit.mode == "L" and not eight_bit.has_transparency_data:
                return np.asarray(eight_bit)[::-1], np.ones((1, 1), bool)
            pixels = eight_bit.convert("RGBA")
    except Image.DecompressionBombError:
        limit = f"{MAX_CELLS:,} cells, or {MAX_SIDE:,} along a side"
        cause = f"the map's image '{path}' has more than the limit of {limit}"
        raise InputError(f"{cause}. Crop it, or make its cells larger.", origin) from None
    except (OSError, ValueError, SyntaxError, MemoryError) as error:
        cause = str(error) or "it is damaged, or too large for the memory"
        raise InputError(f"the map's image '{path}' cannot be read: {cause}", origin) from None
    grey = pixels.convert("RGB").convert("L", (1 / 3, 1 / 3, 1 / 3, 0))
    return np.asarray(grey)[::-1], np.asarray(pixels.getchannel("A"))[::-1] == 255
