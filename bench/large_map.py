"""How long the worst cycle takes on a map of 100 m × 100 m at 5 cm, in the simulator.

The building is generated: a hundred rooms with doors at random, and some furniture. A cycle is all
of the agent: perception, the executive with its world, needs, emotions, curiosity and the guard.
Every cycle counts, the first too, and the garbage collector runs, after a freeze as in a ROS node.

Each mission runs twice, in a fresh process each time, so that no import is done ahead for it.

- As on a robot, jobs go to the real worker process, one at a time. A result stays there for as many
  simulated seconds as its job took. A cycle's CPU is that of all the process's threads, so it
  includes sending a job and receiving a result.
- As in the embedded simulator, jobs are done inline, so a cycle includes its plans.

A short run with no map never gets far, so "explore, grown" starts with a grid that already spans
the building, as if the robot had come from the far corner. It has to grow again from there.
In "goto, SLAM" all of the building arrives on `map` every 5 s, each time reaching 5 m further. Its
cycles include copying, comparing and reading the message, and a step of laying it, as on ROS.
"crossing" drives all the way from one corner to the other, and is not run inline.
SciPy is imported ahead for the patrol, which on a robot does so in curiosity's own node.
Memory is the peak of the agent's process, with the simulator, over that before the agent is made.
"""

import argparse
import gc
import multiprocessing
import resource
import time
from array import array
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import partial
from importlib import import_module
from itertools import count, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import yaml
from PIL import Image

from heed.agent import Agent
from heed.maps import Map
from heed.messages.maps import read_map
from heed.scenario import COLOURS
from heed.settings import Settings
from heed.sim.physics import Physics, stream
from heed.site import Site
from heed.worker import Worker
from heed.world.grid import Grid

TARGET = 0.025
"""s of CPU for a cycle, with jobs in the worker."""
CELL, SIDE, ROOM, WALL, DOOR, CUPBOARD = 0.05, 2000, 200, 3, 24, 16
"""m, and the rest in cells."""
START, FAR = (5.0, 5.0), (95.0, 95.0)
GROWN, SLAM, CROSSING = "explore, grown", "goto, SLAM", "crossing"
GOTO = {"tasks": ["goto(far)"], "places": {"far": FAR}, "dock": START}
PARCELS = {f"parcel{i}": {"at": (5 + 10 * i, 95 - 10 * i), "known": True} for i in range(10)}
MISSIONS: dict[str, dict[str, Any]] = {
    "goto": GOTO,
    "fetch": {"tasks": ["fetch(red)"], "objects": {"red": {"at": (5.0, 7.5)}}},
    "four searches": {"tasks": [f"fetch({colour})" for colour in COLOURS]},
    "ten fetches": {"tasks": [f"fetch({name})" for name in PARCELS], "objects": PARCELS},
    "explore": {"tasks": ["explore"], "knows_map": False},
    GROWN: {"tasks": ["explore"], "knows_map": False},
    SLAM: GOTO | {"knows_map": False},
    "be_curious": {"tasks": ["be_curious"]},
    "wander": {"tasks": ["wander"]},
    CROSSING: GOTO,
}
SLAM_CYCLES, SLAM_GROWTH = 100, 100
"""Cycles between two maps, and the cells by which each is wider and higher than the last."""
LONGEST = 1500.0
"""s that the crossing may take."""
_results: list[Any] = []
"""In the worker: the one that has yet to be fetched."""


class Figures(NamedTuple):
    """In s of CPU, bar the m driven and the MB."""

    median: float
    worst_thread: float
    worst: float
    longest_job: float
    driven: float
    memory: float


class Jobs(Executor):
    """Times each job. With a worker, it sends it and gives its result when a robot would."""

    def __init__(self, worker: Worker | None) -> None:
        self.longest = 0.0
        self._worker, self._busy_until = worker, 0.0
        self._queue: deque[tuple[Future[Any], Callable[[], Any]]] = deque()
        self._running: Future[Any] | None = None

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future, job = Future[Any](), partial(work, *args, **kwargs)
        if self._worker:
            self._queue.append((future, job))
        else:
            result, seconds = timed(job)
            self.longest = max(self.longest, seconds)
            future.set_result(result)
        return future

    def settle(self, now: float, until: float) -> None:
        """Do all the sending and receiving that falls within a cycle."""
        self._busy_until = max(self._busy_until, now)
        while self._worker and (self._running or self._queue) and self._busy_until < until:
            if self._running:
                self._running.set_result(self._worker.submit(fetch).result())
                self._running = None
            else:
                self._running, job = self._queue.popleft()
                seconds = self._worker.submit(keep, job).result()
                self.longest = max(self.longest, seconds)
                self._busy_until += seconds


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    began = time.process_time()
    return job(), time.process_time() - began


def keep(job: Callable[[], Any]) -> float:
    result, seconds = timed(job)
    _results.append(result)
    return seconds


def fetch() -> Any:
    return _results.pop()


