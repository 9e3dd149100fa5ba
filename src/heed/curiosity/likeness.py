"""The faculty of self-recognition: what stays put however the robot moves is its own body."""

from collections.abc import Mapping

import numpy as np

from heed.arrays import ByteArray, FloatArray
from heed.curiosity import own_pixels, own_returns
from heed.curiosity.faculty import Experience, Faculty, Learned
from heed.curiosity.pictures import HEIGHT, WIDTH, thumbnail_of
from heed.curiosity.portrait import OwnBody
from heed.curiosity.vantages import Vantages
from heed.leisure import CURIOUS
from heed.perception.blinkers import covered
from heed.perception.percepts import Percepts
from heed.perception.scans import masked_ranges
from heed.robot import Outline, Sector
from heed.site import Briefing

MASKED = 0.8
"""The share of a finding that a mask must cover for it to be no news. Both have a border."""


class Likeness(Faculty):
    """It only keeps notes as the robot drives, and judges them when `found` is asked."""

    def __init__(self, briefing: Briefing) -> None:
        self._robot = briefing.robot
        self._sweeps: Vantages[FloatArray] = Vantages()
        self._pictures: Vantages[ByteArray] = Vantages()
        self._sweep: FloatArray | None = None
        self._picture: ByteArray | None = None
        self._percepts: Percepts | None = None
        self._found, self._judged = OwnBody(), True

    def wants_picture(self, now: float, activations: Mapping[str, float]) -> bool:
        curious = CURIOUS in activations
        return bool(curious and self._percepts and self._pictures.is_new(self._percepts))

    def step(self, experience: Experience) -> Mapping[str, float]:
        self._percepts = percepts = experience.percepts
        if percepts.sweep and self._sweeps.is_new(percepts):
            before, self._sweep = self._sweep, own_returns.binned(percepts.sweep, self._robot)
            moved = before is not None and own_returns.differ(before, self._sweep)
            self._sweeps.add(percepts, self._sweep if moved else None)
            self._judged = False
        if experience.picture is not None and self._pictures.is_new(percepts):
            earlier, self._picture = self._picture, thumbnail_of(experience.picture)
            moved = earlier is not None and own_pixels.differ(earlier, self._picture)
            self._pictures.add(percepts, self._picture if moved else None)
            self._judged = False
        return {}

    def found(self) -> OwnBody:
        """Return what seems to be the robot, and is not masked. It hides nothing by itself."""
        if not self._judged:
            returns = own_returns.own_returns(self._sweeps, self._robot)
            pixels = own_pixels.own_pixels(self._pictures)
            self._found = OwnBody(
                returns=self._found.returns if returns is None else returns,
                pixels=self._found.pixels if pixels is None else pixels,
            )
            self._judged = True
        return OwnBody(
            returns=tuple(filter(self._is_new_sector, self._found.returns)),
            pixels=tuple(filter(self._is_new_outline, self._found.pixels)),
        )

    def learned(self) -> Learned:
        return {"found": np.array(self.found().model_dump_json())}

    def recall(self, learned: Learned) -> None:
        """What is recalled stands until the robot has moved enough to judge afresh."""
        try:
            self._found = OwnBody.model_validate_json(str(learned["found"]))
        except (KeyError, ValueError) as error:
            raise ValueError("what the robot took for its own body is damaged") from error

    def _is_new_sector(self, sector: Sector) -> bool:
        angles = sector.angle + sector.width * np.linspace(-0.5, 0.5, own_returns.BINS)
        hidden = masked_ranges(self._robot.lidar.mask, angles) >= sector.range
        return bool(hidden.mean() < MASKED)

    def _is_new_outline(self, outline: Outline) -> bool:
        if not (camera := self._robot.camera):
            return False
        size = WIDTH, HEIGHT
        return bool(covered(camera.mask, *size)[covered([outline], *size) > 0].mean() < MASKED)
