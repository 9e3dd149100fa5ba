"""A table of values, learned by TD(λ) over transitions of any duration τ.

δ = r + exp(−τ / HORIZON) · V(s′) − V(s)        V ← V + α · δ · trace
"""

import math

import numpy as np

from heed.arrays import FloatArray

HORIZON = 10.0
"""s after which a reward counts 1/e."""
RATE, TRACE = 0.4, 0.7
"""α and λ. A success that repeats is expected after some five times."""
STAGES = (2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
"""s of work left at which one state ends and the next begins."""
MAX_NODES = 1000
"""Beyond these, the node that ran longest ago is forgotten."""


def stage_of(remaining: float) -> int:
    return sum(remaining > edge for edge in STAGES)


class Values:
    """V(node, stage): the reward to be expected of the rest of a node's work."""

    def __init__(self) -> None:
        self._table: dict[str, FloatArray] = {}
        self._row: FloatArray = np.zeros(0)
        self._trace: FloatArray = np.zeros(0)

    def begin(self, node: str) -> None:
        """Let the transitions that follow be this node's."""
        self._trace = np.zeros(len(STAGES) + 1)
        self._row = self._table[node] = self._table.pop(node, self._trace.copy())
        if len(self._table) > MAX_NODES:
            del self._table[next(iter(self._table))]

    def learn(self, stage: int, reward: float, seconds: float, then: int | None) -> float:
        """Return δ for a transition, and learn from it. `then` is None if the work has ended."""
        discount = math.exp(-seconds / HORIZON)
        ahead = 0.0 if then is None else discount * self._row[then]
        error = float(reward + ahead - self._row[stage])
        self._trace[stage] = 1.0
        self._row += RATE * error * self._trace
        self._trace *= TRACE * discount
        return error
