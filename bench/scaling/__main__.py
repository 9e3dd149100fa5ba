"""Time and peak memory of the commands and the Python API, at a usual size and at ten times that.

A simulated Waffle Pi fetches known objects in a hall, while a task of many chores reads many
signals. One dimension of `inputs.Size` grows at a time, for each job that depends on it, and a cell
gives the ratio of time and then that of memory. Linear growth is 10.

Each job is done once, in a fork of a process that has already done it on other files, so imports
are left out; `bench.startup` has those. Time is CPU time, with that of any workers. Memory is the
peak of the job's own process, over what it held at the start.

Not measured are `heed demo`, which takes no input; `heed tune`, which plays `heed/Mission-v0` for
as long as it is told; `heed console` and `heed teach`, which serve until they are ended; and the
commands for a running robot. The workers of `heed eval` are new processes, and do import.
"""

import argparse
import gc
import os
import re
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import gymnasium
import numpy as np
import torch
from py_trees.common import Status
from typer.testing import CliRunner

import heed
from bench.scaling import inputs
from bench.scaling.inputs import Size
from heed.bags.reading.bag import Bag
from heed.bags.reading.figures import figures
from heed.bags.reading.topics import find
from heed.cli.main import app
from heed.executive.record import Record
from heed.explanation import explain

FACTOR = 10
CYCLES = 200
LEAST_MEMORY = 1.0
"""MB; less than this is noise, and counts as this much."""


class Job(NamedTuple):
    work: Callable[[Size], object]
    along: str
    """The fields of `Size` that it depends on."""
    needs: str = ""
    """The bag that must be there first, with the files that come with it."""


def command(line: str, *, ends_with: int = 0) -> Callable[[Size], None]:
    def run(size: Size) -> None:
        words = line.format(late=size.bag - 1).split()
        ran = CliRunner().invoke(app, words, catch_exceptions=False)
        assert ran.exit_code in (0, ends_with), f"heed {line}: {ran.output}"

    return run


def chores() -> heed.Executive:
    executive = heed.Executive.load("tasks.yaml")
    executive.start("chores")
    return executive


def cycles(size: Size) -> None:
    executive = chores()
    for number in range(CYCLES):
        executive.step(number / 20, {f"s{number % size.signals}": 1.0})


