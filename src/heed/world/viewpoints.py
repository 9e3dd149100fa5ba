"""Where to look next. `next_viewpoint` is a job: a pure function of a snapshot and a survey.

Of the spots that the robot can reach, it takes the one with the greatest

    √(unseen area that shows from there) / (time to get there + time to look round)

The root favours finishing a corner over leaving it for a second journey.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from heed.arrays import BoolArray, ByteArray, FloatArray, IntArray
from heed.geometry import Point, Pose
from heed.navigation.lattice import travel_distances
from heed.navigation.snapshot import CELL, Snapshot, centres_of, clearance_from
from heed.robot import Robot
from heed.scenario import PICK_RANGE
from heed.world.coverage import Eye

SPACING = 8
"""Cells; one spot is considered in each square of this side, the roomiest."""
ROOM = 0.06
"""m beside the body that a spot needs."""
SLACK = 0.25
"""m that are taken off both ends of the camera's range, as the robot stops only near a spot."""
LOOK_TIME = 4.0
"""s that a stop is taken to cost."""
FRONTIER_WORTH = 8.0
"""How many cells of floor an unknown cell at the edge of the map is taken to stand for."""
ASIDE_WORTH = 0.05
"""The worth of floor from which nothing could be picked. It is looked at last."""
SHUNNED = 0.6
"""m around a spot that could not be reached within which no other is tried."""
ROUGH_RAYS, FINE_RAYS = 72, 360
"""Rays to rank a spot, and to aim the camera from the chosen one."""
BATCH, ENOUGH = 64, 256
"""Spots are ranked so many at a time, the most promising first, and no more once one will do."""


class _Cell(IntEnum):
    SEEN = 0
    OPAQUE = 1
    UNSEEN = 2
    ASIDE = 3
    FRONTIER = 4


_WORTH = np.array([0, 0, 1, ASIDE_WORTH, FRONTIER_WORTH], np.float32)


@dataclass(frozen=True, eq=False)
class Look:
    yaw: float
    targets: FloatArray
    """The centres of the unseen cells that should show, with shape (n, 2)."""


@dataclass(frozen=True, eq=False)
class Viewpoint:
    position: Point
    looks: tuple[Look, ...]
    unseen: float
    """The share of the known floor that is left to see."""


def next_viewpoint(
    snapshot: Snapshot,
    wanted: BoolArray,
    pose: Pose,
    eye: Eye,
    robot: Robot,
    shunned: Sequence[Point],
    min_area: float,
) -> Viewpoint | None:
    """Return where to go and which ways to look; None if under `min_area` shows from anywhere."""
    import cv2  # slow to import, and checking a file needs none of it

    travel = travel_distances(snapshot, pose.position, robot.radius)
    reachable = np.isfinite(travel)
    reach = math.ceil(eye.reach / CELL)
    cells = _classified(snapshot, wanted, reachable)
    rows, columns = _spots(snapshot, reachable, robot.radius)
    positions = centres_of(rows, columns, snapshot.origin)
    offsets = positions - pose.position
    turn = np.abs((np.arctan2(*offsets.T[::-1]) - pose.yaw + math.pi) % math.tau - math.pi)
    seconds = travel[rows, columns] / robot.max_forward + turn / robot.max_turn + LOOK_TIME

    # All that is unseen in a box around a spot bounds what shows from it.
    box = (2 * reach + 1,) * 2
    nearby = cv2.boxFilter(_WORTH[cells], -1, box, normalize=False, borderType=cv2.BORDER_CONSTANT)
    bound = nearby[rows, columns] * CELL**2
    for spot in shunned:
        bound[np.hypot(*(positions - spot).T) < SHUNNED] = 0
    hopeful = np.flatnonzero(bound >= min_area * ASIDE_WORTH)
    promise = np.sqrt(np.maximum(bound, 0)) / seconds
    hopeful = hopeful[np.argsort(-promise[hopeful], kind="stable")]

    padded = np.pad(cells, reach, constant_values=_Cell.OPAQUE)
    starts = (rows + reach) * padded.shape[1] + columns + reach
    rough, fine = _Fan(padded, eye, ROUGH_RAYS), _Fan(padded, eye, FINE_RAYS)
    best, best_score, looks = 0, 0.0, []
    for done in range(0, len(hopeful), BATCH):
        batch = hopeful[done : done + BATCH]
        if looks and (done >= ENOUGH or promise[batch[0]] <= best_score):
            break
        shown = rough.shown(starts[batch])
        areas = (shown >= _Cell.UNSEEN).sum(axis=1) @ rough.areas
        scores = np.sqrt(_WORTH[shown].sum(axis=1) @ rough.areas) / seconds[batch]
        for index in np.argsort(-scores * (areas >= min_area / 2), kind="stable"):
            if scores[index] <= best_score or areas[index] < min_area / 2:
                break
            if aims := fine.aims(starts[batch[index]], min_area):
                best, best_score, looks = batch[index], scores[index], aims
    if not looks:
        return None
    corner = snapshot.origin[0] - reach * CELL, snapshot.origin[1] - reach * CELL
    return Viewpoint(
        (float(positions[best, 0]), float(positions[best, 1])),
        tuple(Look(yaw, centres_of(*np.divmod(at, padded.shape[1]), corner)) for yaw, at in looks),
        max(np.count_nonzero(cells >= _Cell.UNSEEN), 1) / np.count_nonzero(cells != _Cell.OPAQUE),
    )


