"""A nav_msgs/OccupancyGrid, read as a map."""

import numpy as np

from heed.errors import InputError
from heed.maps import Map, check_frame
from heed.messages.types import Message

OCCUPIED = 65
"""The occupancy, of 100, from which Nav2's map saver takes a cell for a wall."""


def read_map(message: Message) -> Map:
    info, cells = message.info, np.frombuffer(message.data, np.int8)
    if len(cells) != info.width * info.height:
        shape = f"{info.width} by {info.height} cells of {info.resolution:g} m"
        raise InputError(f"it has {len(cells)} values for {shape}")
    cells = cells.reshape(info.height, info.width)
    origin = info.origin.position.x, info.origin.position.y
    check_frame(info.resolution, origin)
    free = cells.view(np.uint8) < OCCUPIED  # unknown, -1, is then 255
    return Map(free, cells >= OCCUPIED, info.resolution, origin)
