"""What the motivation and emotion nodes share: percepts and decisions in, signals out."""

from array import array
from collections.abc import Mapping

from heed_ros import msg
from rclpy.serialization import deserialize_message

from heed.perception.percepts import Percepts
from heed.ros import topics
from heed.ros.host import Host, P
from heed.ros.messages.fields import stamp_message
from heed.ros.messages.percepts import read_percepts


class InnerNode(Host[P]):
    """Messages arrive as bytes, and only the few a second that are used are deserialised."""

    def __init__(self, name: str, parameters: type[P], *stages: str) -> None:
        super().__init__(name, parameters, *stages)
        self._percepts: bytes | None = None
        self._signals = self.advertise(topics.SIGNALS)
        self.listen(topics.PERCEPTS, self.keep_percepts, raw=True)
        self.listen(topics.DECISION, self._on_decision, raw=True)

    def is_due(self, now: float) -> bool:
        raise NotImplementedError

    def step(self, now: float, decision: msg.Decision) -> Mapping[str, float]:
        """Return the signals for the executive."""
        raise NotImplementedError

    def keep_percepts(self, serialised: bytes) -> None:
        self._percepts = serialised

    def take_percepts(self) -> Percepts | None:
        """Return the latest percepts, if any have come since the last call."""
        latest, self._percepts = self._percepts, None
        return read_percepts(deserialize_message(latest, msg.Percepts)) if latest else None

    def _on_decision(self, serialised: bytes) -> None:
        if (now := self.now()) and self.is_due(now):
            signals = self.step(now, deserialize_message(serialised, msg.Decision))
            values = array("d", signals.values())
            self._signals.publish(
                msg.Signals(stamp=stamp_message(now), names=list(signals), values=values)
            )
