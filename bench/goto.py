"""How quickly `goto` crosses real buildings, in the simulator.

Each run draws a start, a heading and a place at least 5 m of path apart; runs take the buildings
and the four robots in turn. The time is divided by what top speed needs for the shortest path
with 0.1 m to spare, which is computed on the true map. A run counts as arrived if the task is done
and the true pose is within 0.25 m. `--clutter` puts things that the map lacks on that path: a tall
obstacle, a low one, and a person who walks along it. They may close the only way.
"""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench import maps
from heed.arrays import FloatArray
from heed.robot import load_robot
from heed.scenario import PLACE_RANGE
from heed.settings import Settings
from heed.sim.simulation import Simulation

BUILDINGS = tuple(name for name in maps.BUILDINGS if name != "nav2_tb3_sandbox")
"""The sandbox is 5 m across, and has next to no path that is long enough."""
ROBOTS = ("waffle_pi", "burger", "turtlebot4", "waffle")
SHORTEST = 5.0
"""m; the least length of a path."""


@dataclass(frozen=True)
class Case:
    seed: int
    knows_map: bool = True
    clutter: bool = False

    @property
    def building(self) -> str:
        return BUILDINGS[self.seed % len(BUILDINGS)]

    @property
    def robot(self) -> str:
        return ROBOTS[self.seed // len(BUILDINGS) % len(ROBOTS)]


@dataclass(frozen=True)
class Run:
    arrived: bool
    reason: str
    contacts: int
    seconds: float
    ratio: float
    miss: float
    flips: int
    cpu: float


def simulation(case: Case) -> tuple[Simulation, float]:
    """Return a case's simulation, and the seconds that top speed needs for the shortest path."""
    random, robot = np.random.default_rng(case.seed), load_robot(case.robot)
    while True:
        start, goal = maps.random_spots(case.building, robot.radius, 2, random)
        path = maps.shortest_path(case.building, robot.radius, start, goal)
        if (length := maps.length_of(path)) >= SHORTEST:
            break
    ideal = length / robot.max_forward
    site = maps.make_site(
        map=maps.map_file(case.building),
        knows_map=case.knows_map,
        robot=case.robot,
        start=[*start, random.uniform(-math.pi, math.pi)],
        places={"there": goal},
        tasks=["goto(there)"],
        time_limit=300 + 10 * ideal,
        **(_clutter(path) if case.clutter else {}),
    )
    return Simulation(site, Settings(), case.seed), ideal


def _clutter(path: FloatArray) -> dict[str, Any]:
    def at(share: float) -> list[float]:
        return path[int(share * len(path))].tolist()

    return {
        "obstacles": [{"at": at(0.25)}, {"at": at(0.8), "radius": 0.1, "low": True}],
        "walkers": [{"path": path[int(0.7 * len(path)) : int(0.35 * len(path)) : -1].tolist()}],
    }


def run(case: Case) -> Run:
    sim, ideal = simulation(case)
    began = time.process_time()
    flips = maps.run_counting_flips(sim)
    result = sim.result()
    miss = sim.physics.pose.distance_to(sim.site.briefing().places["there"].position)
    return Run(
        result.tasks[0].status == "done" and miss <= PLACE_RANGE,
        result.tasks[0].reason,
        result.collisions,
        result.time,
        result.time / ideal,
        miss,
        flips,
        time.process_time() - began,
    )


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=192)
    parser.add_argument("--unknown", action="store_true", help="give the robot no map")
    parser.add_argument("--clutter", action="store_true")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    cases = [Case(seed, not options.unknown, options.clutter) for seed in seeds]
    runs = dict(zip(cases, maps.run_all(run, cases, options.workers), strict=True))

    for case, one in runs.items():
        if one.contacts or not one.arrived:
            print(f"seed {case.seed}, {case.building}, {case.robot}: {one}")
    arrived = {case: one for case, one in runs.items() if one.arrived}
    for name in BUILDINGS:
        if ratios := [one.ratio for case, one in arrived.items() if case.building == name]:
            print(f"{name:18} mean {np.mean(ratios):.3f}, worst {max(ratios):.3f}")
    seconds = sum(one.seconds for one in runs.values())
    target = "" if options.unknown or options.clutter else " (target: at most 1.15)"
    print(f"arrived: {len(arrived)} of {len(runs)}")
    print(f"contacts: {sum(one.contacts for one in runs.values())} (target: 0)")
    print(f"time over ideal: {np.mean([one.ratio for one in arrived.values()]):.3f}{target}")
    print(f"furthest from the place: {max(one.miss for one in arrived.values()):.3f} m")
    print(f"flips a minute: {60 * sum(one.flips for one in runs.values()) / seconds:.2f} (under 2)")
    print(f"speed: {seconds / sum(one.cpu for one in runs.values()):.0f}× real time")


if __name__ == "__main__":
    main()
