"""Which weights a lesson should move, of the many that could explain it.

The answer decides what carries over. "Further from things" can be had by raising `avoid_obstacles`,
by lowering `drive`, or by lowering all of `goto` until the stimulus outweighs it. Only the first
holds in other tasks, and the last would make `goto` lose to them.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from heed.arrays import FloatArray
from heed.executive.weights import Key, schema_of
from heed.teaching.batch import Batch
from heed.teaching.moments import Situation

INSTANCE = 0.4
"""A lesson stays about one instance only where the schema cannot explain it."""
INPUT = 0.8
"""Of a written stimulus or inhibitor: "always" is a simpler lesson than "from some level on"."""
ADDED = 2.0
BYSTANDER = 0.02
"""Of a factor that no contest was about."""


def freedoms(batch: Batch, situations: Sequence[Situation]) -> FloatArray:
    """Return each parameter's ρ, over that of a schema's factor."""
    free: dict[Key, float] = {}
    for situation in dict.fromkeys(situations):
        for term, freedom in at_issue(situation):
            free[term] = max(freedom, free.get(term, 0.0))
    return np.array(
        [free.get(term, BYSTANDER) for term in batch.terms] + [ADDED] * len(batch.added)
    )


@lru_cache(maxsize=1024)
def at_issue(situation: Situation) -> frozenset[tuple[Key, float]]:
    """Return the factors that decide between any two contenders, each with its freedom.

    They are the edges at which the two part, and the inputs there and at the contenders. What lies
    between stays as written: "blue first", said while red is being picked, must not be learned as
    "reach rather than pick", after which nothing would ever be picked.

    Left out is a leaf with no inputs whose rival has some: it is the rival that wins or loses.
    """
    (root, *_), edges, inputs = situation.outline
    sensing = {key.node for key, _ in inputs}
    lines = {part.name: situation.above(part.name) for part in situation.contenders}
    found: set[tuple[Key, float]] = set()
    for (one, ours), (other, theirs) in combinations(lines.items(), 2):
        fork = [node for node in ours if node in theirs][-1]
        ways = [key for key, _ in edges if key.source == fork and key.node in (*ours, *theirs)]
        parted = {way.node for way in ways}
        if len(set(map(schema_of, parted))) == 1:  # only the instances tell them apart
            found |= {(way, 1.0) for way in ways}
            continue
        if fork != root.name and parted & sensing:
            ways = [way for way in ways if way.node in sensing or way.node not in (one, other)]
        sensed = [key for key, _ in inputs if key.node in (*parted, one, other)]
        for keys, freedom in ((ways, 1.0), (sensed, INPUT)):
            for key in keys:
                found |= {(key, freedom * INSTANCE), (key.general, freedom)}
    return frozenset(found)
