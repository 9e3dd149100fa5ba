"""A few of the camera's images a second, of which the last are kept."""

import math
from contextlib import suppress

from rclpy.node import Node

from heed.console.source import Exposure
from heed.errors import InputError
from heed.messages.sensors import read_image, read_intrinsics
from heed.robot import CameraProfile
from heed.ros import topics
from heed.ros.console.ears import Ears
from heed.ros.console.history import Sight
from heed.ros.console.tape import Heard, Tape
from heed.ros.topics import Topic

PERIOD = 0.25
"""s between two images."""
STALE = 2.0
"""s after which an image is no longer shown."""
SAME_SIGHT = 0.3
"""s between an image and a search within which its sightings are drawn on that image."""
MOST_BYTES = 32 << 20


class Film:
    def __init__(self, node: Node, began: float) -> None:
        self._node, self._ears = node, Ears(node, began)
        self._tape = Tape(MOST_BYTES)
        self._topics: tuple[Topic, ...] = ()
        self._last: tuple[Heard, Exposure] | None = None

    def shoot(self, camera: CameraProfile | None) -> None:
        """Take an image if one is due. With no camera, subscribe to nothing."""
        if self._ears.now() - self._ears.taken < PERIOD:
            return
        wanted: tuple[Topic, ...] = ()
        if camera:
            offers = self._topics = topics.camera(self._node.resolve_topic_name(camera.topic))
            wanted = offers.images(self._node), offers.info
        self._ears.listen(wanted)
        for heard in self._ears.take():
            self._tape.add(heard)

    def exposure(self, sight: Sight) -> Exposure | None:
        if not self._topics:
            return None
        time = sight.scene.time
        *images, info = (self._tape.last(topic, time) for topic in self._topics)
        heard = max(filter(None, images), key=lambda each: each.time, default=None)
        if heard is None or time - heard.time > STALE:
            return None
        # An image keeps the sightings that it was first shown with, and so is sent only once.
        if self._last is None or self._last[0] is not heard:
            self._last = None
            with suppress(InputError):
                lens = read_intrinsics(info.decode()) if info else None
                seen = math.isclose(sight.viewed, heard.time, abs_tol=SAME_SIGHT)
                view = sight.view if seen else None
                self._last = heard, Exposure(read_image(heard.decode()), lens, view)
        return self._last[1] if self._last else None
