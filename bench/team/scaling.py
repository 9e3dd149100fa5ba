"""Each robot's CPU time for a cycle, in teams of 2 to 20.

The robots start spread over a public depot and share 24 fetches, so only the team's size changes.
The time is the process's own, for all that a robot computes: reading each bulletin from its text,
the agent's whole cycle, its planning included, and writing its bulletin. The simulator's is left
out. The exponent is the slope of log time over log teammates, from the two largest teams, where
growth shows most; 1 is linear.
"""

import argparse
import math
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from bench.maps import make_site, map_file, random_spots
from heed.geometry import Point
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.team.bulletin import Bulletin
from heed.team.team import Team

BUILDING, FETCHES = "nav2_depot", 24
SIZES = 2, 5, 10, 20
WARM_UP = 2.0
"""Simulated s that are not counted, in which each robot plans its ways to all the objects."""


class Stopwatch:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.longest_bulletin = 0

    def timed(self, work: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any, **kwargs: Any) -> Any:
            began = time.process_time()
            result = work(*args, **kwargs)
            self.seconds += time.process_time() - began
            return result

        return run

    def wire(self, team: Team) -> None:
        """Make a robot pay for the text of its bulletins, as it does on a network."""
        hear, tell = self.timed(team.hear), team.bulletin

        def hear_text(now: float, bulletins: Iterable[Bulletin]) -> None:
            hear(now, [bulletin.encoded() for bulletin in bulletins])

        def tell_text(now: float) -> Bulletin | None:
            if bulletin := tell(now):
                self.longest_bulletin = max(self.longest_bulletin, len(bulletin.encoded()))
            return bulletin

        vars(team).update(hear=hear_text, bulletin=self.timed(tell_text))


def measure(size: int, seconds: float, seed: int) -> tuple[float, int]:
    """Return the s of CPU for one robot's cycle, and the bytes of the longest bulletin."""
    spots: list[Point] = []
    for spot in random_spots(BUILDING, 0.2, 1000, np.random.default_rng(seed)):
        spots += [spot] * all(math.dist(spot, other) > 1.0 for other in spots)
    site = make_site(
        map=map_file(BUILDING),
        robot="burger",
        robots={f"r{i}": {"start": list(at)} for i, at in enumerate(spots[FETCHES:][:size])},
        objects={f"o{i}": {"at": list(at), "known": True} for i, at in enumerate(spots[:FETCHES])},
        tasks=[f"fetch(o{i})" for i in range(FETCHES)],
    )
    sim, watch, cycles = Simulation(site, Settings(), seed), Stopwatch(), 0
    while sim.physics.time < WARM_UP:
        sim.step()
    for agent in sim.agents.values():
        vars(agent).update(step=watch.timed(agent.step))
        watch.wire(agent.pilot.team)
    while sim.physics.time < WARM_UP + seconds:
        sim.step()
        cycles += size
    return watch.seconds / cycles, watch.longest_bulletin


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60.0, help="simulated, for each size")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    costs = []
    for size in SIZES:
        cost, longest = measure(size, options.seconds, options.seed)
        costs.append(cost)
        print(f"{size:2} robots: {1e3 * cost:.2f} ms a cycle, bulletins of up to {longest} bytes")
    exponent = math.log(costs[-1] / costs[-2]) / math.log((SIZES[-1] - 1) / (SIZES[-2] - 1))
    print(f"the cost grows as teammates^{exponent:.2f} (target 1 or less)")


if __name__ == "__main__":
    main()
