"""How often three robots catch an evader: the utility tree, greedy pursuit and fixed tactics.

Each seed takes the next of three rooms and of three evader speeds, and draws the starts: the robots
side by side, and the evader at least APART away. Every tactic plays the same seeds in the embedded
simulator, with the same tracking, radio (a tenth of it lost), search and navigation. A catch is
judged by the simulator's truth: a robot's rim within `intercept.distance` of the evader's, within
LIMIT. Intervals are 95 %: Wilson's for a share, and Student's for a paired difference.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from bench.maps import make_site, run_all, seeded_parser, write_map
from heed.evaluation.summary import Estimate, mean_of, share_of
from heed.settings import Settings
from heed.sim.simulation import Simulation

ROOMS = {
    "hall": ((7.0, 6.0), []),
    "island": ((7.0, 6.0), [(2.3, 2.2, 4.7, 3.8)]),
    "two doors": ((8.0, 5.0), [(3.9, 0.0, 4.1, 0.6), (3.9, 1.7, 4.1, 3.3), (3.9, 4.4, 4.1, 5.0)]),
}
"""The size of each, and the corners of the blocks in it, in m."""
PACES = (1.0, 1.15, 1.3)
"""The evader's speed, as a share of the robots'."""
SPEED, RADIUS, EVADER = 0.22, 0.105, 0.2
"""A Burger's m/s and m, and the evader's m."""
LIMIT, APART, CELL = 75.0, 3.0, 0.05
"""s, m and m."""
GREEDY = "close_in/pure"
TACTICS = ("games", GREEDY, "cut_off/pure")
SETTINGS = {"executive.rate": 10, "emotion": False, "curiosity": False}
"""Half the usual rate, for speed."""


class Outcome(NamedTuple):
    caught: bool
    time: float
    contacts: int
    false_claim: bool


def case_of(seed: int) -> tuple[str, float]:
    return list(ROOMS)[seed % len(ROOMS)], PACES[seed // len(ROOMS) % len(PACES)]


def simulation(seed: int, tactic: str) -> Simulation:
    (room, pace), random = case_of(seed), np.random.default_rng(seed)
    (width, height), blocks = ROOMS[room]
    free = np.ones((round(height / CELL), round(width / CELL)), bool)
    for left, bottom, right, top in (np.array(blocks) / CELL).round().astype(int):
        free[bottom:top, left:right] = False
    free = np.pad(free, 2)
    spots = (np.argwhere(ndimage.distance_transform_edt(free) * CELL > 0.8)[:, ::-1] - 1.5) * CELL
    centre = random.choice(spots)
    evader = random.choice(spots[np.hypot(*(spots - centre).T) > APART]).tolist()
    yaws = random.uniform(-math.pi, math.pi) + np.arange(3) * math.tau / 3
    starts = np.column_stack((centre + 0.4 * np.column_stack((np.cos(yaws), np.sin(yaws))), yaws))
    with TemporaryDirectory() as folder:
        site = make_site(
            map=write_map(Path(folder), free, CELL, (-2 * CELL, -2 * CELL)),
            robot="burger",
            robots={n: {"start": s} for n, s in zip("abc", starts.tolist(), strict=True)},
            radio={"loss": 0.1},
            walkers=[{"path": [evader, list(evader)], "speed": pace * SPEED, "evades": True}],
            tasks=["intercept"],
            time_limit=LIMIT,
        )
    return Simulation(site, Settings().changed(SETTINGS | {"intercept.tactic": tactic}), seed)


def gap_in(sim: Simulation) -> float:
    """Return the true gap between the evader and the nearest robot."""
    away = (frame.pose.distance_to(frame.walkers[0]) for frame in sim.frames.values())
    return min(away, default=math.inf) - RADIUS - EVADER


def chase(case: tuple[int, str]) -> Outcome:
    sim, near = simulation(*case), Settings().intercept.distance
    while not sim.done and gap_in(sim) > near:
        sim.step()
    result, caught = sim.result(), gap_in(sim) <= near
    claimed = result.tasks[0].status == "done"
    return Outcome(caught, result.time, result.collisions, claimed and not caught)


def percent(estimate: Estimate) -> str:
    return "{:.0f} % [{:.0f}, {:.0f}]".format(*100 * np.array(estimate, float))


def main() -> None:
    parser = seeded_parser(__doc__, runs=36)
    parser.add_argument("--tactics", nargs="+", default=TACTICS, help="the first is compared")
    options = parser.parse_args()
    seeds, tactics = range(options.first_seed, options.first_seed + options.runs), options.tactics
    rooms, paces = map(np.array, zip(*map(case_of, seeds), strict=True))
    print(f"Target: 'games' catches more often than greedy pursuit, '{GREEDY}'.")
    catches = {}
    for tactic in tactics:
        outcomes = run_all(chase, [(seed, tactic) for seed in seeds], options.workers)
        caught, times, contacts, false_claims = np.array(outcomes, float).T
        catches[tactic] = caught
        count = int(caught.sum())
        print(f"{tactic}: {count}/{len(seeds)} caught, {percent(share_of(count, len(seeds)))}")
        if tactic != tactics[0]:
            print(f"  lead of {tactics[0]}: {percent(mean_of(catches[tactics[0]] - caught))}")
        for kinds in (rooms, paces):
            parts = (
                f"{k}: {caught[kinds == k].sum():g}/{sum(kinds == k)}" for k in np.unique(kinds)
            )
            print("  " + ", ".join(parts))
        print(f"  mean time {times.mean():.1f} s, a miss counting as the limit")
        print(f"  contacts {contacts.sum():g}, catches claimed falsely {false_claims.sum():g}")


if __name__ == "__main__":
    main()
