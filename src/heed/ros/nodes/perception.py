"""The perception node: the robot's sensors in, percepts out."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from heed_ros.msg import Decision
from nav_msgs.msg import Odometry
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import BatteryState, LaserScan
from tf2_msgs.msg import TFMessage

from heed.messages.discovery import DISCOVERY
from heed.messages.fields import read_values
from heed.messages.percepts import percepts_message
from heed.messages.sensors import read_odometry, read_scan
from heed.perception.frames import Frames
from heed.perception.perception import Perception
from heed.readings import Readings
from heed.ros import topics
from heed.ros.camera import Camera
from heed.ros.control.names import RELOAD_PERCEPTION
from heed.ros.control.serving import serve
from heed.ros.hazards import Hazards
from heed.ros.host import Host, run
from heed.ros.messages.types import ROS
from heed.ros.parameters import PerceptionParameters


class PerceptionNode(Host[PerceptionParameters]):
    """Publishes percepts on every scan, odometry and change of hazards.

    An image is searched in a thread of its own, so that a slow one holds no scan or pose up.
    Images and decisions arrive as bytes, and most are dropped without being deserialised.
    """

    def __init__(self) -> None:
        super().__init__("perception", PerceptionParameters, "perception")
        self._eye = ThreadPoolExecutor(1)
        self._perception = Perception(self.site.briefing(), self.settings.perception, self._eye)
        self._frames = Frames()
        self._first_odometry: float | None = None
        self._placed = False
        self._battery: float | None = None
        self._decision: bytes | None = None
        self._detectors: dict[str, float] = {}
        self._percepts = self.advertise(topics.PERCEPTS)
        self.listen(topics.TF, partial(self._on_transforms, static=False))
        self.listen(topics.TF_STATIC, partial(self._on_transforms, static=True))
        self.listen(topics.ODOM, self._on_odometry)
        self.listen(topics.SCAN, self._on_scan)
        self.listen(topics.BATTERY, self._on_battery)
        self._hazards = Hazards(self, self.site.robot.hazards, self._on_hazards)
        serve(self, RELOAD_PERCEPTION, self._reload)
        if camera := self.site.robot.camera:
            self.listen(topics.DECISION, self._on_decision, raw=True)
            self._camera = Camera(self, camera.topic, self.options.compressed, self._on_image)

    def close(self) -> None:
        self._eye.shutdown()

    def _reload(self, _: object) -> None:
        self._perception.rebrief(self.load_site().briefing())

    def _on_transforms(self, message: TFMessage, *, static: bool) -> None:
        self._frames.take(message.transforms, static=static)

    def _on_odometry(self, message: Odometry) -> None:
        frame = message.header.frame_id
        if self._frames.follow(self.now()):
            self._placed = False
        correction = self._frames.lookup(self.options.map_frame, frame)
        self._placed = self._placed or correction is not None or self._may_go_without_map(frame)
        if self._placed:
            odometry, hazards = read_odometry(message), self._hazards.present
            battery, self._battery = self._battery, None
            self._step(
                Readings(odometry=odometry, correction=correction, battery=battery, hazards=hazards)
            )

    def _may_go_without_map(self, frame: str) -> bool:
        """Return whether odometry alone may place the robot. It cannot on a scenario's map."""
        self._first_odometry = self._first_odometry or time.monotonic()
        if time.monotonic() - self._first_odometry < DISCOVERY:
            return False
        if self.site.map is None and self.site.keepout is None:
            return True
        self.get_logger().warning(
            f"waiting for tf to join '{self.options.map_frame}' and '{frame}'. Start AMCL and give "
            f"it a pose or, if the map is drawn in the odometry frame, set map_frame:={frame}",
            throttle_duration_sec=10,
        )
        return False

    def _on_scan(self, message: LaserScan) -> None:
        self._step(Readings(scan=read_scan(message)))

    def _on_battery(self, message: BatteryState) -> None:
        self._battery = message.percentage

    def _on_hazards(self) -> None:
        self._step(Readings(hazards=self._hazards.present))

    def _on_decision(self, serialised: bytes) -> None:
        self._decision = serialised

    def _on_image(self) -> None:
        if self._decision:
            self._detectors = read_values(deserialize_message(self._decision, Decision).detectors)
            self._decision = None
        if self._perception.wants_image(self.now(), self._detectors):
            if fault := self._perception.camera_fault:
                topic = self._camera.topic.name
                self.get_logger().warning(f"{topic}: {fault}", throttle_duration_sec=10)
            self._step(self._camera.read())

    def _step(self, readings: Readings) -> None:
        percepts = self._perception.step(self.now(), readings, self._detectors)
        if percepts and (percepts.view or not readings.image):
            self._percepts.publish(percepts_message(ROS, percepts))


def main() -> None:
    run(PerceptionNode)
