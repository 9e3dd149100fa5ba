"""Robots that meet where there is no room for it.

Each kind of meeting is a small simulated floor, on which each robot is sent to a place of its own
or to a shared one. A seed varies the widths, the starts, the yaws, who is called what and who sets
off when. A run passes if every robot ends its task in time, with no contact and no flat battery.
Every kind is run with a perfect radio, and with 30 % of the bulletins lost. The delay is the time
until the last robot is done, less that of the longest trip in a straight line at top speed.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from bench.maps import make_site, run_all, seeded_parser, write_map
from heed.executive.tasks import Task
from heed.geometry import Point
from heed.settings import Settings
from heed.sim.simulation import Simulation

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in m."""

CELL, SIZE = 0.05, (12.0, 8.0)
"""m; the map's resolution, and its width and height."""
NAMES = ("ada", "bob", "cy")
LOSSES = (0.0, 0.3)
LATEST = 3.0
"""s by which a robot may set off late."""


@dataclass(frozen=True)
class Meeting:
    floor: Sequence[Box]
    trips: Sequence[tuple[Point, Point | None]]
    """Each robot's start and goal. One with no goal is idle."""
    limit: float = 120.0
    keys: Mapping[str, Any] = field(default_factory=dict)
    """Of the scenario."""
    charges: Sequence[float] = ()
    """If given, the robots' task is `recharge`."""


def hall(width: float) -> Meeting:
    return Meeting([(1, 1, 6, 4 + width)], [((1.6, 3), (5.4, 3)), ((5.4, 3), (1.6, 3))])


def crossing(width: float) -> Meeting:
    ends = [(3.5 + 1.8 * math.cos(a), 3.5 + 1.8 * math.sin(a)) for a in (0, 2.1, 4.2)]
    return Meeting([(1, 1, 5 + width, 6)], [((x, y), (7 - x, 7 - y)) for x, y in ends])


def doorway(width: float) -> Meeting:
    floor = [(1, 1.5, 3.4, 4.5), _passage(3, 4, width), (3.6, 1.5, 6, 4.5)]
    return Meeting(floor, [((1.8, 3), (5.2, 3)), ((5.2, 3), (1.8, 3))])


def corridor(width: float) -> Meeting:
    """Both are in it already."""
    return Meeting(_two_rooms(width), [((3.8, 3), (7.5, 3)), ((5.4, 3), (1.6, 3))])


def passage(width: float) -> Meeting:
    """A corridor that is just wide enough for two."""
    return Meeting([_passage(1, 8, width + 0.55)], [((2, 3), (7, 3)), ((6.5, 3), (1.5, 3))])


def chain(width: float) -> Meeting:
    """Two follow each other into one that has further to go back."""
    trips = [((3.2, 3), (7.5, 3.8)), ((4, 3), (7.5, 2.2)), ((5.2, 3), (1.6, 3))]
    return Meeting(_two_rooms(width), trips, 150)


def dead_end(width: float) -> Meeting:
    floor = [(1, 1.5, 3, 4.5), _passage(2, 6, width)]
    return Meeting(floor, [((3.6, 3), (5.5, 3)), ((5.2, 3), (1.6, 3))])


def idler(width: float) -> Meeting:
    """An idle robot stands at the end of a dead end, where another is sent."""
    return Meeting(dead_end(width).floor, [((2.2, 3), (5, 3)), ((5, 3), None)])


def junction(width: float) -> Meeting:
    """Three come from the arms of a T, each bound for the next arm."""
    floor = [_passage(1, 8, width), (4.5 - width / 2, 3, 4.5 + width / 2, 6.5)]
    trips = [((2.8, 3), (7, 3)), ((6.2, 3), (4.5, 5.5)), ((4.5, 4.7), (2, 3))]
    return Meeting(floor, trips, 180)


def home(width: float) -> Meeting:
    """Three are sent to one place in an alcove."""
    floor = [(1, 1, 4.5, 5), _passage(4, 6, width)]
    return Meeting(floor, [(start, (5.5, 3)) for start in ((2, 2), (2, 3), (2, 4))], 180)


def dock(width: float) -> Meeting:
    """Three low batteries, and one dock against a wall."""
    keys = {"dock": [4.1, 3.0], "battery": {"runtime": 900, "charge_time": 40}}
    trips = [(start, (4.1, 3)) for start in ((2, 2), (2, 3), (2, 4))]
    return Meeting([(1, 1, 4.5, 4 + width)], trips, 300, keys, (0.12, 0.2, 0.06))