def ticks(size: Size) -> None:
    clock, executive = iter(np.arange(CYCLES) / 20).__next__, heed.Executive.load("tasks.yaml")
    leaf = heed.ExecutiveLeaf(executive, "chores", clock=clock, sense=dict, act=lambda _: None)
    for _ in range(CYCLES // 2):
        leaf.tick_once()
    assert leaf.status == Status.RUNNING


def explanation(size: Size) -> object:
    return explain(Record.of(chores().step(0.0, {"s0": 1.0})), "wait").lines()


def simulation() -> heed.Simulation:
    return heed.Simulation.load("site.yaml", settings=inputs.FULL_WIDTH)


def reading(size: Size) -> object:
    with Bag("run") as bag:
        return figures(bag, topics := find(bag)), sum(1 for _ in bag.decoded([topics.scan]))


def episode(size: Size) -> None:
    world = gymnasium.make("heed.tuning.environment:heed/Mission-v0", scenario="site.yaml")
    world.reset(seed=0)
    while not any(world.step(np.zeros_like(world.action_space.sample()))[2:4]):
        pass


JOBS = {
    "heed check": Job(command("check site.yaml"), "nodes signals area objects"),
    "heed sim --record": Job(
        command("sim site.yaml --record again", ends_with=1), "nodes signals beams objects bag"
    ),
    "heed sim --animation": Job(
        command("sim site.yaml --animation run.gif", ends_with=1), "nodes area objects"
    ),
    "heed eval": Job(command("eval site.yaml --seeds 2", ends_with=1), "area"),
    "heed replay": Job(command("replay run"), "nodes signals area beams objects bag", "run"),
    "heed replay --report": Job(
        command("replay run --report run.html --csv run.csv"), "nodes signals area bag", "run"
    ),
    "heed replay --task": Job(
        command("replay run --task explore", ends_with=1), "area beams", "run"
    ),
    "heed explain": Job(command("explain run --at {late}"), "nodes signals objects bag", "run"),
    "heed curiosity": Job(command("curiosity learned.npz"), "area bag", "run"),
    "heed learn": Job(command("learn lesson --out out.yaml"), "nodes signals lesson", "lesson"),
    "heed weights": Job(command("weights lesson.yaml"), "nodes signals lesson", "lesson"),
    "Executive.load, start": Job(lambda _: chores(), "nodes signals"),
    "Executive.step": Job(cycles, "nodes signals"),
    "ExecutiveLeaf": Job(ticks, "nodes signals"),
    "explain": Job(explanation, "nodes signals"),
    "Simulation.load": Job(lambda _: simulation(), "nodes signals area beams pixels objects"),
    "Simulation.run": Job(lambda _: simulation().run(), "nodes signals area beams pixels objects"),
    "Simulation, teach=True": Job(lambda size: inputs.teach(size, "live"), "nodes signals lesson"),
    "before_and_after": Job(
        lambda _: heed.before_and_after("site.yaml", "lesson.yaml", "both.png"), "nodes", "lesson"
    ),
    "Replay.arrays": Job(lambda _: heed.Replay("run").arrays(), "nodes signals bag", "run"),
    "Bag": Job(reading, "beams bag", "run"),
    "heed/Mission-v0": Job(episode, "nodes area"),
}


def prepare(name: str, size: Size) -> None:
    """Write what a job needs into the current folder, unless it is there."""
    if not Path("site.yaml").exists():
        inputs.write_site(size)
    if (needs := JOBS[name].needs) and not Path(needs).exists():
        inputs.record() if needs == "run" else inputs.teach(size, needs)


def cost(name: str, size: Size) -> tuple[float, float]:
    """Return a job's s of CPU, and the MB by which it raised the peak of this process."""

    def used() -> np.ndarray:
        own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        return np.array([sum(own[:2]) + sum(workers[:2]), int(peak) / 1024])

    before = used()
    JOBS[name].work(size)
    seconds, memory = used() - before
    return seconds, max(memory, LEAST_MEMORY)


def forked(work: Callable[..., Any], *arguments: object) -> Any:
    gc.freeze()  # or a collection would copy every page
    with ProcessPoolExecutor(1, get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


def row(name: str, root: Path) -> str:
    def enter(folder: str, size: Size) -> None:
        (root / folder).mkdir(exist_ok=True)
        os.chdir(root / folder)
        forked(prepare, name, size)

    def measure(folder: str, size: Size) -> np.ndarray:
        enter(folder, size)
        return np.array(forked(cost, name, size))

    enter("warm-up", small := Size(nodes=10, signals=10, area=40, lesson=5, bag=2))
    JOBS[name].work(small)
    usual, cells = measure("usual", Size()), dict.fromkeys(Size._fields, "")
    for field in JOBS[name].along.split():
        large = Size()._replace(**{field: FACTOR * getattr(Size(), field)})
        cells[field] = "{:.1f} / {:.1f}".format(*measure(field, large) / usual)
    return f"| `{name}` | {1e3 * usual[0]:,.0f} | {usual[1]:.0f} | {' | '.join(cells.values())} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="do only the jobs with one in their name")
    words = parser.parse_args().words or [""]
    cv2.setNumThreads(0)  # threads do not survive a fork
    torch.set_num_threads(1)
    sizes = (f"{field} {value:,}" for field, value in Size()._asdict().items())
    print(f"| Job | ms | MB | {' | '.join(sizes)} |\n{'|---' * (3 + len(Size()))}|")
    with tempfile.TemporaryDirectory() as folder:
        for name in JOBS:
            if any(word in name for word in words):
                print(row(name, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
