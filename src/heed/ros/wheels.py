"""The publisher of cmd_vel, in whichever of its two types the base listens for."""

import os
from contextlib import suppress
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.publisher import Publisher

from heed.geometry import Velocity
from heed.ros import topics
from heed.ros.connections import ONLOOKERS
from heed.ros.host import Host
from heed.ros.parameters import USUALLY_STAMPED, Switch
from heed.ros.qos_events import PublisherEventCallbacks

TYPES = {True: "geometry_msgs/msg/TwistStamped", False: "geometry_msgs/msg/Twist"}
"""By the value of the parameter `stamped`."""
LOOK = 0.25
"""s between looks at the subscribers."""
FAREWELL = Duration(seconds=0.5)
"""The longest wait for the base to confirm the last zero."""


class Wheels:
    _publisher: Publisher
    _zeroed: int
    """How many subscribers there were when the last message was sent."""

    def __init__(self, node: Host[Any], stamped: Switch) -> None:
        self._node = node
        self._follows = stamped == "auto"
        self._message = TwistStamped()
        self._deaf: set[str] = set()
        self.sent = Velocity()
        self._unusual = node.state_file("cmd_vel_unusual")
        """Exists while the base was last found to take the type that is not the usual one."""
        found = os.path.exists(self._unusual) != USUALLY_STAMPED  # noqa: PTH110 (never raises)
        self._open(found if stamped == "auto" else stamped)
        node.every(LOOK, self._look)

    @property
    def ready(self) -> bool:
        """Whether anyone has been sent a zero. What is published before discovery is lost."""
        return self._zeroed > 0

    def send(self, command: Velocity) -> None:
        """Publish a command; in its place a zero, if there is a subscriber that has had none."""
        listeners: int = self._publisher.get_subscription_count()
        if not 0 < listeners <= self._zeroed:
            command = Velocity()
        self._zeroed = listeners
        message, self.sent = self._message, command
        message.header.stamp = self._node.get_clock().now().to_msg()
        twist: Twist = message.twist
        twist.linear.x, twist.angular.z = float(command.forward), float(command.turn)
        self._publisher.publish(message if self._stamped else twist)

    def stop(self) -> None:
        self.send(Velocity())
        self._publisher.wait_for_all_acked(FAREWELL)

    def _open(self, stamped: bool) -> None:
        self._stamped = stamped
        self._zeroed = 0
        topic = topics.WHEELS if stamped else topics.UNSTAMPED_WHEELS
        # The executor would keep event handlers, and with them the publisher, past its end.
        none = PublisherEventCallbacks(use_default_callbacks=False)
        self._publisher = self._node.create_publisher(
            topic.type, topic.name, topic.offered, event_callbacks=none
        )

    def _remember(self) -> None:
        """Spare the next guard the search, during which the base would keep its last command."""
        with suppress(OSError):
            if self._stamped == USUALLY_STAMPED:
                self._unusual.unlink()
            else:
                self._unusual.parent.mkdir(parents=True, exist_ok=True)
                self._unusual.touch()

    def _look(self) -> None:
        """Change the type if nobody takes this one; or else name whoever takes the other."""
        topic, log = self._publisher.topic_name, self._node.get_logger()
        if self._node.count_subscribers(topic) == self._publisher.get_subscription_count():
            return
        ours, other = TYPES[self._stamped], TYPES[not self._stamped]
        listeners = [
            listener
            for listener in self._node.get_subscriptions_info_by_topic(topic)
            if not listener.node_name.startswith(ONLOOKERS)
        ]
        deaf = {listener.node_name for listener in listeners if listener.topic_type == other}
        if deaf and self._follows and all(each.topic_type != ours for each in listeners):
            self.stop()
            self._node.destroy_publisher(self._publisher)
            del self._publisher  # while it lives, DDS allows this process no other type
            self._open(not self._stamped)
            self._remember()
            log.info(f"{topic} is now {other}, which its subscribers take")
            return
        for name in deaf - self._deaf:
            log.warning(
                f"'{name}' takes {topic} as {other}, but the guard sends {ours}. "
                f"If that is the base, set stamped:={str(not self._stamped).lower()}"
            )
        self._deaf = deaf
