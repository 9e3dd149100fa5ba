"""The executive's end of the topics on which effects are asked for and answered."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from heed_ros import msg

from heed.executive.effects import Outcome, Request
from heed.messages.effects import read_outcome, requests_message
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.messages.types import ROS


class EffectServer:
    """Stands for whichever node hears requests and publishes outcomes."""

    def __init__(self, node: Host[Any], finish: Callable[[Outcome], None]) -> None:
        # Every executive counts from 1. On the wire its ids are shifted, so that an outcome that
        # was meant for an earlier run cannot answer a request of this one.
        self._shift = time.time_ns()
        self._node = node
        self._finish = finish
        self._publisher = node.advertise(topics.REQUESTS)
        self._outcomes = node.resolve_topic_name(topics.OUTCOMES.name)
        node.listen(topics.OUTCOMES, self._on_outcome)

    def present(self) -> frozenset[bytes]:
        """Return who serves now. A restarted node is another, and a mere recorder is none."""
        if not self._publisher.get_subscription_count():
            return frozenset()
        listeners = self._node.get_subscriptions_info_by_topic(self._publisher.topic_name)
        names = {(each.node_namespace, each.node_name) for each in listeners}
        return frozenset(
            bytes(each.endpoint_gid)
            for each in self._node.get_publishers_info_by_topic(self._outcomes)
            if (each.node_namespace, each.node_name) in names
        )

    def send(self, request: Request) -> None:
        shifted = replace(request, id=request.id + self._shift)
        self._publisher.publish(requests_message(ROS, [shifted], []))

    def cancel(self, request: int) -> None:
        self._publisher.publish(requests_message(ROS, [], [request + self._shift]))

    def _on_outcome(self, message: msg.Outcome) -> None:
        if message.id > self._shift:
            self._finish(replace(read_outcome(message), id=message.id - self._shift))
