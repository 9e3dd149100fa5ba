"""Which weights a lesson should move, of the many that could explain it.

The answer decides what carries over. "Further from things" can be had by raising `avoid_obstacles`,
by lowering `drive`, or by lowering all of `goto` until the stimulus outweighs it. Only the first
holds in other tasks, and the last would make `goto` lose to them.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from heed.arrays import FloatArray
from heed.executive.weights import Key
from heed.teaching.batch import Batch
from heed.teaching.moments import Situation

INSTANCE = 0.4
"""A lesson stays about one instance only where the schema cannot explain it."""
INPUT = 0.8
"""Of a written stimulus or inhibitor: "always" is a simpler lesson than "from some level on"."""
ADDED = 2.0
BYSTANDER = 0.1
"""Of a factor that no contest was about."""


def freedoms(batch: Batch, situations: Sequence[Situation]) -> FloatArray:
    """Return each parameter's ρ, over that of a schema's factor."""
    at_issue = frozenset().union(*map(_at_issue, situations))
    terms = [
        (1.0 if term.general == term else INSTANCE)
        * (1.0 if term.kind == "parents" else INPUT)
        * (1.0 if term in at_issue else BYSTANDER)
        for term in batch.terms
    ]
    return np.array(terms + [ADDED] * len(batch.added))


@lru_cache(maxsize=1024)
def _at_issue(situation: Situation) -> frozenset[Key]:
    """Return the factors that lie above some contenders but not all, and those of their inputs.

    Left out is a leaf with no inputs that is alone in its task, or beside leaves that have some.
    It simply does that task, so it is the task, or the other leaf, that wins or loses.
    """
    (root, *parts), edges, inputs = situation.outline
    leaves, moved = {part.name for part in parts if part.claims}, {key.node for key, _ in inputs}
    steps = [key for key, _ in edges if key.node in leaves and key.source != root.name]
    rivalled = Counter(key.source for key, _ in edges if key.node not in moved & leaves)
    plain = {key for key in steps if key.node not in moved and rivalled[key.source] == 1}
    lines = [set(situation.above(part.name)) for part in situation.contenders]
    above = [
        {term for key, _ in edges if key.node in line and key not in plain for term in key.terms}
        for line in lines
    ]
    sensed = {term for key, _ in inputs if any(key.node in n for n in lines) for term in key.terms}
    return frozenset(set.union(*above) - set.intersection(*above) | sensed)
