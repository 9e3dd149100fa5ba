"""Three robots share twelve fetches, against one robot alone and the best central assignment.

Each seed draws a public map of 100 m² or more, three starts and twelve known objects, spread evenly
over the floor. Even seeds have one home for all; in odd ones each robot's start is its home. The
robots are simulated Burgers, which carry one object. The lone robot is the first of the three.

The central assignment is the exact minimum of the longest way that any robot has to drive, by
shortest paths on the true map. It is carried out in the same simulator: each robot is given its own
list, and the robots still hear each other and give way. The ideal is that assignment's time were
nothing in the way, at the lone robot's seconds per metre of shortest path.

A run is deadlocked if it does not end, or if no robot moves for a minute.
"""

import math
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from bench.maps import (
    BUILDINGS,
    free_area,
    make_site,
    map_file,
    random_spots,
    run_all,
    seeded_parser,
    way_lengths,
)
from heed.arrays import FloatArray
from heed.geometry import Point
from heed.settings import Settings
from heed.sim.simulation import Simulation

NAMES = "ada", "bo", "cy"
FETCHES = 12
ROBOT, RADIUS = "burger", 0.15
"""The radius, in m, is what a spot leaves room for."""
LEAST_AREA = 100.0
"""m²."""
APART = 1.0
"""m between any two starts, objects and homes."""
STILL, MOVED = 60.0, 0.2
"""s in which the team has to drive so many m."""
TIME_LIMIT = 20_000.0


