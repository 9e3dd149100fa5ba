"""The signals that take both the world and the tasks to know: what is left to do, and how far."""

import math
from collections.abc import Callable
from itertools import pairwise

from heed.executive.executive import Executive
from heed.executive.terms import text_of
from heed.executive.vocabulary import Family
from heed.geometry import Point
from heed.world.world import World

WINDING = 1.5
"""A way's length over the straight line's, where it has not been planned."""
AMPLE = 0.6
"""The charge above which the way back is not planned: one that needs more had no way out either."""


class Workload:
    def __init__(self, world: World, executive: Callable[[], Executive]) -> None:
        self._world = world
        self._executive = executive
        self._has_worked = False

    def families(self) -> list[Family]:
        return [
            Family("work.wanted", "1 if a task that was asked for wanted a wheel", self._busy),
            Family("work.begun", "1 once one has", lambda: self._has_worked),
            Family("charger.way", "m to the dock or else home; 0 there", self._way_to_charger),
            Family("work.ahead", "m that the tasks will drive, seen from there", self._work_ahead),
            Family(
                "charger.claim", "1 while `recharge` has the wheels, ½ while not", self._recharging
            ),
        ]

    @property
    def _charger(self) -> str:
        return "dock" if "dock" in self._world.briefing.places else "home"

    def _busy(self) -> bool:
        busy = self._executive().outlook.busy()
        self._has_worked |= busy
        return busy

    def _recharging(self) -> float:
        outlook = self._executive().outlook
        return (1 + outlook.winning("recharge")) / 2 if outlook.running("recharge") else 0.0

    def _way_to_charger(self) -> float:
        world = self._world
        if self._charger in world.places.at:
            return 0.0
        charger = world.briefing.places[self._charger].position
        planned = world.path_length(charger) if world.battery < AMPLE else math.inf
        return planned if math.isfinite(planned) else WINDING * world.pose.distance_to(charger)

    def _work_ahead(self) -> float:
        """Return the length of a round through all that is left; inf if it cannot be told."""
        world, outlook = self._world, self._executive().outlook
        if self._charger not in world.places.at or not outlook.running("recharge"):
            return math.inf
        here = world.pose.position
        stops: list[Point | None] = []
        for call, repeats in outlook.unfinished():
            name = text_of(call.arguments[0]) if call.arguments else ""
            if repeats or call.name == "explore":
                return math.inf
            if call.name == "goto":
                stops.append(place.position if (place := world.briefing.places.get(name)) else None)
            elif call.name == "take" and name not in world.objects.held:
                stops.append(world.objects.positions.get(name))
        known = [stop for stop in stops if stop is not None]
        if len(known) < len(stops):
            return math.inf
        return WINDING * sum(math.dist(a, b) for a, b in pairwise([here, *known, here]))
