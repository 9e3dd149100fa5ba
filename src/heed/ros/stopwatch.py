"""How long the executive has waited for something outside it."""

import time
from typing import Any

from heed.ros.host import Host


class Stopwatch:
    """Goes by the slower of ROS time and the wall's.

    A slow simulation thus gets all its time, and a fast one does not hurry DDS or a person.
    """

    def __init__(self, node: Host[Any]) -> None:
        self._node = node
        self.restart()

    def restart(self) -> None:
        self._wall, self._ros = time.monotonic(), self._node.now()

    @property
    def seconds(self) -> float:
        return min(time.monotonic() - self._wall, abs(self._node.now() - self._ros))
