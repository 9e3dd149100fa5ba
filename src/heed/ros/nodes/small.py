"""The small form: any of the nodes but the guard, in one process. `small perception,executive`.

They share Python, its libraries and DDS, which are most of a node's memory. Each keeps a thread of
its own, so one that waits for the disk or for OpenCV holds no other up.
"""

import ctypes
import sys
from importlib import import_module

from rclpy.utilities import remove_ros_args

from heed.errors import unknown
from heed.ros.host import run

USUAL = ("monitor", "curiosity", "emotion", "motivation", "perception", "executive")
NODES = ("console", "recorder", "joypad", *USUAL)
"""In the order of starting. The executive takes up its tasks only once no other has refused."""
TURN = 0.001
"""s for which a busy thread keeps Python from one that is waiting."""
M_ARENA_MAX, M_MMAP_THRESHOLD = -8, -3
HEAP = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 256 * 1024}
"""For glibc, which would keep what is freed: the threads share one heap, and a block as large as an
image or a grid stays out of it."""


def main() -> None:
    names = ",".join(remove_ros_args()[1:]).replace(",", " ").split() or USUAL
    for name in set(names) - set(NODES):
        print(unknown("node of the small form", name, NODES), file=sys.stderr)
        sys.exit(2)
    sys.setswitchinterval(TURN)
    for option, value in HEAP.items():
        ctypes.CDLL(None).mallopt(option, value)
    # Only those that are asked for are imported.
    modules = {name: import_module(f"heed.ros.nodes.{name}") for name in NODES if name in names}
    run(*(getattr(module, f"{name.title()}Node") for name, module in modules.items()))
