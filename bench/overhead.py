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

    def _timed_step(self, *arguments: Any) -> Cycle:
        began = time.process_time()
        cycle = self._step(*arguments)
        self._cpu += time.process_time() - began
        return cycle

    def cost(self) -> Cost:
        result = self.sim.result()
        return Cost(result.time, self._cpu, result.success)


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
    pair = [
        Timed(Simulation(site, Settings().changed({"needs": on, "emotion": on}), seed))
        for on in (True, False)
    ]
    # Whichever goes first pays for warming up what both use.
    sims = [each.sim for each in pair][:: 1 if seed // len(TASKS) % 2 else -1]
    while not all(sim.done for sim in sims):
        for sim in sims:
            for _ in range(TURN):
                if not sim.done:
                    sim.step()
    return [each.cost() for each in pair]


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
