"""What guilt and trust do for joint tasks, in the simulator, paired by seed.

Burgers work in a room of 7 m by 5 m, at 10 cycles a second. Starts and objects are drawn at random.

Guilt: two robots have 3 loads to carry together, of weight 1. During the first 90 s they are also
told to fetch 5 objects, with weights from 1 to 2. A robot waits in vain while a promise stands, it
has done its part, and the other's wheels are with other work. The cost is read from the time that a
fetch takes from its order to its end.

Trust: one robot is given 12 loads in turn, and has three teammates to choose from. The figure is
the loads that are home after 200 s. Two of the three are always absent-minded, or have the charge
for 30 to 90 s of driving above the reserve, or all are sound. The baseline asks the nearest, with
the same timeouts, and likewise passes over whoever has already failed the load in hand.
"""

import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from bench import maps
from heed.evaluation.summary import mean_of, ratio_of
from heed.settings import Settings
from heed.sim.simulation import Simulation

RATE = 10
SETTINGS = {"executive.rate": RATE, "curiosity.enabled": False}
HOME, DOCK = [3.5, 2.5], [0.4, 0.4]
DELIVERED = 0.4
"""m from home within which an object truly lies there."""
CONDITIONS = ("unreliable", "low on charge", "all sound")
SHIFT = 200.0
"""s in which the loads are counted."""
RUNTIME = 600.0
"""s that a full battery drives, in the robots that are low on charge."""


class Waiting(NamedTuple):
    in_vain: float
    in_all: float
    fetched_after: float
    carried_after: float
    seconds: float
    undone: int
    contacts: int


def spots(random: np.random.Generator, count: int) -> list[list[float]]:
    """Return points that are 0.7 m apart, and 1.3 m from home."""
    points: list[list[float]] = []
    while len(points) < count:
        point = random.uniform((0.7, 0.7), (6.3, 4.3)).round(2).tolist()
        if math.dist(point, HOME) > 1.3 and all(math.dist(point, p) > 0.7 for p in points):
            points.append(point)
    return points


def simulation(seed: int, settings: dict[str, Any], **keys: Any) -> Simulation:
    with TemporaryDirectory() as folder:
        room = maps.write_map(Path(folder), np.pad(np.ones((98, 138), bool), 1), 0.05)
        site = maps.make_site(map=room, robot="burger", places={"home": HOME}, **keys)
    return Simulation(site, Settings().changed(SETTINGS | settings), seed, open_ended=True)


def with_other_work(case: tuple[int, bool]) -> Waiting:
    seed, guilt = case
    random = np.random.default_rng(seed)
    ada, bob, *lying = spots(random, 10)
    objects = {
        f"o{i}": {"at": at, "known": True, "carriers": 2 if i < 3 else 1}
        for i, at in enumerate(lying)
    }
    tasks: list[dict[str, Any]] = [{"task": f"carry(o{i})", "at": 0.0} for i in range(3)]
    tasks += [
        {"task": f"fetch(o{i})", "at": random.uniform(0, 90), "weight": random.uniform(1, 2)}
        for i in range(3, 8)
    ]
    robots = {"ada": {"start": ada}, "bob": {"start": bob}}
    sim = simulation(
        seed, {"emotion.guilt": guilt}, robots=robots, objects=objects, tasks=tasks, time_limit=400
    )
    in_vain = in_all = 0.0
    ends: dict[str, float] = {}
    while not sim.done:
        sim.step()
        for agent in sim.agents.values():
            joint = agent.pilot.team.joint
            if joint.bond and joint.waits and not joint.bond.close:
                in_all += 1 / RATE
                in_vain += sim.frames[joint.bond.other].signals["team.neglects"] / RATE
        for name, at in sim.physics.objects.items():
            if math.dist(at, HOME) < DELIVERED:
                ends.setdefault(name, sim.physics.time)
    result = sim.result()
    times = [ends.get(name, result.time) - t["at"] for name, t in zip(objects, tasks, strict=True)]
    undone = sum(task.status != "done" for task in result.tasks)
    means = float(np.mean(times[3:])), float(np.mean(times[:3]))
    return Waiting(in_vain, in_all, *means, result.time, undone, result.collisions)


def loads_carried(case: tuple[int, str, bool]) -> int:
    seed, condition, trust = case
    random = np.random.default_rng(seed)
    places = spots(random, 16)
    objects = {f"o{i}": {"at": places[i], "known": True, "carriers": 2} for i in range(12)}
    starts = zip(("ada", "bob", "cy", "dee"), places[12:], strict=True)
    robots: dict[str, dict[str, Any]] = {name: {"start": start} for name, start in starts}
    reserve = Settings().needs.reserve
    for name in random.permutation(list(robots)[1:])[:2]:
        if condition == "unreliable":
            robots[name]["faults"] = [{"kind": "absent_minded"}]
        elif condition == "low on charge":
            charge = reserve + random.uniform(30, 90) / RUNTIME
            robots[name]["battery"] = {"charge": charge, "runtime": RUNTIME}
    sim = simulation(seed, {"team.trust": trust}, robots=robots, objects=objects, dock=DOCK)
    leader = sim.agent.pilot.executive
    for name in objects:
        task = leader.start(f"carry({name})")
        while task.status == "running" and sim.physics.time < SHIFT:
            sim.step()
    return sum(math.dist(at, HOME) < DELIVERED for at in sim.physics.objects.values())


def report_guilt(seeds: range, workers: int | None) -> None:
    runs = maps.run_all(with_other_work, [(s, on) for s in seeds for on in (True, False)], workers)
    ours, theirs = np.array(runs[::2]).T, np.array(runs[1::2]).T
    names = (
        "waiting in vain (target: a ratio of at most 0.5)",
        "all waiting for a partner",
        "mean time until a fetch is done",
        "mean time until a load is home",
        "time for everything",
    )
    for name, a, b in zip(names, ours, theirs, strict=False):
        print(
            f"{name}: {a.mean():.1f} s with guilt, {b.mean():.1f} s without: {ratio_of(a, b):.2f}"
        )
    for name, a, b in zip(("tasks not done", "contacts"), ours[5:], theirs[5:], strict=True):
        print(f"{name}: {a.sum():.0f} with guilt, {b.sum():.0f} without", flush=True)


def report_trust(seeds: range, condition: str, workers: int | None) -> None:
    cases = [(seed, condition, on) for seed in seeds for on in (True, False)]
    runs = np.array(maps.run_all(loads_carried, cases, workers))
    ours, theirs = runs[::2], runs[1::2]
    print(
        f"loads carried, {condition}: {ours.mean():.2f} by trust, {theirs.mean():.2f} by nearness:"
        f" ratio {ratio_of(ours, theirs):.2f}, difference {mean_of(ours - theirs):+.2f}",
        flush=True,
    )


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=12)
    parser.add_argument("--only", choices=("guilt", *CONDITIONS))
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    if options.only in (None, "guilt"):
        report_guilt(seeds, options.workers)
    for condition in CONDITIONS:
        if options.only in (None, condition):
            report_trust(seeds, condition, options.workers)
    print("(target for trust: a ratio above 1 with unreliable teammates, and with low charge)")


if __name__ == "__main__":
    main()
