"""Leaves out the end of a swerve, in which the person only puts the robot back on its way.

Whoever steers away from a thing has to steer back, and while they do, they match the very driver
that they overruled. Taken at face value, that would undo half of each such lesson.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from heed.arrays import FloatArray
from heed.teaching.moments import Situation
from heed.teaching.options import distances
from heed.teaching.takeovers import Sample

RECOVERY = 2.5
"""s after a swerve in which steering like the overruled step says nothing."""
TURNING, CLEARLY = 0.5, 0.5
"""In σ: the least turn of a swerve, and by how much it has to be nearer to one step."""


def without_recoveries(samples: Iterable[Sample], sigma: FloatArray) -> Iterator[Sample]:
    """Yield the samples, those of a recovery with no command."""
    since = math.inf
    for sample in samples:
        since += sample.seconds
        pairs = _swervers(sample.moment.situation)
        if pairs and sample.command is not None:
            apart = distances(np.array(sample.moment.proposals), np.array(sample.command), sigma)
            best = int(apart.argmin())
            if any(best == own and apart[own] + CLEARLY < apart[other] for own, other in pairs):
                since = 0.0 if abs(sample.command.turn) > TURNING * sigma[1] else since
            elif since < RECOVERY and any(best == other for _, other in pairs):
                sample = sample._replace(command=None)
        yield sample


@lru_cache(maxsize=1024)
def _swervers(situation: Situation) -> list[tuple[int, int]]:
    """Return the pairs of contenders that are steps of one task, the first alone with inputs."""
    (root, *_), edges, inputs = situation.outline
    index = {part.name: i for i, part in enumerate(situation.contenders)}
    steps = [key for key, _ in edges if key.node in index and key.source != root.name]
    moved = {key.node for key, _ in inputs}
    return [
        (index[own.node], index[other.node])
        for own in steps
        for other in steps
        if own.source == other.source and own.node in moved and other.node not in moved
    ]
