"""A launch prefix that keeps a node which refused its input from being restarted in vain.

`ros2 launch` restarts a process whatever its exit code. So the node runs in this very process,
which after a refusal lives on, idle, until a YAML file beside the scenario is saved.
"""

import gc
import os
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from heed.ros.endings import ENDINGS

REFUSED = 2
POLL = 0.5
"""s between two looks at the files."""


def main() -> None:
    del sys.argv[0]
    name = Path(sys.argv[0]).name
    folder = Path(os.environ.get("HEED_SCENARIO", "")).parent.absolute()
    read = _versions(folder)
    try:
        import_module(f"heed.ros.nodes.{name}").main()
        return
    except SystemExit as ending:
        if ending.code != REFUSED:
            raise
    gc.collect()  # takes the half-built node out of the ROS graph
    for number in ENDINGS:
        signal.signal(number, lambda *_: sys.exit(REFUSED))
    print(
        f"{name} is not running. It tries again when a YAML file in {folder} is saved.", flush=True
    )
    while _versions(folder) == read:
        time.sleep(POLL)
    sys.exit(REFUSED)


def _versions(folder: Path) -> dict[Path, int]:
    versions = {}
    for file in folder.glob("*.y*ml"):
        with suppress(OSError):  # an editor may be replacing it
            versions[file] = file.stat().st_mtime_ns
    return versions
