"""An MCAP file, whole or cut off. The format is specified at https://mcap.dev/spec.

The `mcap` package parses the declarations. Its readers are not used: they cannot seek in a file
that has lost its summary, and they drop the chunk that a cut runs through.
"""

import io
import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.exceptions import McapError
from mcap.opcode import Opcode

from heed.bags.reading.chunks import DAMAGE, Chunked
from heed.bags.reading.packing import (
    LARGEST_RECORD,
    MIB,
    MOST_RECORDS,
    DamageError,
    check_size,
    too_many_records,
    unpack,
)
from heed.bags.reading.storage import Channel, Warn
from heed.errors import InputError

MAGIC = b"\x89MCAP0\r\n"
PREFIX = struct.Struct("<BQ")
"""Of every record: its opcode, and the length of the rest."""
MESSAGE = struct.Struct("<H4xQ8x")
"""Channel and log time; the data follows."""
CHUNK = struct.Struct("<QQQII")
"""First and last time, unpacked size, CRC, and the length of the compression's name."""
CHUNK_INDEX = struct.Struct("<QQQ8xI")
"""First and last time, offset, and the length of the list of `INDEX_PLACE`s that follows."""
INDEX_PLACE = struct.Struct("<H8x")
MESSAGE_INDEX = struct.Struct("<HI")
"""Channel, and the length of its entries."""
INDEX_ENTRY_SIZE = 16
FOOTER = struct.Struct("<BQQQI8s")
"""Opcode, length, the offsets of the summary and of its index, its CRC, and the magic."""
LOOSE = (Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE)
"""What may stand outside chunks too. A run of these is read like a chunk."""
RUN = MIB
SECTOR = 512
"""Bytes. This many zeros at the end are space that the disk never filled."""


