"""Which floor the camera has searched.

Each search keeps a survey of its own: a marker is read from much nearer than a colour, a detector
runs only while it is wanted, and what was empty an hour ago has to be looked at again.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from heed.arrays import BoolArray, ByteArray, FloatArray
from heed.geometry import Point, Pose
from heed.navigation.snapshot import CELL, cells_of, cut
from heed.perception.percepts import Percepts, View
from heed.site import Briefing
from heed.world.grid import Grid

TRIES = 2
"""Times that the robot goes to look at a cell before it takes the cell to be hidden."""
RAY_SPACING = 0.025
"""rad between the rays that trace a view's outline."""
_BESIDE = np.arange(-2, 3)[:, None]
"""A ray counts only as far as these neighbours go, since a whole object has to show."""
EDGE = 0.05
"""rad at each side of an image in which an object would be cut off."""
SURE_SHARE = 0.9
"""The share of a detector's reach that counts as searched, given the errors of pose and grid."""
LIDAR_SHARE = 0.7
"""The share of its range within which a lidar's beams are dense enough to stand in for a camera."""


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
        """For each cell, the looks that it has had; TRIES once it is seen."""
        self._origin: Point = (0.0, 0.0)

    def wanted(self, grid: Grid) -> BoolArray:
        """Return which of the grid's cells are still owed a look."""
        return self._on(grid) < TRIES

    def count(self, points: FloatArray, grid: Grid) -> int:
        """Return how many of the cells at some points, with shape (n, 2), are still to be seen."""
        cells = cells_of(points, grid.origin)
        return int(np.count_nonzero((self._on(grid)[cells] < TRIES) & ~grid.occupied[cells]))

    def tried(self, points: FloatArray, grid: Grid) -> None:
        """Note that the robot has looked for the cells at some points."""
        tries, cells = self._on(grid), cells_of(points, grid.origin)
        tries[cells] += tries[cells] < TRIES

    def reopen(self, centre: Point, radius: float, grid: Grid) -> None:
        """Owe the cells around a point their looks again."""
        tries, (row, column), cells = self._on(grid), grid.cell(centre), round(radius / CELL)
        rows, columns = (slice(max(at - cells, 0), max(at + cells, 0)) for at in (row, column))
        tries[rows, columns] = 0

    def mark(self, pose: Pose, eye: Eye, grid: Grid) -> None:
        """Take in a view of the robot's own."""
        if grid.free.size:
            self.eye = eye
            self.views += 1
            self.strike_off(pose, eye, grid)

    def eye_for(self, fov: float, near: float, reach: Mapping[str, float]) -> Eye | None:
        """Return the part of a camera's view that counts; None unless all its detectors ran."""
        if not (self.detectors and self.detectors <= reach.keys()):
            return None
        return Eye(fov - 2 * EDGE, near, SURE_SHARE * min(reach[name] for name in self.detectors))

    def strike_off(self, pose: Pose, eye: Eye, grid: Grid) -> None:
        """Strike off the cells that lie in a view, even a teammate's, and behind no wall."""
        import cv2  # slow to import, and checking a file needs none of it

        angles = pose.yaw + np.linspace(-eye.fov / 2, eye.fov / 2, int(eye.fov / RAY_SPACING) + 2)
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        centre = np.subtract(pose.position, grid.origin) / CELL
        steps = np.arange(1, eye.reach / CELL + 1)
        height, width = grid.free.shape
        columns = (centre[0] + directions[:, :1] * steps).astype(np.intp)
        rows = (centre[1] + directions[:, 1:] * steps).astype(np.intp)
        clear = grid.free[rows.clip(0, height - 1), columns.clip(0, width - 1)]
        clear[:, -1] = False
        depth = clear.argmin(axis=1)
        depth = depth[(np.arange(len(depth)) + _BESIDE).clip(0, len(depth) - 1)].min(axis=0)
        near = eye.near / CELL
        far_side = directions * np.maximum(depth, near)[:, None]
        tries = self._on(grid)
        for run in np.split(np.arange(len(depth)), np.flatnonzero(np.diff(depth > near)) + 1):
            if depth[run[0]] > near:
                outline = centre + np.concatenate([far_side[run], directions[run[::-1]] * near])
                cv2.fillPoly(tries, [outline.astype(np.int32)], (TRIES,))

    def _on(self, grid: Grid) -> ByteArray:
        """Return the tries, grown as the grid has."""
        if self._tries.shape != grid.free.shape:
            left, top = np.rint(np.subtract(grid.origin, self._origin) / CELL).astype(int)
            rows, columns = grid.free.shape
            self._tries = cut(self._tries, (top, left), (top + rows, left + columns))
            self._origin = grid.origin
        return self._tries


class Coverage:
    """Keeps the surveys that are under way up to date. With none, it costs nothing."""

    def __init__(self, briefing: Briefing) -> None:
        robot = briefing.robot
        self._lidar = (
            None if robot.camera else Eye(math.tau, 0, LIDAR_SHARE * robot.lidar.range_max)
        )
        self.surveys: list[Survey] = []
        self.exploration: Survey | None = None
        """The survey that is made with every detector, if one is under way."""
        self.view: View | None = None
        """The camera's last."""

    def update(self, percepts: Percepts, grid: Grid) -> None:
        view, sweep = percepts.view, percepts.sweep
        self.view = view or self.view
        for survey in self.surveys:
            if self._lidar is not None:
                if sweep is not None:
                    survey.mark(sweep.pose, self._lidar, grid)
            elif view is not None and (eye := survey.eye_for(view.fov, view.near, view.reach)):
                survey.mark(view.pose, eye, grid)
