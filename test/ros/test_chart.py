from array import array
from types import SimpleNamespace

import numpy as np
import pytest
from heed_ros import msg
from nav_msgs.msg import OccupancyGrid

from heed.messages.maps import read_map
from heed.ros import topics
from heed.ros.messages.views import grid_message


def test_the_map_topic_seeds_the_grid_once_the_robot_is_localised(graph):
    floor = OccupancyGrid(data=array("b", [100] * 40 + [0] * 1520 + [-1] * 40))
    floor.header.frame_id, floor.info.resolution = "map", 0.05
    floor.info.width = floor.info.height = 40
    graph.publisher(topics.MAP).publish(floor)
    grids, decisions = graph.record(topics.GRID), graph.record(topics.DECISION)
    percepts, publisher = msg.Percepts(), graph.publisher(topics.PERCEPTS)
    graph.node.create_timer(0.05, lambda: publisher.publish(percepts))
    graph.start("executive", robot="burger")
    graph.until(lambda: len(decisions) > 30, "cycles on odometry")
    assert not any(100 in grid.data for grid in grids)

    percepts.pose.x = 1.0
    graph.until(lambda: grids and 100 in grids[-1].data, "the map's wall in the grid")
    assert (grids[-1].data.count(100), grids[-1].data.count(0)) == (40, 1520)


def test_a_hectare_is_sent_in_larger_cells_that_keep_a_thin_wall():
    free = np.ones((2000, 2000), bool)
    free[1001] = False
    grid = SimpleNamespace(
        free=free, occupied=~free, keepout=np.zeros_like(free), resolution=0.05, origin=(1.0, 2.0)
    )
    floor = read_map(grid_message(SimpleNamespace(grid=grid, now=0.0), "map"))
    assert (floor.free.shape, floor.origin) == ((1000, 1000), (1.0, 2.0))
    assert floor.resolution == pytest.approx(0.1)
    assert floor.occupied[floor.cell((50.0, 2.0 + 1001.5 * 0.05))]
    assert (floor.occupied.sum(), floor.free.sum()) == (1000, 999_000)
