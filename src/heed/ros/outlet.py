"""A publisher of commands to a base, in one of the two types that bases take."""

from geometry_msgs.msg import TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time

from heed.geometry import Velocity
from heed.ros import topics
from heed.ros.qos_events import PublisherEventCallbacks

FAREWELL = Duration(seconds=0.5)
"""The longest wait for the base to confirm the last command."""


class Outlet:
    def __init__(self, node: Node, topic: str, *, stamped: bool) -> None:
        self._node, self.stamped = node, stamped
        self._message = TwistStamped()
        wheels = topics.WHEELS if stamped else topics.UNSTAMPED_WHEELS
        # The executor would keep event handlers, and with them the publisher, past its end.
        none = PublisherEventCallbacks(use_default_callbacks=False)
        self._publisher = node.create_publisher(
            wheels.type, topic, wheels.offered, event_callbacks=none
        )
        self.topic: str = self._publisher.topic_name
        """With its namespace, and after any remap."""

    @property
    def listeners(self) -> int:
        return int(self._publisher.get_subscription_count())

    def send(self, command: Velocity, stamp: Time) -> None:
        message, twist = self._message, self._message.twist
        message.header.stamp = stamp.to_msg()
        twist.linear.x, twist.angular.z = float(command.forward), float(command.turn)
        self._publisher.publish(message if self.stamped else twist)

    def close(self) -> None:
        self._publisher.wait_for_all_acked(FAREWELL)
        self._node.destroy_publisher(self._publisher)
        del self._publisher  # while it lives, DDS allows this process no other type
