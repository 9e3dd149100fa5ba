"""One simulated robot lives for 24 hours in one process, with the default settings.

In the shipped flat, among two walkers, it is given 1,000 tasks of every shipped kind at random
times. They run side by side, queue or replace each other, and some are paused or stopped. Objects
are moved behind its back. It suffers 500 troubles: every fault of the simulated body, takeovers by
a joypad that is pushed anywhere, emergency stops and pauses. Its software is never killed, which
would hide any growth in memory; `bench.soak.dds` does that. `checks.py` defines the four checks.

Models train in this very process, where on a robot they have one that ends. The allocator keeps the
most that any training has needed, so it is asked for its free pages before memory is judged. What
the process held before that is shown too.
"""

import argparse
import ctypes
import gc
import os
import sys
import time
from collections import Counter, deque
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.soak.campaign import Campaign
from bench.soak.checks import DRAIN, LEAST_DRAIN, MOST_MEGABYTES, MOST_OBJECTS, WARM_UP, megabytes
from bench.soak.life import Life

SAMPLES = 24


def census() -> tuple[int, Counter[str]]:
    """Return how many objects there are, and the items in each attribute of Heed's classes."""
    gc.collect()
    objects, items = gc.get_objects(), Counter[str]()
    for each in objects:
        if str(type(each).__module__).startswith("heed."):
            for name, value in getattr(each, "__dict__", {}).items():
                if isinstance(value, list | dict | set | deque):
                    items[f"{type(each).__name__}.{name}"] += len(value)
    return len(objects), items


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=24.0)
    parser.add_argument("--tasks", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    campaign = Campaign.draw(3600 * options.hours, options.tasks, options.seed)
    with TemporaryDirectory() as folder:
        life = Life(campaign, Path(folder), options.seed)
    physics, findings = life.sim.physics, life.findings
    kept, sizes, counts, warm = [], [], [], Counter[str]()
    for sample in range(SAMPLES):
        life.live(campaign.seconds * (sample + 1) / SAMPLES)
        objects, items = census()
        warm = items if sample <= WARM_UP * SAMPLES else warm
        kept.append(megabytes(os.getpid()))
        ctypes.CDLL(None).malloc_trim(0)
        sizes.append(megabytes(os.getpid()))
        counts.append(objects)
        print(
            f"{physics.time / 3600:5.2f} h: {len(life.open)} open, {findings}; "
            f"{physics.distance:.0f} m, charge {physics.battery:.2f}; "
            f"{sizes[-1]:.1f} MB of {kept[-1]:.1f}, {objects} objects, "
            f"{time.process_time():.0f} s of CPU",
            file=sys.stderr,
        )
    life.drain(campaign.seconds + max(DRAIN * campaign.seconds, LEAST_DRAIN))
    print(f"The longest wait of a task for a robot that stood still: {life.watch.longest:.0f} s")
    print("Items gained since warm:", *(f"{k} {n}," for k, n in (items - warm).most_common(12)))
    print(f"MB with the allocator's free pages: {min(kept):.1f} to {max(kept):.1f}")
    findings.weigh("MB", sizes, MOST_MEGABYTES)
    findings.weigh("objects", counts, MOST_OBJECTS)
    findings.report()
    sys.exit(not findings.clean)


main()