class Case(NamedTuple):
    building: str
    starts: list[Point]
    objects: list[Point]
    home: Point | None

    @classmethod
    def drawn(cls, seed: int, buildings: Sequence[str], fetches: int = FETCHES) -> "Case":
        building, random = buildings[seed // 2 % len(buildings)], np.random.default_rng(seed)
        spots: list[Point] = []
        while len(spots) < len(NAMES) + fetches + 1:
            [spot] = random_spots(building, RADIUS, 1, random)
            spots += [spot] * all(math.dist(spot, other) >= APART for other in spots)
        home = None if seed % 2 else spots[-1]
        return cls(building, spots[: len(NAMES)], spots[len(NAMES) : -1], home)

    @property
    def tasks(self) -> list[str]:
        return [f"fetch(item{i})" for i in range(len(self.objects))]

    def scenario(self, robots: int = len(NAMES)) -> dict[str, Any]:
        team = {name: {"start": list(at)} for name, at in zip(NAMES, self.starts, strict=True)}
        return {
            "map": map_file(self.building),
            "robot": ROBOT,
            **({"robots": team} if robots > 1 else team[NAMES[0]]),
            "places": {"home": list(self.home)} if self.home else {},
            "objects": {
                f"item{i}": {"at": list(at), "known": True} for i, at in enumerate(self.objects)
            },
            "battery": {"runtime": 1e6},
            "tasks": self.tasks,
            "time_limit": TIME_LIMIT,
        }


class Run(NamedTuple):
    seconds: float
    done_once: bool
    contacts: int
    deadlocked: bool


class Outcome(NamedTuple):
    seed: int
    case: Case
    team: Run
    alone: Run | None = None
    central: Run | None = None
    ideal: float = math.nan


def best_assignment(first: FloatArray, later: FloatArray) -> tuple[list[list[int]], float]:
    """Return each robot's objects, the first first, and the longest way, of all assignments.

    `first` and `later` have shape (robots, objects): the m of a fetch from the start and from home.
    """
    robots, count = first.shape
    owners = np.indices((robots,) * count, np.uint8).reshape(count, -1).T
    longest = np.zeros(len(owners))
    for robot in range(robots):
        own = owners == robot
        saving = np.where(own, first[robot] - later[robot], np.inf).min(axis=1)
        longest = np.maximum(longest, np.where(own.any(axis=1), own @ later[robot] + saving, 0.0))
    best = owners[longest.argmin()]
    return [
        sorted(np.flatnonzero(best == robot).tolist(), key=(first - later)[robot].__getitem__)
        for robot in range(robots)
    ], float(longest.min())


def watched(sim: Simulation, lists: Sequence[Sequence[str]] = ()) -> Run:
    """Run to the end of the scenario's tasks, or else of each robot's own list."""
    own = [
        agent.pilot.executive.start(task, mode="queue")
        for agent, tasks in zip(sim.agents.values(), lists, strict=False)
        for task in tasks
    ]
    bodies = [player.physics for player in sim.robots.values()]
    moved_at = driven = 0.0
    while any(task.status == "running" for task in own) if own else not sim.done:
        sim.step()
        if (distance := sum(body.distance for body in bodies)) > driven + MOVED:
            moved_at, driven = sim.physics.time, distance
        if sim.physics.time - moved_at > STILL or sim.physics.time >= TIME_LIMIT:
            return Run(sim.physics.time, False, sum(body.collisions for body in bodies), True)
    once = all(task.status == "done" for task in own) and set(sim.carried_out()) <= {1}
    return Run(sim.physics.time, once, sum(body.collisions for body in bodies), False)


def run(seed: int, buildings: Sequence[str], *, baselines: bool) -> Outcome:
    case = Case.drawn(seed, buildings)
    team = watched(Simulation(make_site(**case.scenario()), Settings(), seed))
    if not baselines:
        return Outcome(seed, case, team)
    homes = [case.home or start for start in case.starts]
    ways = way_lengths(case.building, RADIUS, [*case.starts, *homes], case.objects)
    out, back = np.split(ways, 2)
    hands, longest = best_assignment(out + back, 2 * back)
    alone = watched(Simulation(make_site(**case.scenario(1)), Settings(), seed))
    site = make_site(**case.scenario() | {"tasks": []})
    lists = [[case.tasks[i] for i in hand] for hand in hands]
    central = watched(Simulation(site, Settings(), seed, open_ended=True), lists)
    pace = alone.seconds / (2 * back[0].sum() + (out[0] - back[0]).min())
    return Outcome(seed, case, team, alone, central, longest * pace)


def report(outcomes: Sequence[Outcome]) -> None:
    for seed, case, *runs, ideal in outcomes:
        kinds = zip(("team", "alone", "central"), runs, strict=True)
        times = [f"{k} {r.seconds:.0f} s{'' if r.done_once else ' FAILED'}" for k, r in kinds if r]
        times += [f"ideal {ideal:.0f} s"] * math.isfinite(ideal)
        home = "one home" if case.home else "own homes"
        sound = all(r.done_once and not r.contacts for r in runs if r)
        told = f"seed {seed}, {case.building}, {home}: {', '.join(times)}"
        print(told, file=sys.stderr if sound else sys.stdout)
    teams = [outcome.team for outcome in outcomes]
    print(f"all done, once: {sum(r.done_once for r in teams)} of {len(teams)} runs")
    print(f"contacts: {sum(r.contacts for r in teams)} (target 0)")
    print(f"deadlocks: {sum(r.deadlocked for r in teams)} (target 0)")
    ratios = [
        (alone.seconds / team.seconds, team.seconds / central.seconds, team.seconds / ideal)
        for _, _, team, alone, central, ideal in outcomes
        if alone and central and team.done_once and alone.done_once and central.done_once
    ]
    if ratios:
        faster, over_central, over_ideal = np.mean(ratios, axis=0)
        print(f"in the {len(ratios)} runs in which all three finished, on average:")
        print(f"  {faster:.2f}× as fast as one robot (target 2.4 or more)")
        print(f"  {over_central:.2f}× the time of the central assignment (target 1.2 or less)")
        print(f"  {over_ideal:.2f}× its ideal time")


def main() -> None:
    parser = seeded_parser(__doc__, 200)
    parser.add_argument("--maps", nargs="+", choices=BUILDINGS, default=BUILDINGS)
    parser.add_argument("--no-baselines", action="store_true", help="run only the team")
    options = parser.parse_args()
    if not (buildings := [name for name in options.maps if free_area(name) >= LEAST_AREA]):
        parser.error(f"none of these maps has {LEAST_AREA:g} m² of floor")
    seeds = range(options.first_seed, options.first_seed + options.runs)
    one = partial(run, buildings=buildings, baselines=not options.no_baselines)
    report(run_all(one, seeds, options.workers))


if __name__ == "__main__":
    main()
