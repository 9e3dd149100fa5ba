"""What a simulation tells of one cycle, and of a whole run."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from heed.agent import Cycle
from heed.emotion.mood import Mood
from heed.geometry import Point, Pose, Velocity
from heed.pilot import TaskReport
from heed.readings import Readings


@dataclass(frozen=True)
class Frame:
    """The truth at the start of a cycle, and what the robot decided in it."""

    time: float
    pose: Pose
    command: Velocity
    """What the guard sent to the wheels."""
    proposed: Velocity
    """What the executive chose."""
    winners: Mapping[str, str]
    activations: Mapping[str, float]
    signals: Mapping[str, float]
    holding: tuple[str, ...]
    battery: float
    walkers: tuple[Point, ...]
    guard: str
    """Why the guard changed the command; empty if it did not."""
    collisions: int
    readings: Readings = field(repr=False, compare=False)
    cycle: Cycle = field(repr=False, compare=False)

    @property
    def mood(self) -> Mood:
        return self.cycle.mood

    def to_json(self) -> str:
        """Return a line of a trace: the mood, and every field but the readings and the cycle."""
        record = {part.name: getattr(self, part.name) for part in fields(self) if part.repr}
        return _json(record | {"mood": self.mood._asdict()})


@dataclass(frozen=True)
class Result:
    success: bool
    """Whether all the scenario's tasks are done, and the robot touched nothing."""
    time: float
    distance: float
    collisions: int
    tasks: tuple[TaskReport, ...]

    @property
    def figures(self) -> str:
        contacts = f"{self.collisions or 'no'} contact{'s' if self.collisions > 1 else ''}"
        return f"{self.time:.1f} simulated seconds, {self.distance:.1f} m, {contacts}"

    def to_json(self) -> str:
        tasks = [task._asdict() for task in self.tasks]
        return _json(vars(self) | {"tasks": tasks})


def _json(record: Mapping[str, Any]) -> str:
    return json.dumps(_plain(record), separators=(",", ":"), allow_nan=False)


def _plain(value: Any) -> Any:
    """Return a value in JSON's own types, which have null in place of NaN and infinity."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value
