"""A course on disk, which several processes may read and change.

`taught.yaml` has its lessons in the folder `taught.lessons`, a file for each takeover. Nothing is
ever deleted: what is undone moves to `taught.lessons/undone`, and what is reset becomes the course
`taught.reset-1.yaml`.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, takewhile
from pathlib import Path
from typing import TypeAlias

from heed.errors import InputError, Origin
from heed.executive.weights import Weights
from heed.files.atomic import write_atomically
from heed.teaching.takeover_file import read_takeover, write_takeover
from heed.teaching.takeovers import Takeover
from heed.teaching.weights_file import read_weights, write_weights

Stamp: TypeAlias = tuple[int, int, int]


class CourseFiles:
    """`weights` and `takeovers` are as they were last read or written. Do both `locked`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if self.path.is_dir() or self.path.suffix == ".lessons":
            raise InputError("expected a weights file, such as taught.yaml", Origin(self.path))
        self._folder = self.path.resolve().with_suffix(".lessons")
        self.weights = Weights()
        self.takeovers: list[Takeover] = []
        self._stamps: dict[Path, Stamp] = {}

    @contextmanager
    def locked(self, *, writing: bool) -> Iterator[None]:
        """Keep other processes out. The lock is on the parent folder, and dies with its holder."""
        parent = self._folder.parent
        try:
            with ExitStack() as stack:
                if writing:
                    parent.mkdir(parents=True, exist_ok=True)
                if parent.is_dir():
                    stack.callback(os.close, lock := os.open(parent, os.O_RDONLY))
                    fcntl.flock(lock, fcntl.LOCK_EX if writing else fcntl.LOCK_SH)
                yield
        except OSError as error:
            cause = f"cannot be {'written' if writing else 'read'}: {error.strerror}"
            raise InputError(cause, Origin(self.path)) from None

    def read(self) -> None:
        """Read the files that have changed."""
        files = self._listed()
        stamps = {file: _stamp(file) for file in files}
        weights = read_weights(self.path) if self.path.exists() else Weights()
        takeovers = []
        for number, file in enumerate(files):
            if file != self._file(number):
                hint = "Restore it, or move the folder away to keep the weights without lessons."
                raise InputError(f"is missing. {hint}", Origin(self._file(number)))
            known = stamps[file] == self._stamps.get(file)
            takeovers.append(self.takeovers[number] if known else read_takeover(file))
        if takeovers and takeovers[-1].after and weights == takeovers[-1].before:
            weights = takeovers[-1].after  # the writer died between the two files
        self.weights, self.takeovers, self._stamps = weights, takeovers, stamps

    def _shared(self, takeovers: list[Takeover]) -> int:
        """Return how many of the first takeovers are those on disk, fitted or not."""
        pairs = zip(takeovers, self.takeovers, strict=False)
        return len(list(takewhile(lambda pair: pair[0].frames is pair[1].frames, pairs)))

    def write(self, weights: Weights, takeovers: list[Takeover]) -> None:
        """Write what differs, in an order that leaves a sound course wherever the writer dies."""
        for number in reversed(range(self._shared(takeovers), len(self.takeovers))):
            self._write_weights(self.takeovers[number].before)
            self._set_aside(self._file(number))
            del self.takeovers[number], self._stamps[self._file(number)]
        for number, takeover in enumerate(takeovers):
            if self.takeovers[number : number + 1] != [takeover]:
                self._folder.mkdir(exist_ok=True)
                write_takeover(file := self._file(number), takeover)
                self.takeovers[number : number + 1], self._stamps[file] = [takeover], _stamp(file)
                if takeover.after and takeover is not takeovers[-1]:
                    self._write_weights(takeover.after)
        self._write_weights(weights)

    def reset(self) -> Path | None:
        """Start afresh, and return the name under which the course is kept; None if it was empty.

        The lessons are not read, so this is also the way out when one is damaged.
        """
        with self.locked(writing=self.path.exists()):
            weights, files = read_weights(self.path), self._listed()
            if not (weights.factors or weights.added or files):
                return None
            kept = self._reset(len(self._resets()) + 1)
            # The folder stays, since a joypad node may be writing a takeover into it.
            for file in files:
                kept._folder.mkdir(exist_ok=True)
                write_atomically(kept._folder / file.name, file.read_bytes(), durable=True)
            write_atomically(kept.path, self.path.read_bytes(), durable=True)
            for file in reversed(files):
                file.unlink()
            write_weights(self.path, Weights())
            return kept.path

    def undo_reset(self) -> bool:
        """Put back what the last reset kept, if nothing is taught; return whether it did."""
        with self.locked(writing=True):
            self.read()
            if self.takeovers or self.weights.factors or self.weights.added or not self._resets():
                return False
            kept = self._resets()[-1]
            kept.read()
            self.write(kept.weights, kept.takeovers)
            for each in filter(Path.exists, (kept.path, kept._folder)):
                self._set_aside(each)
            return True

    def _resets(self) -> list["CourseFiles"]:
        return list(takewhile(lambda kept: kept.path.exists(), map(self._reset, count(1))))

    def _reset(self, number: int) -> "CourseFiles":
        return CourseFiles(self._folder.with_suffix(f".reset-{number}.yaml"))

    def _write_weights(self, weights: Weights) -> None:
        write_weights(self.path, weights)
        self.weights = weights

    def _listed(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.json.gz"))

    def _file(self, number: int) -> Path:
        return self._folder / f"{number + 1:05}.json.gz"

    def _set_aside(self, file: Path) -> None:
        undone = self._folder / "undone"
        undone.mkdir(parents=True, exist_ok=True)
        names = (undone / f"{i}-{file.name}" for i in count(1))
        file.rename(next(name for name in names if not name.exists()))


def _stamp(file: Path) -> Stamp:
    status = file.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size
