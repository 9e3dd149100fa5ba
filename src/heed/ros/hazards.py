"""What the base feels: from a Create 3's own topic, and from any other base on heed/hazards."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from heed.errors import unknown
from heed.readings import Hazard
from heed.ros import topics
from heed.ros.host import Host

CREATE3: dict[int, Hazard] = {0: "backup_limit", 1: "bump", 2: "cliff", 3: "stall", 4: "wheel_drop"}
"""By HazardDetection's `type`. Type 5, an object nearby, bars nothing."""
NAMES: tuple[Hazard, ...] = get_args(Hazard)


class Hazards:
    def __init__(
        self, node: Host[Any], create3_topic: str | None, on_change: Callable[[], None]
    ) -> None:
        self._log = node.get_logger()
        self._on_change = on_change
        self._by_source: dict[str, Iterable[Hazard]] = {}
        self.present: frozenset[Hazard] = frozenset()
        node.listen(topics.HAZARDS, self._on_names)
        if not create3_topic:
            return
        try:
            from irobot_create_msgs.msg import HazardDetectionVector
        except ImportError:
            self._log.warning(
                f"bumps and cliffs on '{create3_topic}' cannot be read. Install irobot_create_msgs"
            )
        else:
            topic = topics.HAZARDS._replace(name=create3_topic, type=HazardDetectionVector)
            node.listen(topic, self._on_detections)

    def _on_names(self, message: Any) -> None:
        if strange := set(message.names).difference(NAMES):
            error = unknown("hazard", min(strange), NAMES)
            self._log.warning(f"{topics.HAZARDS.name}: {error}", throttle_duration_sec=10)
        self._hear("names", [name for name in NAMES if name in message.names])

    def _on_detections(self, message: Any) -> None:
        kinds = {detection.type for detection in message.detections}
        self._hear("create3", [CREATE3[kind] for kind in kinds & CREATE3.keys()])

    def _hear(self, source: str, hazards: Iterable[Hazard]) -> None:
        self._by_source[source] = hazards
        present = frozenset(name for names in self._by_source.values() for name in names)
        if present != self.present:
            self.present = present
            self._on_change()
