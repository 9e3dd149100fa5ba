"""Wires the stages into one cycle, for a host that runs them all in turn."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from heed.executive.decision import Decision
from heed.executive.effects import Outcome
from heed.geometry import Velocity
from heed.guard import Guard, GuardState
from heed.motivation.motivation import Motivation
from heed.perception.perception import Perception
from heed.perception.percepts import Percepts
from heed.pilot import Pilot
from heed.readings import Readings
from heed.settings import Settings
from heed.site import Site


class Cycle(NamedTuple):
    percepts: Percepts | None
    decision: Decision
    guard: GuardState


class Agent:
    def __init__(self, site: Site, settings: Settings, jobs: Executor) -> None:
        self.perception = Perception(site.briefing(), settings.perception)
        self.pilot = Pilot(site, settings, jobs)
        self.motivation = Motivation(site.robot, self.pilot.executive.library.needs, settings.needs)
        self.guard = Guard(site.robot, settings.guard)
        self._detectors: Mapping[str, float] = {}
        self._needs: Mapping[str, float] = {}

    def wants_image(self, now: float) -> bool:
        """Return whether a detector is due, so that a host need not make images that none reads."""
        return self.perception.wants_image(now, self._detectors)

    def step(
        self,
        now: float,
        readings: Readings,
        signals: Mapping[str, float] | None = None,
        outcomes: Sequence[Outcome] = (),
        joy: Velocity | None = None,
    ) -> Cycle:
        """Run one cycle. A person's command, `joy`, replaces the executive's."""
        percepts = self.perception.step(now, readings, self._detectors)
        fed = {**self._needs, **(signals or {})}
        decision = self.pilot.step(now, percepts, fed, outcomes, overruled=joy is not None)
        self._needs = self.motivation.step(now, percepts, decision.signals)
        self._detectors = decision.detectors
        chosen = Velocity(decision.values["forward"], decision.values["turn"])
        return Cycle(
            percepts, decision, self.guard.step(now, readings, chosen if joy is None else joy)
        )
