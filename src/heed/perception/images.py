"""Decodes the images of ROS camera drivers."""

import io
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from heed.arrays import ByteArray
from heed.errors import InputError, unknown
from heed.maps import FORMATS
from heed.readings import Image

MOST_PIXELS = 36_000_000
"""Of an image. An 8K camera has fewer."""


class _Layout(NamedTuple):
    channels: int
    conversion: int | None = None
    rows: float = 1.0
    """Rows of bytes for each row of pixels: NV12 and NV21 add a half-height plane of colour."""
    block: tuple[int, int] = (1, 1)
    """The width and height of the pixels that share one colour."""


_YUYV = _Layout(2, cv2.COLOR_YUV2RGB_YUYV, block=(2, 1))
_UYVY = _Layout(2, cv2.COLOR_YUV2RGB_UYVY, block=(2, 1))
_LAYOUTS = {
    "rgb8": _Layout(3),
    "bgr8": _Layout(3, cv2.COLOR_BGR2RGB),
    "rgba8": _Layout(4, cv2.COLOR_RGBA2RGB),
    "bgra8": _Layout(4, cv2.COLOR_BGRA2RGB),
    "mono8": _Layout(1),
    "nv12": _Layout(1, cv2.COLOR_YUV2RGB_NV12, 1.5, (2, 2)),
    "nv21": _Layout(1, cv2.COLOR_YUV2RGB_NV21, 1.5, (2, 2)),
    "yuyv": _YUYV,
    "yuv422_yuy2": _YUYV,
    "uyvy": _UYVY,
    "yuv422": _UYVY,
}


def decode(image: Image) -> ByteArray:
    """Return RGB pixels, shape (height, width, 3), or grey ones, shape (height, width).

    The result may share the image's memory. Raises InputError if the image cannot be read.
    """
    encoding, data = image.encoding.lower(), image.data.reshape(-1)
    if encoding == "compressed":
        return _decompress(data)
    if encoding not in _LAYOUTS:
        raise unknown("image encoding", image.encoding, _LAYOUTS)
    channels, conversion, share, block = _LAYOUTS[encoding]
    width, height = image.width, image.height
    rows, used = int(height * share), width * channels
    step = image.step or used
    if min(width, height) < 1 or width % block[0] or height % block[1]:
        raise InputError(f"a {encoding} image cannot be {width}x{height} pixels")
    _check_size(width * height)
    if step < used or len(data) < rows * step:
        raise InputError(
            f"a {width}x{height} {encoding} image needs {rows} rows of at least {used} bytes, "
            f"but has {len(data)} bytes in rows of {step}"
        )
    pixels = data[: rows * step].reshape(rows, step)[:, :used]
    if channels > 1:
        pixels = pixels.reshape(rows, width, channels)
    return pixels if conversion is None else np.asarray(cv2.cvtColor(pixels, conversion), np.uint8)


def _check_size(pixels: int) -> None:
    if pixels > MOST_PIXELS:
        raise InputError(f"an image has more than the limit of {MOST_PIXELS:,} pixels")


def _stated_pixels(data: ByteArray) -> int:
    """Return what the header says, or 0: OpenCV would unpack a few kB into gigabytes."""
    from PIL import Image as Pillow

    try:
        with Pillow.open(io.BytesIO(data.data), formats=FORMATS) as header:
            return header.width * header.height
    except Pillow.DecompressionBombError:
        return MOST_PIXELS + 1
    except (OSError, ValueError, MemoryError):
        return 0


def _decompress(data: ByteArray) -> ByteArray:
    _check_size(stated := _stated_pixels(data))
    pixels = None
    with suppress(cv2.error):  # a side that is too long for it
        pixels = cv2.imdecode(data, cv2.IMREAD_ANYCOLOR) if stated else None
    if pixels is None:
        raise InputError(f"a compressed image of {len(data)} bytes is not a whole JPEG or PNG")
    if pixels.ndim == 3:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
    return np.asarray(pixels, np.uint8)
