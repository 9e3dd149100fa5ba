"""A sitting, in which one teacher gives one lesson, and the two ways of judging what it left."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from bench.teaching.lessons import Lesson
from bench.teaching.pupils import Heed
from bench.teaching.rooms import site_of
from bench.teaching.teacher import MISTAKES, Teacher, draw_style

BUDGETS = (5.0, 10.0, 30.0)
"""s of joypad time at which a pupil is judged. The teacher gives up at the last."""
SATISFIED = 3
"""Runs in a row with nothing to correct, after which the teacher stops."""
MOST_RUNS = 16


class Sitting(NamedTuple):
    seconds: float
    """Of joypad time."""
    pupils: list[Heed]
    """As they stood at each of BUDGETS; the same object once the teacher has stopped."""


class Mark(NamedTuple):
    as_taught: bool
    success: bool


def stream(seed: int, *purpose: object) -> np.random.Generator:
    """Return random numbers that are the same for every pupil."""
    return np.random.default_rng([seed, crc32(repr(purpose).encode())])


def teach(pupil: Heed, kind: type[Lesson], seed: int) -> Sitting:
    style, spent, clean, pupils = draw_style(stream(seed)), 0.0, 0, []
    for number in range(MOST_RUNS):
        random = stream(seed, kind.name, "teach", number)
        lesson = kind(random, number)
        teacher = Teacher(lesson, style, random, MISTAKES)
        sim = pupil.begin(site_of(**lesson.scenario), seed, learning=True)
        while not sim.done and (sim.physics.time < lesson.shows_within or teacher.busy):
            pupil.step(teacher.step(sim), lesson.signals(sim))
            if spent + teacher.seconds >= BUDGETS[len(pupils)] - 1e-6:
                pupils.append(pupil.frozen())
                if len(pupils) == len(BUDGETS):
                    pupils.pop()
                    break
        pupil.end()
        spent, clean = spent + teacher.seconds, 0 if teacher.seconds else clean + 1
        if clean == SATISFIED or spent >= BUDGETS[-1] - 1e-6:
            break
    return Sitting(spent, pupils + [pupil.frozen()] * (len(BUDGETS) - len(pupils)))


def still_needed(pupil: Heed, kind: type[Lesson], seed: int, number: int) -> float:
    """Return the s for which the teacher steers in an unseen layout, while nothing is learned."""
    random = stream(seed, kind.name, "need", number)
    lesson = kind(random, number)
    teacher = Teacher(lesson, draw_style(stream(seed)), random, mistakes=0.0)
    sim = pupil.begin(site_of(**lesson.scenario), seed, learning=False)
    while not sim.done and sim.physics.time < lesson.shows_within:
        pupil.step(teacher.step(sim), lesson.signals(sim))
    return teacher.seconds


def examine(pupil: Heed, kind: type[Lesson], seed: int, number: int) -> Mark:
    """Let the robot do a whole task by itself, in an unseen layout."""
    lesson = kind(stream(seed, kind.name, "exam", number), number, exam=True)
    sim = pupil.begin(site_of(**lesson.scenario), seed, learning=False)
    while not sim.done:
        pupil.step(None, lesson.signals(sim))
        lesson.mark(sim)
    return Mark(lesson.as_taught, sim.result().success)
