"""The CPU that adaptive clocks save, and what they cost in success and in reaction time.

Each mission runs in the shipped flat, with a walker and a Waffle Pi whose camera gives 640×480
pixels at 15 Hz: once as JPEG, which is what the nodes take from a camera that offers it, and once
raw, which needs no decoding. It runs three times for each seed and kind of image:

- adaptive: the defaults;
- full rate: every released leaf in every cycle, and the detector of each of the scenario's objects
  on every image;
- capped: every released leaf in every cycle too, but only the detectors that a released node
  reads, and on five images a second, which is the most that the defaults allow.

The three run side by side in one process, a simulated second at a time, so that all meet the same
load on the machine. CPU is the process time of the robot's own stages, from perception to the
guard and with planning, for the whole mission. Intervals are a paired bootstrap over the seeds.

For the reaction, a crate appears just ahead of the robot at a random moment of a drive. The time
runs until the executive, not the guard, asks for under half the speed that it did before.
"""

import random
import statistics
from dataclasses import replace
from itertools import product
from typing import Any

import cv2
import numpy as np
import yaml

from bench import maps
from bench.overhead import Cost, side_by_side
from heed.agent import Agent
from heed.arrays import FloatArray
from heed.evaluation.summary import ratio_of
from heed.executive.decision import Decision
from heed.geometry import Pose
from heed.perception.images import decode
from heed.readings import Image, Readings
from heed.settings import Settings
from heed.shipped import shipped
from heed.sim.physics import Physics
from heed.sim.simulation import Simulation
from heed.site import Site

RATE = Settings().executive.rate
CLOCKS: dict[str, dict[str, float]] = {
    "adaptive": {},
    "full rate": {"executive.floor_rate": RATE, "perception.max_rate": RATE},
    "capped": {"executive.floor_rate": RATE},
}
IMAGES = ("compressed", "raw")
TARGET = 0.5

SPOTS = {"red": [8.2, 3.7], "blue": [1.2, 5.4], "green": [1.4, 1.8]}
FETCHES = [f"fetch({name})" for name in SPOTS]
COLOURED = {name: {"at": at, "colour": name} for name, at in SPOTS.items()}
MISSIONS: dict[str, dict[str, Any]] = {
    "search for three colours": {"objects": COLOURED, "tasks": FETCHES},
    "search for three markers": {
        "objects": {name: {"at": at, "marker": i} for i, (name, at) in enumerate(SPOTS.items())},
        "tasks": FETCHES,
    },
    "patrol, and fetch three known objects": {
        "objects": {name: item | {"known": True} for name, item in COLOURED.items()},
        "tasks": ["patrol(hall, study, bedroom)", *FETCHES],
    },
    "three drives, and no object": {
        "objects": {},
        "tasks": ["goto(kitchen)", "goto(study)", "goto(bedroom)"],
    },
}

HALL = {"start": [4.9, 0.7, 1.57], "places": {"end": [4.9, 4.8]}, "walkers": []}
CRATE, AHEAD = 0.15, 0.45
"""m: its radius, and how far ahead of the robot's centre its own appears."""
LONGEST_REACTION = 3.0
"""s after which none is waited for."""


def simulations(seed: int, **changes: Any) -> list[Simulation]:
    """Return the demo, with some keys changed, on each kind of clocks."""
    demo = shipped("scenarios")["demo"]
    scenario = yaml.safe_load(demo.read_text()) | {"capacity": 3, "time_limit": 900} | changes
    site = maps.make_site(**scenario | {"map": demo.parent / scenario["map"]})
    sims = {name: Simulation(site, Settings().changed(each), seed) for name, each in CLOCKS.items()}
    keep_looking(sims["full rate"].agent, site)
    return list(sims.values())