class _Fan:
    """Rays in all directions, as offsets into the flattened cells, with shape (rays, steps)."""

    def __init__(self, cells: ByteArray, eye: Eye, rays: int) -> None:
        self._cells, self._fov = cells.ravel(), eye.fov
        self._yaws = np.arange(rays) * math.tau / rays
        slack = min(SLACK, (eye.reach - eye.near) / 3)
        ranges = np.arange(CELL, eye.reach - slack, CELL)
        rows, columns = (
            np.rint(np.outer(part, ranges / CELL)).astype(np.intp)
            for part in (np.sin(self._yaws), np.cos(self._yaws))
        )
        self._offsets = rows * cells.shape[1] + columns
        self.areas = ranges * CELL * math.tau / rays * (ranges > eye.near + slack)
        """The floor that each step of a ray stands for, in m²."""

    def shown(self, starts: IntArray) -> ByteArray:
        """Return what each step of each ray shows, with shape (starts, rays, steps)."""
        along = self._cells[starts[:, None, None] + self._offsets]
        shown: ByteArray = along * np.logical_and.accumulate(along != _Cell.OPAQUE, axis=2)
        return shown

    def aims(self, start: int, min_area: float) -> list[tuple[float, IntArray]]:
        """Return the yaws that show `min_area` each, the best first, with the cells they show."""
        unseen = (self.shown(np.array([start]))[0] >= _Cell.UNSEEN) & (self.areas > 0)
        rays = len(self._yaws)
        half = min(int(0.45 * self._fov / math.tau * rays), rays // 2)
        spread = np.arange(-half, half + 1)
        windows = (np.arange(rays)[:, None] + spread) % rays
        # The taper puts a lone patch in the middle of the image.
        taper = 1 - 0.1 * (spread / (half + 1)) ** 2
        gains, aims = unseen @ self.areas, []
        while (totals := gains[windows] @ taper).max() >= min_area:
            ray = totals.argmax()
            window = windows[ray]
            aims.append((self._yaws[ray], np.unique(start + self._offsets[window][unseen[window]])))
            gains[window] = 0
        return aims


def _classified(snapshot: Snapshot, wanted: BoolArray, reachable: BoolArray) -> ByteArray:
    """Return each cell's `_Cell`."""
    solid = ~snapshot.free if snapshot.mapped else snapshot.occupied
    clearance = clearance_from(solid)
    cells = np.full(solid.shape, _Cell.SEEN, np.uint8)
    # An object's centre is half its width from any wall.
    unseen = wanted & snapshot.free & (clearance > CELL)
    cells[unseen] = _Cell.UNSEEN
    cells[unseen & (clearance_from(reachable) > PICK_RANGE)] = _Cell.ASIDE
    cells[~snapshot.free] = _Cell.OPAQUE
    if not snapshot.mapped:
        # Unknown cells beside a wall are gaps between its returns, not ways through it.
        edge = ~snapshot.free & (clearance > 2 * CELL) & (clearance_from(snapshot.free) < 4 * CELL)
        cells[edge & wanted] = _Cell.FRONTIER
    return cells


def _spots(snapshot: Snapshot, reachable: BoolArray, radius: float) -> tuple[IntArray, IntArray]:
    """Return the rows and columns of the spots to consider."""
    room = clearance_from(~snapshot.free | snapshot.keepout) * reachable
    room = np.pad(room, [(0, -size % SPACING) for size in room.shape])
    rows, columns = (size // SPACING for size in room.shape)
    squares = room.reshape(rows, SPACING, columns, SPACING).swapaxes(1, 2)
    squares = squares.reshape(rows, columns, SPACING**2)
    row, column = np.nonzero(squares.max(axis=2) >= radius + ROOM)
    down, right = np.divmod(squares[row, column].argmax(axis=1), SPACING)
    return row * SPACING + down, column * SPACING + right
