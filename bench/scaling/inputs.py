"""Inputs of any size for `bench.scaling`: a site, its tasks, a bag and a lesson."""

import math
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from bench import maps
from bench.stick import towards
from heed import Simulation
from heed.shipped import shipped

CELL = 0.05
"""m."""
TAKEOVER, REST = 5.0, 1.0
"""s of steering, and s between two takeovers."""
FULL_WIDTH = {"sim.image_width": 4096}
"""So that the simulator renders every pixel of a wide camera."""


class Size(NamedTuple):
    nodes: int = 100
    signals: int = 100
    area: int = 100
    """m²."""
    beams: int = 360
    pixels: int = 640 * 480
    objects: int = 4
    lesson: int = 5
    """s of steering."""
    bag: int = 4
    """s of a run, and so of its bag."""


def write_site(size: Size) -> None:
    """Write `site.yaml`, a hall with a pillar every 3 m, and the files that it names."""
    side = math.sqrt(size.area)
    aisle = np.arange(round(side / CELL)) * CELL % 3 < 2.7
    floor = maps.write_map(Path(), np.pad(aisle[:, None] | aisle, 1), CELL)

    robot = yaml.safe_load(shipped("robots")["waffle_pi"].read_text("utf-8"))
    height = round(math.sqrt(size.pixels * 3 / 4))
    robot["lidar"]["beams"] = size.beams
    robot["camera"] |= {"width": size.pixels // height, "height": height}

    signals = [f"s{i}" for i in range(size.signals)]
    chores = [
        {"task": f"chore(c{i})", "when": " or ".join(signals[i % size.signals :: size.nodes])}
        for i in range(size.nodes)
    ]
    schemas = {"chores": {"steps": chores}, "chore(name)": {"steps": ["wait"]}}

    rooms = int(side / 3)
    random = np.random.default_rng(0)
    spots = 3 * random.integers(rooms, size=(size.objects, 2)) + 0.7
    spots += random.uniform(0, 1.5, spots.shape)
    objects = {
        f"o{i}": {"at": at, "marker": i, "known": True} for i, at in enumerate(spots.tolist())
    }
    site = {
        "map": floor.name,
        "robot": "robot.yaml",
        "start": [4.0, 2.4, 0.0],
        "objects": objects,
        "schemas": ["tasks.yaml"],
        "events": [{"at": 0, "set": dict.fromkeys(signals[::2], 1.0)}],
        "tasks": ["chores", *(f"fetch({name})" for name in objects)],
        "time_limit": size.bag,
    }
    files = {"robot": robot, "tasks": {"signals": signals, "schemas": schemas}, "site": site}
    for name, keys in files.items():
        Path(f"{name}.yaml").write_text(yaml.safe_dump(keys), "utf-8")


def record() -> None:
    """Write the bag `run`, and what curiosity learned in it."""
    sim = Simulation.load("site.yaml", record="run")
    sim.run()
    sim.save_curiosity("learned.npz")


def teach(size: Size, name: str) -> None:
    """Steer for each object in turn. Write the bag `name`, and the weights `name.yaml`."""
    with Simulation.load("site.yaml", teach=True, record=name) as sim:
        targets, frame = cycle(sim.physics.objects.copy().values()), sim.step()
        for _ in range(round(size.lesson / TAKEOVER)):
            target, start = next(targets), frame.time + REST
            while frame.time < start + TAKEOVER:
                frame = sim.step(towards(frame.pose, target) if frame.time > start else None)
        sim.step()
        sim.save_weights(f"{name}.yaml")
