"""A subscription to the camera that lasts only while pictures are wanted."""

from typing import Any

from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

from heed.arrays import ByteArray
from heed.curiosity.pictures import picture_of
from heed.messages.sensors import read_image
from heed.robot import CameraProfile
from heed.ros import topics
from heed.ros.parameters import Switch
from heed.ros.polling import PollingHost, waiting

LINGER = 5.0
"""s after the last wish for a picture until the subscription ends."""


class Glimpses:
    def __init__(
        self, node: PollingHost[Any], camera: CameraProfile | None, compressed: Switch
    ) -> None:
        self._node, self._compressed = node, compressed
        self._offers = topics.camera(node.resolve_topic_name(camera.topic)) if camera else None
        self._subscription: Subscription | None = None
        self._topic: topics.Topic | None = None
        self._wanted_at = 0.0

    def take(self, now: float, *, wanted: bool) -> ByteArray | None:
        """Return the newest picture, if one is wanted and has come."""
        if not wanted:
            if abs(now - self._wanted_at) > LINGER:
                self._follow(None)
            return None
        self._wanted_at = now
        if self._offers:
            self._follow(self._offers.whole_images(self._node, self._compressed))
        if not (self._subscription and (images := waiting(self._subscription))):
            return None
        return picture_of(read_image(deserialize_message(images[-1], self._subscription.msg_type)))

    def _follow(self, topic: topics.Topic | None) -> None:
        if topic != self._topic:
            if self._subscription:
                self._node.unpoll(self._subscription)
            self._topic = topic
            self._subscription = self._node.poll(topic, raw=True) if topic else None
