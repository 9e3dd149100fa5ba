"""Where to look next. `next_viewpoint` is a job: a pure function of a snapshot and a survey.

Of the spots that the robot can reach, it takes the one with the greatest

    √(unseen area that shows from there) / (time to get there + time to look round)

The root favours finishing a corner over leaving it for a second journey.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from heed.arrays import BoolArray, ByteArray, FloatArray, IntArray
from heed.geometry import Point, Pose
from heed.navigation.lattice import travel_distances
from heed.navigation.snapshot import CELL, LARGE, Snapshot, centres_of, clearance_from, cut
from heed.robot import Robot
from heed.scenario import PICK_RANGE
from heed.world.coverage import Eye

SPACING = 8
"""Cells; one spot is considered in each square of this side, the roomiest."""
ROOM = 0.06
"""m beside the body that a spot needs."""
COMFORT, WORTH_A_SQUEEZE = 0.05, 0.2
"""m to spare beyond the least; a tighter way is taken last, and only to see so many m²."""
SLACK = 0.25
"""m that are taken off both ends of the camera's range, as the robot stops only near a spot."""
LOOK_TIME = 8.0
"""s that a stop is taken to cost."""
FRONTIER_WORTH = 8.0
"""How many cells of floor an unknown cell at the edge of the map is taken to stand for."""
FRONTIER_RANGE = 1.5
"""m within which the edge of the map counts. To push it back, the lidar has to come near."""
FRONTIER_DEPTH = 0.3
"""m of unknown space, beyond the known floor, that a look is expected to open up."""
ASIDE_WORTH = 0.1
"""The worth of floor from which nothing could be picked. It is looked at last."""
SHUNNED = 1.0
"""m around a spot that could not be reached within which no other is tried."""
NEIGHBOURHOOD = 300
"""Cells to each side of the robot that are tried first on a large grid."""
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
_AREA = np.minimum(_WORTH, 1)
"""How much of a cell counts towards the least area that is worth a look."""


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
    """The share of the known floor, and of its frontier, that is left to see."""
    barred: bool = False
    """Whether something is in the way, which may or may not move."""


@dataclass(frozen=True, eq=False)
class Question:
    snapshot: Snapshot
    wanted: BoolArray
    """The cells that are still owed a look."""
    pose: Pose
    eye: Eye
    robot: Robot
    shunned: Sequence[Point]
    """Spots that the robot has failed to reach."""
    min_area: float
    patient: bool = False
    """Whether a barred viewpoint will do when there is no other."""


def next_viewpoint(question: Question) -> Viewpoint | None:
    """Return where to go and which ways to look; None if too little shows from anywhere."""
    snapshot, much = question.snapshot, max(question.min_area, WORTH_A_SQUEEZE)
    if snapshot.free.size > LARGE and (near := _best_nearby(question)):
        return near
    sure = _best(question, snapshot, COMFORT, question.min_area) or _best(
        question, snapshot, 0, much
    )
    if sure or not question.patient:
        return sure
    # What stands where the map, or the camera earlier on, had floor may be a person in a door.
    passing = snapshot.occupied & (~snapshot.walls if snapshot.mapped else ~question.wanted)
    beyond = _best(question, snapshot.without(passing), COMFORT, much)
    return beyond and replace(beyond, barred=True)


def _best_nearby(question: Question) -> Viewpoint | None:
    """Return the best spot of the robot's neighbourhood; one further off seldom repays the way."""
    whole, wanted = question.snapshot, question.wanted
    row, column = whole.cell(question.pose.position)
    low = row - NEIGHBOURHOOD, column - NEIGHBOURHOOD
    high = row + NEIGHBOURHOOD, column + NEIGHBOURHOOD
    part = whole.box(low, high)
    nearby = replace(question, snapshot=part, wanted=cut(wanted, low, high))
    if (best := _best(nearby, part, COMFORT, question.min_area)) is None:
        return None
    return replace(
        best, unseen=np.count_nonzero(wanted & whole.free) / np.count_nonzero(whole.free)
    )


