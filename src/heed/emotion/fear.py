"""Fear: the worst that the robot has learned to expect of the way just ahead."""

import math

import numpy as np

from heed.arrays import FloatArray
from heed.emotion.fear_lookout import Glimpse, Lookout
from heed.emotion.fear_memory import FearMemory, Fears
from heed.emotion.situation import Feeling, Situation
from heed.geometry import Pose
from heed.perception.percepts import Percepts
from heed.readings import Hazard
from heed.robot import Robot
from heed.world.surroundings import CREEP, SETTLING

SIGNAL = "emotion.fear"
MISHAPS: dict[Hazard, str] = {"bump": "bumped into something", "cliff": "met a drop"}
SHOCK = (1.5, 3.2), (0.8, 0.2)
"""m at which someone steps out, and the sizes of the startle. That of a mishap is 1."""
BESIDE, BEHIND = 1.3, 1.0
"""m to the side and to the rear beyond which whoever steps out is not in the robot's way."""
BLINK = 1.0
"""s without percepts for which the last feeling stands."""


class Fear:
    def __init__(self, robot: Robot) -> None:
        self._radius = robot.radius
        self._memory = FearMemory()
        self._lookout = Lookout()
        self._hazards: frozenset[Hazard] = frozenset()
        self._drove = self._perceived = -math.inf
        self._feeling = self._calm = Feeling(signals={SIGNAL: 0.0})

    @property
    def learned(self) -> Fears:
        """The feared places, the strongest first. It is the same object until they change."""
        return self._memory.places

    @learned.setter
    def learned(self, fears: Fears) -> None:
        self._memory = FearMemory(fears)

    def places(self) -> FloatArray:
        """Return the feared places, with shape (n, 3): x and y in the map, and strength."""
        return np.array([place[:3] for place in self.learned], float).reshape(-1, 3)

    def step(self, situation: Situation) -> Feeling:
        now, percepts = situation.now, situation.percepts
        if percepts is None:
            return self._feeling if abs(now - self._perceived) < BLINK else self._calm
        self._perceived = now
        if percepts.velocity.forward > CREEP:
            self._drove = now
        # A robot that is parked is in nobody's danger, whatever it faces and whoever walks by.
        under_way = abs(now - self._drove) < SETTLING
        # Just after a jump of the pose every wall seems to move, and no place is what it seems.
        if situation.doings.signals.get("health.pose", 1.0) > 0.2:
            self._learn(now, percepts, under_way=under_way)
        self._feeling = self._feel(percepts.pose) if under_way and self.learned else self._calm
        return self._feeling

    def _learn(self, now: float, percepts: Percepts, *, under_way: bool) -> None:
        if self.learned:
            safe = self._lookout.is_calm(now) and percepts.hazards.isdisjoint(MISHAPS)
            self._memory.visit(percepts.pose.position, safe=safe)
        for hazard, cause in MISHAPS.items():
            if hazard in percepts.hazards and hazard not in self._hazards:
                self._memory.startle(percepts.pose.then(Pose(self._radius)).position, 1.0, cause)
        self._hazards = percepts.hazards
        if under_way and percepts.sweep and (glimpse := self._lookout.look(now, percepts.sweep)):
            self._startle(glimpse)

    def _startle(self, glimpse: Glimpse) -> None:
        """Fear the point of the robot's way that is abreast of the mover: there they would meet."""
        ahead, aside = glimpse.mover
        if ahead > -BEHIND and abs(aside) < BESIDE:
            size = float(np.interp(math.hypot(ahead, aside), *SHOCK))
            meeting = glimpse.robot.then(Pose(ahead)).position
            self._memory.startle(meeting, size, "someone stepped out")

    def _feel(self, pose: Pose) -> Feeling:
        strength, place = self._memory.worst(pose)
        if place is None or not strength:
            return self._calm
        cause = f"{place.cause} at [{place.x:.1f}, {place.y:.1f}] before"
        return Feeling(strength, cause, {SIGNAL: strength})
