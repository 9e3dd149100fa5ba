"""Fear where people keep stepping out of blind corners, in the simulator.

Each seed draws a corridor, 1.4 to 2.2 m wide and 8 to 12 m long, with two to four narrow side
passages. People use one of them: two walk across the corridor at 0.7 to 1.3 m/s, out of sight at
both ends, and rest there for a random 0 to 8 s. They know nothing of the robot's timing, and stop
rather than walk into it. The robot, a Waffle Pi or a TurtleBot 4, drives from end to end LEGS
times. It starts with no fears, so the passes in which it learns count against it.

A near miss is an encounter in which the robot, at its true velocity, would reach a person in under
2.5 s, the time that road design allows a person to notice and react. One lasts until there has
been none for 3 s. Other thresholds are counted too: at 1.5 s, that of a traffic conflict, even the
robot without fear has next to none. A simulated person comes closer to a slower robot before
stopping, so the least gap is reported as well.

The arms are: no fear; fear; and no fear with a top speed that is lowered until the runs take as
long as those with fear. That share is worked out from the first two arms, and the time that it
truly costs is printed. Ratios are of sums over the seeds, with paired bootstrap intervals.

For the fading, every fifth robot takes what it has learned into the same corridor with no people.
Seeds from 1000 up were used for development, and those below are the ones reported.
"""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from bench import maps
from heed.emotion.fear_memory import Fears
from heed.evaluation.summary import ratio_of
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site

LEGS, QUIET_LEGS = 8, 12
NEAR_MISS, THRESHOLDS = 2.5, (1.5, 2.0, 2.5, 3.0)
"""s to contact: that which makes a near miss, and all that are counted."""
APART = 3.0
"""s between two encounters."""
DEPTH, CELL = 2.5, 0.05
"""m; how far a side passage goes, and the map's resolution."""


class Run(NamedTuple):
    encounters: list[float]
    """The least time to contact in each."""
    time: float
    least_gap: float
    contacts: int
    done: bool
    fears: Fears

    @property
    def near_misses(self) -> int:
        return sum(least < NEAR_MISS for least in self.encounters)


def corridor(seed: int, legs: int, *, people: bool) -> Site:
    random = np.random.default_rng(seed)
    length, width = random.uniform(8, 12), random.uniform(1.4, 2.2)
    edges = np.linspace(2, length - 2, random.integers(2, 5) + 1)
    passages = random.uniform(edges[:-1] + 0.5, edges[1:] - 0.5)
    y, x = np.mgrid[0 : 2 * DEPTH + width : CELL, 0:length:CELL] + CELL / 2
    middle = DEPTH + width / 2
    free = abs(y - middle) < width / 2
    for passage in passages:
        free |= abs(x - passage) < random.uniform(0.35, 0.5)
    free[[0, -1]] = free[:, [0, -1]] = False
    used = float(random.choice(passages))
    ends = [[used, 0.4], [used, 2 * middle - 0.4]]
    walkers = [
        {"path": path, "speed": random.uniform(0.7, 1.3), "pause": [0, 8]}
        for path in (ends, ends[::-1])
    ]
    with TemporaryDirectory() as folder:
        return maps.make_site(
            map=maps.write_map(Path(folder), free, CELL),
            robot=("waffle_pi", "turtlebot4")[seed % 2],
            start=[0.7, middle, 0],
            places={"far": [length - 0.7, middle]},
            walkers=walkers if people else [],
            tasks=[f"patrol({', '.join(['far', 'home'] * (legs // 2))})"],
            time_limit=150 * legs,
        )


def run(seed: int, *, fear: bool, speed: float = 1.0, quiet_after: Fears | None = None) -> Run:
    people = quiet_after is None
    site = corridor(seed, LEGS if people else QUIET_LEGS, people=people)
    robot = site.robot.model_copy(update={"max_forward": speed * site.robot.max_forward})
    settings = Settings().changed({"emotion.fear": fear, "needs": False})
    sim = Simulation(replace(site, robot=robot), settings, seed)
    sim.agent.emotion.fear.learned = quiet_after or ()
    encounters: list[float] = []
    last, least = -math.inf, math.inf
    while not sim.done:
        sim.step()
        pose, now = sim.physics.pose, sim.physics.time
        for person in sim.physics.arena.walkers:
            gap = pose.distance_to(person.position) - person.radius - robot.radius
            closing = sim.physics.velocity.forward * math.cos(pose.bearing_to(person.position))
            least = min(least, gap)
            if closing > 0 and (to_contact := gap / closing) < max(THRESHOLDS):
                if now - last > APART:
                    encounters.append(to_contact)
                encounters[-1], last = min(encounters[-1], to_contact), now
    result, fears = sim.result(), sim.agent.emotion.fear.learned
    done = result.tasks[0].status == "done"
    return Run(encounters, result.time, least, result.collisions, done, fears)


def fade(case: tuple[int, Fears]) -> Run:
    return run(case[0], fear=True, quiet_after=case[1])


def ratio(ours: list[Run], theirs: list[Run], measure: str) -> str:
    a, b = ([getattr(one, measure) for one in arm] for arm in (ours, theirs))
    return f"{ratio_of(a, b):.3f}"


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=100)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)

    def arm(name: str, *, fear: bool, speed: float = 1.0) -> list[Run]:
        runs = maps.run_all(partial(run, fear=fear, speed=speed), seeds, options.workers)
        encounters, times, gaps, contacts, done, _ = zip(*runs, strict=True)
        least = np.concatenate(encounters)
        counts = ", ".join(f"{(least < each).sum()} under {each} s" for each in THRESHOLDS)
        print(
            f"{name}: {counts}; {np.mean(times):.0f} s a run, median least gap "
            f"{np.median(gaps):.2f} m, {sum(contacts)} contacts, {sum(done)} of {len(runs)} done",
            flush=True,
        )
        return runs

    bold, wary = arm("no fear", fear=False), arm("fear", fear=True)
    print(f"near misses, fear over none: {ratio(wary, bold, 'near_misses')} (target: 0.5 at most)")
    print(f"time, fear over none: {ratio(wary, bold, 'time')} (target: 1.1 at most)")
    cost = sum(one.time for one in wary) / sum(one.time for one in bold)
    # A tenth or so of a run goes on turning and waiting, which a lower top speed does not prolong.
    speed = min(1 / (1 + (cost - 1) / 0.9), 1.0)
    slow = arm(f"top speed at {speed:.1%}", fear=False, speed=speed)
    print(f"time, fear over slower: {ratio(wary, slow, 'time')} (meant to be 1)")
    print(f"near misses, fear over slower: {ratio(wary, slow, 'near_misses')} (target: below 1)")

    cases = [(seed, one.fears) for seed, one in zip(seeds, wary, strict=True)][::5]
    after = [one.fears for one in maps.run_all(fade, cases, options.workers)]
    before, left = (
        np.mean([max((place.strength for place in fears), default=0) for fears in each])
        for each in ([fears for _, fears in cases], after)
    )
    print(f"the strongest fear: {before:.2f}, and {left:.2f} after {QUIET_LEGS} passes with nobody")


if __name__ == "__main__":
    main()
