"""How fast the simulator steps, beside IR-SIM (`ir-sim`, in the extra `bench`) on the same scene.

A Waffle Pi drives a circle in a walled hall among round obstacles, in steps of 0.1 s, with a noisy
scan of 3.5 m in every step. Compared are physics and sensing: motion, contact and the scan, and for
Heed odometry, localisation and the battery too. IR-SIM has no camera, so none is rendered.

IR-SIM is headless and silent. Its walls are one line string rather than a grid map, and its
obstacles are static octagons, which it casts rays at far sooner than at its circles. Heed has true
discs, and reads its walls from a map. The two take turns, by process CPU time, and at the end their
scans have to agree. The last figure is for the whole agent at work in that scene, on a `patrol`,
with two cycles to the step.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml
from PIL import Image

from heed.geometry import Velocity
from heed.robot import load_robot
from heed.settings import Settings
from heed.sim.physics import Physics
from heed.sim.simulation import Simulation
from heed.site import Site

TARGET = 3.0
SIZES = {"usual": (360, 20), "ten times": (3600, 200)}
"""Beams and obstacles."""
STEP, TURN = 0.1, 20
"""s, and the steps for which one runs before the other does."""
HALL, CELL, OBSTACLE, CIRCLE = 10.0, 0.05, 0.1, 2.5
"""m: the side of the hall and of its map's cells, and the radii of an obstacle and of the drive."""
COMMAND = Velocity(0.25, 0.25 / CIRCLE)
START = [HALL / 2, HALL / 2 - CIRCLE, 0.0]
AGREEMENT = 0.1
"""m by which the two scans' median beams may differ: the poses drift a little apart."""


def scatter(count: int) -> list[list[float]]:
    """Return the obstacles' centres, clear of the drive."""
    centres = np.random.default_rng(0).uniform(0.3, HALL - 0.3, (4 * count, 2))
    clear = np.abs(np.linalg.norm(centres - HALL / 2, axis=1) - CIRCLE) > 0.6
    return list(centres[clear][:count].tolist())


def heed_site(folder: Path, beams: int, obstacles: list[list[float]]) -> Site:
    Image.new("L", (round(HALL / CELL),) * 2, 254).save(folder / "hall.pgm")
    hall = {"image": "hall.pgm", "resolution": CELL, "origin": [0, 0, 0], "negate": 0}
    robot = load_robot("waffle_pi").model_dump(mode="json")
    robot["lidar"] |= {"beams": beams, "rate": 1 / STEP, "x": 0.0}
    scenario = {
        "map": write(folder / "hall.yaml", hall | {"occupied_thresh": 0.65, "free_thresh": 0.2}),
        "robot": write(folder / "robot.yaml", robot),
        "start": START,
        "obstacles": [{"at": at, "radius": OBSTACLE} for at in obstacles],
        "places": {"a": [HALL / 2, HALL / 2 + CIRCLE]},
        "tasks": ["patrol(a, home)"],
    }
    return Site.load(write(folder / "scenario.yaml", scenario))


def peer_world(folder: Path, site: Site) -> Any:
    with redirect_stdout(sys.stderr):  # it tells of every window that it cannot open
        import irsim

    lidar = site.robot.lidar
    sensor = {"name": "lidar2d", "number": lidar.beams, "angle_range": math.tau, "noise": True}
    sensor |= {"range_min": lidar.range_min, "range_max": lidar.range_max, "std": lidar.noise}
    robot = {"kinematics": {"name": "diff"}, "state": START, "sensors": [sensor]}
    corners = [[0, 0], [HALL, 0], [HALL, HALL], [0, HALL], [0, 0]]
    things = [({"name": "linestring", "vertices": corners}, (0, 0))]
    octagon = OBSTACLE * np.exp(1j * np.arange(8) * math.tau / 8).view(float).reshape(-1, 2)
    polygon = {"name": "polygon", "vertices": octagon.tolist()}
    things += [(polygon, obstacle.at) for obstacle in site.scenario.obstacles]
    world = {
        "world": {"width": HALL, "height": HALL, "step_time": STEP},
        "robot": [robot | {"shape": {"name": "circle", "radius": site.robot.radius}}],
        "obstacle": [{"shape": shape, "state": [*at, 0], "static": True} for shape, at in things],
    }
    return irsim.make(write(folder / "peer.yaml", world), headless=True, log_level="CRITICAL")


def write(path: Path, data: dict[str, Any]) -> str:
    path.write_text(yaml.safe_dump(data))
    return str(path)


def compare(folder: Path, beams: int, obstacles: int, steps: int) -> list[float]:
    """Return the s of CPU for a step of IR-SIM, of Heed's simulator, and of that with its agent."""
    site, settings = heed_site(folder, beams, scatter(obstacles)), Settings()
    peer, physics = peer_world(folder, site), Physics(site, settings.sim, 0)
    whole, action = Simulation(site, settings, 0), np.array(COMMAND)[:, None]

    def step_peer() -> Any:
        peer.step(action)
        return peer.get_lidar_scan()["ranges"]

    def step_heed() -> Any:
        physics.advance(COMMAND, STEP)
        return physics.sense(image=False).scan

    def step_whole() -> Any:
        return [whole.step() for _ in range(round(STEP * settings.executive.rate))]

    steppers = step_peer, step_heed, step_whole
    turns = [[_cpu(step) for step in steppers] for _ in range(1 + math.ceil(steps / TURN))]
    theirs = step_peer()
    ours = np.roll(step_heed().ranges, beams // 2).clip(max=site.robot.lidar.range_max)
    apart = physics.pose.distance_to(tuple(peer.get_robot_state()[:2, 0]))
    if max(apart, np.median(np.abs(ours - theirs)), abs(np.mean(ours - theirs))) > AGREEMENT:
        raise RuntimeError("the two simulators did not run the same scene")
    return list(np.mean(turns[1:], axis=0))  # the first turn warms all three up


def _cpu(step: Callable[[], Any]) -> float:
    began = time.process_time()
    for _ in range(TURN):
        step()
    return (time.process_time() - began) / TURN


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200)
    steps = parser.parse_args().steps
    for name, (beams, obstacles) in SIZES.items():
        with TemporaryDirectory() as folder:
            peer, heed, whole = compare(Path(folder), beams, obstacles, steps)
        print(
            f"{name}, {beams} beams and {obstacles} obstacles: IR-SIM {peer * 1e3:.2f} ms a step, "
            f"Heed {heed * 1e3:.3f} ms, {peer / heed:.1f}× as fast (target {TARGET:g}×); "
            f"with the whole agent {whole * 1e3:.2f} ms, {peer / whole:.1f}×"
        )


if __name__ == "__main__":
    main()
