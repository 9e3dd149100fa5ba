"""Runs every benchmark that needs no ROS, each in a process of its own."""

import subprocess
import sys

BENCHMARKS = (
    "executive",
    "mission",
    "goto",
    "barn",
    "order",
    "fetch --first-seed 1000",
    "teaching",
    "energy --runs 12",
)

for name in BENCHMARKS:
    print(f"\n## python -m bench.{name}\n", flush=True)
    subprocess.run([sys.executable, "-m", *f"bench.{name}".split()], check=True)
