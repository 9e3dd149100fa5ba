"""What every kind of bag file offers, and how the parts of a bag are put in order of time.

Times here are the recorder's, in nanoseconds, and a range includes both of its ends.
"""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

STEP_BACK = 10**9
"""ns. A topic's messages are never out of order by this much, unless the clock was set back."""
CLOCK_WENT_BACK = (
    "The recorder's clock went back in {}, as when a simulation restarts. Messages are read in "
    "order of time, so those from before and after are out of order, or mixed."
)


class Channel(NamedTuple):
    """A topic as one file declares it."""

    topic: str
    type: str
    serialisation: str
    """"cdr", or "ros1"."""
    definition: str
    """The type and those in it, as .msg or IDL text. Empty if the file does not say."""


Row: TypeAlias = tuple[int, Channel, bytes]
Warn: TypeAlias = Callable[[str], None]


class Span(Protocol):
    """A part of a bag, with the times of its earliest and latest message."""

    @property
    def first(self) -> int: ...

    @property
    def last(self) -> int: ...


class Storage(Span, Protocol):
    """One file of a bag. It is open only while it is read, so a bag may have thousands."""

    @property
    def channels(self) -> Collection[Channel]: ...

    @property
    def total(self) -> int:
        """The number of messages, if none was ever deleted. Cheap, which `counts` may not be."""

    def counts(self) -> Mapping[Channel, int]: ...

    def read(self, wanted: Collection[Channel], start: int, stop: int) -> Iterator[Row]:
        """Yield the messages in order of time, and of writing where times are equal."""

    def last_before(self, wanted: Collection[Channel], stop: int) -> Row | None: ...


Part = TypeVar("Part", bound=Span)


def merged(
    parts: Iterable[Part], read: Callable[[Part], Iterator[Row]], start: int, stop: int
) -> Iterator[Row]:
    """Yield the rows of all parts in order of time, opening each only when its time has come."""
    waiting: list[tuple[int, int, Part, Row | None, Iterator[Row] | None]] = [
        (part.first, rank, part, None, None)
        for rank, part in enumerate(parts)
        if part.first <= stop and part.last >= start
    ]
    heapq.heapify(waiting)
    while waiting:
        _, rank, part, held, rows = heapq.heappop(waiting)
        if held:
            yield held
        rival = waiting[0][:2] if waiting else (stop + 1, 0)
        rows = rows or read(part)
        for row in rows:
            if (row[0], rank) > rival:
                heapq.heappush(waiting, (row[0], rank, part, row, rows))
                break
            yield row


def latest(parts: Iterable[Part], last_of: Callable[[Part], Row | None], stop: int) -> Row | None:
    """Return the row that `merged` would end on, opening as few parts as can be."""
    hopes = [
        (min(part.last, stop), rank, part) for rank, part in enumerate(parts) if part.first <= stop
    ]
    best, best_place = None, (-1, -1)
    for hope, rank, part in sorted(hopes, reverse=True):
        if best and (hope, rank) < best_place:
            break
        if (row := last_of(part)) and (not best or (row[0], rank) > best_place):
            best, best_place = row, (row[0], rank)
    return best
