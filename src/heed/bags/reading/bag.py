"""A bag of any kind, read in order of time with flat memory. Nothing is decoded unasked."""

import math
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from heed.bags.reading.folder import METADATA, Listing, list_files, open_file
from heed.bags.reading.packing import ZSTD_MAGIC, unpack_message
from heed.bags.reading.sqlite_file import SqliteFile
from heed.bags.reading.storage import Channel, Row, Storage, latest, merged
from heed.errors import InputError, Origin

LATCHED = 8
"""A topic with no more messages than this is looked for from the start, where they mostly are."""
MOST_COUNTED = 10_000
"""Messages of one topic that are remembered as undecodable, so that none is counted twice."""


class UndecodableError(InputError):
    """One message does not decode. The bag has counted it in its warnings, so it may be skipped."""


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    """As ROS 2 spells it, in ROS 1 bags too: sensor_msgs/msg/LaserScan."""
    count: int


class Message:
    """One message: its topic's name, its time in s since the bag's start, and its bytes."""

    __slots__ = ("_bag", "_channel", "_decoded", "data", "time", "topic")

    def __init__(self, bag: "Bag", channel: Channel, time: float, data: bytes) -> None:
        self.topic, self.time, self.data = channel.topic, time, data
        self._bag, self._channel = bag, channel
        self._decoded: Any = None

    def decode(self) -> Any:
        """Return the fields, as rosbags gives them, or raise UndecodableError. Done only once."""
        if self._decoded is None:
            self._decoded = self._bag._decode(self._channel, self)
        return self._decoded

    def decodes(self) -> bool:
        try:
            self.decode()
        except UndecodableError:
            return False
        return True


