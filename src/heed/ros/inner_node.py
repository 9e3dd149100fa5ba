"""What the motivation and emotion nodes share: percepts and decisions in, signals out."""

import math
from array import array
from collections.abc import Iterator, Mapping
from typing import Any

from heed_ros import msg
from rclpy.subscription import Subscription

from heed.messages.fields import stamp_message
from heed.ros import topics
from heed.ros.host import Host, P
from heed.ros.messages.types import ROS


class InnerNode(Host[P]):
    """Takes its messages on a timer, as waking for each would cost more than all that it computes.

    It steps only if a decision has come, so its signals cease with the executive.
    """

    signal_poll = 0.3
    """Longer than a period, so that nothing but the timer wakes the node."""

    def __init__(self, name: str, parameters: type[P], stage: str, period: float) -> None:
        self._polled: list[Subscription] = []
        super().__init__(name, parameters, stage)
        self._period, self._time = period, -math.inf
        self._signals = self.advertise(topics.SIGNALS)
        self._decisions = self.poll(topics.DECISION)
        if getattr(self.settings, stage).enabled:
            # A timer on the wall's time would sleep through a step back of the system's clock.
            simulated = self.get_parameter("use_sim_time").value
            (self.create_timer if simulated else self.every)(period, self._tick)

    @property
    def subscriptions(self) -> Iterator[Subscription]:
        """Those for which the executor wakes."""
        return (each for each in super().subscriptions if each not in self._polled)

    def poll(self, topic: topics.Topic, *, raw: bool = False) -> Subscription:
        """Subscribe, and leave the messages with DDS until `waiting` takes them."""
        self._polled.append(self.listen(topic, lambda _: None, raw=raw))
        return self._polled[-1]

    def step(self, now: float, decision: msg.Decision) -> Mapping[str, float]:
        """Return the signals for the executive."""
        raise NotImplementedError

    def _tick(self) -> None:
        now, due = self.now(), self._time + self._period
        # A stage would skip the tick that follows a late one, as less than a period has passed.
        self._time = due if abs(now - due) < self._period / 2 else now
        decisions = waiting(self._decisions)
        if now and decisions and (signals := self.step(self._time, decisions[-1])):
            values = array("d", signals.values())
            self._signals.publish(
                msg.Signals(stamp=stamp_message(ROS, now), names=list(signals), values=values)
            )


def waiting(subscription: Subscription) -> list[Any]:
    """Take the messages that have come, oldest first."""
    messages = []
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
            messages.append(taken[0])
    return messages
