"""Small floors drawn from boxes, and simulated runs on them."""

import numpy as np
import yaml
from PIL import Image

from heed.maps import Map
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site


def floor(width, height, walls=(), unknown=(), *, rim=True, resolution=0.05):
    """Return a map with its corner at the origin. A box is (left, bottom, right, top)."""
    shape = round(height / resolution), round(width / resolution)

    def cells(boxes):
        inside = np.zeros(shape, bool)
        for box in boxes:
            left, bottom, right, top = (round(side / resolution) for side in box)
            inside[bottom:top, left:right] = True
        return inside

    occupied = cells(walls)
    if rim:
        occupied[[0, -1]] = occupied[:, [0, -1]] = True
    occupied &= ~cells(unknown)
    return Map(~occupied & ~cells(unknown), occupied, resolution, (0.0, 0.0))


def two_rooms(door=0.8):
    """Return two rooms, 3 m square, with a door in the middle of the wall at x = 3."""
    return floor(6, 3, [(2.95, 0, 3.05, 1.1), (2.95, 1.1 + door, 3.05, 3)])


def save(folder, name, plan):
    shades = np.where(plan.free, 254, np.where(plan.occupied, 0, 205)).astype(np.uint8)
    Image.fromarray(shades[::-1]).save(folder / f"{name}.pgm")
    keys = {"image": f"{name}.pgm", "resolution": plan.resolution, "origin": [*plan.origin, 0]}
    keys |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.25}
    (folder / f"{name}.yaml").write_text(yaml.safe_dump(keys))
    return f"{name}.yaml"


def simulate(folder, plan, start, goal, *, keepout=None, settings=None, **scenario):
    """Return the simulation of `goto(there)`, unless other tasks are given."""
    keys = {"map": save(folder, "map", plan), "start": start, "places": {"there": goal}}
    keys |= {"tasks": ["goto(there)"], "time_limit": 200, **scenario}
    if keepout is not None:
        keys["keepout"] = save(folder, "mask", keepout)
    (folder / "site.yaml").write_text(yaml.safe_dump(keys))
    return Simulation(Site.load(folder / "site.yaml"), Settings().changed(settings or {}), 0)


def frames(sim, until=float("inf")):
    run = []
    while not sim.done and sim.physics.time < until:
        run.append(sim.step())
    return run
