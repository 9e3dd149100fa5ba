"""Frustration: effort without progress, node by node."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from heed.emotion.situation import Doings, Feeling, Situation
from heed.executive.memory import ROOT
from heed.executive.syntax import argument_for
from heed.geometry import Point
from heed.navigation.progress import STRIDE_TIME, TILE
from heed.robot import Robot
from heed.settings.navigation import NavigationSettings

PATIENCE = NavigationSettings().patience
"""s, unless the executive's signal `navigation.patience` says otherwise."""
ONE_TRY, ALL_TRIES = 0.25, 4.0
"""Multiples of the patience: the effort after which a node is frustrated, and gives up."""
FADING, FADED = 60.0, 0.02
"""s in which a resting node's frustration falls by the factor e, and the level at which it ends."""
IDLE_FADING = 5.0
"""s; the same, while the rival that took the wheels only holds them still."""
REST = 1.0
"""s without a turn after which a frustrated node has a whole try again."""
DISTRACTION = 6
"""How many times faster it fades from the overall feeling, while other work goes well."""
STRIDE, SETBACK = 1.0, 4.0
"""s by which the work left has to shrink to count, and to leap up to be measured anew."""
AWAY = 10.0
"""s without a turn after which a node was interrupted, and is not taking turns with a rival."""
SOMEWHERE = 0.5
"""m that a leaf which reports nothing has to take the robot in order to have got somewhere."""


@dataclass
class _Struggle:
    """One node's time since its last progress."""

    effort: float = 0.0
    """s in all."""
    attempt: float = 0.0
    """s in this try. Lesser progress than a record only wins back the time that a stride takes."""
    level: float = 0.0
    least: float = math.inf
    """s of work left: the mark to beat."""
    record: float = math.inf
    """The same, but a setback does not raise it."""
    left: float | None = None
    """As last reported."""
    away: float = 0.0
    """s since it last won."""
    unheard: float = 0.0
    """s since it last won or reported."""
    anchor: Point | None = None
    ground: set[tuple[float, float]] = field(default_factory=set)

    def gains(self, left: float, *, winning: bool) -> bool:
        """Return whether the work left is less than ever. Winning back a rival's pull is not."""
        leapt = self.left is not None and left > self.left + SETBACK
        if self.left is None or (winning and self.away > AWAY):
            self.least = self.record = left
        elif winning and leapt and not self.away:
            self.least = left
        if left < self.record - STRIDE:
            self.record, self.attempt = left, 0.0
        self.left = left
        if gained := left < self.least - STRIDE:
            self.least = left
        return gained

    def gets_somewhere(self, position: Point, *, reports: bool) -> bool:
        """With no map, the way may keep growing while the robot rightly covers new ground."""
        if reports:
            known = len(self.ground)
            self.ground.add((position[0] // TILE, position[1] // TILE))
            return len(self.ground) > known
        self.anchor = self.anchor or position
        if moved := math.dist(position, self.anchor) > SOMEWHERE:
            self.anchor, self.attempt = position, 0.0
        return moved


class Frustration:
    """Gives `emotion.frustration_at(node)`, `emotion.gives_up(node)` and `emotion.frustration`.

    A leaf shares its frustration with the nodes whose step it is. It leaps to 1 after one try:
    if it rose bit by bit, two leaves that take turns would be inhibited alike, and stay stuck.
    """

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._struggles: dict[str, _Struggle] = {}
        self._raised: list[str] = []

    def step(self, situation: Situation) -> Feeling:
        doings = situation.doings
        winners = () if doings.overruled else tuple(dict.fromkeys(doings.winners.values()))
        for node in winners:
            if node not in self._struggles:
                self._struggles[node] = _Struggle()
        patience = doings.signals.get("navigation.patience", PATIENCE)
        raised: dict[str, float] = {}
        for node, struggle in list(self._struggles.items()):
            effort = self._follow(node, struggle, situation, winning=node in winners)
            if effort and struggle.attempt >= ONE_TRY * patience:
                self._frustrate(struggle)
            if struggle.effort >= ALL_TRIES * patience:
                raised[f"emotion.gives_up({argument_for(node)})"] = 1.0
                del self._struggles[node]
            elif struggle.unheard > AWAY and not struggle.level:
                del self._struggles[node]
        strength, cause = 0.0, ""
        for struggle, node, parents in self._frustrated(doings):
            for each in (node, *parents):
                raised[f"emotion.frustration_at({argument_for(each)})"] = struggle.level
            strength = struggle.level**DISTRACTION
            cause = f"no progress on {(*parents, node)[0]} for {struggle.effort:.0f} s"
        signals = dict.fromkeys(self._raised, 0.0) | raised | {"emotion.frustration": strength}
        self._raised = list(raised)
        return Feeling(strength, cause, signals)

    def _frustrated(self, doings: Doings) -> Iterator[tuple[_Struggle, str, list[str]]]:
        """Yield the frustrated leaves, the worst last, with parents. Forget those that ended."""
        parents: dict[str, list[str]] = {n: [] for n, s in self._struggles.items() if s.level}
        for link in doings.edges() if parents else ():
            if link.open and link.child in parents:
                parents[link.child].append(link.parent)
        for node in sorted(parents, key=lambda node: self._struggles[node].level):
            if parents[node]:
                yield self._struggles[node], node, [p for p in parents[node] if p != ROOT]
            else:
                del self._struggles[node]

    def _follow(
        self, node: str, struggle: _Struggle, situation: Situation, *, winning: bool
    ) -> float:
        """Bring a node's struggle up to date, and return the s of effort that were in vain."""
        doings, seconds = situation.doings, situation.seconds
        left, effort = doings.remaining.get(node), 0.0
        progress = left is not None and struggle.gains(left, winning=winning)
        # A rival's drive is no progress of this leaf's, but `avoid_obstacles` takes it on its way.
        progress &= winning or doings.winners.get("forward") not in doings.remaining
        if winning and left is not None:
            effort = seconds
        if winning and situation.percepts and doings.winners.get("forward") == node:
            position = situation.percepts.pose.position
            progress |= struggle.gets_somewhere(position, reports=left is not None)
            # A leaf that creeps is given the longer for it, and one that stands makes no effort.
            pace = min(abs(doings.values.get("forward", 0.0)) / self._robot.max_forward, 1.0)
            effort = max(effort, seconds * pace)
        struggle.away = 0.0 if winning else struggle.away + seconds
        struggle.unheard = 0.0 if winning or left is not None else struggle.unheard + seconds
        if struggle.level and (progress or struggle.away > REST):
            struggle.attempt = 0.0
        if progress:
            struggle.attempt = max(struggle.attempt - min(struggle.effort, STRIDE_TIME), 0.0)
            struggle.effort = struggle.level = 0.0
            return 0.0
        struggle.effort += effort
        struggle.attempt += effort
        fading = IDLE_FADING if _stands(doings) else FADING
        struggle.level *= math.exp(-seconds / fading) * (struggle.level > FADED)
        return effort

    def _frustrate(self, struggle: _Struggle) -> None:
        if not struggle.level:
            for each in self._struggles.values():  # its rivals may have been stuck because of it
                if each is not struggle and not each.level:
                    each.attempt = 0.0
        struggle.level = 1.0


def _stands(doings: Doings) -> bool:
    """Return whether a leaf holds the wheels still on purpose."""
    holder = doings.winners.get("forward")
    moving = doings.values.get("forward") or doings.values.get("turn")
    return not (holder is None or doings.overruled or moving or holder in doings.remaining)
