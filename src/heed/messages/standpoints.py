"""A standpoint and the feared places, to and from heed_ros/Standpoint and heed_ros/Feared."""

import numpy as np

from heed.arrays import FloatArray
from heed.messages.fields import float32_field, read_float32
from heed.messages.types import Message, Types
from heed.standpoint import Standpoint, TaskView

PERIOD = 0.3
"""s between two standpoints."""
FEARED_PERIOD = 2.0
"""s between two looks for a change in the feared places."""


def task_message(msg: Types, task: TaskView) -> Message:
    fields = task._asdict()
    return msg.TaskState(task=fields.pop("name"), **fields)


def standpoint_message(msg: Types, standpoint: Standpoint) -> Message:
    return msg.Standpoint(
        tasks=[task_message(msg, task) for task in standpoint.tasks],
        paused=standpoint.paused,
        route=float32_field(standpoint.route),
        objects=list(standpoint.objects),
        positions=float32_field(np.array(list(standpoint.objects.values()))),
        holding=list(standpoint.holding),
    )


def read_standpoint(message: Message) -> Standpoint:
    """Raise ValueError if its arrays do not fit together."""
    positions = read_float32(message.positions).reshape(-1, 2).tolist()
    return Standpoint(
        tasks=[
            TaskView(t.id, t.task, t.status, t.reason, t.weight, t.paused, t.standing, t.step)
            for t in message.tasks
        ],
        paused=message.paused,
        route=read_float32(message.route).reshape(-1, 2),
        objects={name: (x, y) for name, (x, y) in zip(message.objects, positions, strict=True)},
        holding=tuple(message.holding),
    )


def feared_message(msg: Types, places: FloatArray) -> Message:
    return msg.Feared(places=float32_field(places))


def read_feared(message: Message) -> FloatArray:
    """Return shape (n, 3): x, y and strength."""
    return read_float32(message.places).reshape(-1, 3)
