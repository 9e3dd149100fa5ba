"""How often the fetch mission succeeds in headless Gazebo, through the ROS nodes.

Each seed draws a start, which is also home, and places for the red and the blue object in the
shipped cottage. The red one is at least 2 m from the start, and the robot is not told where.
A run succeeds if the executive reports the task done within 240 simulated seconds, Gazebo shows
that the object was lifted and now lies at home, and the body's contact sensor felt nothing.

The camera has 320x240 pixels at 4 Hz, and Gazebo is held back to the pace of the nodes. Every run
has a new server and new nodes. It needs ROS and Gazebo: run it with `make bench-gazebo`.
"""

import argparse
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from bench import maps
from heed.sim.arena import Arena
from heed.site import Site

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from gazebo.mission import fetch_red
from ros.harness import private_graph

TARGET = 19 / 20
APART = 2.0
"""m from the start to the red object, at least."""


def draw(seed: int) -> dict[str, object]:
    random, site = np.random.default_rng(seed), Site.load("cottage")
    arena = Arena(site, random)
    points = maps.centres(arena.map, np.argwhere(arena.map.free))

    def spot(room: float, *others: tuple[list[float], float]) -> list[float]:
        return next(
            point
            for point in random.permutation(points).tolist()
            if arena.fixed_gaps(point, room).solid > 0
            and all(math.dist(point, other) >= apart for other, apart in others)
        )

    start = spot(site.robot.radius + 0.1)
    red = spot(0.15, (start, APART))
    blue = spot(0.15, (start, 0.5), (red, 0.5))
    return {
        "start": [*start, random.uniform(-math.pi, math.pi)],
        "places": {"home": list(start)},
        "objects": {"red": {"at": red}, "blue": {"at": blue}},
    }


def run(seed: int) -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        pytest.MonkeyPatch.context() as environment,
        private_graph(Path(folder), environment) as graph,
    ):
        try:
            verdict = fetch_red(graph, environment, Path(folder), seed, **draw(seed))
        except pytest.fail.Exception as failure:
            print(f"seed {seed}: NO SUCCESS, {failure}", flush=True)
            return False
    told = f"success in {verdict.time:.0f} s" if verdict.success else f"NO SUCCESS, {verdict}"
    print(f"seed {seed}: {told}", file=sys.stderr if verdict.success else sys.stdout, flush=True)
    return verdict.success


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.runs)
    print(
        f"{sum(map(run, seeds))} of {len(seeds)} succeeded with no contact "
        f"(target: at least {math.ceil(TARGET * len(seeds))})"
    )


if __name__ == "__main__":
    main()
