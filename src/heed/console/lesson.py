"""A lesson as the console shows it."""

from collections.abc import Sequence

from heed.console.source import Lesson
from heed.executive.library import Library
from heed.executive.weights import Key, Weights
from heed.teaching.course import Course
from heed.teaching.words import changes

VISIBLE = 1.02
"""The least ratio by which a weight must have moved to be listed."""
MOST_REMARKS = 6


def lesson_of(
    course: Course,
    first: int,
    library: Library,
    *,
    now: Weights | None = None,
    remarks: Sequence[str] = (),
    can_undo: bool = False,
    file: str = "",
) -> Lesson:
    """Return what a course's takeovers have taught, from the one with the index `first` on.

    Args:
        now: the weights in use, which during a takeover are ahead of the course's.
    """
    takeovers = course.takeovers[first:]
    before = takeovers[0].before if takeovers else course.weights
    after = now or course.weights
    fitted = takeovers if after is course.weights else []  # the one under way is not among them
    return Lesson(
        tuple(remarks[-MOST_REMARKS:]),
        tuple(change.text for change in changes(before, after, fitted, library)),
        _moved(before, after),
        sum(takeover.seconds for takeover in takeovers),
        can_undo and bool(takeovers),
        file,
    )


def _moved(before: Weights, after: Weights) -> dict[Key, tuple[float, float]]:
    """Return factors on the written weights, and the weights of added inputs, which begin at 0."""
    pairs = {
        key: (was.get(key, absent), now.get(key, absent))
        for was, now, absent in (
            (before.factors, after.factors, 1.0),
            (before.added, after.added, 0.0),
        )
        for key in sorted(was.keys() | now.keys())
    }
    return {key: pair for key, pair in pairs.items() if max(pair) >= VISIBLE * min(pair)}