KINDS: dict[str, Callable[[float], Meeting]] = {
    kind.__name__: kind
    for kind in (
        *(hall, crossing, doorway, corridor, chain, dead_end),
        *(idler, junction, home, dock, passage),
    )
}


class Outcome(NamedTuple):
    done: bool
    contacts: int
    flat: bool
    delay: float


def staged(meeting: Meeting, random: np.random.Generator, **keys: Any) -> Simulation:
    """Return the simulation of a meeting, with no task begun. Robots are in the order of trips."""
    names, robots = random.permutation(NAMES[: len(meeting.trips)]).tolist(), {}
    for i, (name, (start, _)) in enumerate(zip(names, meeting.trips, strict=True)):
        pose = np.add((*start, 0), random.uniform(-1, 1, 3) * (0.06, 0.06, math.pi))
        robots[name] = {"start": pose.tolist()}
        if meeting.charges:
            robots[name]["battery"] = {**meeting.keys["battery"], "charge": meeting.charges[i]}
    for name, own in zip(names, keys.pop("each", ()), strict=False):
        robots[name] |= own
    goals = {f"goal_{i}": list(goal) for i, (_, goal) in enumerate(meeting.trips) if goal}
    with TemporaryDirectory() as folder:
        scenario = {"places": goals, "time_limit": meeting.limit, **meeting.keys, **keys}
        site = make_site(map=_drawn(meeting.floor, Path(folder)), robots=robots, **scenario)
    sim = Simulation(site, Settings(), int(random.integers(2**31)), open_ended=True)
    sim.robots = {name: sim.robots[name] for name in names}  # the file has them sorted
    return sim


def played(sim: Simulation, meeting: Meeting, starts: Sequence[float]) -> Iterator[list[Task]]:
    """Start each robot's task at its time, and yield all tasks after each cycle until they end."""
    due = {i: starts[i] for i, (_, goal) in enumerate(meeting.trips) if goal}
    agents = list(sim.agents.values())
    tasks: list[Task] = []
    while sim.physics.time < meeting.limit and (due or any(t.status == "running" for t in tasks)):
        for i in [i for i, at in due.items() if at <= sim.physics.time]:
            task = "recharge" if meeting.charges else f"goto(goal_{i})"
            tasks.append(agents[i].pilot.executive.start(task))
            del due[i]
        sim.step()
        yield tasks


def prepared(kind: str, seed: int, loss: float) -> tuple[Simulation, Meeting, list[float]]:
    random = np.random.default_rng([seed, list(KINDS).index(kind)])
    meeting = KINDS[kind](random.uniform(0.75, 1.05))
    starts = random.uniform(0, LATEST, len(meeting.trips)).tolist()
    return staged(meeting, random, radio={"loss": loss}), meeting, starts


def run(case: tuple[str, int, float]) -> Outcome:
    sim, meeting, starts = prepared(*case)
    *_, tasks = played(sim, meeting, starts)
    longest = max(math.dist(start, goal) for start, goal in meeting.trips if goal)
    return Outcome(
        all(task.status == "done" for task in tasks),
        sum(player.physics.collisions for player in sim.robots.values()),
        any(frame.battery <= 0 for frame in sim.frames.values()),
        sim.physics.time - longest / sim.site.members()[0].robot.max_forward,
    )


def main() -> None:
    parser = seeded_parser(__doc__, runs=5)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    print("kind       loss   done  contacts  flat  median delay   (target: all, 0, 0)")
    for kind in options.kinds:
        for loss in LOSSES:
            outcomes = run_all(run, [(kind, seed, loss) for seed in seeds], options.workers)
            done, contacts, flat, delays = zip(*outcomes, strict=True)
            counts = f"{sum(done):3}/{len(done):<3} {sum(contacts):8} {sum(flat):5}"
            print(f"{kind:9} {loss:5.0%} {counts} {np.median(delays):11.0f} s", flush=True)


def _passage(left: float, right: float, width: float) -> Box:
    return left, 3 - width / 2, right, 3 + width / 2


def _two_rooms(width: float) -> list[Box]:
    return [(1, 1.5, 3, 4.5), _passage(2, 7, width), (6.2, 1.5, 8.2, 4.5)]


def _drawn(floor: Sequence[Box], folder: Path) -> Path:
    free = np.zeros((round(SIZE[1] / CELL), round(SIZE[0] / CELL)), bool)
    for box in floor:
        left, bottom, right, top = (round(edge / CELL) for edge in box)
        free[bottom:top, left:right] = True
    return write_map(folder, free, CELL)


if __name__ == "__main__":
    main()
