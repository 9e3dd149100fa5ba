"""How reliably `fetch` works in real buildings, in the simulator.

Each run draws a start, which is home, a heading, and an object anywhere that a robot could pick it
from, up to 0.03 m from a wall. Runs take the buildings in turn, with and without the map, and the
three robots that have a camera; every fifth object has a marker and the others a colour. Above
150 m² of free floor the robot is told where the object is. A run succeeds if the task is done, and
the object truly lies at home, within 120 s + 6 s for each free m².
"""

import math
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import ndimage

from bench import maps
from heed.arrays import FloatArray
from heed.robot import load_robot
from heed.scenario import COLOURS, PICK_RANGE
from heed.settings import Settings
from heed.sim.simulation import Simulation

ROBOTS = ("waffle_pi", "turtlebot4", "waffle_pi", "waffle", "waffle_pi", "turtlebot4", "waffle")
SEARCHED_UP_TO = 150.0
"""m² of free floor."""
FROM_WALL, FROM_ROOM = 0.08, 0.35
"""The least m from an object's centre to a wall, and the most to reachable floor."""
FROM_HOME = 1.0
"""m; the least distance between the start and the object."""


@dataclass(frozen=True)
class Case:
    seed: int

    @property
    def building(self) -> str:
        return maps.BUILDINGS[self.seed % len(maps.BUILDINGS)]

    @property
    def knows_map(self) -> bool:
        return self.seed % 2 == 0

    @property
    def robot(self) -> str:
        return ROBOTS[self.seed % len(ROBOTS)]

    @property
    def looks(self) -> dict[str, Any]:
        kind = self.seed % (len(COLOURS) + 1)
        return {"marker": 7} if kind == len(COLOURS) else {"colour": list(COLOURS)[kind]}


@dataclass(frozen=True)
class Run:
    fetched: bool
    reason: str
    contacts: int
    seconds: float
    limit: float
    cpu: float


@cache
def object_spots(name: str, radius: float) -> FloatArray:
    """Return every point at which an object may lie, with shape (n, 2)."""
    floor = maps.building(name)
    from_wall = (ndimage.distance_transform_edt(floor.free) - 0.5) * floor.resolution
    from_room = ndimage.distance_transform_edt(~maps.reachable(name, radius)) * floor.resolution
    cells = np.argwhere((from_wall >= FROM_WALL) & (from_room <= min(FROM_ROOM, radius + 0.15)))
    return maps.centres(floor, cells)


def simulation(case: Case) -> Simulation:
    random, radius = np.random.default_rng(case.seed), load_robot(case.robot).radius
    (start,) = maps.random_spots(case.building, radius, 1, random)
    spots = object_spots(case.building, radius)
    at = random.choice(spots[np.linalg.norm(spots - start, axis=1) >= FROM_HOME])
    area = maps.free_area(case.building)
    site = maps.make_site(
        map=maps.map_file(case.building),
        knows_map=case.knows_map,
        robot=case.robot,
        start=[*start, random.uniform(-math.pi, math.pi)],
        objects={"parcel": {"at": at.tolist(), "known": area > SEARCHED_UP_TO, **case.looks}},
        tasks=["fetch(parcel)"],
        time_limit=120 + 6 * area,
    )
    return Simulation(site, Settings(), case.seed)


def run(case: Case) -> Run:
    sim = simulation(case)
    began = time.process_time()
    result = sim.run()
    lies = sim.physics.objects.get("parcel")
    at_home = lies is not None and sim.site.start.distance_to(lies) <= PICK_RANGE
    return Run(
        result.tasks[0].status == "done" and at_home,
        result.tasks[0].reason,
        result.collisions,
        result.time,
        sim.site.scenario.time_limit,
        time.process_time() - began,
    )


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=200)
    parser.add_argument("--searched", action="store_true", help="skip the runs that are told where")
    options = parser.parse_args()
    cases = [Case(options.first_seed + number) for number in range(options.runs)]
    if options.searched:
        cases = [case for case in cases if maps.free_area(case.building) <= SEARCHED_UP_TO]
    runs = dict(zip(cases, maps.run_all(run, cases, options.workers), strict=True))

    for case, one in runs.items():
        if one.contacts or not one.fetched:
            print(f"seed {case.seed}, {case.building}, {case.robot}, {case.looks}: {one}")
    for name in maps.BUILDINGS:
        if here := [one for case, one in runs.items() if case.building == name]:
            seconds = [one.seconds for one in here]
            print(
                f"{name:18} {sum(one.fetched for one in here)} of {len(here)}, mean"
                f" {np.mean(seconds):.0f} s, worst {max(seconds):.0f} s of {here[0].limit:.0f} s"
            )
    for known, label in ((True, "known"), (False, "unknown")):
        fetched = [one.fetched for case, one in runs.items() if case.knows_map == known]
        print(f"fetched, map {label}: {sum(fetched)} of {len(fetched)} (target: 98 %)")
    print(f"contacts: {sum(one.contacts for one in runs.values())} (target: 0)")
    speed = sum(one.seconds for one in runs.values()) / sum(one.cpu for one in runs.values())
    print(f"speed: {speed:.0f}× real time")


if __name__ == "__main__":
    main()
