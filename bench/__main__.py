"""Runs benchmarks, each in a process of its own, and writes their figures to docs/performance.md.

    python -m bench                       all of them, which takes hours
    python -m bench goto barn             just these
    python -m bench goto -- --runs 8      with further options, which the page then shows

The page is written after each. One that fails, or cannot run here, keeps its figures and gets a
note. Ctrl-C passes over the running one, and a second Ctrl-C stops.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from bench import page
from bench.catalogue import BENCHMARKS, Benchmark

ROOT = Path(__file__).resolve().parents[1]
PAGE = Path("docs", "performance.md")
ROS = Path(".ros", "setup.bash")
GRACE = 3.0
"""s after a Ctrl-C in which another one stops the whole run."""


def execute(command: str, environment: Mapping[str, object]) -> tuple[int, str]:
    """Return a shell command's exit status, and what it printed."""
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    # Not a pipe, which the orphans of a killed benchmark would hold open.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output:
        process = subprocess.Popen(["bash", "-c", command], env=variables, stdout=output)
        try:
            process.wait()
        finally:
            process.wait()  # after Ctrl-C, it has its own processes to end
            output.seek(0)
            print(printed := output.read(), end="", flush=True)
    return process.returncode, printed


def measure(name: str, benchmark: Benchmark, options: Sequence[str]) -> str | None:
    """Run a benchmark and rewrite its part of the page. Return what went wrong, if anything."""
    call = f"-m bench.{benchmark.call} {shlex.join(options)}".strip()
    own = f"exec {shlex.quote(sys.executable)}"
    python = f"source {ROS} && exec python" if benchmark.ros else own
    gazebo = Path(os.environ.get("HEED_GAZEBO", ".gazebo/jetty")).absolute()
    print(f"\n## {name}: python {call}\n", flush=True)
    machine, began, output = page.machine(), time.monotonic(), ""
    mishap: str | None
    if benchmark.ros and not ROS.exists():
        mishap = "could not run without ROS, which `make ros` builds"
    elif benchmark.gazebo and not gazebo.exists():
        mishap = "could not run without Gazebo, which `make gazebo` installs"
    else:
        environment = {"HEED_GAZEBO": gazebo, "PYTHONUNBUFFERED": 1, "PYTHONUTF8": 1}
        status, output = execute(f"{python} {call}", environment)
        mishap = f"failed with exit status {status}" if status else None
        mishap = mishap or (None if output.strip() else "printed nothing")
    seconds = time.monotonic() - began
    took = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
    outcome = f"**{mishap}** at the last try," if mishap else f"took {took}"
    page.record(PAGE, name, f"`python {call}` {outcome} on {machine}.", output, passed=not mishap)
    return mishap


def main(words: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(f"{name:24}bench.{each.call}" for name, each in BENCHMARKS.items()),
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    cut = words.index("--") if "--" in words else len(words)
    names, options = parser.parse_args(words[:cut]).names or list(BENCHMARKS), words[cut + 1 :]
    for name in names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; --help lists them")
        if not page.part(name).search(PAGE.read_text("utf-8")):
            parser.error(f"{PAGE} needs the lines '<!-- {name} -->' and '<!-- end -->'")
    mishaps: dict[str, str | None] = dict.fromkeys(names, "was not reached")
    try:
        for name in names:
            try:
                mishaps[name] = measure(name, BENCHMARKS[name], options)
            except KeyboardInterrupt:
                mishaps[name] = "was interrupted"
                print(f"\nPassing over {name}. Press Ctrl-C again to stop.", file=sys.stderr)
                time.sleep(GRACE)
    except KeyboardInterrupt:
        pass
    left = [name for name, mishap in mishaps.items() if mishap]
    print(f"\n{len(mishaps) - len(left)} of {len(mishaps)} have new figures in {PAGE}.")
    if left:
        told = "".join(f"{name} {mishaps[name]}.\n" for name in left)
        again = shlex.join(["python", "-m", "bench", *left, *words[cut:]])
        sys.exit(f"{told}To run those again: {again}")


if __name__ == "__main__":
    os.chdir(ROOT)
    main(sys.argv[1:])
