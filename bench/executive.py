"""A decision cycle against a py_trees tick that makes the same choice.

Both sides get the same problem and the same number of nodes: tasks of nine behaviours each. Every
behaviour has a signal of its own, which is both its condition (above 0.5, so about half are
released) and its stimulus, and the most active one drives. In every cycle a tenth of the signals
change and every condition is looked at. The py_trees tree does the least that this needs: one leaf
reads, compares and bids for each behaviour, with no blackboard, and only the winner is run. Heed
also runs the losers on their clocks, and stops those whose conditions fall.

Cycles of the two alternate, the winners must agree in each, and the medians are compared.
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import py_trees
import yaml
from py_trees.common import Status

import heed

TARGETS = {100: 4.0, 1_000: 10.0, 10_000: None}
TASK_SIZE = 9

Weights = dict[str, dict[str, float]]
Chooser = Callable[[float, dict[str, float]], str | None]


class Drive(heed.Behaviour):
    def update(self) -> Status:
        self.propose(forward=0.1, turn=0.0)
        return Status.RUNNING


def heed_chooser(weights: Weights) -> Chooser:
    schemas: dict[str, object] = {}
    for task, steps in weights.items():
        schemas[task] = {"steps": [{"task": n, "when": n, "weight": w} for n, w in steps.items()]}
        for name in steps:
            leaf = {"behaviour": f"{__name__}:Drive", "claims": ["forward", "turn"]}
            schemas[name] = leaf | {"stimuli": {name: 1.0}}
    signals = [name for steps in weights.values() for name in steps]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tasks.yaml"
        path.write_text(yaml.dump({"signals": signals, "schemas": schemas}, Dumper=yaml.CDumper))
        executive = heed.Executive.load(path, margin=0.0)
    for task in weights:
        executive.start(task)
    return lambda now, changed: executive.step(now, changed).winners.get("forward")


class Auction:
    def __init__(self) -> None:
        self.signals: dict[str, float] = {}
        self.best = 0.0
        self.winner: str | None = None
        self.command = (0.0, 0.0)


class Bid(py_trees.behaviour.Behaviour):
    def __init__(self, name: str, weight: float, auction: Auction) -> None:
        super().__init__(name)
        self.weight, self.auction = weight, auction

    def update(self) -> Status:
        auction = self.auction
        signal = auction.signals[self.name]
        if signal > 0.5 and signal + self.weight > auction.best:
            auction.best, auction.winner = signal + self.weight, self.name
        return Status.SUCCESS


def py_trees_chooser(weights: Weights) -> Chooser:
    auction, sequence = Auction(), py_trees.composites.Sequence
    tasks = [
        sequence(task, True, [Bid(name, weight, auction) for name, weight in steps.items()])
        for task, steps in weights.items()
    ]
    root = sequence("root", True, tasks)

    def choose(now: float, changed: dict[str, float]) -> str | None:
        auction.signals.update(changed)
        auction.best, auction.winner = 0.0, None
        root.tick_once()
        auction.command = (0.1 if auction.winner else 0.0, 0.0)
        return auction.winner

    return choose


def measure(nodes: int, cycles: int) -> list[float]:
    """Return the median seconds that a cycle takes in Heed and in py_trees."""
    rng = random.Random(nodes)
    weights = {
        f"task{i}": {f"leaf{i}_{j}": rng.uniform(0.1, 1.0) for j in range(TASK_SIZE)}
        for i in range(nodes // (TASK_SIZE + 1))
    }
    names = [name for steps in weights.values() for name in steps]
    choosers = heed_chooser(weights), py_trees_chooser(weights)
    times: list[list[float]] = [[] for _ in choosers]
    for cycle in range(cycles):
        changed = {
            n: rng.random() for n in (rng.sample(names, len(names) // 10) if cycle else names)
        }
        winners = set()
        for choose, taken in zip(choosers, times, strict=True):
            began = time.perf_counter()
            winners.add(choose(0.05 * cycle, changed))
            taken.append(time.perf_counter() - began)
        if len(winners) > 1:
            raise RuntimeError(f"the choices differ in cycle {cycle}: {winners}")
    return [statistics.median(taken) for taken in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=500)
    cycles = parser.parse_args().cycles
    print("| nodes | Heed | py_trees | ratio | target |\n|---|---|---|---|---|")
    for nodes, target in TARGETS.items():
        ours, theirs = measure(nodes, cycles)
        row = f"{nodes:,} | {ours * 1e3:.3f} ms | {theirs * 1e3:.3f} ms | {theirs / ours:.1f}×"
        print(f"| {row} | {f'{target:g}×' if target else ''} |")


if __name__ == "__main__":
    main()
