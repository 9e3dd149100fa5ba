"""Runs every benchmark in turn, each in a process of its own."""

import subprocess
import sys

BENCHMARKS = ("executive", "mission", "goto", "barn", "order", "fetch", "teaching")

for name in BENCHMARKS:
    print(f"\n## python -m bench.{name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"bench.{name}"], check=True)
