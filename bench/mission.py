"""How much faster than real time the whole simulated mission runs, on one core.

The shipped demo is run to its end for each seed: physics, lidar, camera, detectors, planning, the
executive and the guard. The factor is simulated time over the process's CPU time, with loading the
scenario included and importing Python modules not.

The sensors are then timed alone, from random poses in the demo's flat, or on each map given with
--maps. Each pose is used for one second of scans, as a robot stays within a metre for that long.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from bench import maps
from heed.geometry import Pose
from heed.maps import load_map
from heed.settings import Settings
from heed.sim.arena import Arena
from heed.sim.camera import Camera
from heed.sim.lidar import Lidar
from heed.sim.simulation import Simulation
from heed.site import Site

TARGET = 30
POSES, REPEATS = 100, 10


def mission(seed: int) -> tuple[float, bool]:
    """Return the multiple of real time, and whether it succeeded."""
    began = time.process_time()
    result = Simulation.load("demo", seed).run()
    return result.time / (time.process_time() - began), result.success


def sensors(site: Site, name: str) -> None:
    random = np.random.default_rng(0)
    arena, robot = Arena(site, random), site.robot
    assert robot.camera
    lidar = Lidar(robot.lidar, site.scenario.body, arena, random)
    camera = Camera(robot.camera, arena, site, Settings().sim.image_width, random)
    points = maps.centres(arena.map, random.choice(np.argwhere(arena.map.free), POSES))
    poses = [Pose(x, y, random.uniform(-3, 3)) for x, y in points.tolist()]
    costs = []
    for sense in (lambda pose: lidar.scan(0, pose, blind=False), lambda p: camera.image(0, p)):
        began = time.process_time()
        for pose in poses:
            for _ in range(REPEATS):
                sense(pose)
        costs.append((time.process_time() - began) / POSES / REPEATS * 1000)
    print(f"{name}: {costs[0]:.3f} ms a scan, {costs[1]:.3f} ms an image")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="missions to run")
    parser.add_argument("--maps", type=Path, nargs="*", default=[], help="Nav2 maps' YAML files")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if runs := [mission(seed) for seed in range(arguments.seeds)]:
        factors, successes = zip(*runs, strict=True)
        print(f"{sum(successes)} of {len(runs)} missions succeed")
        print(
            f"real-time factor: median {np.median(factors):.0f}x, slowest {min(factors):.0f}x "
            f"(target: at least {TARGET}x)"
        )
    site = Site.load("demo")
    sensors(site, "flat")
    for path in arguments.maps:
        sensors(replace(site, map=load_map(path)), str(path))


if __name__ == "__main__":
    main()
