"""The subscription to a camera: compressed while that is on offer, and raw otherwise."""

from collections.abc import Callable
from typing import Any

from rclpy.serialization import deserialize_message

from heed.messages.sensors import read_image, read_intrinsics
from heed.readings import Readings
from heed.ros import topics
from heed.ros.host import Host
from heed.ros.parameters import Switch

LOOK = 1.0
"""s between looks at what the camera offers."""


class Camera:
    """Keeps messages as bytes, since most are dropped unread."""

    def __init__(
        self, node: Host[Any], topic: str, compressed: Switch, on_image: Callable[[], None]
    ) -> None:
        self._node, self._compressed, self._on_image = node, compressed, on_image
        # Resolved first, so that one remap moves all three topics.
        self._offers = topics.camera(node.resolve_topic_name(topic))
        self._image = self._info = b""
        node.listen(self._offers.info, self._keep_info, raw=True)
        self._subscribe(self._offers.whole_images(node, compressed))
        node.every(LOOK, self._look)

    def read(self) -> Readings:
        """Return the latest image, and the lens if it has been described since the last call."""
        info, self._info = self._info, b""
        lens = read_intrinsics(deserialize_message(info, self._offers.info.type)) if info else None
        image = read_image(deserialize_message(self._image, self.topic.type))
        return Readings(image=image, intrinsics=lens)

    def _subscribe(self, topic: topics.Topic) -> None:
        self.topic = topic
        self._subscription = self._node.listen(topic, self._keep_image, raw=True)

    def _look(self) -> None:
        if (best := self._offers.whole_images(self._node, self._compressed)) != self.topic:
            self._node.destroy_subscription(self._subscription)
            self._subscribe(best)

    def _keep_info(self, serialised: bytes) -> None:
        self._info = serialised

    def _keep_image(self, serialised: bytes) -> None:
        self._image = serialised
        self._on_image()
