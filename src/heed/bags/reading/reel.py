"""Looks up messages at any time, reading a bag one stretch at a time and keeping the last few."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter

from heed.bags.reading.bag import Bag, Message, Topic

KEPT = 4
"""Stretches: enough to drag to and fro about one place."""


class Reel:
    """None stands for a topic that the bag lacks. A message is decoded only when it is reached."""

    def __init__(
        self, bag: Bag, topics: Iterable[Topic | None], *, length: float, lead: float = 0.0
    ) -> None:
        """A stretch is `length` seconds long, and also holds the `lead` seconds before it."""
        self._bag, self._topics = bag, list(topics)
        self._length, self._lead = length, lead
        self._stretch = lru_cache(KEPT)(self._read)
        self._before = lru_cache(KEPT * len(self._topics))(bag.last_before)

    def recent(self, topic: Topic | None, time: float) -> Iterator[Message]:
        """Yield the messages that decode in the `lead` seconds up to a time, the newest first."""
        for message in self._backwards(topic, time):
            if message.time < time - self._lead:
                return
            if message.decodes():
                yield message

    def last(self, topic: Topic | None, time: float) -> Message | None:
        """Return the last message up to a time, however old it is, unless it is damaged."""
        if whole := next(filter(Message.decodes, self._backwards(topic, time)), None):
            return whole
        older = self._before(topic, self._start(time)) if topic else None
        return older if older and older.decodes() else None

    def _backwards(self, topic: Topic | None, time: float) -> Iterator[Message]:
        messages = self._stretch(self._start(time))[topic.name] if topic else []
        return reversed(messages[: bisect_right(messages, time, key=attrgetter("time"))])

    def _start(self, time: float) -> float:
        return math.floor(time / self._length) * self._length

    def _read(self, start: float) -> defaultdict[str, list[Message]]:
        stretch = defaultdict(list)
        for message in self._bag.read(self._topics, start - self._lead, start + self._length):
            stretch[message.topic].append(message)
        return stretch
