"""The curiosity stage: each cycle's experience in, the faculties' signals out."""

import logging
import math
from collections import ChainMap
from collections.abc import Collection, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from heed.curiosity.faculties import faculties
from heed.curiosity.faculty import Experience
from heed.curiosity.findings import findings_of
from heed.curiosity.store import Knowledge, check_name, read_knowledge
from heed.errors import InputError, Origin
from heed.executive.library import SHIPPED
from heed.files.outputs import check_writable
from heed.leisure import CURIOUS
from heed.robot import Robot
from heed.settings.curiosity import CuriositySettings
from heed.site import Briefing

BEAT = 0.5
"""s between two signs of life."""
NO_TORCH = (
    "be_curious will not learn from the camera, since torch is not installed. "
    "In Heed's folder, run: pip install '.[teach]'"
)
MAPPED = "patrol"
"""The one faculty whose learning is tied to a map."""


class Curiosity:
    def __init__(
        self,
        briefing: Briefing,
        settings: CuriositySettings,
        rng: np.random.Generator,
        jobs: Executor,
        taken: Collection[str] = (),
    ) -> None:
        """`taken` are the names of its schemas and signals that the user has for their own."""
        self._taken = taken
        self.enabled = settings.enabled
        self.faculties = faculties(briefing, settings, rng, jobs) if self.enabled else {}
        """Those that are switched on, by name."""
        self._briefing = briefing
        self._recalled = Knowledge(_build_of(briefing.robot), "")
        self._newest: dict[str, float] = {}
        self._beat = -math.inf
        self._checked = False

    def wants_picture(self, now: float, activations: Mapping[str, float]) -> bool:
        """Return whether a picture is due, so that a host need not fetch those that none reads."""
        activations = self._shipped(activations)
        return any(each.wants_picture(now, activations) for each in self.faculties.values())

    def step(self, experience: Experience) -> dict[str, float]:
        """Return the signals that are new. Each faculty hears those of the ones before it."""
        activations = self._shipped(experience.activations)
        winners = {
            resource: node.removeprefix(SHIPPED)
            for resource, node in experience.winners.items()
            if node not in self._taken
        }
        news: dict[str, float] = {}
        if self.enabled and abs(experience.percepts.time - self._beat) >= BEAT:
            # By now the decisions hold these, and let them lapse when they should.
            self._beat, self._newest = experience.percepts.time, {}
            news["curiosity.awake"] = 1.0
            if not self._checked and CURIOUS in activations:
                self._checked = True
                if find_spec("torch") is None:
                    logging.getLogger("heed").warning(NO_TORCH)
        signals = ChainMap(self._newest, experience.signals)  # type: ignore[arg-type]
        heard = replace(experience, signals=signals, activations=activations, winners=winners)
        for faculty in self.faculties.values():
            if own := faculty.step(heard):
                self._newest.update(own)
                news.update(own)
        return {name: value for name, value in news.items() if name not in self._taken}

    def knowledge(self) -> Knowledge:
        """Return a copy of all that is known. That of a faculty that is off is as it was loaded."""
        old, on, robot = self._recalled, self.faculties, self._briefing.robot
        learned = {
            name: {key: np.array(array) for key, array in faculty.learned().items()}
            for name, faculty in on.items()
        }
        findings = {name: tuple(findings_of(each, robot)) for name, each in on.items()}
        floor = self._floor if MAPPED in on else old.map
        return Knowledge(old.robot, floor, {**old.learned, **learned}, {**old.findings, **findings})

    def load(self, path: str | Path) -> None:
        """Go on from a file. After an InputError, this stage may hold part of it."""
        known = self.fitting(path)
        for name, faculty in self.faculties.items():
            try:
                if name in known.learned:
                    faculty.recall(known.learned[name])
            except (ValueError, TypeError, LookupError) as error:
                cause = f"its part '{name}' does not fit: {error}. {_remedy(name)}"
                raise InputError(cause, Origin(Path(path))) from None
        self._recalled = known

    def resume(self, path: Path) -> None:
        """Load a file that is to be saved to as well, and so need not be there yet."""
        check_name(path)
        check_writable(path)
        if path.exists():
            self.load(path)

    def fitting(self, path: str | Path) -> Knowledge:
        """Return what a file holds, unless it was learned by another robot or on another map."""
        known, own = read_knowledge(path), self._recalled.robot
        if known.robot != own:
            cause = f"this was learned by another robot, of {known.robot}; this one makes {own}."
            raise InputError(f"{cause} Name a new file.", Origin(Path(path)))
        if MAPPED in self.faculties and MAPPED in known.learned and known.map != self._floor:
            cause = f"this was learned on another map. {_remedy(MAPPED)}"
            raise InputError(cause, Origin(Path(path)))
        return known

    def _shipped(self, activations: Mapping[str, float]) -> Mapping[str, float]:
        """Return them under the names that the faculties know, less the user's namesakes."""
        return {n.removeprefix(SHIPPED): a for n, a in activations.items() if n not in self._taken}

    @property
    def _floor(self) -> str:
        return self._briefing.map.fingerprint if self._briefing.map else ""


def _build_of(robot: Robot) -> str:
    """Return what tells robots apart, leaving out whatever calibration or a mask may correct."""
    return f"{robot.max_forward:g} m/s and {robot.max_turn:g} rad/s"


def _remedy(faculty: str) -> str:
    return f"Name a new file or, to use the rest of this one, set curiosity.{faculty}=off."
