"""Does the work of `heed weights` and `heed learn`, and reports it in lines and as data."""

import json
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from heed.errors import InputError, Origin
from heed.executive.library import Library
from heed.executive.weights import Weights
from heed.home import default_weights_path
from heed.shipped import shipped
from heed.teaching.course import Course
from heed.teaching.course_files import CourseFiles
from heed.teaching.stale import Stale, stale_weights
from heed.teaching.takeovers import Takeover
from heed.teaching.words import NOTICEABLE, Change, changes, extent

if TYPE_CHECKING:
    from heed.bags.learning.lessons import Reading


class Report(NamedTuple):
    lines: list[str]
    data: dict[str, Any]

    def print(self, *, as_json: bool) -> None:
        print(json.dumps(self.data) if as_json else "\n".join(self.lines))


def show(file: Path | None, scenario: str | None, picture: Path | None, seed: int) -> Report:
    if picture and not scenario:
        raise InputError("--picture needs a scenario to drive, such as --scenario lesson")
    path, course = _load(file)
    with redirect_stdout(sys.stderr):  # a user's behaviour may print
        library, stale = _against(scenario, course.weights) if scenario else (_shipped(), [])
        if picture and scenario:
            from heed.animation.comparison import before_and_after

            before_and_after(scenario, path, picture, seed=seed)
    found = changes(Weights(), course.weights, course.takeovers, library)
    if course.takeovers or course.weights.factors or course.weights.added:
        lines = [f"{path}, against the written weights:", *_listed(found)]
    else:
        lines = [f"{path}: nothing has been taught."]
    lessons = []
    for number, lesson in enumerate(course.lessons, 1):
        own = _taught_in(lesson, library)
        fitted = any(takeover.after for takeover in lesson)
        gist = "little change" if fitted else "fitted when teaching goes on"
        if own:  # attention that all the rivals gained alike is seldom what a lesson was about
            gist = min(own, key=lambda change: change.kind == "parents").text
        lines.append(f"Lesson {number} ({extent(lesson)}): {gist}")
        lessons.append({"lesson": number, **_data(own, lesson)})
    lines += [f"Note: {each}" for each in stale] + [f"Drew {picture}"] * bool(picture)
    unused = [{"cause": s.cause, "weights": [key._asdict() for key in s.keys]} for s in stale]
    data = {"file": str(path), **_data(found, course.takeovers), "lessons": lessons}
    return Report(lines, data | {"stale": unused if scenario else None})


def diff(first: Path, second: Path) -> Report:
    one, other = Course.load(first), Course.load(second)
    found = changes(one.weights, other.weights, one.takeovers + other.takeovers, _shipped())
    same = (one.weights.factors, one.weights.added) == (other.weights.factors, other.weights.added)
    lines = [f"From {first} to {second}:", *(["  no change"] if same else _listed(found))]
    data = {"from": str(first), "to": str(second), "same": same}
    return Report(lines, data | {"changes": [change._asdict() for change in found]})


def last(file: Path | None) -> Report:
    path, course = _load(file)
    if not (lessons := course.lessons):
        raise InputError("has no lessons. Name a second file to compare it with.", Origin(path))
    found = _taught_in(lessons[-1], _shipped())
    lines = [f"Lesson {len(lessons)} of {path} ({extent(lessons[-1])}):", *_listed(found)]
    return Report(lines, {"file": str(path), "lesson": len(lessons), **_data(found, lessons[-1])})


def undo(file: Path | None, *, whole_lesson: bool) -> Report:
    path, course = _load(file)
    number, weights = len(course.lessons), course.weights
    undone, what = course.undo(whole_lesson=whole_lesson), None
    found = _taught_in(undone, _shipped()) if undone else []
    lines = [f"{path} has no lesson to undo."]
    if undone:
        course.save(path)
        what = "lesson" if whole_lesson else "takeover"
        part = f"{'' if whole_lesson else 'the last takeover of '}lesson {number}"
        lines = [f"Undid {part} ({extent(undone)}), which had taught:", *_listed(found)]
    elif whole_lesson and path.exists() and CourseFiles(path).undo_reset():
        what, lines = "reset", [f"Undid the reset: {path} is as it was before."]
    elif weights.factors or weights.added:
        lines.append("`heed weights reset` takes back the weights that came without one.")
    return Report(lines, {"file": str(path), "undone": what, **_data(found, undone)})


def reset(file: Path | None) -> Report:
    path = file or default_weights_path()
    kept = CourseFiles(path).reset() if file or path.exists() else None
    lines = [f"{path}: nothing has been taught."]
    if kept:
        lines = [f"Reset {path}. What it held is kept as {kept}, and `undo` brings it back."]
    return Report(lines, {"file": str(path), "kept": str(kept) if kept else None})


def learn(bags: Sequence[Path], out: Path, start: Path | None, reading: "Reading") -> Report:
    from heed.bags.learning.lessons import learn_from

    goes_on = bool(start and start.resolve() == out.resolve())
    Course.load(out, missing_ok=True)  # a file that is no course is refused before the work
    course = Course.load(start) if start else None
    known = len(course.takeovers) if course else 0
    course, accounts = learn_from(bags, course, reading)
    lines = [line for bag, said in accounts for line in (f"{bag}:", *(f"  {s}" for s in said))]
    data: dict[str, Any] = {"bags": [{"bag": str(bag), "remarks": said} for bag, said in accounts]}
    if not (new := course.takeovers[known:]):
        lines.append("There was nothing to learn, so nothing was written.")
        return Report(lines, {"file": None, "kept": None, **_data([], []), **data})
    kept = CourseFiles(out).reset() if out.exists() and not goes_on else None
    course.save(out)
    found = _taught_in(new, _shipped())
    lines += [f"Wrote {out} ({extent(new)}):", *_listed(found)]
    if kept:
        lines.append(f"What it held is kept as {kept}. To add to a file, give it as --weights too.")
    kept_as = str(kept) if kept else None
    return Report(lines, {"file": str(out), "kept": kept_as, **_data(found, new), **data})


def _load(file: Path | None) -> tuple[Path, Course]:
    path = file or default_weights_path()
    return path, Course.load(path, missing_ok=file is None)


def _shipped() -> Library:
    return Library((), shipped=shipped("tasks").values())


def _against(scenario: str, weights: Weights) -> tuple[Library, list[Stale]]:
    from heed.jobs import InlineJobs
    from heed.pilot import Pilot
    from heed.settings import Settings
    from heed.site import Site

    executive = Pilot(Site.load(scenario), Settings(), InlineJobs()).executive
    return executive.library, stale_weights(weights, executive)


def _taught_in(takeovers: Sequence[Takeover], library: Library) -> list[Change]:
    after = takeovers[-1].after or takeovers[-1].before
    return changes(takeovers[0].before, after, takeovers, library)


def _listed(found: Sequence[Change]) -> list[str]:
    return [f"  {change.text}" for change in found] or [f"  no change of {NOTICEABLE}x or more"]


def _data(found: Sequence[Change], takeovers: Sequence[Takeover]) -> dict[str, Any]:
    return {
        "changes": [change._asdict() for change in found],
        "takeovers": len(takeovers),
        "seconds": round(sum(takeover.seconds for takeover in takeovers), 2),
    }
