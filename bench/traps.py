"""How many tasks a robot loses in traps: without frustration, with it, and with timeout and retry.

Each seed draws a flat of four rooms along a hall, a task in each room, and one of four traps on the
first or second task:

  doorway   something stands in the room's door, and goes after 20 to 100 s
  low       something below the lidar lies there, for as long or, in half the runs, for good
  deadlock  that task and another are each urged the more, the further the robot is from them
  reach     the task is to fetch an object that lies in the middle of a wide, tall thing

The time limit is what top speed needs for the tasks in their order, times 1.25 to 1.75. A task is
lost if it is not done by then, although it could be: one that is shut off for good is not counted.

The rival stops a task that has had the wheels for its timeout, and starts it again behind the
others, as it does with one that fails, without limit. `--tune` searches its timeout and its
`navigation.patience`, which is a timeout on progress, on other seeds. Intervals are 95 %, paired.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from bench import maps
from heed.evaluation.summary import ratio_of
from heed.geometry import Point
from heed.robot import load_robot
from heed.settings import Settings
from heed.sim.simulation import Simulation

TRAPS = ("doorway", "low", "deadlock", "reach")
ROBOT, CELL, WALL, DOOR = "waffle", 0.05, 0.1, 0.9
TUNING_SEEDS = range(10_000, 10_024)
SCHEMAS = """
signals: ["far(place)"]
schemas:
  mind(place):
    steps: [goto(place)]
    stimuli: {far(place): 2}
"""


class Retry(NamedTuple):
    timeout: float
    patience: float


TUNED = Retry(math.inf, 8)
CANDIDATES = [Retry(*each) for each in product((25, 40, math.inf), (4, 8, 16))]


@dataclass(frozen=True)
class Case:
    seed: int
    frustration: bool = False
    retry: Retry | None = None

    @property
    def trap(self) -> str:
        return TRAPS[self.seed % len(TRAPS)]


class Room(NamedTuple):
    door: Point
    spot: Point
    linked: bool
    """Whether it has a second door, to the room beside it."""


def flat(folder: Path, random: np.random.Generator) -> tuple[Path, Point, list[Room]]:
    """Draw two rooms on either side of a hall. Return the map, the hall's middle and the rooms."""
    width, depth, hall = random.uniform((5.0, 2.2, 1.4), (6.4, 2.8, 2.0)).tolist()
    free = np.zeros((round((2 * depth + hall) / CELL), round(width / CELL)), bool)

    def clear(left: float, bottom: float, right: float, top: float) -> None:
        rows, columns = (round(bottom / CELL), round(top / CELL)), (left, right)
        free[slice(*rows), slice(*(round(x / CELL) for x in columns))] = True

    clear(WALL, depth + WALL, width - WALL, depth + hall - WALL)
    rooms = []
    for bottom, wall in ((0.0, depth), (depth + hall, depth + hall)):
        split, linked = width * random.uniform(0.45, 0.55), random.random() < 0.5
        middle = bottom + depth / 2
        if linked:
            clear(split - 2 * WALL, middle - DOOR / 2, split + 2 * WALL, middle + DOOR / 2)
        for left, right in ((0.0, split), (split, width)):
            clear(left + WALL, bottom + WALL, right - WALL, bottom + depth - WALL)
            x = random.uniform(left + 0.7, right - 0.7)
            clear(x - DOOR / 2, wall - 2 * WALL, x + DOOR / 2, wall + 2 * WALL)
            rooms.append(Room((x, wall), ((left + right) / 2, middle), linked))
    return maps.write_map(folder, free, CELL), (width / 2, depth + hall / 2), rooms


