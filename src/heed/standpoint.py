"""What the executive has in hand and believes of the world, for people to look at."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from heed.arrays import FloatArray
from heed.executive.tasks import TaskStatus
from heed.geometry import Point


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
