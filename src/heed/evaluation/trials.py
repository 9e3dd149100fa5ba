"""Which runs to make, and what is measured in each."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

from heed.errors import InputError
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site
from heed.teaching.course import Course
from heed.teaching.weights_file import read_weights

WEIGHTS, UNTAUGHT = "weights", "none"
"""What is varied to compare weights files, and the value that stands for no file."""
MAX_RUNS = 100_000


@dataclass(frozen=True)
class Trial:
    scenario: str
    """As the user wrote it."""
    variant: str
    seed: int
    path: Path
    settings: Settings
    course: Course

    def simulation(self) -> Simulation:
        return Simulation(Site.load(self.path), self.settings, self.seed, self.course)


class Run(NamedTuple):
    scenario: str
    variant: str
    seed: int
    success: bool
    time: float
    distance: float
    collisions: int
    tasks_done: int
    least_battery: float
    reasons: str
    """Why each task that is not done is not."""


def plan(
    scenarios: Sequence[str],
    seeds: range,
    fixed: Mapping[str, str],
    varied: Mapping[str, Sequence[str]],
) -> list[Trial]:
    """Return a trial for every scenario, combination of `varied` values and seed.

    Whatever one of them would refuse is refused here, before any has run.
    """
    scenarios, count = list(dict.fromkeys(scenarios)), seeds.stop - seeds.start  # len overflows
    for choices in (scenarios, *varied.values()):
        count *= len(choices)
    if count > MAX_RUNS:
        raise InputError(f"that makes {count:,} runs; the limit is {MAX_RUNS:,}")
    trials = []
    for scenario in scenarios:
        path = Site.load(scenario).document.path.resolve()
        for values in product(*varied.values()):
            chosen = dict(zip(varied, values, strict=True))
            variant = " ".join(f"{name}={value}" for name, value in chosen.items())
            changes = {**fixed, **chosen}
            weights = changes.pop(WEIGHTS, UNTAUGHT)
            course = Course(None if weights.lower() == UNTAUGHT else read_weights(weights))
            settings = Settings().changed(changes)
            trials += [Trial(scenario, variant, seed, path, settings, course) for seed in seeds]
            trials[-1].simulation()
    return trials


def run(trial: Trial) -> Run:
    with redirect_stdout(sys.stderr):  # a user's behaviour may print
        sim = trial.simulation()
        least_battery = min(robot.physics.battery for robot in sim.robots.values())
        while not sim.done:
            sim.step()
            least_battery = min(least_battery, *(frame.battery for frame in sim.frames.values()))
    result = sim.result()
    undone = [f"{task.task}: {task.reason}" for task in result.tasks if task.status != "done"]
    return Run(
        trial.scenario,
        trial.variant,
        trial.seed,
        result.success,
        round(result.time, 3),
        round(result.distance, 3),
        result.collisions,
        len(result.tasks) - len(undone),
        round(least_battery, 4),
        "; ".join(undone),
    )