class Bag:
    """A rosbag2 folder, its metadata.yaml, or one .mcap, .db3 or ROS 1 .bag file; read-only.

    `start` is the time of the earliest message in ns, and `duration` is in s. Every other time
    is the recorder's, in s since `start`.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._notes: dict[str, None] = {}
        self._decoders: dict[Channel, Callable[[bytes], Any] | str] = {}
        self._failures: dict[str, tuple[str, set[float]]] = {}
        with ExitStack() as self._scratch:
            try:
                listing = list_files(self.path, self._warn)
            except OSError as error:
                raise InputError(f"cannot be read: {error.strerror}.", Origin(self.path)) from error
            files = self._open(listing.files)
            self._channels = {channel for file in files for channel in file.channels}
            self._files = [file for file in files if file.total]
            counts = self._count(listing)
            self._scratch = self._scratch.pop_all()
        self.topics = [Topic(*key, counts[key]) for key in sorted(set(map(_key, self._channels)))]
        self.start = min((file.first for file in self._files), default=0)
        self._end = max((file.last for file in self._files), default=0)
        self.duration = (self._end - self.start) / 1e9

    def __enter__(self) -> "Bag":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Remove whatever had to be unpacked."""
        self._scratch.close()

    @property
    def warnings(self) -> list[str]:
        """What is wrong with the bag. Reading and decoding may find more."""
        return [
            *self._notes,
            *(
                f"{len(times)}{' or more' * (len(times) == MOST_COUNTED)} of the messages on "
                f"{topic} did not decode, the first at {min(times):.2f} s: {reason}"
                for topic, (reason, times) in self._failures.items()
            ),
        ]

    def read(
        self, topics: Iterable[Topic | str | None], start: float = 0.0, stop: float = math.inf
    ) -> Iterator[Message]:
        """Yield the messages with start <= time <= stop; those of one time as they were written.

        None among the topics stands for one that the bag lacks.
        """
        wanted, count = self._select(topics)
        first, last = self._nanoseconds(start, -1), self._nanoseconds(stop, 1)
        rows = merged(self._files, lambda file: file.read(wanted, first, last), first, last)
        # Stopping at the count spares sqlite3 the search for a message after a latched one.
        return map(self._message, islice(rows, count))

    def decoded(
        self, topics: Iterable[Topic | str | None], start: float = 0.0, stop: float = math.inf
    ) -> Iterator[Message]:
        """Like `read`, but only the messages that decode. The others are counted in `warnings`."""
        return filter(Message.decodes, self.read(topics, start, stop))

    def last_before(self, topic: Topic | str | None, time: float) -> Message | None:
        """Return a topic's last message at or before a time."""
        wanted, count = self._select([topic])
        if count <= LATCHED:
            return next(reversed(list(self.read([topic], stop=time))), None)
        stop = self._nanoseconds(time, 1)
        row = latest(self._files, lambda file: file.last_before(wanted, stop), stop)
        return self._message(row) if row else None

    def _warn(self, warning: str) -> None:
        self._notes[warning] = None

    def _new_scratch(self) -> Path:
        return Path(self._scratch.enter_context(tempfile.TemporaryDirectory(prefix="heed-bag-")))

    def _open(self, paths: list[Path]) -> list[Storage]:
        """Open the files. One that is unusable is left out, unless all are."""
        files, errors = [], []
        for path in paths:
            try:
                files.append(open_file(path, self._new_scratch, self._warn))
            except OSError as error:
                errors.append(InputError(f"cannot be read: {error.strerror}.", Origin(path)))
            except InputError as error:
                errors.append(error)
        if not files:
            raise errors[0]
        for each in errors:
            self._warn(f"Left out {each}")
        return files

    def _count(self, listing: Listing) -> Counter[tuple[str, str]]:
        stated, total = listing.counts, sum(file.total for file in self._files)
        declared = set(map(_key, self._channels))
        # To count in sqlite3 is to read the whole file, so there the metadata's word is taken.
        dear = any(isinstance(file, SqliteFile) for file in self._files)
        if dear and stated.total() == total and (+stated).keys() <= declared:
            return stated
        counts: Counter[tuple[str, str]] = Counter()
        for file in self._files:
            for channel, count in file.counts().items():
                counts[_key(channel)] += count
        if stated and stated.total() != counts.total():
            self._warn(
                f"{METADATA} states {stated.total()} messages, but the files hold {counts.total()}."
            )
        return counts

    def _select(self, topics: Iterable[Topic | str | None]) -> tuple[set[Channel], int]:
        asked = set(topics)
        counts = {
            (it.name, it.type): it.count for it in self.topics if it in asked or it.name in asked
        }
        return {it for it in self._channels if _key(it) in counts}, sum(counts.values())

    def _nanoseconds(self, time: float, outwards: int) -> int:
        """Return the recorder's time. A message's own time includes it, despite rounding."""
        time = min(max(time, -1.0), self.duration + 1.0)
        return self.start + round(time * 1e9) + outwards * int(math.ulp(time) * 4e9)

    def _message(self, row: Row) -> Message:
        time, channel, data = row
        # No CDR begins like this, so compression by message is known without metadata.yaml.
        if data.startswith(ZSTD_MAGIC) and channel.serialisation == "cdr":
            data = unpack_message(data, self.path)
        return Message(self, channel, (time - self.start) / 1e9, data)

    def _decode(self, channel: Channel, message: Message) -> Any:
        # rosbags generates code from the bag's definitions, which can fail in any way.
        if (decode := self._decoders.get(channel)) is None:
            from heed.bags.reading.decoding import decoder

            try:
                decode = decoder(channel, _key(channel)[1])
            except Exception as error:
                decode = _first_line(error)
            self._decoders[channel] = decode
        if isinstance(decode, str):
            raise self._undecodable(message, decode)
        try:
            return decode(message.data)
        except Exception as error:
            raise self._undecodable(message, _first_line(error)) from error

    def _undecodable(self, message: Message, reason: str) -> UndecodableError:
        _, times = self._failures.setdefault(message.topic, (reason, set()))
        if len(times) < MOST_COUNTED:
            times.add(message.time)
        return UndecodableError(
            f"the message on {message.topic} at {message.time:.2f} s does not decode: {reason}",
            Origin(self.path),
        )


def _key(channel: Channel) -> tuple[str, str]:
    """Return the topic's name, and its type as ROS 2 spells it."""
    kind = channel.type
    return channel.topic, kind.replace("/", "/msg/") if kind.count("/") == 1 else kind


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:200].rstrip(".") + "."