class McapFile(Chunked):
    def __init__(self, path: Path, shown: Path, warn: Warn) -> None:
        super().__init__(path, shown, warn)
        self._schemas: dict[int, tuple[str, str]] = {0: ("", "")}
        self._untyped: dict[int, list[records.Channel]] = {}
        """The channels that wait for a schema, by its number."""
        with path.open("rb") as file:
            self._size = _written_size(file)
            if not self._read_summary(file):
                self._survey(file)

    def _messages(
        self, file: BinaryIO, offset: int, ids: Collection[int]
    ) -> Iterator[tuple[int, int, bytes]]:
        data, message = self._contents(file, offset), Opcode.MESSAGE.value
        for opcode, start, end in _records(data, self._shown):
            if opcode == message:
                number, time = MESSAGE.unpack_from(data, start)
                if number in ids:
                    yield time, number, data[start + MESSAGE.size : end]

    def _contents(self, file: BinaryIO, offset: int) -> bytes:
        """Return the records of the chunk or run at an offset, up to the cut if it has one."""
        file.seek(offset)
        opcode, length = PREFIX.unpack(file.read(PREFIX.size))
        if opcode != Opcode.CHUNK:
            end = self._run_end(file, offset)
            file.seek(offset)
            return self._take(file, end - offset)
        present = min(length, self._size - file.tell())
        body = self._take(file, present)
        if present < length and present < CHUNK.size + len("zstd") + 8:
            return b""
        _, _, size, crc, letters = CHUNK.unpack_from(body)
        check_size(size, self._shown)
        (packed,) = struct.unpack_from("<Q", body, CHUNK.size + letters)
        compression, start = body[CHUNK.size : CHUNK.size + letters], CHUNK.size + letters + 8
        data = unpack(body[start : start + packed], compression.decode(), size, self._shown)
        if present == length and (len(data) != size or (crc and crc != zlib.crc32(data))):
            raise DamageError
        return data

    def _run_end(self, file: BinaryIO, offset: int) -> int:
        """Return where the run of loose records that begins at an offset ends."""
        end = offset
        for opcode, start, stop in self._outline(file, offset):
            if opcode not in LOOSE or start > offset + RUN or stop > self._size:
                break
            end = stop
        return end

    def _outline(self, file: BinaryIO, offset: int) -> Iterator[tuple[int, int, int]]:
        """Yield the opcode, start and end of each record's body. The last may pass the cut."""
        while offset + PREFIX.size <= self._size:
            file.seek(offset)
            opcode, length = PREFIX.unpack(file.read(PREFIX.size))
            if not opcode:
                return
            start = offset + PREFIX.size
            offset = start + length
            yield opcode, start, offset

    def _declare(self, opcode: int, body: bytes) -> None:
        if opcode == Opcode.SCHEMA:
            schema = records.Schema.read(_stream(body))
            self._schemas[number := schema.id] = schema.name, schema.data.decode(errors="replace")
        elif opcode == Opcode.CHANNEL:
            channel = records.Channel.read(_stream(body))
            self._untyped.setdefault(number := channel.schema_id, []).append(channel)
        else:
            return
        for channel in self._untyped.pop(number, []) if number in self._schemas else []:
            name, definition = self._schemas[number]
            self._by_id[channel.id] = Channel(
                channel.topic, name, channel.message_encoding, definition
            )

    def _read_summary(self, file: BinaryIO) -> bool:
        """List the chunks from the summary. Return False if it is absent, partial or damaged."""
        footer = self._size - FOOTER.size
        if footer < len(MAGIC):
            return False
        file.seek(footer)
        _, _, offset, _, crc, magic = FOOTER.unpack(file.read(FOOTER.size))
        if magic != MAGIC or not 0 < offset < footer or footer - offset > LARGEST_RECORD:
            return False
        file.seek(offset)
        data = file.read(self._size - offset - len(MAGIC) - 4)
        if crc not in (0, zlib.crc32(data)):
            return False
        counts: dict[int, int] = {}
        chunks: list[tuple[int, int, int, frozenset[int]]] = []
        try:
            for opcode, start, end in _records(data, self._shown):
                if opcode == Opcode.CHUNK_INDEX:
                    first, last, place, length = CHUNK_INDEX.unpack_from(data, start)
                    places = data[start + CHUNK_INDEX.size : start + CHUNK_INDEX.size + length]
                    ids = frozenset(number for (number,) in INDEX_PLACE.iter_unpack(places))
                    chunks.append((first, last, place, self._id_sets.setdefault(ids, ids)))
                elif opcode == Opcode.STATISTICS:
                    statistics = records.Statistics.read(_stream(data[start:end]))
                    counts = statistics.channel_message_counts
                else:
                    self._declare(opcode, data[start:end])
        except (*DAMAGE, McapError):
            return False
        used = {number for number, count in counts.items() if count}
        if not used or used != set().union(*self._id_sets) or not used <= self._by_id.keys():
            return False
        if sum(counts.values()) > len(chunks) * MOST_RECORDS:
            return False
        self._counts.update(counts)
        for chunk in sorted(chunks, key=lambda chunk: chunk[2]):
            self._add(*chunk)
        return True

    def _survey(self, file: BinaryIO) -> None:
        """List the chunks by walking the file. Those that an index follows stay packed."""
        unopened: list[int] = []
        for offset, indexed in self._parts(file):
            if indexed:
                file.seek(offset + PREFIX.size)
                first, last, *_ = CHUNK.unpack(file.read(CHUNK.size))
                unopened.append(offset)
            else:
                times, indexed = self._inspect(file, offset)
                first, last = min(times, default=0), max(times, default=0)
            self._add(first, last, offset, indexed)
            self._counts.update(indexed)
            # A channel is declared in the chunk of its first message, or in an earlier one.
            while unopened and not indexed.keys() <= self._by_id.keys():
                self._inspect(file, unopened.pop())
        if not self._is_closed(file):
            seconds = max(self.last - self.first, 0) / 1e9
            self._warn(
                f"{self._shown.name} is cut off at byte {self._size}, or is still being written. "
                f"The {self.total} messages ({seconds:.1f} s) before the cut are read."
            )

    def _is_closed(self, file: BinaryIO) -> bool:
        file.seek(max(self._size - len(MAGIC), len(MAGIC)))
        return file.read(len(MAGIC)) == MAGIC

    def _parts(self, file: BinaryIO) -> Iterator[tuple[int, Counter[int]]]:
        """Yield the offset of each chunk or run, with the counts in its index if that is whole."""
        chunk, resume = 0, 0
        indexed: Counter[int] = Counter()
        for opcode, start, end in self._outline(file, len(MAGIC)):
            if opcode == Opcode.MESSAGE_INDEX:
                if start + MESSAGE_INDEX.size <= end <= self._size:
                    number, length = MESSAGE_INDEX.unpack(file.read(MESSAGE_INDEX.size))
                    indexed[number] += length // INDEX_ENTRY_SIZE
                continue
            if chunk:
                yield chunk, +indexed
            chunk, indexed = 0, Counter()
            if opcode == Opcode.CHUNK:
                chunk = start - PREFIX.size
            elif opcode in LOOSE and start > resume:
                resume = self._run_end(file, start - PREFIX.size)
                yield start - PREFIX.size, indexed
            elif opcode in (Opcode.DATA_END, Opcode.FOOTER):
                return
        if chunk:
            yield chunk, Counter()
        if self._is_closed(file):
            self._warn(f"{self._shown.name} is damaged; it is read up to the damage.")

    def _inspect(self, file: BinaryIO, offset: int) -> tuple[list[int], Counter[int]]:
        """Take a chunk's declarations, and return its messages' times and their counts."""
        times, ids = [], []
        try:
            data = self._contents(file, offset)
            for opcode, start, end in _records(data, self._shown):
                if opcode == Opcode.MESSAGE:
                    number, time = MESSAGE.unpack_from(data, start)
                    times.append(time)
                    ids.append(number)
                else:
                    self._declare(opcode, data[start:end])
        except InputError:
            raise
        except (*DAMAGE, McapError):
            self._skip(offset)
            return [], Counter()
        return times, Counter(ids)


def _records(data: bytes, path: Path) -> Iterator[tuple[int, int, int]]:
    """Yield the opcode, start and end of the body of each whole record."""
    end, size, prefix = 0, len(data), PREFIX.unpack_from
    for _ in range(MOST_RECORDS + 1):
        if (start := end + PREFIX.size) > size:
            return
        opcode, length = prefix(data, end)
        end = start + length
        if end > size or not opcode:
            return
        yield opcode, start, end
    raise too_many_records(path)


def _stream(body: bytes) -> ReadDataStream:
    return ReadDataStream(io.BytesIO(body))


def _written_size(file: BinaryIO) -> int:
    """Return the size without the zeros that a file system may leave after a power loss."""
    size = end = file.seek(0, io.SEEK_END)
    while end:
        start = file.seek(max(end - 128 * SECTOR, 0))
        end = start + len(file.read(end - start).rstrip(b"\0"))
        if end > start:
            break
    return end if size - end >= SECTOR else size
