"""What the executive has in hand and believes of the world, for people to look at."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from heed.arrays import FloatArray
from heed.executive.executive import Executive
from heed.executive.tasks import Task, TaskStatus
from heed.geometry import Point
from heed.world.world import World

if TYPE_CHECKING:
    from heed.pilot import Pilot

ENDED_SHOWN = 10
"""How many of the tasks that have ended are shown."""
WAYPOINTS = 100
"""The most that a route is shown with."""


class TaskView(NamedTuple):
    id: int
    name: str
    status: TaskStatus
    reason: str
    weight: float
    paused: bool
    standing: bool
    step: str


class Standpoint(NamedTuple):
    tasks: Sequence[TaskView]
    """The latest that ended, then the running ones."""
    paused: bool
    route: FloatArray
    """Shape (n, 2), in the map."""
    objects: Mapping[str, Point]
    holding: Sequence[str]


def standpoint_of(pilot: Pilot, hindrance: str = "") -> Standpoint:
    """`hindrance` is what holds every task up, if anything does, such as an emergency stop."""
    executive, objects = pilot.executive, pilot.world.objects
    tasks = executive.tasks
    ended = sum(task.status != "running" for task in tasks)
    shown = [
        TaskView(
            task.id,
            task.name,
            task.status,
            task.reason,
            float(task.weight),
            task.paused,
            task.standing,
            step_of(executive, task, hindrance),
        )
        for task in tasks[max(ended - ENDED_SHOWN, 0) :]
    ]
    route = route_ahead(pilot.world)
    return Standpoint(shown, executive.paused, route, dict(objects.positions), objects.held)


def step_of(executive: Executive, task: Task, hindrance: str = "") -> str:
    """Return the node that works for a running task, or what the task waits for."""
    if task.status != "running":
        return ""
    if task.paused or executive.paused:
        return "paused"
    return "queued" if task.queued else hindrance or executive.step_of(task)


def route_ahead(world: World) -> FloatArray:
    """Return the rest of the route, with shape (n, 2); empty while the robot follows none."""
    if world.route is None:
        return np.empty((0, 2))
    ahead: FloatArray = world.route.points[world.route.passed :]
    spaced = np.linspace(0, len(ahead) - 1, min(len(ahead), WAYPOINTS))
    return ahead[spaced.round().astype(np.intp)]
