"""Which floor the camera has searched.

Each search keeps a survey of its own: a marker is read from much nearer than a colour, a detector
runs only while it is wanted, and what was empty an hour ago has to be looked at again.
"""

import math
from collections.abc import Collection
from typing import NamedTuple, Protocol

import cv2
import numpy as np

from heed.arrays import BoolArray, ByteArray
from heed.geometry import Point, Pose
from heed.perception.percepts import Percepts
from heed.settings.search import SearchSettings
from heed.site import Briefing

EVERYTHING = "everything"
"""The name under which all of a site's detectors are asked for at once."""
TRIES = 2
"""Times that the robot goes to look at a cell before it takes the cell to be hidden."""
RAY_SPACING = 0.025
"""rad between the rays that trace a view's outline."""
EDGE = 0.05
"""rad at each side of an image in which an object would be cut off."""
LIDAR_SHARE = 0.7
"""The share of its range within which a lidar's beams are dense enough to stand in for a camera."""


class Floor(Protocol):
    """Cells indexed [row, column], with row 0 at the lowest y."""

    @property
    def resolution(self) -> float: ...
    @property
    def origin(self) -> Point: ...
    @property
    def free(self) -> BoolArray: ...


class Eye(NamedTuple):
    """The sector in which a search sees, in rad and m."""

    fov: float
    near: float
    reach: float


class Survey:
    """The progress of one search. It counts only images on which all its detectors ran."""

    def __init__(self, detectors: Collection[str]) -> None:
        self.detectors = frozenset(detectors)
        self.eye: Eye | None = None
        """None until the first image has come."""
        self.views = 0
        self.unseen = 1.0
        """The share of the known floor that is left, as last counted."""
        self._tries: ByteArray = np.zeros((0, 0), np.uint8)
        self._origin: Point = (0.0, 0.0)

    def tries(self, floor: Floor) -> ByteArray:
        """Return, for each of the floor's cells, how many looks it is still owed: 0 once seen."""
        if self._tries.shape != floor.free.shape or self._origin != floor.origin:
            grown = np.full(floor.free.shape, TRIES, np.uint8)
            if self._tries.size:
                column, row = np.rint(np.subtract(self._origin, floor.origin) / floor.resolution)
                rows, columns = self._tries.shape
                grown[int(row) :, int(column) :][:rows, :columns] = self._tries
            self._tries, self._origin = grown, floor.origin
        return self._tries

    def mark(self, pose: Pose, eye: Eye, floor: Floor) -> None:
        """Strike off the cells that lie in a view and behind no wall."""
        self.eye = eye
        self.views += 1
        angles = pose.yaw + np.linspace(-eye.fov / 2, eye.fov / 2, int(eye.fov / RAY_SPACING) + 2)
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        centre = np.subtract(pose.position, floor.origin) / floor.resolution
        steps = np.arange(1, eye.reach / floor.resolution + 1)
        height, width = floor.free.shape
        columns = (centre[0] + directions[:, :1] * steps).astype(np.intp)
        rows = (centre[1] + directions[:, 1:] * steps).astype(np.intp)
        clear = floor.free[rows.clip(0, height - 1), columns.clip(0, width - 1)]
        clear[:, -1] = False
        depth = clear.argmin(axis=1)
        # A lone ray may slip through a diagonal wall, or through a gap too thin to show an object.
        beside = np.concatenate([depth[:1], depth, depth[-1:]])
        depth = np.minimum(depth, np.minimum(beside[:-2], beside[2:]))
        near = eye.near / floor.resolution
        far_side = directions * np.maximum(depth, near)[:, None]
        tries = self.tries(floor)
        for run in np.split(np.arange(len(depth)), np.flatnonzero(np.diff(depth > near)) + 1):
            if depth[run[0]] > near:
                outline = centre + np.concatenate([far_side[run], directions[run[::-1]] * near])
                cv2.fillPoly(tries, [outline.astype(np.int32)], (0,))


class Coverage:
    """Keeps the surveys that are under way up to date. With none, it costs nothing."""

    def __init__(self, briefing: Briefing, settings: SearchSettings) -> None:
        robot = briefing.robot
        self._range = settings.range
        self._lidar = (
            None if robot.camera else Eye(math.tau, 0, LIDAR_SHARE * robot.lidar.range_max)
        )
        self.surveys: list[Survey] = []

    def update(self, percepts: Percepts, grid: Floor) -> None:
        view, sweep = percepts.view, percepts.sweep
        for survey in self.surveys:
            if self._lidar is not None:
                if sweep is not None:
                    survey.mark(sweep.pose, self._lidar, grid)
            elif view is not None and survey.detectors <= view.reach.keys():
                reach = min(self._range, *(view.reach[name] for name in survey.detectors))
                survey.mark(view.pose, Eye(view.fov - 2 * EDGE, view.near, reach), grid)
