"""The gazebo node: what Gazebo's robot lacks. It needs nothing but bridged topics."""

from functools import partial

import numpy as np
from geometry_msgs.msg import Twist, Vector3
from heed_ros import msg
from nav_msgs import msg as nav
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Bool
from tf2_msgs.msg import TFMessage
from transforms3d.euler import quat2euler

from heed.executive.effects import Outcome
from heed.geometry import Pose
from heed.messages import drivers
from heed.messages.effects import outcome_message, read_requests
from heed.messages.fields import read_stamp
from heed.messages.sensors import read_odometry
from heed.readings import Odometry
from heed.ros import topics
from heed.ros.host import Host, run
from heed.ros.messages.types import ROS
from heed.ros.parameters import GazeboParameters
from heed.ros.topics import RELIABLE, Topic
from heed.scenario import PLACE_RANGE
from heed.sim.gazebo.carrier import Body, Carrier
from heed.sim.gazebo.world import ROBOT, models
from heed.sim.localisation import Localiser

POSES = Topic("gazebo/poses", TFMessage, RELIABLE, RELIABLE)
PACK = Topic("gazebo/battery", BatteryState)
CHARGE = {True: Topic("gazebo/recharge/start", Bool), False: Topic("gazebo/recharge/stop", Bool)}
BATTERY_PERIOD = 1.0
"""s between reports of the battery. Gazebo sends one on every step."""


def read_bodies(message: TFMessage) -> dict[str, Body]:
    """Return the models on a message of gazebo/poses."""
    bodies = {}
    for edge in message.transforms:
        t, q = edge.transform.translation, edge.transform.rotation
        yaw = quat2euler((q.w, q.x, q.y, q.z))[2]
        bodies[edge.child_frame_id] = Body(Pose(t.x, t.y, yaw), t.z)
    return bodies


class GazeboNode(Host[GazeboParameters]):
    """From Gazebo's true poses: a stand-in for AMCL, a gripper, and the dock's contacts."""

    def __init__(self) -> None:
        super().__init__("gazebo", GazeboParameters, "sim")
        self._models = models(self.site)
        self._localiser = Localiser(self.settings.sim, np.random.default_rng(self.options.seed))
        self._travelled = 0.0
        self._bodies: dict[str, Body] = {}
        self._odometry: Odometry | None = None
        self._carrier: Carrier | None = None
        self._stamp = self._reported = 0.0
        self._pack: bytes | None = None
        self._tf, self._battery = self.advertise(topics.TF), self.advertise(topics.BATTERY)
        self._outcomes = self.advertise(topics.OUTCOMES)
        self._charge = {docked: self.advertise(topic) for docked, topic in CHARGE.items()}
        self._movers = {
            name: self.advertise(Topic(f"gazebo/{model}/cmd_vel", Twist))
            for name, model in self._models.items()
        }
        self.advertise(topics.TF_STATIC).publish(drivers.mounts_message(ROS, self.site.robot))
        self.listen(topics.ODOM, self._on_odometry)
        self.listen(POSES, self._on_poses)
        self.listen(PACK, self._on_pack, raw=True)

    def close(self) -> None:
        for mover in self._movers.values():
            mover.publish(Twist())

    def _on_odometry(self, message: nav.Odometry) -> None:
        self._odometry = read_odometry(message)

    def _on_pack(self, serialised: bytes) -> None:
        self._pack = serialised

    def _on_requests(self, carrier: Carrier, message: msg.Requests) -> None:
        self._answer(carrier.serve(*read_requests(message)))

    def _on_poses(self, message: TFMessage) -> None:
        bodies = read_bodies(message)
        self._bodies |= bodies
        if ROBOT not in bodies or not self._odometry:
            return
        robot, stamp = bodies[ROBOT].pose, read_stamp(message.transforms[0].header.stamp)
        seconds, self._stamp = max(stamp - self._stamp, 0.0), stamp
        if self.options.localise:
            self._localise(robot, self._odometry, seconds)
        if self._bodies.keys() >= set(self._models.values()):
            self._carry(robot, self._odometry, seconds)
        if self._pack and abs(stamp - self._reported) >= BATTERY_PERIOD:
            self._reported = stamp
            self._report_battery(robot, deserialize_message(self._pack, BatteryState))

    def _localise(self, robot: Pose, odometry: Odometry, seconds: float) -> None:
        self._travelled += abs(odometry.velocity.forward) * seconds
        reckoned = odometry.pose.advanced(odometry.velocity, self._stamp - odometry.stamp)
        correction = self._localiser.correction(robot, reckoned, self._travelled)
        edge = drivers.transform_message(ROS, self._stamp, drivers.MAP, drivers.ODOM, correction)
        self._tf.publish(TFMessage(transforms=[edge]))

    def _carry(self, robot: Pose, odometry: Odometry, seconds: float) -> None:
        objects = {name: self._bodies[model] for name, model in self._models.items()}
        if not self._carrier:
            self._carrier = Carrier(self.site, self.settings.sim, objects)
            self.listen(topics.REQUESTS, partial(self._on_requests, self._carrier))
        velocities, outcomes = self._carrier.step(seconds, robot, odometry.velocity, objects)
        for name, velocity in velocities.items():
            x, y, z = velocity.tolist()
            self._movers[name].publish(Twist(linear=Vector3(x=x, y=y, z=z)))
        self._answer(outcomes)

    def _report_battery(self, robot: Pose, state: BatteryState) -> None:
        state.percentage = state.charge / state.capacity * self.site.robot.battery_full
        self._battery.publish(state)
        dock = self.site.scenario.dock
        docked = dock is not None and robot.distance_to((dock[0], dock[1])) <= PLACE_RANGE
        self._charge[docked].publish(Bool(data=True))

    def _answer(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            self._outcomes.publish(outcome_message(ROS, outcome))


def main() -> None:
    run(GazeboNode)
