"""Writes a rosbag2 bag: a folder of MCAP files, with the messages' definitions inside."""

from __future__ import annotations

import errno
import logging
import os
import shutil
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mcap.writer import MCAP0_MAGIC, Writer

from heed.bags.recording.metadata import Contents, offered
from heed.errors import InputError
from heed.messages.types import typestore

CHUNK_BYTES, CHUNK_NANOSECONDS = 1 << 20, 2_000_000_000
"""A chunk ends at either. It is what a power cut loses, and what a reader unpacks to seek."""
MOST_CHUNKS = 2048
"""In one file, which is about an hour. Their index stays in memory until the file ends."""
RESERVE = 64 << 20
"""Bytes left free on the disk, for the bag's index and for the robot's weights and journal."""

_LOG = logging.getLogger("heed")
_ENDING = struct.pack("<BQIBQQQI", 0x0F, 4, 0, 0x02, 20, 0, 0, 0) + MCAP0_MAGIC
"""MCAP's Data End, and a Footer that points to no summary."""


class _Row(NamedTuple):
    topic: str
    kind: str
    latched: bool
    time: int
    data: bytes


def bag_path(given: str, run: str) -> Path:
    """Return the bag that a launch's `record` names. "true" leaves the name to Heed."""
    return Path(f"heed-{run}" if given.lower() in ("true", "1") else given).expanduser()


def check_new(path: Path) -> None:
    """Refuse a path at which no new bag can be made."""
    if os.path.lexists(path):
        raise InputError(f"'{path}' exists, and recording never overwrites. Name a new folder.")
    if not path.parent.is_dir():
        raise InputError(f"cannot record to '{path}': the folder '{path.parent}' does not exist")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot record to '{path}': permission denied")


class Recording:
    """A bag that is being written. A fault of the disk ends it, and is told but never raised."""

    def __init__(
        self,
        path: str | Path,
        *,
        run: str = "",
        tell: Callable[[str], object] = _LOG.warning,
    ) -> None:
        """Make a new bag. One that was begun under the same `run` goes on, in a further file."""
        self.path, self._tell = Path(path).expanduser(), tell
        self.fault = ""
        """Why the recording has stopped early."""
        self._pending: list[_Row] = []
        self._size = 0
        begun = Contents.begun(self.path, run)
        self._contents = begun or Contents(run)
        try:
            if not begun:
                check_new(self.path)
                self.path.mkdir()
            else:
                _mend(self.path, begun)
            self._begin_file()
        except OSError as error:
            raise InputError(f"cannot record to '{path}': {error.strerror}") from None
        self.sync()

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def end(self) -> int:
        """The time of the newest message that is on disk, in ns."""
        return self._contents.end

    def write(
        self, topic: str, kind: str, time: int, data: bytes, *, latched: bool = False
    ) -> None:
        """Add a message, as CDR, at a time in ns. `kind` is such as sensor_msgs/msg/LaserScan."""
        if self._pending and (
            self._size >= CHUNK_BYTES or time - self._pending[0].time >= CHUNK_NANOSECONDS
        ):
            self._guarded(self._end_chunk)
        if not self._file.closed:
            self._pending.append(_Row(topic, kind, latched, time, data))
            self._size += len(data)

    def sync(self) -> None:
        """Put all that has been written beyond the reach of a power cut."""
        self._guarded(self._end_chunk)
        self._guarded(lambda: os.fsync(self._file))
        self._guarded(lambda: self._contents.save(self.path))

    def close(self) -> None:
        self._guarded(self._finish)

    def resumed(self) -> Recording:
        """Return a closed bag's next file; or this one, with a fault, if there can be none."""
        run = self._contents.run
        with suppress(InputError):
            if Contents.begun(self.path, run):
                return Recording(self.path, run=run, tell=self._tell)
        self._stop("the bag has gone, or takes no further file")
        return self

    def _begin_file(self) -> None:
        self._file = (self.path / self._contents.add_file(self.path)).open("xb")
        self._writer = Writer(self._file, chunk_size=sys.maxsize)
        self._writer.start("ros2", "heed")
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, int] = {}
        self._chunks = 0

    def _open_channel(self, topic: str, kind: str, latched: bool) -> int:
        store, qos = typestore(), offered(latched)
        if kind not in self._schemas:
            definition, _ = store.generate_msgdef(kind, ros_version=2)
            self._schemas[kind] = self._writer.register_schema(kind, "ros2msg", definition.encode())
        digest = store.hash_rihs01(kind)
        self._contents.add_topic(topic, kind, qos, digest)
        notes = {"offered_qos_profiles": qos, "topic_type_hash": digest}
        channel = self._writer.register_channel(topic, "cdr", self._schemas[kind], notes)
        self._channels[topic] = channel
        return channel

    def _flush(self) -> None:
        if self._pending and self._chunks == MOST_CHUNKS:
            self._end_file()
            self._begin_file()
        self._chunks += bool(self._pending)
        for topic, kind, latched, time, data in self._pending:
            channel = self._channels.get(topic) or self._open_channel(topic, kind, latched)
            self._writer.add_message(channel, time, data, time)
        self._writer.flush()  # type: ignore[no-untyped-call]
        self._contents.count([(row.topic, row.time) for row in self._pending], self._file.tell())
        self._pending, self._size = [], 0

    def _end_chunk(self) -> None:
        self._flush()
        if shutil.disk_usage(self.path).free < RESERVE:
            self._finish()
            self._stop(f"the disk has less than {RESERVE >> 20} MB left")

    def _finish(self) -> None:
        self._flush()
        self._end_file()

    def _end_file(self) -> None:
        self._writer.add_metadata("rosbag2", {"serialized_metadata": self._contents.of_last_file()})
        self._writer.finish()  # type: ignore[no-untyped-call]
        self._file.flush()
        os.fsync(self._file)
        self._file.close()
        self._contents.size = 0
        self._contents.save(self.path)

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            if not self._file.closed:
                step()
        except OSError as error:
            self._abandon()
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            self._stop("the disk is full" if full else str(error.strerror).lower())
        except KeyboardInterrupt:  # the writer may be halfway through a record
            self._abandon()
            raise

    def _abandon(self) -> None:
        with suppress(OSError):
            self._file.close()
        with suppress(OSError):
            _mend(self.path, self._contents)
            self._contents.save(self.path)

    def _stop(self, cause: str) -> None:
        kept = f"'{self.path}' holds the first {self._contents.seconds:.1f} s"
        self.fault = f"the recording has stopped: {cause}. {kept}, and the robot goes on."
        self._tell(self.fault)


def _mend(folder: Path, contents: Contents) -> None:
    """End the last file where its contents do, so that any reader opens it and agrees with them."""
    if contents.size:
        with (folder / contents.files[-1].name).open("r+b", buffering=0) as file:
            file.truncate(contents.size)
            file.seek(contents.size)
            file.write(_ENDING)
