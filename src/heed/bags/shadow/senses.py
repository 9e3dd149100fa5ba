"""A bag's sensor messages, gathered into the readings of one cycle after another."""

from collections.abc import Callable
from typing import Any

from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.topics import RobotTopics
from heed.geometry import Pose, Velocity
from heed.maps import Map
from heed.messages.maps import read_map
from heed.messages.sensors import read_image, read_intrinsics, read_odometry, read_scan, read_twist
from heed.perception.frames import Frames
from heed.readings import Odometry, Readings
from heed.robot import Robot

MAP_FRAME = "map"
CHART_PERIOD = 5.0
"""s between the maps that are taken from SLAM. Laying one is dear."""


class Senses:
    """Of each sensor, the newest message counts. Only those that count are decoded."""

    def __init__(self, topics: RobotTopics) -> None:
        self.command: Velocity | None = None
        """The last that was recorded. It stands, as it does on a TurtleBot3."""
        self.localised = False
        """Whether tf has said where the odometry's frame lies in the map."""
        self.floor: Map | None = None
        self._frames = Frames()
        self._newest: dict[str, Message] = {}
        self._charted = -CHART_PERIOD
        self._placeless = topics.odom is None
        kept = ("scan", "odom", "battery", "image", "camera_info", "map")
        self._roles = {topic.name: role for role in kept if (topic := getattr(topics, role))}
        self._awaited = {"scan", "odom"}.intersection(self._roles.values())
        handlers: list[tuple[Any, Callable[[Any], None]]] = [
            (topics.tf, lambda sent: self._frames.take(sent.transforms, static=False)),
            (topics.tf_static, lambda sent: self._frames.take(sent.transforms, static=True)),
            (topics.command, self._hear_command),
        ]
        self._handlers = {topic.name: handler for topic, handler in handlers if topic}
        self.topics = [*self._roles, *self._handlers]

    @property
    def awake(self) -> bool:
        """Whether the lidar and the odometry have both been heard, if the bag has them."""
        return not self._awaited

    def take(self, message: Message) -> None:
        if role := self._roles.get(message.topic):
            self._newest[role] = message
            self._awaited.discard(role)
        elif (handler := self._handlers.get(message.topic)) and message.decodes():
            handler(message.decode())

    def readings(self, now: float) -> Readings:
        """Return what has come since the last call. With no odometry, the robot stands still."""
        scan, odom, battery, lens = map(self._pop, ("scan", "odom", "battery", "camera_info"))
        odometry, correction = Odometry(now, Pose(), Velocity()) if self._placeless else None, None
        if odom:
            odometry = read_odometry(odom)
            self._frames.follow(odometry.stamp)
            correction = self._frames.lookup(MAP_FRAME, odom.header.frame_id)
            self.localised |= correction is not None
        image = self._pop("image")
        return Readings(
            scan and read_scan(scan),
            odometry,
            correction,
            image and read_image(image),
            lens and read_intrinsics(lens),
            battery and battery.percentage,
        )

    def new_map(self, time: float) -> Map | None:
        """Return the map, if a new one is due. It waits until the robot is placed on it."""
        due = self.localised and time - self._charted >= CHART_PERIOD
        if not (due and (sent := self._pop("map"))):
            return None
        self._charted = time
        self.floor = read_map(sent)
        return self.floor

    def _pop(self, role: str) -> Any:
        message = self._newest.pop(role, None)
        return message.decode() if message and message.decodes() else None

    def _hear_command(self, sent: Any) -> None:
        self.command = read_twist(getattr(sent, "twist", sent))


def fitted(robot: Robot, bag: Bag, topics: RobotTopics) -> Robot:
    """Return an assumed profile, with the lidar's mount and the battery's scale of the bag."""
    scan, odom, battery = (
        next((message.decode() for message in bag.decoded([topic])), None)
        for topic in (topics.scan, topics.odom, topics.battery)
    )
    frames = Frames()
    for message in bag.decoded([topics.tf_static], stop=CHART_PERIOD):
        frames.take(message.decode().transforms, static=True)
    if scan and odom and (mount := frames.lookup(odom.child_frame_id, scan.header.frame_id)):
        robot = robot.model_copy(update={"lidar": robot.lidar.model_copy(update=mount._asdict())})
    if battery and 0 < battery.percentage <= 1:
        robot = robot.model_copy(update={"battery_full": 1.0})
    return robot
