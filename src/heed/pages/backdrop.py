"""What lies under the path: the map, or else all that the lidar hit.

Either becomes a black picture whose opacity says how solid a cell is, for the page to tint.
"""

import base64
import io
import math
from typing import Any

import numpy as np
from PIL import Image

from heed.arrays import ByteArray
from heed.geometry import Point, Pose
from heed.maps import Map
from heed.pages.path import is_sound
from heed.perception.percepts import Sweep

LONGEST_SIDE = 2048
"""Pixels; even a picture of noise then takes under 2 MB."""
FLOOR, WALL = 20, 220
"""Opacities, out of 255."""
CELLS, FIRST_RESOLUTION = 1024, 0.05
"""The side of the grid of hits, and that of a cell in metres until the robot outgrows it."""
REACH = 8.0
"""m; further hits are smeared by small errors of heading, and cheap lidars invent them."""
STRIDE, TWIST, PAUSE = 0.1, 0.2, 2.0
"""The m, rad or s after which a sweep shows something new."""
SOLID = 4
"""The number of hits that make a wall. A passer-by stays faint."""


class Hits:
    """Counts the lidar's hits in a fixed grid, whose cells double as the robot goes further."""

    def __init__(self) -> None:
        self._counts = np.full((CELLS, CELLS), 0, np.uint8)
        self._resolution = FIRST_RESOLUTION
        self._centre: Point | None = None
        self._pose, self._time = Pose(), -math.inf

    def add(self, time: float, sweep: Sweep) -> None:
        pose = sweep.pose
        near = self._pose.distance_to(pose.position) < STRIDE
        seen = near and abs(pose.yaw - self._pose.yaw) < TWIST and time - self._time < PAUSE
        if seen or not is_sound(pose):
            return
        self._pose, self._time = pose, time
        x, y = self._centre = self._centre or pose.position
        while max(abs(pose.x - x), abs(pose.y - y)) + REACH >= CELLS / 2 * self._resolution:
            self._counts = np.pad(_shrunk(self._counts, 2), CELLS // 4)
            self._resolution *= 2
        hits = pose.apply(sweep.hits[np.hypot(*sweep.hits.T) < REACH])
        columns, rows = ((hits - (x, y)) / self._resolution + CELLS / 2).astype(int).T
        self._counts[rows, columns] = np.minimum(self._counts[rows, columns] + 1, SOLID)

    def backdrop(self) -> dict[str, Any] | None:
        x, y = self._centre or (0.0, 0.0)
        half = CELLS / 2 * self._resolution
        return _picture(self._counts * (WALL // SOLID), self._resolution, (x - half, y - half))


def map_backdrop(floor: Map) -> dict[str, Any] | None:
    opacity = np.maximum(floor.free * np.uint8(FLOOR), floor.occupied * np.uint8(WALL))
    return _picture(opacity, floor.resolution, floor.origin)


def _picture(opacity: ByteArray, resolution: float, origin: Point) -> dict[str, Any] | None:
    """Return a PNG of what is not blank, if anything, with its place and size in metres."""
    rows, columns = np.flatnonzero(opacity.any(axis=1)), np.flatnonzero(opacity.any(axis=0))
    if not len(rows):
        return None
    opacity = opacity[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    factor = math.ceil(max(opacity.shape) / LONGEST_SIDE)
    image = Image.fromarray(_shrunk(opacity, factor)[::-1])
    image.putpalette(bytes(3 * 256))
    image.save(png := io.BytesIO(), "PNG", transparency=bytes(range(256)))
    return {
        "image": "data:image/png;base64," + base64.b64encode(png.getvalue()).decode(),
        "x": float(origin[0] + columns[0] * resolution),
        "y": float(origin[1] + rows[0] * resolution),
        "width": image.width * factor * resolution,
        "height": image.height * factor * resolution,
    }


def _shrunk(cells: ByteArray, factor: int) -> ByteArray:
    """Return the greatest of each block of cells, so that a thin wall stays."""
    shrunk = cells[::factor, ::factor].copy()
    for row, column in np.ndindex(factor, factor):
        part = cells[row::factor, column::factor]
        corner = shrunk[: part.shape[0], : part.shape[1]]
        np.maximum(corner, part, out=corner)
    return shrunk
