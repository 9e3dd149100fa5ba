"""The executive's end of the topics on which effects are asked for and answered."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from heed_ros import msg

from heed.executive.effects import Outcome, Request
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.messages.effects import read_outcome, requests_message


class EffectsClient:
    """Sends each request once, as soon as some node serves effects, and collects the outcomes."""

    def __init__(self, node: Host[Any]) -> None:
        # Every executive counts from 1. On the wire its ids are shifted, so that an outcome that
        # was meant for an earlier run cannot answer a request of this one.
        self._shift = time.time_ns()
        self._unsent: dict[int, Request] = {}
        self._outcomes: list[Outcome] = []
        self._logger = node.get_logger()
        self._publisher = node.advertise(topics.REQUESTS)
        node.listen(topics.OUTCOMES, self._on_outcome)

    def send(self, requests: Iterable[Request], cancels: Iterable[int]) -> None:
        self._unsent |= {request.id: request for request in requests}
        recalled = []
        for cancel in cancels:
            if self._unsent.pop(cancel, None):
                self._outcomes.append(Outcome(cancel, False, "cancelled"))
            else:
                recalled.append(cancel + self._shift)
        due = []
        if self._unsent and self._publisher.get_subscription_count():
            due = [replace(r, id=r.id + self._shift) for r in self._unsent.values()]
            self._unsent.clear()
        elif self._unsent:
            kinds = ", ".join(request.kind for request in self._unsent.values())
            waiting = f"'{kinds}' waits for a node that serves {topics.REQUESTS.name}"
            self._logger.warning(waiting, throttle_duration_sec=10)
        if due or recalled:
            self._publisher.publish(requests_message(due, recalled))

    def collect(self) -> list[Outcome]:
        """Return the outcomes that have come since the last call."""
        outcomes, self._outcomes = self._outcomes, []
        return outcomes

    def _on_outcome(self, message: msg.Outcome) -> None:
        if message.id > self._shift:
            self._outcomes.append(replace(read_outcome(message), id=message.id - self._shift))
