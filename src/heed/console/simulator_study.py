"""The simulator's tutor, in a process of its own: importing torch alone takes seconds."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from heed.console.lesson import MOST_REMARKS, lesson_of
from heed.console.source import Lesson
from heed.errors import InputError
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.pilot import library_of
from heed.settings.teaching import TeachingSettings
from heed.site import Site
from heed.teaching.course import Course
from heed.teaching.moments import Moment
from heed.teaching.tutor import Tutor

Kind: TypeAlias = Literal["release", "abandon", "restart", "keep", "undo", "prefer"]


class Cycle(NamedTuple):
    moment: Moment
    joy: Velocity | None = None
    teaches: bool = True


class Request(NamedTuple):
    name: Kind
    node: str = ""


Event: TypeAlias = Cycle | Request


class Report(NamedTuple):
    weights: Weights
    lesson: Lesson
    answers: list[tuple[bool, str]]
    """For each order, whether it was carried out, and what to reply."""
    fault: str
    """Why the lessons are not on disk; empty if they are."""


class Study:
    def __init__(self, scenario: Path, file: Path, settings: TeachingSettings) -> None:
        site = Site.load(scenario)
        self._file, self._library, self._fault = file, library_of(site), ""
        self._course = Course.load(file, missing_ok=True)
        self._tutor = Tutor(self._course, site.robot, settings, self._save)
        self._first = len(self._course.takeovers)
        """The index of the first takeover of the lesson that is shown."""
        self._kept = False
        """Whether that lesson is over. It is shown until the next begins."""
        self._shown: tuple[object, Lesson] = None, Lesson()

    def attend(self, events: Sequence[Event]) -> Report:
        tutor, answers = self._tutor, []
        for event in events:
            if isinstance(event, Cycle):
                self._step(event)
                continue
            said = len(tutor.remarks)
            try:
                self._obey(event)
            except InputError as error:
                answers.append((False, str(error)))
            else:
                answers.append((True, "; ".join(each.text for each in tutor.remarks[said:])))
        del tutor.remarks[:-MOST_REMARKS]
        return Report(tutor.weights, self._lesson(), answers, self._fault)

    def _step(self, cycle: Cycle) -> None:
        if cycle.joy is not None and cycle.teaches:
            self._begin()
        self._tutor.step(cycle.moment.time, lambda: cycle.moment, cycle.joy, teaches=cycle.teaches)

    def _obey(self, order: Request) -> None:
        tutor = self._tutor
        match order.name:
            case "release":
                tutor.release()
            case "abandon":
                tutor.abandon()
            case "restart":
                tutor.begin_again()
            case "undo":
                tutor.forget(whole_lesson=True)
            case "prefer":
                self._begin()
                tutor.name_winner(order.node)
            case "keep":
                tutor.keep()
                self._kept = True
                self._save()
                if self._fault:
                    raise InputError(self._fault)

    def _begin(self) -> None:
        if self._kept:
            self._first, self._kept = len(self._course.takeovers), False

    def _save(self) -> None:
        """What cannot be saved is still learned, and goes to disk with the next save that can."""
        try:
            self._course.save(self._file)
        except InputError as error:
            self._fault = f"the lesson is not saved: {error}"
        else:
            self._fault = ""

    def _lesson(self) -> Lesson:
        tutor = self._tutor
        remarks = [remark.text for remark in tutor.remarks]
        state = tutor.weights, remarks, self._first, self._kept, len(self._course.takeovers)
        if state != self._shown[0]:
            lesson = lesson_of(
                self._course,
                self._first,
                self._library,
                now=tutor.weights,
                remarks=remarks,
                can_undo=not self._kept,
                file=str(self._file),
            )
            self._shown = state, lesson
        return self._shown[1]


def attend(scenario: Path, file: Path, settings: TeachingSettings, events: list[Event]) -> Report:
    """The worker's job."""
    return _study(scenario, file, settings).attend(events)


_study = cache(Study)
