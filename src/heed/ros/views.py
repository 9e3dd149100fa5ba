"""What RViz, the console and the diagnostics show of the executive."""

import math
import time

from heed.executive.decision import Decision
from heed.messages import standpoints
from heed.messages.moods import read_mood
from heed.pilot import Pilot
from heed.ros import topics
from heed.ros.control.desk import Desk
from heed.ros.diagnostics import Diagnostics
from heed.ros.host import Host
from heed.ros.messages.types import ROS
from heed.ros.messages.views import caption, grid_message, markers_message, path_message
from heed.ros.parameters import ExecutiveParameters
from heed.ros.symptoms import Finding
from heed.standpoint import standpoint_of

BRISK = 0.25
"""s between two sets of markers, and two paths."""
SLOW = 1.0
"""s between two reports of the tasks, and two grids of up to CELLS."""
CELLS = 250_000
"""A larger grid is sent less often, in proportion, so that it costs the same."""


class Views:
    """Builds a view only while someone subscribes to it, and no more than one in a cycle."""

    def __init__(self, node: Host[ExecutiveParameters], pilot: Pilot, desk: Desk) -> None:
        self._pilot = pilot
        self._desk = desk
        self._frame = node.options.map_frame
        self._diagnostics = Diagnostics(node)
        self._markers, self._path, self._grid, self._standpoint = map(
            node.advertise, (topics.MARKERS, topics.PATH, topics.GRID, topics.STANDPOINT)
        )
        views = (
            self._show_markers,
            self._show_path,
            self._show_grid,
            self._show_tasks,
            self._show_standpoint,
        )
        self._due = dict.fromkeys(views, -math.inf)

    def show(self, decision: Decision) -> None:
        wall, view = time.monotonic(), min(self._due, key=self._due.__getitem__)
        if self._due[view] <= wall:
            self._due[view] = wall + view(decision)

    # Each of these returns the seconds until its next turn.

    def _show_markers(self, decision: Decision) -> float:
        if self._markers.get_subscription_count():
            mood = [str(read_mood(mood)) for mood in self._desk.status.mood]
            text = [*mood, *caption(decision, self._pilot.executive.tasks)]
            self._markers.publish(markers_message(self._pilot.world, text, self._frame))
        return BRISK

    def _show_path(self, decision: Decision) -> float:
        if self._path.get_subscription_count():
            self._path.publish(path_message(self._pilot.world, self._frame))
        return BRISK

    def _show_standpoint(self, decision: Decision) -> float:
        if self._standpoint.get_subscription_count():
            standpoint = standpoint_of(self._pilot, self._desk.status.hindrance)
            self._standpoint.publish(standpoints.standpoint_message(ROS, standpoint))
        return standpoints.PERIOD

    def _show_grid(self, decision: Decision) -> float:
        if not self._grid.get_subscription_count():
            return SLOW
        world = self._pilot.world
        self._grid.publish(grid_message(world, self._frame))
        return SLOW * max(1.0, world.grid.free.size / CELLS)

    def _show_tasks(self, decision: Decision) -> float:
        text = caption(decision, self._pilot.executive.tasks)
        self._diagnostics.publish(
            [Finding("tasks", "ok", "; ".join(text)), *self._desk.silences.findings()]
        )
        return SLOW
