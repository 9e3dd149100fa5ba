"""Divides the floor into regions, and finds the ways and the views between them.

A region is a connected piece, within one square metre, of the floor on which the body fits. So the
two sides of a wall are never one region. `divide` is a job: a pure function of its arguments.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from heed.arrays import BoolArray, ByteArray, FloatArray, IntArray
from heed.curiosity.patrol.sheet import CELL, CLEAR, SOLID
from heed.geometry import Point
from heed.maps import Map
from heed.navigation.lattice import SQUEEZE
from heed.navigation.snapshot import clearance_from
from heed.world.seeding import laid

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SIDE = 10
"""Cells along a region's side."""
ROOMY = 0.3
"""m beside the body beyond which a region's spot is better central than clear."""
BEYOND = 0.8
"""m of unknown space, past the floor that was seen, that a robot with no map sets out to see."""


@dataclass(frozen=True, eq=False)
class Ground:
    """What a division starts from. The layers are a `Sheet`'s, and hold all of the map."""

    map: Map | None
    keepout: Map | None
    origin: Point
    belief: ByteArray
    latest: ByteArray


@dataclass(frozen=True, eq=False)
class Regions:
    spots: FloatArray
    """Where the robot stands in each of n regions, with shape (n, 2)."""
    ways: csr_array
    """m between neighbours, with shape (n, n), e entries and sorted indices."""
    views: csr_array
    """1 where one region is in sight of another, with shape (n, n)."""
    reveals: csr_array
    """For each entry of `ways`, 1 at the regions that come into sight by it, with shape (e, n)."""


def divide(ground: Ground, radius: float, sight: float) -> Regions:
    """Return the regions for a body of a radius, which sees `sight` m far."""
    from scipy.sparse import csr_array  # slow to import, as is the next
    from skimage.measure import label

    room, opaque = _room(ground, radius)
    rows, columns = np.ogrid[: room.shape[0], : room.shape[1]]
    squares = 1 + rows // SIDE % 2 * 2 + columns // SIDE % 2
    labels = label(np.where(room >= 0, squares, 0), connectivity=2) - 1  # type: ignore[no-untyped-call,unused-ignore]

    cells = np.argwhere(labels >= 0)
    off_centre = np.hypot(*(cells % SIDE - (SIDE - 1) / 2).T) * CELL
    merit = np.minimum(room[labels >= 0], ROOMY) - off_centre / SIDE
    owners = labels[labels >= 0]
    count = int(owners.max(initial=-1)) + 1
    best, anchors = np.full(count, -np.inf), np.zeros((count, 2), np.intp)
    np.maximum.at(best, owners, merit)
    anchors[owners[merit == best[owners]]] = cells[merit == best[owners]]
    spots = (anchors[:, ::-1] + 0.5) * CELL + ground.origin

    start, end = _neighbours(labels, count)
    lengths = np.linalg.norm(spots[start] - spots[end], axis=1)
    ways = csr_array((lengths, (start.astype(np.int32), end.astype(np.int32))), (count, count))
    seer, seen = _in_sight(anchors, opaque, sight / CELL)
    views = csr_array((np.ones(len(seer), np.float32), (seer, seen)), (count, count))
    reveals = views[end] - views[end] * views[start] if len(end) else csr_array((0, count))
    return Regions(spots, ways, views, reveals)


def _room(ground: Ground, radius: float) -> tuple[FloatArray, BoolArray]:
    """Return the m to spare beside a body in each cell, and the cells that block the view.

    Walls are measured on the planner's cells, half the size, so that both agree on a narrow door.
    """
    rows, columns = ground.belief.shape
    fine = 2 * rows, 2 * columns
    if ground.map is None:
        opaque = ground.latest == SOLID
        known = 2 * clearance_from(ground.latest == CLEAR) <= BEYOND
        barred = np.zeros(fine, bool)
    else:
        opaque, known = ground.belief == SOLID, np.ones((rows, columns), bool)
        barred = ~laid(ground.map, ground.origin, fine)[0]
    # A cell with a return reaches out beyond the thing itself.
    room = 2 * clearance_from(opaque) + CELL
    opaque |= _quarters(barred).any(axis=0)
    if ground.keepout is not None:
        barred |= laid(ground.keepout, ground.origin, fine)[1]
    room = np.minimum(room, _quarters(clearance_from(barred)).max(axis=0))
    return np.where(known & ~opaque, room - radius - SQUEEZE, -1), opaque


def _quarters(fine: FloatArray | BoolArray) -> FloatArray:
    return np.stack([fine[row::2, column::2] for row in (0, 1) for column in (0, 1)])


def _neighbours(labels: IntArray, count: int) -> tuple[IntArray, IntArray]:
    """Return each pair of regions that touch, both ways round, in sorted order."""
    keys = []
    for a, b in (
        (labels[:-1], labels[1:]),
        (labels[:, :-1], labels[:, 1:]),
        (labels[:-1, :-1], labels[1:, 1:]),
        (labels[:-1, 1:], labels[1:, :-1]),
    ):
        touch = (a != b) & (a >= 0) & (b >= 0)
        first, second = a[touch].astype(np.int64), b[touch].astype(np.int64)
        keys += [first * count + second, second * count + first]
    start, end = np.divmod(np.unique(np.concatenate(keys)), max(count, 1))
    return start, end


def _in_sight(anchors: IntArray, opaque: BoolArray, reach: float) -> tuple[IntArray, IntArray]:
    """Return each pair of cells within `reach` cells with nothing between, and each with itself."""
    from scipy.spatial import KDTree  # slow to import

    a, b = KDTree(anchors).query_pairs(reach, output_type="ndarray").T
    start, span = anchors[a] + 0.5, anchors[b] - anchors[a]
    hidden = np.zeros(len(a), bool)
    for share in np.linspace(0, 1, math.ceil(1.5 * reach)):
        hidden |= opaque[tuple((start + share * span).astype(np.intp).T)]
    a, b, own = a[~hidden], b[~hidden], np.arange(len(anchors))
    return np.concatenate((a, b, own), dtype=np.int32), np.concatenate((b, a, own), dtype=np.int32)
