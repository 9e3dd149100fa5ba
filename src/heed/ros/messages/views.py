"""The robot's beliefs as the messages that RViz draws."""

import math
from array import array
from collections.abc import Sequence
from functools import reduce

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from heed.arrays import BoolArray
from heed.executive.decision import Decision
from heed.executive.tasks import Task
from heed.maps import Map
from heed.messages.fields import stamp_message, yaw_message
from heed.ros.messages.types import ROS
from heed.scenario import OBJECT_SIZE, PLACE_RANGE
from heed.standpoint import route_ahead
from heed.world.world import World

UNKNOWN, FREE, KEPT_OUT, OCCUPIED = -1, 0, 60, 100
PLACE = ColorRGBA(r=0.2, g=0.6, b=1.0, a=0.6)
OBJECT = ColorRGBA(r=1.0, g=0.55, b=0.0, a=1.0)
INK = ColorRGBA(r=0.9, g=0.1, b=0.5, a=1.0)
"""Legible on free cells, on unknown ones and on RViz's background."""
LETTER = 0.15
"""m; the height of text."""
MOST_CELLS = 1_000_000
"""Of a grid that is sent."""


def caption(decision: Decision, tasks: Sequence[Task]) -> list[str]:
    """Return a line for whoever holds the wheels, and one for each task that was asked for."""
    drivers = dict.fromkeys(decision.winners.get(wheel) for wheel in ("forward", "turn"))
    lines = [
        f"{task.name}: {'paused' if task.paused else 'queued' if task.queued else task.status}"
        for task in tasks
        if not task.standing
    ]
    return [f"wheels: {', '.join(filter(None, drivers)) or 'nobody'}", *(lines or ["no task"])]


def markers_message(world: World, text: Sequence[str], frame: str) -> MarkerArray:
    """Return the places, the known objects and a caption over the robot, in place of the last."""
    header = Header(frame_id=frame)  # with no stamp, RViz takes the newest transform
    markers = [Marker(header=header, action=Marker.DELETEALL)]

    def add(group: str, shape: int, pose: Pose, size: Vector3, ink: ColorRGBA, text: str) -> None:
        marker = Marker(header=header, ns=group, id=len(markers), type=shape, text=text)
        marker.pose, marker.scale, marker.color = pose, size, ink
        markers.append(marker)

    def label(group: str, pose: Pose, text: str) -> None:
        add(group, Marker.TEXT_VIEW_FACING, pose, Vector3(z=LETTER), INK, text)

    disc = Vector3(x=2 * PLACE_RANGE, y=2 * PLACE_RANGE, z=0.01)
    for name, place in world.briefing.places.items():
        add("places", Marker.CYLINDER, _pose(*place.position), disc, PLACE, "")
        label("places", _pose(*place.position, z=0.2), name)
    cube = Vector3(x=OBJECT_SIZE, y=OBJECT_SIZE, z=OBJECT_SIZE)
    names: dict[tuple[float, float], list[str]] = {}
    for name, position in world.objects.positions.items():
        names.setdefault(position, []).append(name)
    for position, here in names.items():
        add("objects", Marker.CUBE, _pose(*position, z=OBJECT_SIZE / 2), cube, OBJECT, "")
        label("objects", _pose(*position, z=0.3), ", ".join(here))
    label("caption", _pose(*world.pose.position, z=0.8), "\n".join(text))
    return MarkerArray(markers=markers)


def path_message(world: World, frame: str) -> Path:
    """Return the rest of the route, which is empty while the robot follows none."""
    header = Header(stamp=stamp_message(ROS, world.now), frame_id=frame)
    points = route_ahead(world)
    steps = np.gradient(points, axis=0) if len(points) > 1 else np.zeros_like(points)
    rows = np.column_stack((points, np.arctan2(steps[:, 1], steps[:, 0]))).tolist()
    poses = [PoseStamped(header=header, pose=_pose(x, y, yaw=yaw)) for x, y, yaw in rows]
    return Path(header=header, poses=poses)


def grid_message(world: World, frame: str) -> OccupancyGrid:
    """Return the grid, in larger cells if it would take too much of a cycle to send."""
    grid = world.grid
    factor = max(math.ceil(math.sqrt(grid.free.size / MOST_CELLS)), 1)
    free, occupied, keepout = (_pooled(a, factor) for a in (grid.free, grid.occupied, grid.keepout))
    floor = Map(free, occupied, grid.resolution * factor, grid.origin)
    return map_message(floor, frame, world.now, keepout)


def map_message(
    floor: Map, frame: str, now: float = 0.0, keepout: BoolArray | None = None
) -> OccupancyGrid:
    data = array("b", [UNKNOWN]) * floor.free.size
    cells = np.frombuffer(data, np.int8).reshape(floor.free.shape)
    cells[floor.free] = FREE
    if keepout is not None:
        cells[keepout] = KEPT_OUT
    cells[floor.occupied] = OCCUPIED
    message = OccupancyGrid(header=Header(stamp=stamp_message(ROS, now), frame_id=frame))
    message.info.height, message.info.width = map(int, cells.shape)
    message.info.resolution, message.info.origin = float(floor.resolution), _pose(*floor.origin)
    message.data = data
    return message


def _pooled(cells: BoolArray, factor: int) -> BoolArray:
    """Return whether any cell is set in each whole square of `factor` cells."""
    height, width = (side - side % factor for side in cells.shape)
    rows = reduce(np.logical_or, (cells[i:height:factor] for i in range(factor)))
    return reduce(np.logical_or, (rows[:, i:width:factor] for i in range(factor)))


def _pose(x: float, y: float, *, z: float = 0.0, yaw: float = 0.0) -> Pose:
    return Pose(position=Point(x=float(x), y=float(y), z=z), orientation=yaw_message(ROS, yaw))
