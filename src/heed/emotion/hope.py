"""Hope: the expected gain of going on with what has the wheels."""

import math

from heed.emotion.situation import Feeling, Situation

HORIZON = 8.0
"""s of work left from which hope rises, and so about the longest that it keeps a rival waiting."""
DOUBT = 3.0
"""s without the work left shrinking after which no hope is left."""
TENACITY = 4.0
"""Margins that full hope adds to the holder's own."""
PRESSING = {
    "emotion.fear": 0.1,
    "need.safety": 0.1,
    "need.energy": 0.01,
    "energy.low": 0.05,
}
"""Signals above which there is no hope: a little under where what serves them begins to win."""


class Hope:
    """hope = (1 − left / HORIZON) · (1 − stalled / DOUBT) · control, each factor at least 0."""

    def __init__(self) -> None:
        self._node: str | None = None
        self._least, self._stalled = math.inf, 0.0
        self._purposes: dict[str, str] = {}
        """That of the last leaf to hope, kept because the edges are dear."""

    def step(self, situation: Situation) -> Feeling:
        doings = situation.doings
        node = None if doings.overruled else doings.winners.get("forward")
        left = doings.remaining.get(node, math.inf) if node else math.inf
        self._stalled += situation.seconds
        if node != self._node or left < self._least or left >= HORIZON:
            self._node, self._least, self._stalled = node, left, 0.0
        hope = max(1 - left / HORIZON, 0.0) * max(1 - self._stalled / DOUBT, 0.0)
        if not (node and hope) or any(
            doings.signals.get(name, 0.0) > at for name, at in PRESSING.items()
        ):
            return Feeling(signals=_signals(0.0))
        hope *= doings.signals.get("mood.control", 1.0)
        self._purposes = {node: self._purposes.get(node) or doings.purpose_of(node)}
        cause = f"{self._purposes[node]} has {left:.0f} s to go"
        return Feeling(hope, cause, _signals(hope))


def _signals(hope: float) -> dict[str, float]:
    return {"emotion.hope": hope, "emotion.tenacity": TENACITY * hope}
