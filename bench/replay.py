"""How fast a bag replays, in how much memory, and how soon `heed explain` answers.

The simulator records a patrol among walkers, with recharging and takeovers: once for an hour, and
once for six minutes. Each replay runs in a process of its own. Its speed is the bag's duration
over the CPU time of opening and replaying it, without imports; its memory is the process's peak.
The shadow of a recorded run has one setting changed, and includes the unchanged control beside
it. `heed explain` is timed as a whole command, by the wall clock, at five times across the hour.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from heed.errors import InputError
from heed.shipped import CONFIG

SCENARIO = """
map: {map}
start: [1.0, 0.9, 0.0]
dock: [1.0, 0.9]
places: {{kitchen: [2.2, 5.1], study: [7.3, 1.6], bedroom: [7.0, 4.0]}}
walkers:
  - {{path: [[1.3, 2.6], [3.4, 2.6]], speed: 0.3, pause: [2, 20]}}
  - {{path: [[6.6, 0.7], [6.6, 2.5]], speed: 0.3, pause: [5, 30]}}
battery: {{runtime: 1800, charge_time: 200}}
schemas: [watch.yaml]
tasks: [keep_watch]
time_limit: {seconds}
"""
TASKS = """
schemas:
  keep_watch:
    repeat: true
    sequence:
      - {task: goto(kitchen), else: skip}
      - {task: goto(study), else: skip}
      - {task: goto(bedroom), else: skip}
"""
TAKEOVERS = (100.0, 1900.0)
"""s at which a person turns the robot on the spot, for two seconds."""
SHADOW = {"settings": {"executive.margin": 0.5}}


def record(bag: Path, seconds: float) -> None:
    from heed import Simulation

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "watch.yaml").write_text(TASKS)
        scenario = Path(folder, "patrol.yaml")
        scenario.write_text(SCENARIO.format(map=CONFIG / "maps/flat.yaml", seconds=seconds))
        sim = Simulation.load(scenario, record=bag)
        while not sim.done:
            held = any(0 <= sim.physics.time - start < 2 for start in TAKEOVERS)
            sim.step((0.0, 0.8) if held else None)
        sim.close()


def measure(bag: Path, options: dict) -> tuple[float, float, float | None]:
    """Return the multiple of real time, the peak MB and the agreement."""
    from heed import Replay

    began = time.process_time()
    summary = Replay(bag, **options).summary
    speed = summary.duration / (time.process_time() - began)
    return speed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, summary.unparted


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def explain_seconds(bag: Path, at: float) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "heed", "explain", str(bag), "--at", str(at)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def compare(short: Path, long: Path, seconds: float) -> None:
    for name, options in (("exact", {}), ("shadow with its control", SHADOW)):
        _, least, _ = apart(measure, short, options)
        speed, most, agreement = apart(measure, long, options)
        print(f"{name}: {speed:.0f}× real time (target 100×), agreement {agreement:.4f}")
        growth = 100 * (most / least - 1)
        print(f"  {least:.0f} MB, then {most:.0f} MB: {growth:+.0f} % (target 20 % at most)")
    slowest = max(explain_seconds(long, share * seconds) for share in (0, 0.25, 0.5, 0.75, 0.999))
    print(f"heed explain: {slowest:.2f} s at most (target 2 s)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="of the long bag")
    parser.add_argument("--long", type=Path, help="keep the long bag here, or use the one that is")
    parser.add_argument("--short", type=Path, help="the same for the bag of a tenth of that")
    parser.add_argument("bags", type=Path, nargs="*", help="other robots' bags, to run in shadow")
    options = parser.parse_args()
    seconds = 60 * options.minutes
    with tempfile.TemporaryDirectory() as folder:
        short, long = options.short or Path(folder, "short"), options.long or Path(folder, "long")
        for bag, length in ((short, seconds / 10), (long, seconds)):
            if not bag.exists():
                apart(record, bag, length)
        compare(short, long, seconds)
    for bag in options.bags:
        try:
            speeds = [apart(measure, bag, given)[0] for given in ({}, {"tasks": ["explore"]})]
        except InputError:
            print(f"{bag.name}: refused")
        else:
            print(f"{bag.name}: {speeds[0]:.0f}×, and {speeds[1]:.0f}× exploring (target 100×)")


if __name__ == "__main__":
    main()
