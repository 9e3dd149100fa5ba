"""Seeds the grid from the `map` topic, where the scenario names no map of its own."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from nav_msgs.msg import OccupancyGrid

from heed.errors import InputError
from heed.messages.maps import read_map
from heed.ros import topics
from heed.ros.host import Host
from heed.world.world import World


class Chart:
    """A map waits until the robot is localised: odometry's frame is not the map's."""

    def __init__(self, node: Host[Any], world: World, frame: str) -> None:
        self._world, self._frame, self._logger = world, frame, node.get_logger()
        self._waiting: OccupancyGrid | None = None
        self._newest: Any = None
        self._steps = self._lay()
        if node.site.map is None:
            node.listen(topics.MAP, self._on_map)

    def step(self) -> None:
        """Lay as much of a map as fits a cycle."""
        next(self._steps)

    def _on_map(self, message: OccupancyGrid) -> None:
        if message.header.frame_id.lstrip("/") == self._frame and message.data != self._newest:
            self._waiting, self._newest = message, message.data

    def _lay(self) -> Iterator[None]:
        # A map that changes is still being drawn, by SLAM, so there is more beyond its edge.
        world, complete = self._world, True
        while True:
            if self._waiting and not np.allclose(world.pose, world.odometry, 0, 1e-9):
                message, self._waiting = self._waiting, None
                try:
                    yield from world.grid.charting(read_map(message), complete=complete)
                except InputError as error:
                    ignored = f"ignored {topics.MAP.name}: {error}"
                    self._logger.error(ignored, throttle_duration_sec=60)
                complete = False
            yield