def keep_looking(agent: Agent, site: Site) -> None:
    """Have the detectors of a site's objects run whether or not anything reads them."""
    detectors = {item.detector: RATE for item in site.scenario.objects.values() if item.detector}
    decide = agent.decide

    def decide_and_look(*arguments: Any, **options: Any) -> Decision:
        decision = decide(*arguments, **options)
        agent.detectors = decision.detectors | detectors
        return decision

    agent.decide = decide_and_look  # type: ignore[method-assign]


def compress_images(physics: Physics) -> None:
    """Have the camera send JPEG. To encode it is the driver's work, and is not counted."""
    sense = physics.sense

    def sense_and_compress(**options: Any) -> Readings:
        readings = sense(**options)
        if not (image := readings.image):
            return readings
        _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(decode(image), cv2.COLOR_RGB2BGR))
        return replace(readings, image=Image(image.stamp, "compressed", np.asarray(jpeg)))

    physics.sense = sense_and_compress  # type: ignore[method-assign]


def mission(case: tuple[str, str, int]) -> list[Cost]:
    images, name, seed = case
    cv2.setNumThreads(1)
    sims = simulations(seed, **MISSIONS[name])
    for sim in sims if images == "compressed" else ():
        compress_images(sim.physics)
    return side_by_side(sims, first=seed)


def tabulate(images: str, costs: FloatArray) -> None:
    """Print costs of shape (missions × seeds, clocks, 3)."""
    by_mission = dict(zip(MISSIONS, np.split(costs, len(MISSIONS)), strict=True))
    print(f"| With {images} images | Succeeded | Time, s | CPU, s | Over full rate | Over capped |")
    print("|---" * 6 + "|")
    for name, runs in (by_mission | {"all": costs}).items():
        time, cpu, success = runs.transpose(2, 1, 0)
        cells = (
            ", ".join(f"{each.sum():.0f}" for each in success) + f" of {len(runs)}",
            ", ".join(f"{each.mean():.0f}" for each in time),
            ", ".join(f"{each.mean():.2f}" for each in cpu),
            *(f"{ratio_of(cpu[0], other):.2f}" for other in cpu[1:]),
        )
        print(f"| {name} | {' | '.join(cells)} |")
    print()


def reactions(seed: int) -> list[float]:
    """Return the s that the robot takes to slow down for a crate, on each kind of clocks."""
    moment = random.Random(seed).uniform(2.0, 4.0)
    crates = [{"at": SPOTS["red"], "radius": CRATE}]
    tasks = [{"task": "goto(end)", "weight": 2}, "fetch(blue)"]
    sims = simulations(seed, **HALL, obstacles=crates, tasks=tasks)
    return [reaction(sim, moment) for sim in sims]


def reaction(sim: Simulation, moment: float) -> float:
    while (frame := sim.step()).time < moment:
        pass
    speed, appeared = frame.cycle.decision.values["forward"], sim.physics.time
    sim.physics.move_obstacle(0, sim.physics.pose.then(Pose(AHEAD)).position)
    while (frame := sim.step()).time < appeared + LONGEST_REACTION:
        if frame.cycle.decision.values["forward"] < speed / 2:
            break
    return frame.time - appeared


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=3)
    parser.add_argument("--crates", type=int, default=20, help="reactions to time")
    parser.add_argument("--images", nargs="+", choices=IMAGES, default=IMAGES)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    print(f"Where there are three figures, they are for: {', '.join(CLOCKS)}.\n")
    for images in options.images:
        cases = list(product([images], MISSIONS, seeds))
        tabulate(images, np.array(maps.run_all(mission, cases, options.workers)))
    print(f"Target: {TARGET} of the CPU at full rate, with the same success.")

    crates = range(options.first_seed, options.first_seed + options.crates)
    times = np.array(maps.run_all(reactions, crates, options.workers)).round(6).T
    for name, each in zip(CLOCKS, times, strict=True):
        print(f"reaction, {name}: mean {statistics.mean(each):.3f} s, longest {max(each):.2f} s")
    slower = (times[0] > times[1]).sum()
    print(f"adaptive is slower than full rate for {slower} of {len(crates)} crates (target: none)")


if __name__ == "__main__":
    main()
