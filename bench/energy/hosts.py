"""Two ways to run a mission: the full simulator, and a route-level one that is far cheaper.

The route-level one keeps the real pilot (executive, world, workload), motivation, shipped tasks and
simulated battery. It has no lidar, guard, emotions or path follower: the robot turns on the spot,
then slides along the shortest way. Its steps are fine around a change of mind, and else coarse.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

import numpy as np
from py_trees.common import Status

from bench.energy.missions import ROBOT, Mission, Moment
from heed import Behaviour
from heed.geometry import Pose, Velocity
from heed.jobs import InlineJobs
from heed.motivation.motivation import Motivation
from heed.perception.percepts import Percepts
from heed.pilot import Pilot
from heed.settings import Settings
from heed.sim.battery import Dock, Pack
from heed.sim.simulation import Simulation

SPEED, SETTING_OFF, TURNING = 0.26, 1.0, 0.7
"""m of the shortest way a second, and the s and the effort of setting off on one.

Fitted to the legs that the full simulator drives.
"""
FINE, COARSE = 0.5, 0.005
"""The step in s while the robot sets off or its need stirs; else in lifetimes of a new battery."""


def in_full(mission: Mission, threshold: float | None) -> Iterator[Moment]:
    settings = Settings().changed({"needs": threshold is None})
    with mission.site(threshold, {}) as site:
        sim = Simulation(site, settings, mission.seed)
    while not sim.done:
        frame = sim.step()
        yield Moment(frame.time, frame.pose, frame.battery, frame.winners.get("forward", ""))


class Slide(Behaviour):
    """Stands in for the driver. The host moves the robot for as long as this wins."""

    def update(self) -> Status:
        return Status.RUNNING


class Fields(InlineJobs):
    """Measures the distances to each place once for all runs of a mission, as no map changes."""

    def __init__(self) -> None:
        self._known: dict[object, Future[Any]] = {}

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        _, place, *_ = args
        if place not in self._known:
            self._known[place] = super().submit(job, *args, **kwargs)
        return self._known[place]


def on_routes(mission: Mission, threshold: float | None, fields: Fields) -> Iterator[Moment]:
    slide = {"behaviour": f"{__name__}.Slide", "claims": ["forward", "turn"], "parents": "max"}
    settings = Settings().changed({"needs": threshold is None})
    with mission.site(threshold, {"drive(place)": slide}) as site:
        pilot = Pilot(site, settings, fields)
    motivation = Motivation(ROBOT, pilot.executive.library.needs, settings.needs)
    random = np.random.default_rng(mission.seed)
    pack = Pack(site.scenario.battery, ROBOT, Dock(mission.position("dock")), random)
    cell, pose, wheels = mission.cell["dock"], Pose(*mission.position("dock")), Velocity()
    now, changed, driver = 0.0, 0.0, ""
    needs: dict[str, float] = {}
    while now < site.scenario.time_limit and not pilot.jobs_done:
        reading = min(max(pack.reading() / ROBOT.battery_full, 0.0), 1.0)
        percepts = Percepts(now, pose, pose, wheels, battery=reading)
        decision = pilot.step(now, percepts, needs)
        needs = motivation.step(now, percepts, decision.signals)
        if (winner := decision.winners.get("forward", "")) != driver:
            driver, changed = winner, now
        setting_off = now - changed < SETTING_OFF
        stirring = needs.get("energy.chance", 1) < 0.99 and not needs["energy.committed"]
        fine = setting_off or stirring or needs.get("energy.enough")
        seconds, wheels = FINE if fine else COARSE * mission.runtime, Velocity()
        if driver.startswith("drive(") and setting_off:
            wheels = Velocity(0.0, TURNING * ROBOT.max_turn)
        elif driver.startswith("drive("):
            towards, metres = mission.towards[driver[len("drive(") : -1]], 0.0
            while metres < SPEED * seconds and (ahead := towards[cell]) >= 0:
                metres, cell = metres + math.dist(*mission.points[[cell, ahead]]), ahead
            pose, wheels = Pose(*mission.points[cell].tolist()), Velocity(ROBOT.max_forward, 0.0)
            seconds = max(metres / SPEED, FINE)
        pack.advance(pose, wheels, seconds)
        now += seconds
        yield Moment(now, pose, pack.charge, driver)
