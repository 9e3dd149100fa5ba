"""A seed's mission: a building, a dock, places, a worn battery, and rounds or a list of errands."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import yaml
from scipy import ndimage

from bench import maps
from heed.arrays import BoolArray
from heed.geometry import Point, Pose
from heed.robot import load_robot
from heed.scenario import PLACE_RANGE
from heed.site import Site

ROBOT = load_robot("waffle_pi")
PLACES = 6
FURTHEST = 0.75 * 450 * ROBOT.max_forward / 2
"""m from the dock: there and back at top speed takes 3/4 of a half-worn 900 s battery."""
NEAREST = 1.0
"""m from the dock."""
ROUNDS, ERRANDS, MOST_ERRANDS = 3.0, 2.0, 200
"""The lifetimes of a new battery that rounds last and that errands drive, and their most."""
CELL = 0.1
"""m; about the side of the cells in which true ways are measured."""


class Moment(NamedTuple):
    time: float
    pose: Pose
    charge: float
    driver: str
    """The node that has the wheels."""


class Run(NamedTuple):
    work: float
    """m of completed legs for each second of the mission."""
    least: float
    """The battery's true charge at its lowest."""


class Mission:
    def __init__(self, seed: int, runtime: float) -> None:
        self.seed, self.runtime = seed, runtime
        self.building = maps.BUILDINGS[seed % len(maps.BUILDINGS)]
        self.kind = "errands" if seed % 2 else "rounds"
        random = np.random.default_rng(seed)
        self.health = random.uniform(0.5, 1.0)

        floor, (allowed, stride) = maps.building(self.building), _cells(self.building)
        side = stride * floor.resolution
        dock = random.choice(np.argwhere(allowed))
        cells, (from_dock,), (to_dock,) = maps.search(allowed, [dock], 3)
        served = np.flatnonzero((side * from_dock > NEAREST) & (side * from_dock < FURTHEST))
        spots = random.choice(served, PLACES, replace=False)
        _, distances, nexts = maps.search(allowed, list(cells[spots]), 3)
        names = [f"p{i}" for i in range(PLACES)]
        self.points = (cells[:, ::-1] + 0.5) * side + floor.origin
        """The centres of the cells that the robot can drive to, shape (n, 2)."""
        self.cell = dict(zip(names, spots, strict=True)) | {"dock": from_dock.argmin()}
        self.towards = dict(zip(names, nexts, strict=True)) | {"dock": to_dock}
        """For each place and cell, the next cell on the shortest way there."""
        self._metres = dict(zip(names, side * distances, strict=True))

        self.stops = names if self.kind == "rounds" else self._errands(names, random)

    def position(self, place: str) -> Point:
        x, y = self.points[self.cell[place]].tolist()
        return x, y

    def leg(self, start: str, goal: str) -> float:
        return float(self._metres[goal][self.cell[start]])

    @contextmanager
    def site(self, threshold: float | None, schemas: dict[str, object]) -> Iterator[Site]:
        """Yield the site, with more schemas, and with the baseline's rule if given a threshold."""
        steps = [{"task": f"goto({place})", "else": "skip"} for place in self.stops]
        mission = {"repeat": self.kind == "rounds", "sequence": steps}
        tasks: dict[str, object] = {"schemas": {"mission": mission, **schemas}}
        if threshold is not None:
            rule = {"task": "recharge", "when": f"battery < {threshold}", "weight": 1000}
            tasks["standing"] = [rule]
        with TemporaryDirectory() as folder:
            (file := Path(folder) / "tasks.yaml").write_text(yaml.safe_dump(tasks))
            yield maps.make_site(
                map=maps.map_file(self.building),
                start=list(self.position("dock")),
                dock=list(self.position("dock")),
                places={place: list(self.position(place)) for place in self._metres},
                battery={
                    "runtime": self.runtime * self.health,
                    "charge_time": 0.4 * self.runtime,
                    "noise": 0.005,
                    "sag": 0.02,
                },
                schemas=[str(file)],
                tasks=["mission"],
                time_limit=self.runtime * (ROUNDS if self.kind == "rounds" else 5 * ERRANDS),
            )

    def score(self, moments: Iterable[Moment]) -> Run:
        """Follow a run to its end, or until the battery is flat."""
        positions = {f"drive({place})": (place, self.position(place)) for place in self._metres}
        metres, least, seconds, last = 0.0, 1.0, math.inf, "dock"
        for moment in moments:
            seconds, least = moment.time, min(least, moment.charge)
            if least <= 0:
                break
            if moment.driver in positions:
                place, position = positions[moment.driver]
                if moment.pose.distance_to(position) <= PLACE_RANGE:
                    metres, last = metres + self.leg(last, place), place
        return Run(metres / seconds, least)

    def _errands(self, names: list[str], random: np.random.Generator) -> list[str]:
        stops, left = ["dock"], ERRANDS * self.runtime * ROBOT.max_forward
        while left > 0 and len(stops) <= MOST_ERRANDS:
            stops.append(str(random.choice([name for name in names if name != stops[-1]])))
            left -= self.leg(*stops[-2:])
        return stops[1:]


@cache
def _cells(building: str) -> tuple[BoolArray, int]:
    """Return the reachable floor in coarse cells, and how many of the map's make one's side."""
    stride = round(CELL / maps.building(building).resolution)
    fine = maps.reachable(building, ROBOT.radius)
    return ndimage.maximum_filter(fine, stride)[
        stride // 2 :: stride, stride // 2 :: stride
    ], stride
