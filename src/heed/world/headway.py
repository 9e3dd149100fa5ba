"""Whether the robot is getting on along its route."""

import math

from heed.navigation.route import Route

PAUSE = 1.5
"""s without passing a point of the route after which the robot is no longer getting on."""
LAST_STRETCH = 0.5
"""m before a route's end from which the robot is arriving."""


class Headway:
    def __init__(self) -> None:
        self.holds = False
        self._route: Route | None = None
        self._passed, self._advanced = 0, -math.inf

    def update(self, now: float, route: Route | None) -> None:
        if route is not None and route is self._route and route.passed > self._passed:
            self._advanced = now
        self._route, self._passed = route, route.passed if route else 0
        far = route is not None and route.remaining > LAST_STRETCH
        self.holds = far and abs(now - self._advanced) < PAUSE
