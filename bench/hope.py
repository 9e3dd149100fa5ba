"""Whether hope cuts the tasks that are dropped just before their end, and what that costs.

In the flats of `bench.traps`, with no trap, the robot is sent to each of the four rooms. The orders
come 5 to 20 s apart, with weights from 1 to 2. A task is dropped just before its end if another's
drive takes the wheels while the robot truly is within 5 s at top speed of its place. The cost is
read from the time that tasks take from order to end, each multiplied by its weight.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from bench import maps
from bench.traps import ROBOT, flat
from heed.evaluation.summary import ratio_of
from heed.settings import Settings
from heed.sim.simulation import Simulation

NEARLY = 5.0
"""s at top speed."""


class Run(NamedTuple):
    dropped: int
    waiting: float
    seconds: float
    undone: int


def run(case: tuple[int, bool]) -> Run:
    seed, hope = case
    random = np.random.default_rng(seed)
    with TemporaryDirectory() as folder:
        floor, start, rooms = flat(Path(folder), random)
        places = dict(zip("abcd", (rooms[i].spot for i in random.permutation(4)), strict=True))
        times = [0.0, *np.cumsum(random.uniform(5, 20, 3)).tolist()]
        orders = {
            f"goto({name})": {"at": at, "weight": random.uniform(1, 2)}
            for name, at in zip(places, times, strict=True)
        }
        site = maps.make_site(
            map=floor,
            robot=ROBOT,
            start=[*start, random.uniform(-math.pi, math.pi)],
            places=places,
            tasks=[{"task": task, **order} for task, order in orders.items()],
        )
    sim = Simulation(site, Settings().changed({"emotion.hope": hope}), seed)
    drives = {f"drive({name})": name for name in places}
    heading_for, dropped, waiting = None, 0, 0.0
    while not sim.done:
        frame = sim.step()
        for task in frame.cycle.decision.ended:
            waiting += task.weight * (frame.time - orders[task.name]["at"])
            heading_for = None if task.name == f"goto({heading_for})" else heading_for
        if place := drives.get(frame.winners.get("forward", "")):
            if heading_for not in (None, place):
                left = frame.pose.distance_to(places[heading_for]) / site.robot.max_forward
                dropped += left < NEARLY
            heading_for = place
    result = sim.result()
    return Run(dropped, waiting, result.time, sum(t.status != "done" for t in result.tasks))


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=160)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    runs = maps.run_all(run, [(s, hope) for s in seeds for hope in (True, False)], options.workers)
    ours, theirs = np.array(runs[::2]).T, np.array(runs[1::2]).T
    names = "tasks dropped just before their end", "weighted time to an end", "time for all four"
    for name, a, b in zip(names, ours, theirs, strict=False):
        print(f"{name}: {a.sum():.0f} with hope, {b.sum():.0f} without: {ratio_of(a, b):.3f}")
    print(f"tasks not done: {ours[3].sum():.0f} with hope, {theirs[3].sum():.0f} without")
    print("(target: the interval of the first ratio lies below 1)")


if __name__ == "__main__":
    main()
