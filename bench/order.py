"""How far the robot travels to fetch six known objects that it can carry all at once.

Each layout draws a start and six objects in one of the smaller buildings, and is driven in the
simulator three ways:

- by attention: six `fetch` tasks of equal weight compete;
- in the order of writing, by a py_trees sequence over the same behaviours;
- in the best order, by the same tree. The best round is found by brute force on the true map's
  path lengths, and is driven in both directions; the shorter counts.

A flip is a change of the wheels' holder, there and back, within half a second.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml
from py_trees.behaviour import Behaviour
from py_trees.composites import Sequence as InOrder
from py_trees.decorators import Retry

from bench import maps
from heed.behaviours.approach import Approach
from heed.behaviours.goto import GoTo
from heed.executive.behaviour import Effect
from heed.geometry import Point
from heed.robot import load_robot
from heed.settings import Settings
from heed.sim.simulation import Simulation

BUILDINGS = ("aws_small_house", "nav2_tb3_sandbox", "user_slam_01", "willow")
ROBOT = "waffle_pi"
OBJECTS: dict[str, dict[str, Any]] = {
    **{colour: {"colour": colour} for colour in ("red", "green", "blue", "yellow")},
    "box": {"marker": 1},
    "tin": {"marker": 2},
}


@dataclass(frozen=True)
class Drive:
    success: bool
    distance: float
    seconds: float
    flips: int


def fixed_order(name: str, order: Sequence[str]) -> Behaviour:
    """Return the baseline: take each object in turn, go home, and put them all down."""
    takes = [
        Retry(each, InOrder(each, True, [Approach(each), Effect("pick", object=each)]), 6)
        for each in order
    ]
    drops = [Effect("drop", object=each) for each in order]
    return InOrder(name, True, [*takes, GoTo("home"), *drops])


def best_order(building: str, home: Point, objects: dict[str, Point]) -> tuple[str, ...]:
    radius, stops = load_robot(ROBOT).radius, {"": home, **objects}
    legs = {
        frozenset((a, b)): maps.length_of(maps.shortest_path(building, radius, stops[a], stops[b]))
        for a, b in combinations(stops, 2)
    }
    return min(
        permutations(objects),
        key=lambda order: sum(legs[frozenset(leg)] for leg in pairwise(["", *order, ""])),
    )


def drive(seed: int, scenario: dict[str, Any], order: Sequence[str] | None = None) -> Drive:
    """Run a layout by attention or, given an order, by the fixed tree."""
    with TemporaryDirectory() as folder:
        jobs: dict[str, Any] = {"tasks": [f"fetch({name})" for name in OBJECTS]}
        if order is not None:
            tree = {
                "behaviour": "bench.order.fixed_order",
                "params": {"order": list(order)},
                "claims": ["forward", "turn", "gripper"],
            }
            file = Path(folder) / "tree.yaml"
            file.write_text(yaml.safe_dump({"schemas": {"tree": tree}}), encoding="utf-8")
            jobs = {"schemas": [str(file)], "tasks": ["tree"]}
        sim = Simulation(maps.make_site(**scenario, **jobs), Settings(), seed)
    flips = maps.run_counting_flips(sim)
    result = sim.result()
    return Drive(result.success, result.distance, result.time, flips)


def run(seed: int) -> tuple[Drive, Drive, Drive]:
    """Return a layout's drives: by attention, in the order of writing, and in the best order."""
    random, building = np.random.default_rng(seed), BUILDINGS[seed % len(BUILDINGS)]
    radius = load_robot(ROBOT).radius
    while True:
        home, *spots = maps.random_spots(building, radius, 1 + len(OBJECTS), random)
        if min(math.dist(a, b) for a, b in combinations([home, *spots], 2)) > 0.5:
            break
    objects = dict(zip(OBJECTS, spots, strict=True))
    scenario = {
        "map": maps.map_file(building),
        "robot": ROBOT,
        "start": [*home, random.uniform(-math.pi, math.pi)],
        "capacity": len(OBJECTS),
        "objects": {o: {"at": list(at), "known": True, **OBJECTS[o]} for o, at in objects.items()},
        "time_limit": 1800,
    }
    best = best_order(building, home, objects)
    both_ways = [drive(seed, scenario, order) for order in (best, best[::-1])]
    shortest = min(both_ways, key=lambda one: (not one.success, one.distance))
    return drive(seed, scenario), drive(seed, scenario, list(OBJECTS)), shortest


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=100)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    runs = dict(zip(seeds, maps.run_all(run, seeds, options.workers), strict=True))

    whole = [drives for drives in runs.values() if all(one.success for one in drives)]
    for seed, drives in runs.items():
        if drives not in whole:
            print(f"seed {seed}, left out of the distances: {drives}")
    ours, fixed, best = np.array([[one.distance for one in drives] for drives in whole]).T
    attention = [drives[0] for drives in runs.values()]
    flips = 60 * sum(one.flips for one in attention) / sum(one.seconds for one in attention)
    print(f"all six fetched by attention: {sum(one.success for one in attention)} of {len(runs)}")
    print(f"mean m: attention {ours.mean():.1f}, fixed {fixed.mean():.1f}, best {best.mean():.1f}")
    print(f"over the fixed order: {ours.sum() / fixed.sum():.3f} (target: at most 0.8)")
    print(f"over the best order: {ours.sum() / best.sum():.3f} (target: at most 1.10)")
    print(f"over the best order, in the worst layout: {(ours / best).max():.3f}")
    print(f"flips a minute: {flips:.2f} (target: under 2)")


if __name__ == "__main__":
    main()
