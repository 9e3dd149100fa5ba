"""Puts messages that were taken topic by topic back in the order of their arrival."""

from collections import deque
from collections.abc import Iterator
from operator import itemgetter
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_UNTIMED = 32 << 20
"""Bytes of messages that are kept while a simulator's clock has yet to be heard: the first ones."""


class Queue(Generic[T]):
    """Gives each message a time in ns that never runs back: after a rewind, it goes on.

    That is the time of its arrival or, if `ticked`, of the last tick that arrived before it.
    """

    def __init__(self, earliest: int, *, ticked: bool) -> None:
        self._ticked, self._tick = ticked, 0
        self._last, self._offset = earliest, 0
        self._fresh: list[tuple[int, int, T | None]] = []
        """The arrival of a message with its size, or of a tick with its time."""
        self._held: list[tuple[int, int, T | None]] = []
        self._room = MOST_UNTIMED
        self._untimed: deque[T] = deque()

    def put(self, arrived: int, message: T, size: int) -> None:
        self._fresh.append((arrived, size, message))

    def tick(self, arrived: int, time: int) -> None:
        self._fresh.append((arrived, time, None))

    def take(self, before: float) -> Iterator[tuple[int, T]]:
        """Yield what came before a time. The rest waits once, since a forerunner may be unseen."""
        due = self._held + [each for each in self._fresh if each[0] <= before]
        self._held, self._fresh = [each for each in self._fresh if each[0] > before], []
        for arrived, number, message in sorted(due, key=itemgetter(0)):
            if message is None:
                self._tick = number
            now = self._tick if self._ticked else arrived
            if message is not None and (now or number <= self._room):
                self._untimed.append(message)
                self._room -= number
            while now and self._untimed:
                self._room = MOST_UNTIMED
                self._offset = max(self._offset, self._last - now)
                self._last = now + self._offset
                yield self._last, self._untimed.popleft()
