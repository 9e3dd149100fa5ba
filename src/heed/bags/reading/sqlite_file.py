"""A rosbag2 file in sqlite3, from any ROS 2 release.

It is opened as immutable, since SQLite otherwise puts files beside it even to read. It is read
with apsw, as in rosbags: the standard module looks one row ahead, which for a latched topic
means through the whole file.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from operator import index
from pathlib import Path
from typing import Any

import apsw

from heed.bags.reading.packing import LARGEST_RECORD, check_size
from heed.bags.reading.storage import CLOCK_WENT_BACK, STEP_BACK, Channel, Row, Warn
from heed.errors import InputError, Origin

MAGIC = b"SQLite format 3\0"
SHUFFLE = 1000
"""Rows. A recorder's threads never put a topic's messages this far out of order."""
DAMAGE = (apsw.Error, UnicodeError, TypeError, KeyError)
"""In a damaged page, any column may seem to hold any kind of value."""
REPAIR = "`sqlite3 FILE .recover | sqlite3 NEW.db3` may save a part of it."


class SqliteFile:
    first: int
    last: int
    total: int

    def __init__(self, path: Path, shown: Path, warn: Warn) -> None:
        self._uri = f"{path.resolve().as_uri()}?immutable=1"
        self._shown, self._warn = shown, warn
        try:
            # SQLite notices missing pages, but fills a partial one with zeros.
            [(page,)] = self._query("PRAGMA page_size")
            if path.stat().st_size % page:
                raise apsw.CorruptError("its last page is incomplete")
            self._by_id = self._read_channels()
            [(self.first, self.last, self.total)] = self._query(
                "SELECT ifnull((SELECT min(timestamp) FROM messages), 0),"
                " ifnull((SELECT max(timestamp) FROM messages), 0),"
                " ifnull((SELECT max(id) FROM messages), 0)"
            )
            if not all(isinstance(it, int) for it in (self.first, self.last, self.total)):
                raise apsw.SQLError("its times are not whole numbers")
        except apsw.SQLError as error:
            raise InputError(f"this database is not a bag ({error}).", Origin(shown)) from error
        except DAMAGE as error:
            raise self._damaged(error) from error

    @property
    def channels(self) -> Collection[Channel]:
        return self._by_id.values()

    def counts(self) -> Counter[Channel]:
        counts: Counter[Channel] = Counter()
        try:
            for number, count in self._query("SELECT topic_id, count(*) FROM messages GROUP BY 1"):
                if number in self._by_id:
                    counts[self._by_id[number]] += count
        except DAMAGE as error:
            raise self._damaged(error) from error
        return counts

    def read(self, wanted: Collection[Channel], start: int, stop: int) -> Iterator[Row]:
        return self._rows(wanted, start, stop, "timestamp, id")

    def last_before(self, wanted: Collection[Channel], stop: int) -> Row | None:
        return next(self._rows(wanted, self.first, stop, "timestamp DESC, id DESC LIMIT 1"), None)

    def _rows(
        self, wanted: Collection[Channel], start: int, stop: int, order: str
    ) -> Iterator[Row]:
        ids = [f"{number:d}" for number, channel in self._by_id.items() if channel in wanted]
        if not ids:
            return
        previous: dict[int, tuple[int, int]] = {}
        try:
            for row, time, number, data in self._query(
                "SELECT id, timestamp, topic_id, CAST(ifnull(data, '') AS BLOB) FROM messages WHERE"
                f" timestamp BETWEEN ? AND ? AND topic_id IN ({','.join(ids)}) ORDER BY {order}",
                max(start, self.first),
                min(stop, self.last),
            ):
                before, then = previous.get(number, (row, time))
                if row < before and (before - row > SHUFFLE or time - then > STEP_BACK):
                    self._warn(CLOCK_WENT_BACK.format(self._shown.name))
                previous[number] = row, time
                yield index(time), self._by_id[number], data
        except apsw.TooBigError:
            check_size(LARGEST_RECORD + 1, self._shown)
        except DAMAGE as error:
            self._warn(f"{self._shown.name} is damaged ({error}); it is read up to the damage.")

    def _read_channels(self) -> dict[int, Channel]:
        definitions = {}
        if list(self._query("SELECT 1 FROM sqlite_master WHERE name = 'message_definitions'")):
            definitions = dict(
                self._query(
                    "SELECT topic_type, encoded_message_definition FROM message_definitions"
                )
            )
        topics = self._query("SELECT id, name, type, serialization_format FROM topics")
        return {
            index(key): Channel(str(name), str(kind), str(form), str(definitions.get(kind) or ""))
            for key, name, kind, form in topics
        }

    def _query(self, statement: str, *values: int) -> Iterator[Any]:
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        with closing(apsw.Connection(self._uri, flags=flags)) as database:
            database.limit(apsw.SQLITE_LIMIT_LENGTH, LARGEST_RECORD)
            # A view in place of a table could compute for ever.
            database.config(apsw.SQLITE_DBCONFIG_ENABLE_VIEW, 0)
            yield from database.execute(statement, values)

    def _damaged(self, error: Exception) -> InputError:
        return InputError(
            f"this sqlite3 bag is cut off or damaged ({error}). {REPAIR}", Origin(self._shown)
        )


def apply_journal(path: Path) -> None:
    """Fold the -wal or -journal file beside a database into it. This writes: use it on a copy."""
    # What is wrong with the database is said when it is opened.
    with suppress(apsw.Error), closing(apsw.Connection(str(path))) as database:
        database.execute("PRAGMA journal_mode = DELETE").fetchall()
