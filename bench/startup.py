"""How soon `heed` answers: its help, each command's help, and `check` of each kind of file.

Each is a new process, from its start to its end, with bytecode cached as after an installation.
The figures are medians, of the wall clock and of CPU time; on a busy machine only the second holds.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.main import get_group

from heed.cli.main import app
from heed.executive.weights import Weights
from heed.shipped import CONFIG, shipped
from heed.teaching.course import Course

TARGET = 0.3
"""s, for `heed --help` and `heed check`."""


def answer(arguments: list[str], cache: Path) -> tuple[float, float]:
    """Return the s of wall clock and of CPU that a run of Python takes."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(cache), "PYTHONDONTWRITEBYTECODE": ""}
    began, used = time.perf_counter(), _children_cpu()
    subprocess.run([sys.executable, *arguments], env=environment, check=True, capture_output=True)
    return time.perf_counter() - began, _children_cpu() - used


def typical(arguments: list[str], cache: Path, runs: int) -> tuple[float, float]:
    """Return the medians of some runs, after one that fills the cache."""
    _, *timed = (answer(arguments, cache) for _ in range(1 + runs))
    wall, cpu = map(statistics.median, zip(*timed, strict=True))
    return wall, cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        weights, cache = Path(folder) / "weights.yaml", Path(folder) / "bytecode"
        Course(Weights()).save(weights)
        files = {
            "a task file": CONFIG / "examples" / "delivery.yaml",
            "a scenario with a map": shipped("scenarios")["demo"],
            "a profile": shipped("robots")["burger"],
            "weights": weights,
        }
        cases = {"heed --help": ["-m", "heed", "--help"]}
        cases |= {f"heed check, {k}": ["-m", "heed", "check", str(f)] for k, f in files.items()}
        targeted = set(cases)
        cases["Python with NumPy, pydantic and Typer"] = ["-c", "import numpy,pydantic.main,typer"]
        times = {name: typical(arguments, cache, options.runs) for name, arguments in cases.items()}
        helps = (["-m", "heed", name, "--help"] for name in get_group(app).commands)
        times["the slowest command's --help"] = max(typical(each, cache, 1) for each in helps)
    for name, (wall, cpu) in times.items():
        target = f" (target {TARGET:g} s)" if name in targeted else ""
        print(f"{name:40}{wall:6.2f} s, {cpu:5.2f} s of CPU{target}")


if __name__ == "__main__":
    main()
