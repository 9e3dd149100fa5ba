"""Made-up scenes, for tests that need an hour of them, or names that no task file would allow."""

import math

import numpy as np

from heed.executive.decision import Table
from heed.executive.record import Record
from heed.geometry import Pose, Velocity
from heed.scene import Scene

CYCLE = 0.05


def table(named):
    return Table({name: i for i, name in enumerate(named)}, np.array([*named.values()], float))


def scene(time, winner="cruise", signals=None, activations=None, **more):
    """A robot that drives round a circle of 2 m, once a minute."""
    activations = table(activations or {winner: 1.0})
    record = Record(
        time=time,
        cycle=round(time / CYCLE),
        grounds=None,
        signals=table(signals or {}),
        winners={"forward": winner, "turn": winner},
        activations=activations,
        rates=activations,
        values={"forward": 0.2, "turn": 0.1},
        proposals={name: {} for name in activations},
        overruled=False,
        _edges=list,
    )
    angle = time * math.tau / 60
    pose = Pose(2 * math.sin(angle), -2 * math.cos(angle), math.remainder(angle, math.tau))
    return Scene(time, record, **{"pose": pose, "command": Velocity(0.2, 0.1)} | more)