def slam(grid: Grid, floor: Map) -> Iterator[Callable[[], object]]:
    """Yield what each cycle has to do about the maps that arrive."""
    occupancy, newest = floor.occupied * np.int8(100), array("b")
    steps: Iterator[None] = iter(())

    def arrive(sent: bytes, info: SimpleNamespace) -> None:
        nonlocal newest, steps
        if (data := array("b", sent)) != newest:
            newest, message = data, SimpleNamespace(info=info, data=data)
            steps = grid.charting(read_map(message), complete=False)

    for side in count(SIDE, SLAM_GROWTH):
        corner = SimpleNamespace(position=SimpleNamespace(x=0.0, y=0.0))
        info = SimpleNamespace(width=side, height=side, resolution=CELL, origin=corner)
        yield partial(arrive, np.pad(occupancy, (0, side - SIDE)).tobytes(), info)
        yield from repeat(partial(next, steps, None), SLAM_CYCLES - 1)


def peak_memory() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def build(folder: Path, seed: int) -> None:
    """Write the building's map. The middle of every room is clear."""
    random, free = np.random.default_rng(seed), np.ones((SIDE, SIDE), bool)
    for side in (free, free.T):
        for wall in range(0, SIDE, ROOM):
            side[wall : wall + WALL] = False
            for room in range(0, SIDE, ROOM) if wall else ():
                door = room + random.integers(DOOR, ROOM - 2 * DOOR)
                side[wall : wall + WALL, door : door + DOOR] = True
        side[-WALL:] = False
    for corner in np.ndindex(SIDE // ROOM, SIDE // ROOM):
        row, column = np.multiply(corner, ROOM) + random.integers(DOOR, ROOM // 4, 2)
        free[row : row + CUPBOARD, column : column + CUPBOARD] = False
    Image.fromarray(free[::-1] * np.uint8(254)).save(folder / "map.pgm")
    keys = {"image": "map.pgm", "resolution": CELL, "origin": [0, 0, 0], "negate": 0}
    thresholds = {"occupied_thresh": 0.65, "free_thresh": 0.196}
    (folder / "map.yaml").write_text(yaml.safe_dump(keys | thresholds))


def run(folder: Path, mission: str, seconds: float, seed: int, *, inline: bool) -> Figures:
    scenario = folder / "scenario.yaml"
    scenario.write_text(yaml.safe_dump({"map": "map.yaml", "start": START} | MISSIONS[mission]))
    site, settings = Site.load(scenario), Settings()
    worker = None if inline else Worker(preload="heed.world.distances")
    jobs, physics = Jobs(worker), Physics(site, settings.sim, seed)
    if mission in ("be_curious", "wander"):
        import_module("scipy.sparse.csgraph")
    memory = peak_memory()
    agent = Agent(site, settings, jobs, stream(seed, "curiosity"))
    grid, period = agent.pilot.world.grid, 1 / settings.executive.rate
    if mission == GROWN:
        for corner in (FAR, np.add(START, 5)):
            grid.feel(np.array([corner]), 0.0)
    chores = slam(grid, site.map) if mission == SLAM and site.map else repeat(lambda: None)
    gc.freeze()
    cycles = []
    while physics.time < seconds and not agent.pilot.jobs_done:
        now, chore = physics.time, next(chores)
        readings = physics.sense(image=agent.wants_image(now))
        thread, process = time.thread_time(), time.process_time()
        cycle = agent.step(now, readings, outcomes=physics.outcomes())
        chore()
        thread = time.thread_time() - thread
        jobs.settle(now, now + period)
        cycles.append((thread, time.process_time() - process))
        physics.serve(cycle.decision.requests, cycle.decision.cancels)
        physics.advance(cycle.guard.command, period)
    if worker:
        worker.shutdown()
    if failed := [task for task in agent.pilot.report() if task.status == "failed"]:
        raise RuntimeError(f"{mission}: {failed[0].reason}")
    if mission == CROSSING and not agent.pilot.jobs_done:
        raise RuntimeError(f"{mission}: not there after {seconds:g} s")
    worst_thread, worst = np.max(cycles, axis=0)
    median, memory = np.median(cycles, axis=0)[1], peak_memory() - memory
    return Figures(median, worst_thread, worst, jobs.longest, physics.distance, memory)


def run_afresh(*case: Any, inline: bool) -> Figures:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(run, *case, inline=inline).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="simulated, of each mission")
    parser.add_argument("--missions", nargs="+", choices=MISSIONS, default=list(MISSIONS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-inline", action="store_true", help="run only as on a robot")
    options = parser.parse_args()
    print(f"| Mission | Driven | Median cycle | Worst cycle (target {TARGET * 1e3:g} ms) ", end="")
    print("| Worst without sending | Longest job | Memory | Worst with plans inline |")
    print("|---" * 8 + "|")
    with TemporaryDirectory() as folder:
        build(Path(folder), options.seed)
        for mission in options.missions:
            seconds = LONGEST if mission == CROSSING else options.seconds
            case = Path(folder), mission, seconds, options.seed
            robot, inline = run_afresh(*case, inline=False), ""
            if mission != CROSSING and not options.no_inline:
                inline = f"{run_afresh(*case, inline=True).worst:.2f} s"
            cycles = (f"{s * 1e3:.1f} ms" for s in (robot.median, robot.worst, robot.worst_thread))
            print(
                f"| {mission} | {robot.driven:.0f} m | {' | '.join(cycles)} "
                f"| {robot.longest_job:.1f} s | {robot.memory:.0f} MB | {inline} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
