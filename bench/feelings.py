"""What joy and surprise do, in the simulator, on random spots of public buildings.

Joy: the robot shuttles between two places, 1.5 to 2.5 m apart. The figure is the peak of
`emotion.joy` at its fifth arrival at one of them, over that at its first.

Surprise: the robot is told where an object lies, 2.5 to 4 m away, and sent to take it. After 2 s
that is moved to any spot 1 to 2 m from there, whether or not the camera will see it. The reaction
lasts from then until the robot believes the object to be within 0.5 m of where it is; a run is cut
off after 60 s. Each seed is run with `emotion.surprise` on and off, and the intervals are paired.
"""

import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import yaml

from bench import maps
from heed.evaluation.summary import mean_of, ratio_of
from heed.geometry import Point
from heed.robot import load_robot
from heed.settings import Settings
from heed.sim.simulation import Simulation

BUILDINGS = ("aws_small_house", "nav2_tb3_sandbox", "user_slam_01", "user_slam_03")
RADIUS = load_robot("waffle_pi").radius
ARRIVALS = 5
MOVED_AT, CUT_OFF = 2.0, 60.0
"""s."""
RIGHT = 0.5
"""m."""


class Reaction(NamedTuple):
    noticed: float
    """s from the move until the robot knows where the object is."""
    taken: float
    """s until it holds it."""
    second_look: bool


def chain(seed: int, *gaps: tuple[float, float]) -> tuple[str, list[Point], float]:
    """Return a building, spots in it that are each a range of m from the last, and a heading."""
    random, building = np.random.default_rng(seed), BUILDINGS[seed % len(BUILDINGS)]
    while True:
        spots = maps.random_spots(building, RADIUS, 200, random)
        chosen = spots[:1]
        for least, most in gaps:
            chosen += [s for s in spots if least <= math.dist(s, chosen[-1]) <= most][:1]
        if len(chosen) > len(gaps):
            return building, chosen, random.uniform(-math.pi, math.pi)


def joys(seed: int) -> list[float]:
    """Return the peak of joy in the second after each arrival at the far place."""
    building, (start, there), yaw = chain(seed, (1.5, 2.5))
    shuttle = {"repeat": True, "sequence": ["goto(there)", "goto(home)"]}
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "t.yaml").write_text(yaml.safe_dump({"schemas": {"go": shuttle}}))
        site = maps.make_site(
            map=maps.map_file(building),
            start=[*start, yaw],
            places={"there": list(there)},
            schemas=[str(file)],
            tasks=["go"],
        )
        sim = Simulation(site, Settings(), seed)
    peaks: list[float] = []
    while not sim.done and len(peaks) < ARRIVALS:
        for node in ("goto(there)", "goto(home)"):
            while not sim.done and not sim.step().activations.get(node):
                pass
        peaks.append(max(sim.step().signals["emotion.joy"] for _ in range(20)))
    return peaks


def react(seed: int, *, surprise: bool) -> Reaction:
    building, (start, old, new), yaw = chain(seed, (2.5, 4.0), (1.0, 2.0))
    site = maps.make_site(
        map=maps.map_file(building),
        start=[*start, yaw],
        objects={"cup": {"at": list(old), "colour": "red", "known": True}},
        tasks=["take(cup)"],
        time_limit=MOVED_AT + CUT_OFF,
    )
    sim = Simulation(site, Settings().changed({"emotion.surprise": surprise}), seed)
    while sim.physics.time < MOVED_AT:
        sim.step()
    sim.physics.move("cup", new)
    noticed, looked = CUT_OFF, False
    while not sim.done:
        frame = sim.step()
        looked |= "second_look" in frame.activations
        believed = sim.agent.pilot.world.objects.positions.get("cup")
        if believed and math.dist(believed, new) <= RIGHT:
            noticed = min(noticed, frame.time - MOVED_AT)
    taken = sim.physics.time - MOVED_AT if sim.physics.holding else CUT_OFF
    return Reaction(noticed, taken, looked)


def report_surprise(seeds: range, workers: int | None) -> None:
    ours, theirs = (
        np.array(maps.run_all(partial(react, surprise=on), seeds, workers)) for on in (True, False)
    )
    looked = ours[:, 2] > 0
    for label, among in (("all", np.ones_like(looked)), ("with a second look", looked)):
        print(f"moved object, {among.sum()} runs ({label}):")
        for column, name in enumerate(("reaction", "until taken") if among.any() else ()):
            a, b = ours[among, column], theirs[among, column]
            print(
                f"  {name}: {a.mean():.1f} s with surprise, {b.mean():.1f} s without;"
                f" change {mean_of(a - b):.2f} s, ratio {ratio_of(a, b):.3f} (target: below 1)"
            )
    lost = [int((runs[:, 1] >= CUT_OFF).sum()) for runs in (ours, theirs)]
    print(f"not taken in {CUT_OFF:g} s: {lost[0]} with surprise, {lost[1]} without")


def report_joy(seeds: range, workers: int | None) -> None:
    peaks = np.array([run for run in maps.run_all(joys, seeds, workers) if len(run) == ARRIVALS])
    print(f"joy at each arrival, in the {len(peaks)} of {len(seeds)} runs that made them all:")
    print(" ", ", ".join(f"{mean_of(column):.2f}" for column in peaks.T))
    print(f"  last over first: {ratio_of(peaks[:, -1], peaks[:, 0]):.2f} (target: below 1)")


def main() -> None:
    reports = {"surprise": report_surprise, "joy": report_joy}
    parser = maps.seeded_parser(__doc__, runs=100)
    parser.add_argument("--only", choices=reports)
    options = parser.parse_args()
    for name in [options.only] if options.only else reports:
        reports[name](range(options.first_seed, options.first_seed + options.runs), options.workers)


if __name__ == "__main__":
    main()
