"""The small form: any of the nodes but the guard, in one process. `small perception,executive`.

They share Python, its libraries and DDS, which are most of a node's memory. Each keeps a thread of
its own, so one that waits for the disk or for OpenCV holds no other up.
"""

import sys
from importlib import import_module

from rclpy.utilities import remove_ros_args

from heed.errors import unknown
from heed.ros.heap import keep_heap_small
from heed.ros.host import run

USUAL = ("monitor", "curiosity", "emotion", "motivation", "perception", "executive")
NODES = ("console", "recorder", "joypad", *USUAL)
"""In the order of starting. The executive takes up its tasks only once no other has refused."""
TURN = 0.001
"""s for which a busy thread keeps Python from one that is waiting."""


def main() -> None:
    names = ",".join(remove_ros_args()[1:]).replace(",", " ").split() or USUAL
    for name in set(names) - set(NODES):
        print(unknown("node of the small form", name, NODES), file=sys.stderr)
        sys.exit(2)
    sys.setswitchinterval(TURN)
    keep_heap_small()
    # Only those that are asked for are imported.
    modules = {name: import_module(f"heed.ros.nodes.{name}") for name in NODES if name in names}
    run(*(getattr(module, f"{name.title()}Node") for name, module in modules.items()))
