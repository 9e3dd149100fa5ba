from array import array

from heed_ros import msg
from nav_msgs.msg import OccupancyGrid

from heed.ros import topics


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
