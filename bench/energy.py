"""Charging by prediction against the best single charge threshold, in the simulator.

Each run patrols four random places of a building for two lifetimes of a new battery. The dock is
the start. The battery is between new and half worn, fills in 0.4 of its new lifetime, and
reads with noise and sag. Work is the true length of the legs between places that were completed.

The baseline has no needs: it goes to the dock when the reading falls below a threshold, and leaves
when full. The threshold is the lowest multiple of 2 % with which no run here goes flat, and so is
chosen with hindsight. The ratio's interval is a paired bootstrap over the seeds.
"""

import argparse
import math
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import yaml
from bench import maps
from scipy import stats

from heed.robot import load_robot
from heed.scenario import PLACE_RANGE
from heed.settings import Settings
from heed.sim.simulation import Simulation

BUILDINGS = ("nav2_depot", "aws_small_house", "tb4_maze", "nav2_tb3_sandbox")
PLACES = ("a", "b", "c", "d")
STEP = 0.02


class Run(NamedTuple):
    work: float
    least: float
    """The battery's true charge at its lowest."""
    contacts: int


def run(seed: int, *, runtime: float, threshold: float | None) -> Run:
    random, building = np.random.default_rng(seed), BUILDINGS[seed % len(BUILDINGS)]
    radius = load_robot("waffle_pi").radius
    dock, *spots = maps.random_spots(building, radius, 1 + len(PLACES), random)
    rounds = [{"task": f"goto({place})", "else": "skip"} for place in PLACES]
    tasks: dict[str, object] = {"schemas": {"rounds": {"repeat": True, "sequence": rounds}}}
    if threshold is not None:
        tasks["standing"] = [{"task": "recharge", "when": f"battery < {threshold}", "weight": 1000}]
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "tasks.yaml").write_text(yaml.safe_dump(tasks))
        site = maps.make_site(
            map=maps.map_file(building),
            start=list(dock),
            dock=list(dock),
            places=dict(zip(PLACES, map(list, spots), strict=True)),
            battery={
                "runtime": runtime * random.uniform(0.5, 1.0),
                "charge_time": 0.4 * runtime,
                "noise": 0.005,
                "sag": 0.02,
            },
            schemas=[str(file)],
            tasks=["rounds"],
            time_limit=2 * runtime,
        )
        sim = Simulation(site, Settings().changed({"needs": threshold is None}), seed)
    legs = [
        maps.length_of(maps.shortest_path(building, radius, *ends))
        for ends in pairwise([spots[-1], *spots])
    ]
    work, least, reached = 0.0, 1.0, 0
    while not sim.done and least > 0:
        frame = sim.step()
        least = min(least, frame.battery)
        if frame.pose.distance_to(spots[reached % len(spots)]) <= PLACE_RANGE:
            work += legs[reached % len(spots)] if reached else 0.0
            reached += 1
    return Run(work, least, sim.physics.collisions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--runtime", type=float, default=900, help="s that a new battery lasts")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)

    def runs(threshold: float | None, among: list[int]) -> list[Run]:
        one = partial(run, runtime=options.runtime, threshold=threshold)
        return maps.run_all(one, among, options.workers)

    ours = runs(None, list(seeds))
    print(f"flat: {sum(one.least <= 0 for one in ours)} of {len(ours)} (target: 0)")
    print(f"least charge: {min(one.least for one in ours):.3f}")
    print(f"contacts: {sum(one.contacts for one in ours)}")

    # A threshold that is too low shows on a few seeds, which are then tried first.
    suspects = [seeds[0]]
    for threshold in (round(STEP * i, 2) for i in count(1)):
        if all(one.least > 0 for one in runs(threshold, suspects)):
            theirs = runs(threshold, list(seeds))
            suspects = [seed for seed, one in zip(seeds, theirs, strict=True) if one.least <= 0]
            if not suspects:
                break
    works = [one.work for one in ours], [one.work for one in theirs]
    low, high = stats.bootstrap(
        works,
        lambda a, b: a.sum() / b.sum(),
        paired=True,
        vectorized=False,
        method="percentile",
        random_state=np.random.default_rng(0),
    ).confidence_interval
    ratio = math.fsum(works[0]) / math.fsum(works[1])
    print(
        f"work over that with a threshold of {threshold:.0%}: {ratio:.3f} [{low:.3f}, {high:.3f}]"
    )
    print("(target: 1.10 with a battery of 900 s, and 0.99 with one of 9,000 s)")


if __name__ == "__main__":
    main()
