"""What needs and emotions cost on ordinary missions, in the simulator.

Seeds take turns at a `goto`, a `patrol` and a `fetch` of an object whose place is told, between
random spots of public buildings, with a full battery. Each is run with both parts and with neither,
side by side in one process and a simulated second at a time, so that both meet the same load on the
machine. CPU is the process time of the robot's own stages; the simulator's would dilute the ratio.
Intervals are a paired bootstrap over the seeds.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from bench import maps
from bench.feelings import chain
from heed.agent import Cycle
from heed.evaluation.summary import ratio_of
from heed.settings import Settings
from heed.sim.simulation import Simulation

TASKS = ("goto(a)", "patrol(a, b)", "fetch(cup)")
LEG = (2.0, 5.0)
"""m between one spot and the next, as the crow flies."""
TURN = 20
"""Cycles for which one run goes on before the other does."""


class Cost(NamedTuple):
    time: float
    cpu: float
    success: bool


class Timed:
    """A simulation whose agent's process time is added up."""

    def __init__(self, sim: Simulation) -> None:
        self.sim, self._cpu, self._step = sim, 0.0, sim.agent.step
        sim.agent.step = self._timed_step  # type: ignore[method-assign]

    def _timed_step(self, *arguments: Any, **options: Any) -> Cycle:
        began = time.process_time()
        cycle = self._step(*arguments, **options)
        self._cpu += time.process_time() - began
        return cycle

    def cost(self) -> Cost:
        result = self.sim.result()
        return Cost(result.time, self._cpu, result.success)


def side_by_side(sims: list[Simulation], first: int) -> list[Cost]:
    """Run all to their ends in turns. Vary `first`, which pays for warming up what all use."""
    timed = [Timed(sim) for sim in sims]
    first %= len(sims)
    while not all(sim.done for sim in sims):
        for sim in sims[first:] + sims[:first]:
            for _ in range(TURN):
                if not sim.done:
                    sim.step()
    return [each.cost() for each in timed]


def run(seed: int) -> list[Cost]:
    """Return the cost with needs and emotions, and that without."""
    building, (start, a, b), yaw = chain(seed, LEG, LEG)
    site = maps.make_site(
        map=maps.map_file(building),
        start=[*start, yaw],
        places={"a": list(a), "b": list(b)},
        objects={"cup": {"at": list(a), "colour": "red", "known": True}},
        tasks=[TASKS[seed % len(TASKS)]],
    )
    both = (Settings().changed({"needs": on, "emotion": on}) for on in (True, False))
    return side_by_side([Simulation(site, each, seed) for each in both], first=seed // len(TASKS))


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=120)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    (ours, theirs) = np.array(maps.run_all(run, seeds, options.workers)).transpose(1, 2, 0)
    print(f"succeeded: {ours[2].sum():.0f} with, {theirs[2].sum():.0f} without, of {len(seeds)}")
    print(f"time, with over without: {ratio_of(ours[0], theirs[0]):.3f} (target: 1.03 at most)")
    print(f"CPU, with over without: {ratio_of(ours[1], theirs[1]):.3f} (target: 1.15 at most)")


if __name__ == "__main__":
    main()
