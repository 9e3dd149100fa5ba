"""The sim node: the embedded simulator, which from outside looks like a robot with AMCL."""

import math
import time

from geometry_msgs.msg import Twist, TwistStamped
from heed_ros import msg
from rosgraph_msgs.msg import Clock

from heed.errors import InputError
from heed.geometry import Pose, Velocity
from heed.messages import drivers
from heed.messages.effects import outcome_message, read_requests
from heed.messages.fields import pose_message, read_stamp, signals_message, stamp_message
from heed.messages.sensors import read_twist
from heed.ros import topics
from heed.ros.connections import ONLOOKERS
from heed.ros.host import Host, run
from heed.ros.messages.types import ROS
from heed.ros.parameters import USUALLY_STAMPED, SimParameters
from heed.sim.physics import Physics

STEP = 0.05
"""Simulated seconds in a tick. A TurtleBot3 reports its odometry as often."""
LEAD = 0.075
"""Simulated seconds by which the robot's nodes may lag before the simulator slows down."""


class SimNode(Host[SimParameters]):
    """Owns /clock. Like a TurtleBot3, it keeps its last command until the next.

    It runs faster than real time only while the executive and the guard keep up, so that a busy
    machine does not multiply their delays by `speed`.
    """

    def __init__(self) -> None:
        super().__init__("sim", SimParameters, "sim")
        if not self.options.scenario:
            raise InputError("the simulator needs the parameter 'scenario', such as 'demo'")
        self._physics = Physics(self.site, self.settings.sim, self.options.seed)
        self._command = Velocity()
        self._signalled = False
        self._ticked = self._decided = self._commanded = -math.inf
        camera = self.site.robot.camera
        self._images, _, self._lenses = topics.camera(camera.topic if camera else topics.IMAGE.name)
        self._out = {
            topic.name: self.advertise(topic)
            for topic in (
                *(topics.CLOCK, topics.TF, topics.TF_STATIC, topics.ODOM, topics.SCAN),
                *(topics.BATTERY, topics.HAZARDS, topics.SIGNALS, topics.OUTCOMES, topics.TRUTH),
                *((self._images, self._lenses) if camera else ()),
            )
        }
        self._publish(topics.TF_STATIC, drivers.mounts_message(ROS, self.site.robot))
        if USUALLY_STAMPED if self.options.stamped == "auto" else self.options.stamped:
            self.listen(topics.WHEELS, lambda message: self._on_wheels(message.twist))
        else:
            self.listen(topics.UNSTAMPED_WHEELS, self._on_wheels)
        self.listen(topics.COMMAND, self._on_decided)
        self.listen(topics.REQUESTS, lambda message: self._physics.serve(*read_requests(message)))
        self.every(STEP / self.options.speed, self._tick)

    def _on_wheels(self, message: Twist) -> None:
        command = read_twist(message)
        self._command = command if math.isfinite(sum(command)) else Velocity()
        self._commanded = self._physics.time

    def _on_decided(self, message: TwistStamped) -> None:
        self._decided = read_stamp(message.header.stamp)

    def _tick(self) -> None:
        physics, wall = self._physics, time.monotonic()
        ahead = physics.time - min(self._decided, self._commanded) > LEAD
        # The next turn of the timer would come later than real time has it.
        if ahead and wall - self._ticked < STEP - STEP / self.options.speed / 2:
            return
        self._ticked = wall
        physics.advance(self._command, STEP)
        self._publish(topics.CLOCK, Clock(clock=stamp_message(ROS, physics.time)))
        readings = physics.sense(image=self._heard(self._images))
        for name, message in drivers.reports(ROS, physics.time, readings, self.site.robot.camera):
            self._out[name].publish(message)
        for outcome in physics.outcomes():
            self._publish(topics.OUTCOMES, outcome_message(ROS, outcome))
        if self._heeded() and (events := physics.events()):
            self._publish(topics.SIGNALS, signals_message(ROS, physics.time, events))
        if self._heard(topics.TRUTH):
            self._publish(topics.TRUTH, self._truth())

    def _truth(self) -> msg.Truth:
        physics = self._physics
        objects = physics.objects
        return msg.Truth(
            stamp=stamp_message(ROS, physics.time),
            pose=pose_message(ROS, physics.pose),
            distance=float(physics.distance),
            collisions=physics.collisions,
            battery=float(physics.battery),
            holding=list(physics.holding),
            objects=list(objects),
            positions=[pose_message(ROS, Pose(*position)) for position in objects.values()],
        )

    def _heard(self, topic: topics.Topic) -> bool:
        return topic.name in self._out and self._out[topic.name].get_subscription_count() > 0

    def _heeded(self) -> bool:
        """Whether signals would reach more than a recorder. An event is sent only once."""
        if not self._signalled and self._heard(topics.SIGNALS):
            signals = self._out[topics.SIGNALS.name]
            listeners = self.get_subscriptions_info_by_topic(signals.topic_name)
            onlookers = sum(each.node_name.startswith(ONLOOKERS) for each in listeners)
            self._signalled = signals.get_subscription_count() > onlookers
        return self._signalled and self._heard(topics.SIGNALS)

    def _publish(self, topic: topics.Topic, message: object) -> None:
        self._out[topic.name].publish(message)


def main() -> None:
    run(SimNode)
