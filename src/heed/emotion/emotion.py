"""The emotion stage: percepts and the last decision in, emotions and a mood out."""

import math
from dataclasses import replace

from heed.emotion.fear import Fear
from heed.emotion.frustration import Frustration
from heed.emotion.hope import Hope
from heed.emotion.mood import Mood
from heed.emotion.situation import Doings, Situation
from heed.perception.percepts import Percepts
from heed.robot import Robot
from heed.settings.emotion import EmotionSettings

PERIOD = 0.2
"""s between the steps that do anything."""


class Emotion:
    def __init__(self, robot: Robot, settings: EmotionSettings) -> None:
        self.mood = Mood()
        self.fear = Fear(robot)
        self._settings = settings
        self._felt = {"fear": self.fear, "frustration": Frustration(robot), "hope": Hope(robot)}
        self._percepts: Percepts | None = None
        self._time = math.inf

    def notice(self, percepts: Percepts) -> None:
        """Keep percepts for the next step, so that no sweep or view falls between two."""
        if (last := self._percepts) is not None:
            sweep, view = percepts.sweep or last.sweep, percepts.view or last.view
            hazards = percepts.hazards | last.hazards
            percepts = replace(percepts, sweep=sweep, view=view, hazards=hazards)
        self._percepts = percepts

    def is_due(self, now: float) -> bool:
        return self._settings.enabled and abs(now - self._time) >= PERIOD - 1e-6

    def step(self, now: float, doings: Doings) -> dict[str, float]:
        """Return the signals for the executive; none if they are not due."""
        if not self.is_due(now):
            return {}
        situation = Situation(now, max(now - self._time, 0.0), self._percepts, doings)
        self._time, self._percepts = now, None
        signals: dict[str, float] = {}
        for name, emotion in self._felt.items():
            if getattr(self._settings, name):
                signals |= emotion.step(situation).signals
        return signals