def _best(question: Question, ways: Snapshot, spare: float, min_area: float) -> Viewpoint | None:
    """Return the best of the spots that a body can reach on `ways` with `spare` m."""
    import cv2  # slow to import, and checking a file needs none of it

    snapshot, pose, eye, robot = question.snapshot, question.pose, question.eye, question.robot
    travel = travel_distances(ways, pose.position, robot.radius + spare)
    reachable = np.isfinite(travel)
    reach = math.ceil(eye.reach / CELL)
    cells = _classified(snapshot, question.wanted, reachable)
    rows, columns = _spots(snapshot, reachable, robot.radius)
    positions = centres_of(rows, columns, snapshot.origin)
    offsets = positions - pose.position
    turn = np.abs((np.arctan2(*offsets.T[::-1]) - pose.yaw + math.pi) % math.tau - math.pi)
    seconds = travel[rows, columns] / robot.max_forward + turn / robot.max_turn + LOOK_TIME

    # All that is unseen in a box around a spot bounds what shows from it.
    box = (2 * reach + 1,) * 2
    nearby = cv2.boxFilter(_WORTH[cells], -1, box, normalize=False, borderType=cv2.BORDER_CONSTANT)
    bound = nearby[rows, columns] * CELL**2
    for spot in question.shunned:
        bound[np.hypot(*(positions - spot).T) < SHUNNED] = 0
    hopeful = np.flatnonzero(bound >= min_area)
    promise = np.sqrt(np.maximum(bound, 0)) / seconds
    hopeful = hopeful[np.argsort(-promise[hopeful], kind="stable")]

    padded = np.pad(cells, reach, constant_values=_Cell.OPAQUE)
    starts = (rows + reach) * padded.shape[1] + columns + reach
    rough, fine = _Fan(padded, eye, ROUGH_RAYS), _Fan(padded, eye, FINE_RAYS)
    best, best_score = 0, 0.0
    looks: list[tuple[float, IntArray]] = []
    for done in range(0, len(hopeful), BATCH):
        batch = hopeful[done : done + BATCH]
        if looks and (done >= ENOUGH or promise[batch[0]] <= best_score):
            break
        shown = rough.shown(starts[batch])
        areas = _AREA[shown].sum(axis=1) @ rough.areas
        scores = np.sqrt(_WORTH[shown].sum(axis=1) @ rough.areas) / seconds[batch]
        for index in np.argsort(-scores * (areas >= min_area / 2), kind="stable"):
            if scores[index] <= best_score or areas[index] < min_area / 2:
                break
            if aims := fine.aims(starts[batch[index]], min_area):
                best, best_score, looks = batch[index], scores[index], aims
    if not looks:
        return None
    corner = snapshot.origin[0] - reach * CELL, snapshot.origin[1] - reach * CELL
    left = int(np.count_nonzero(cells >= _Cell.UNSEEN))
    return Viewpoint(
        (float(positions[best, 0]), float(positions[best, 1])),
        tuple(Look(yaw, centres_of(*np.divmod(at, padded.shape[1]), corner)) for yaw, at in looks),
        left / int(np.count_nonzero(cells != _Cell.OPAQUE)),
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
        self._far = ranges > max(FRONTIER_RANGE, eye.near + 2 * slack)
        self._offsets = rows * cells.shape[1] + columns
        self.areas = ranges * CELL * math.tau / rays * (ranges > eye.near + slack)
        """The floor that each step of a ray stands for, in m²."""

    def shown(self, starts: IntArray) -> ByteArray:
        """Return what each step of each ray shows, with shape (starts, rays, steps)."""
        along = self._cells[starts[:, None, None] + self._offsets]
        shown: ByteArray = along * np.logical_and.accumulate(along != _Cell.OPAQUE, axis=2)
        shown[(shown == _Cell.FRONTIER) & self._far] = _Cell.SEEN
        return shown

    def aims(self, start: int, min_area: float) -> list[tuple[float, IntArray]]:
        """Return the yaws that show `min_area` each, the best first, with the cells they show."""
        areas = _AREA[self.shown(np.array([start]))[0]] * self.areas
        unseen = areas > 0
        rays = len(self._yaws)
        half = min(int(0.45 * self._fov / math.tau * rays), rays // 2)
        spread = np.arange(-half, half + 1)
        windows = (np.arange(rays)[:, None] + spread) % rays
        # The taper puts a lone patch in the middle of the image.
        taper = 1 - 0.1 * (spread / (half + 1)) ** 2
        gains, aims = areas.sum(axis=1), []
        while (totals := gains[windows] @ taper).max() >= min_area:
            ray = totals.argmax()
            window = windows[ray]
            aims.append((self._yaws[ray], np.unique(start + self._offsets[window][unseen[window]])))
            gains[window] = 0
        return aims


def _classified(snapshot: Snapshot, wanted: BoolArray, reachable: BoolArray) -> ByteArray:
    """Return each cell's `_Cell`."""
    from scipy.ndimage import binary_opening  # slow to import

    free = snapshot.free
    known = free if snapshot.mapped else clearance_from(free) < FRONTIER_DEPTH
    # An object's centre is half its width from any wall, and no object hides in a sliver.
    roomy = clearance_from(~free if snapshot.mapped else snapshot.occupied) > CELL
    unseen = binary_opening(wanted & known & roomy, np.ones((2, 2), bool))
    cells = np.where(free, np.uint8(_Cell.SEEN), np.uint8(_Cell.OPAQUE))
    cells[unseen] = np.where(free[unseen], _Cell.UNSEEN, _Cell.FRONTIER)
    cells[unseen & free & (clearance_from(reachable) > PICK_RANGE)] = _Cell.ASIDE
    return cells


def _spots(snapshot: Snapshot, reachable: BoolArray, radius: float) -> tuple[IntArray, IntArray]:
    """Return the rows and columns of the spots to consider."""
    room = clearance_from(~snapshot.free | snapshot.keepout) * reachable
    room = np.pad(room, [(0, -size % SPACING) for size in room.shape])
    rows, columns = (size // SPACING for size in room.shape)
    blocks = room.reshape(rows, SPACING, columns, SPACING).swapaxes(1, 2)
    squares = blocks.reshape(rows, columns, SPACING**2)
    row, column = np.nonzero(squares.max(axis=2) >= radius + ROOM)
    down, right = np.divmod(squares[row, column].argmax(axis=1), SPACING)
    return row * SPACING + down, column * SPACING + right
