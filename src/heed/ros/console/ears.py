"""Subscriptions that wake nobody: their messages wait with DDS until they are taken."""

import time
from collections.abc import Collection

from rclpy.node import Node
from rclpy.subscription import Subscription

from heed.messages.fields import NANOSECONDS
from heed.ros.console.tape import Heard
from heed.ros.polling import arrivals
from heed.ros.topics import Topic


class Ears:
    """Its node is on no executor. Times are in s since `began`, by the steady clock."""

    def __init__(self, node: Node, began: float) -> None:
        self._node, self._began = node, began
        self._subscriptions: dict[str, tuple[Topic, Subscription]] = {}
        self.taken = 0.0
        """When messages were last taken. Those that come are all later."""

    def now(self) -> float:
        return time.monotonic() - self._began

    def listen(self, topics: Collection[Topic]) -> None:
        """Subscribe to these and no others."""
        for name in self._subscriptions.keys() - {topic.name for topic in topics}:
            self._node.destroy_subscription(self._subscriptions.pop(name)[1])
        for topic in topics:
            if topic.name not in self._subscriptions:
                subscription = self._node.create_subscription(
                    topic.type, topic.name, lambda _: None, topic.requested, raw=True
                )
                self._subscriptions[topic.name] = topic, subscription

    def take(self) -> list[Heard]:
        """Return what has come, in the order of arrival."""
        came = [
            (topic, data, noted["received_timestamp"])
            for topic, subscription in self._subscriptions.values()
            for data, noted in arrivals(subscription)
        ]
        wall, now, earliest = time.time_ns(), self.now(), self.taken + 1e-6
        self.taken = now
        # DDS notes the wall's time, if any, and that may be set at any moment.
        heard = [
            Heard(topic, min(max(now - (wall - (at or wall)) / NANOSECONDS, earliest), now), data)
            for topic, data, at in came
        ]
        return sorted(heard, key=lambda message: message.time)
