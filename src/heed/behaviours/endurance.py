"""Tells a goal that the robot has to turn back from, however full its battery is."""

import math

from heed.navigation.route import Route

IN_VAIN = 0.75
"""Of a battery. The way out to a goal that can be come back from takes less than half."""
JUMP = 0.25
"""The most that one change of the reading counts for. It may be the first, or a glitch."""
FURTHER = 1.0
"""m by which the way left has to beat its least, to count as getting further."""


class Endurance:
    def __init__(self) -> None:
        self._least, self._used = math.inf, 0.0
        self._charge: float | None = None
        """At the last step, if the trip was being driven."""

    def is_spent(self, charge: float, route: Route | None, *, driven: bool) -> bool:
        """Take in a step, and return whether the trip's own driving has used too much in vain."""
        if driven and self._charge is not None:
            self._used += min(max(self._charge - charge, -JUMP), JUMP)
        self._charge = charge if driven else None
        if route and (left := route.remaining + route.beyond) < self._least - FURTHER:
            self._least, self._used = left, 0.0
        return self._used > IN_VAIN
