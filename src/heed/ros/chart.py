"""Seeds the grid from the `map` topic, where the scenario names no map of its own."""

from typing import Any

import numpy as np
from nav_msgs.msg import OccupancyGrid

from heed.errors import InputError
from heed.messages.maps import read_map
from heed.ros import topics
from heed.ros.host import Host
from heed.world.world import World

RETRY = 0.5
"""s between looks at whether the robot has been localised."""


class Chart:
    """A map waits until the robot is localised: odometry's frame is not the map's."""

    def __init__(self, node: Host[Any], world: World, frame: str) -> None:
        self._world, self._frame, self._logger = world, frame, node.get_logger()
        self._waiting: OccupancyGrid | None = None
        self._laid: Any = None
        if node.site.map is None:
            node.listen(topics.MAP, self._on_map)
            node.every(RETRY, self._lay)

    def _on_map(self, message: OccupancyGrid) -> None:
        if message.header.frame_id.lstrip("/") == self._frame and message.data != self._laid:
            self._waiting = message
            self._lay()

    def _lay(self) -> None:
        if self._waiting is None or np.allclose(self._world.pose, self._world.odometry, 0, 1e-9):
            return
        message, self._waiting = self._waiting, None
        try:
            # A map that changes is still being drawn, by SLAM, so there is more beyond its edge.
            self._world.grid.chart(read_map(message), complete=self._laid is None)
        except InputError as error:
            self._logger.error(f"ignored {topics.MAP.name}: {error}", throttle_duration_sec=60)
        self._laid = message.data