def scenario(case: Case, folder: Path) -> tuple[dict[str, Any], list[str]]:
    """Return a scenario's keys, and those of its tasks that can be done."""
    random = np.random.default_rng(case.seed)
    floor, start, rooms = flat(folder, random)
    places = dict(zip("abcd", (rooms[i] for i in random.permutation(4)), strict=True))
    way = [start, *(p for room in places.values() for p in (room.door, room.spot, room.door))]
    ideal = sum(math.dist(*leg) for leg in pairwise(way[:-1])) / load_robot(ROBOT).max_forward
    tasks, first = [f"goto({name})" for name in places], int(random.integers(2))
    room, until = places["ab"[first]], random.uniform(20, 100)
    keys: dict[str, Any] = {"time_limit": ideal * random.uniform(1.25, 1.75)}
    possible = True
    if case.trap == "doorway":
        keys["obstacles"] = [{"at": room.door, "radius": 0.3, "until": until}]
    elif case.trap == "low":
        lasts = random.random() < 0.5
        thing = {"at": room.door, "radius": 0.25, "low": True}
        keys["obstacles"] = [thing if lasts else thing | {"until": until}]
        possible = room.linked or not lasts
    elif case.trap == "deadlock":
        tasks[first : first + 2] = [t.replace("goto", "mind") for t in tasks[first : first + 2]]
    else:
        keys["obstacles"] = [{"at": room.spot, "radius": 0.5}]
        keys["objects"] = {"box": {"at": room.spot, "known": True}}
        tasks[first], possible = "fetch(box)", False
    (folder / "tasks.yaml").write_text(SCHEMAS)
    keys |= {
        "map": floor,
        "robot": ROBOT,
        "start": [*start, random.uniform(-math.pi, math.pi)],
        "places": {name: each.spot for name, each in places.items()},
        "schemas": [str(folder / "tasks.yaml")],
        "tasks": tasks,
    }
    return keys, [task for i, task in enumerate(tasks) if possible or i != first]


def run(case: Case) -> tuple[int, int]:
    """Return how many tasks were lost, and how many could be done."""
    changes: dict[str, Any] = {"emotion.frustration": case.frustration}
    if case.retry:
        changes["navigation.patience"] = case.retry.patience
    with TemporaryDirectory() as folder:
        keys, possible = scenario(case, Path(folder))
        sim = Simulation(maps.make_site(**keys), Settings().changed(changes), case.seed)
    pilot, undone = sim.agent.pilot, set(possible)
    held: Counter[int] = Counter()
    while undone and sim.physics.time < keys["time_limit"] and (case.retry or not sim.done):
        far = {
            f"far({name})": pilot.world.pose.distance_to(spot) / 6
            for name, spot in keys["places"].items()
        }
        frame = sim.step(signals=far)
        for task in frame.cycle.decision.ended:
            if task.status == "done":
                undone.discard(task.name)
            elif case.retry:
                pilot.executive.start(task.name, mode="queue")
        if case.retry and case.retry.timeout < math.inf:
            for task in pilot.executive.tasks:
                held[task.id] += pilot.executive.step_of(task) == frame.winners.get("forward")
                if held[task.id] > case.retry.timeout * pilot.executive.settings.rate:
                    pilot.executive.stop(task)
    return len(undone), len(possible)


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=120)
    parser.add_argument("--tune", action="store_true", help="search the rival's settings instead")
    options = parser.parse_args()
    if options.tune:
        for retry in CANDIDATES:
            cases = [Case(seed, retry=retry) for seed in TUNING_SEEDS]
            lost = sum(each for each, _ in maps.run_all(run, cases, options.workers))
            print(f"{retry}: {lost} lost", flush=True)
        return

    seeds = range(options.first_seed, options.first_seed + options.runs)
    cases = [c for s in seeds for c in (Case(s), Case(s, True), Case(s, retry=TUNED))]
    results = np.reshape(maps.run_all(run, cases, options.workers), (len(seeds), 3, 2))
    traps = np.array([case.trap for case in cases[::3]])
    print("tasks lost    of  without  with  retry   with / without      with / retry")
    for name, among in (*((trap, traps == trap) for trap in TRAPS), ("all", traps != "")):
        without, ours, rival = results[among, :, 0].T
        counts = f"{results[among, 0, 1].sum():5}{without.sum():9}{ours.sum():6}{rival.sum():7}"
        print(f"{name:11}{counts}   {ratio_of(ours, without):.2f}   {ratio_of(ours, rival):.2f}")
    print("(targets: at most 0.5, and at most 1)")


if __name__ == "__main__":
    main()
