"""Frustration."""

from heed.emotion.situation import Feeling, Situation
from heed.robot import Robot


class Frustration:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def step(self, situation: Situation) -> Feeling:
        return Feeling()
