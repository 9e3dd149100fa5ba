"""The last minutes of some topics, kept as the bytes that came."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from rclpy.serialization import deserialize_message

from heed.bags.reading.bag import Message, UndecodableError
from heed.ros.topics import Topic

OVERHEAD = 200
"""Bytes that a message takes besides its own."""
_TIME = attrgetter("time")


class Heard(Message):
    """Stands in for a bag's message. What it decodes to is not kept, being ten times the size."""

    __slots__ = ("_type",)

    def __init__(self, topic: Topic, time: float, data: bytes) -> None:
        self.topic, self.time, self.data, self._type = topic.name, time, data, topic.type

    def decode(self) -> Any:
        try:
            return deserialize_message(self.data, self._type)
        except RuntimeError:
            cause = f"a message on {self.topic} does not decode. Is the robot's Heed this version?"
            raise UndecodableError(cause) from None


class Tape:
    """Drops the oldest to stay within a size, but keeps each topic's last from before that."""

    def __init__(self, most_bytes: int) -> None:
        self.start = 0.0
        """The time from which nothing has been dropped."""
        self._most, self._size = most_bytes, 0
        self._all: deque[Heard] = deque()
        self._topics: dict[str, list[Heard]] = defaultdict(list)

    def add(self, message: Heard) -> None:
        """Take a message that is no older than the last."""
        self._all.append(message)
        self._topics[message.topic].append(message)
        self._size += len(message.data) + OVERHEAD
        if self._size > self._most:
            self._trim()

    def last(self, topic: Topic, time: float) -> Heard | None:
        heard = self._topics[topic.name]
        return heard[i - 1] if (i := bisect_right(heard, time, key=_TIME)) else None

    def between(self, topics: Iterable[Topic], after: float, until: float) -> list[Heard]:
        """Return messages in order of time."""
        found = []
        for topic in topics:
            heard = self._topics[topic.name]
            first, end = (bisect_right(heard, time, key=_TIME) for time in (after, until))
            found += heard[first:end]
        return sorted(found, key=_TIME)

    def _trim(self) -> None:
        while self._size > 0.9 * self._most:  # by the tenth, since it moves whole lists
            oldest = self._all.popleft()
            self._size -= len(oldest.data) + OVERHEAD
            self.start = oldest.time
        for heard in self._topics.values():
            del heard[: max(bisect_right(heard, self.start, key=_TIME) - 1, 0)]
