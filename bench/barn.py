"""A simulated Waffle with no map crosses the worlds of the BARN challenge.

The cylinders are obstacles on an open floor, which is wide enough to drive round the outside. As in
the challenge, a run succeeds on coming within 1 m of the goal in under 100 s with no contact. The
clock runs from the first cycle. Two ratios to the reference path at top speed are given: for that
time, and, since the reference runs all the way to the goal, for the time until `goto` is done.
"""

import argparse
import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from bench import maps
from heed.maps import Map
from heed.settings import Settings
from heed.sim.simulation import Simulation

FLOOR = Map(np.ones((300, 200), bool), np.zeros((300, 200), bool), 0.1, (-12.0, -7.0))
"""Its edges are beyond the lidar's range from anywhere on the course."""


@dataclass(frozen=True)
class Run:
    succeeded: bool
    contacts: int
    crossed: float
    """s until the robot was within the challenge's tolerance."""
    finished: float
    """s until the task ended."""
    reference: float
    """s that the reference path takes at top speed."""


@cache
def challenge() -> dict[str, Any]:
    return json.loads((maps.DATA / "barn" / "barn_grids.json").read_text(encoding="utf-8"))


def simulation(world: int, seed: int) -> Simulation:
    barn = challenge()
    (x, y), cell = barn["origin"], barn["cell"]
    cylinders = [
        {"at": [x + cell * column, y + cell * row], "radius": barn["cylinder_radius"]}
        for row, line in enumerate(barn["worlds"][world]["rows"])
        for column, mark in enumerate(line)
        if mark == "#"
    ]
    site = maps.make_site(
        robot="waffle",
        knows_map=False,
        start=barn["start"],
        places={"goal": barn["goal"]},
        obstacles=cylinders,
        tasks=["goto(goal)"],
        time_limit=barn["timeout_s"],
    )
    return Simulation(replace(site, map=FLOOR), Settings(), seed + world)


def run(case: tuple[int, int]) -> Run:
    barn, sim, crossed = challenge(), simulation(*case), np.inf
    while not sim.done:
        frame = sim.step()
        if frame.pose.distance_to(barn["goal"]) <= barn["goal_tolerance"]:
            crossed = min(crossed, frame.time)
    result = sim.result()
    reference = barn["worlds"][case[0]]["path_length"] / sim.site.robot.max_forward
    return Run(result.success, result.collisions, crossed, result.time, reference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="run only every Nth world")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    worlds = range(0, len(challenge()["worlds"]), options.every)
    runs = maps.run_all(run, [(world, options.seed) for world in worlds], options.workers)

    for world, one in zip(worlds, runs, strict=True):
        if not one.succeeded:
            print(f"world {world}: {one}")
    print(f"crossed: {sum(one.succeeded for one in runs)} of {len(runs)} (target: all)")
    print(f"contacts: {sum(one.contacts for one in runs)} (target: 0)")
    print(f"slowest: {max(one.crossed for one in runs):.1f} s (target: under 100)")
    crossed = np.mean([one.crossed / one.reference for one in runs])
    finished = np.mean([one.finished / one.reference for one in runs])
    print(f"time over the reference's: {crossed:.3f} (target: at most 1.25)")
    print(f"the same until the task is done: {finished:.3f}")


if __name__ == "__main__":
    main()
