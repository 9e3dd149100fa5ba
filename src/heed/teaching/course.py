"""All that a robot has been taught: its weights, and the lessons that they came from.

On disk, `taught.yaml` has its lessons in the folder `taught.lessons`, a file for each takeover.
Nothing there is ever deleted: what is undone moves to `taught.lessons/undone`.
"""

import os
from itertools import count
from pathlib import Path

from heed.errors import InputError, Origin
from heed.executive.weights import Weights
from heed.teaching.takeover_file import read_takeover, write_takeover
from heed.teaching.takeovers import Takeover
from heed.teaching.weights_file import read_weights, write_weights


def default_weights_path() -> Path:
    """The file that a ROS launch teaches into, and that `heed weights` reads unless told."""
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser() / "heed" / "weights.yaml"


class Course:
    def __init__(self, weights: Weights | None = None) -> None:
        self.weights = weights or Weights()
        self.takeovers: list[Takeover] = []
        self._saved: tuple[Path, list[Takeover]] | None = None

    @classmethod
    def load(cls, path: str | Path, *, missing_ok: bool = False) -> "Course":
        """Read a weights file and the lessons beside it. With `missing_ok`, none means untaught."""
        path = Path(path)
        course = cls(read_weights(path) if path.exists() or not missing_ok else None)
        for number, file in enumerate(sorted(_folder(path).glob("[0-9]*.json.gz"))):
            if file != _file(path, number):
                hint = "Restore it, or move the folder away to keep the weights without lessons."
                raise InputError(f"is missing. {hint}", Origin(_file(path, number)))
            course.takeovers.append(read_takeover(file))
        course._saved = path, list(course.takeovers)
        last = course.takeovers[-1] if course.takeovers else None
        if last and last.after and course.weights == last.before:
            course.weights = last.after  # the writer died between the two files
        return course

    @property
    def base(self) -> Weights:
        """What the next fit starts from: the part of the weights that no takeover accounts for.

        That is all of a file that came with no lessons, and whatever was edited by hand since.
        """
        fitted = next((each for each in reversed(self.takeovers) if each.after), None)
        if fitted is None or fitted.after is None:
            return self.weights
        base, after, now = fitted.base, fitted.after, self.weights
        factors = dict(base.factors)
        for key in after.factors.keys() | now.factors.keys():
            if (edit := now.factors.get(key, 1.0) / after.factors.get(key, 1.0)) != 1:
                factors[key] = factors.get(key, 1.0) * edit
        added = {
            k: base.added.get(k, w) if w == after.added.get(k) else w for k, w in now.added.items()
        }
        return Weights(now.number, factors, added)

    def undo(self, *, whole_lesson: bool) -> list[Takeover]:
        """Take back the last takeover or the last lesson, exactly, and return what was undone."""
        lessons = [takeover.lesson for takeover in self.takeovers]
        if not lessons:
            return []
        first = lessons.index(lessons[-1]) if whole_lesson else len(lessons) - 1
        self.takeovers, undone = self.takeovers[:first], self.takeovers[first:]
        self.weights = undone[0].before
        return undone

    def save(self, path: str | Path) -> None:
        """Write what has changed. A damaged file in the way is refused, and left alone."""
        path = Path(path)
        if self._saved and self._saved[0] == path:
            on_disk = self._saved[1]
            if path.exists():
                read_weights(path)
        else:
            on_disk = Course.load(path, missing_ok=True).takeovers
        try:
            self._write(path, on_disk)
        except OSError as error:
            self._saved = None
            raise InputError(f"cannot be written: {error.strerror}", Origin(path)) from None
        self._saved = path, list(self.takeovers)

    def _write(self, path: Path, on_disk: list[Takeover]) -> None:
        (_folder(path) if self.takeovers else path.parent).mkdir(parents=True, exist_ok=True)
        for number in reversed(range(len(on_disk))):
            own = self.takeovers[number] if number < len(self.takeovers) else None
            if own is None or own.frames is not on_disk[number].frames:
                _set_aside(_file(path, number))
        for number, takeover in enumerate(self.takeovers):
            if on_disk[number : number + 1] != [takeover]:
                write_takeover(_file(path, number), takeover)
        write_weights(path, self.weights)


def _folder(path: Path) -> Path:
    return path.with_suffix(".lessons")


def _file(path: Path, number: int) -> Path:
    return _folder(path) / f"{number + 1:05}.json.gz"


def _set_aside(file: Path) -> None:
    undone = file.parent / "undone"
    undone.mkdir(exist_ok=True)
    file.rename(next(new for i in count(1) if not (new := undone / f"{i}-{file.name}").exists()))
