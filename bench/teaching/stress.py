"""Trials at the edges: random stick work, an hour of lessons, and how soon a correction tells."""

import math
import time
from itertools import cycle

from bench.teaching.lessons import LESSONS, BlueFirst, Lesson
from bench.teaching.pupils import RANGES, SETTINGS, Heed
from bench.teaching.rooms import site_of
from bench.teaching.sittings import stream, teach
from bench.teaching.teacher import PERIOD, Teacher, draw_style
from heed.geometry import Velocity
from heed.teaching.learner import learn
from heed.teaching.takeovers import Takeover

PATIENCE = 5.0
"""s of stick after which a correction has failed."""


class RedFirst(BlueFirst):
    name, near, far = "red before blue", "blue", "red"


def random_stick(seed: int, seconds: float) -> tuple[int, int, bool]:
    """Teach a lesson, then work the stick at random among pillars, with teaching on.

    Return the contacts, the takeovers that were learned from, and whether one undo took them back.
    """
    pupil, random = Heed(), stream(seed, "random stick")
    teach(pupil, BlueFirst, seed)
    kept = pupil.course.weights
    grid = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if (x + y) % 2]
    site = site_of(
        obstacles=[{"at": list(at), "radius": random.uniform(0.05, 0.25)} for at in grid],
        places={"a": [2, 2], "b": [-2, -2], "c": [2, -2]},
        tasks=[f"patrol({'a, b, ' * 10}a)", f"patrol({'c, home, ' * 10}c)"],
    )
    sim = pupil.begin(site, seed, learning=True)
    while seconds > 0:
        for _ in range(random.integers(1, 8)):
            joy = Velocity(*random.uniform(-RANGES / 2, RANGES / 2).tolist())
            for _ in range(round(random.uniform(0.2, 2.0) / PERIOD)):
                sim.step(joy)
                seconds -= PERIOD
        for _ in range(10):
            sim.step()
    undone = pupil.course.undo(whole_lesson=True)
    return sim.physics.collisions, len(undone), pupil.course.weights == kept


def fit_seconds(seed: int, steered: float) -> tuple[float, float]:
    """Return the CPU time of a fit on so many s of steering, the five lessons over and over.

    In the first the newest takeover agrees with them, and in the second it contradicts them.
    """
    pupil = Heed()
    for kind in LESSONS:
        teach(pupil, kind, seed)
    course, takeovers = pupil.course, []
    for takeover in cycle(course.takeovers):
        takeovers.append(takeover)
        if (steered := steered - takeover.seconds) <= 0:
            break

    def timed(kind: type[Lesson]) -> float:
        other = Heed()
        _steer(other, kind(stream(seed, "newest"), 0), seed, until_obeyed=False)
        newest = Takeover(0, other.course.takeovers[0].frames, course.base, course.weights)
        began = time.process_time()
        learn([*takeovers, newest], SETTINGS.teaching.tolerance * RANGES, SETTINGS.teaching)
        return time.process_time() - began

    return timed(BlueFirst), timed(RedFirst)


def response_seconds(seed: int) -> tuple[float, float, float]:
    """Return the s of stick until the other fetch wins.

    The cases are: as written, against a tenfold weight, and against an earlier lesson.
    """
    plain, tenfold = (BlueFirst(stream(seed, "response"), 0) for _ in range(2))
    tenfold.scenario["tasks"][0] = {"task": "fetch(red)", "weight": 10}
    taught = Heed()
    teach(taught, BlueFirst, seed)
    cases = (Heed(), plain), (Heed(), tenfold), (taught, RedFirst(stream(seed, "response"), 0))
    return tuple(_steer(pupil, lesson, seed, until_obeyed=True) for pupil, lesson in cases)


def _steer(pupil: Heed, lesson: BlueFirst, seed: int, *, until_obeyed: bool) -> float:
    """Let the robot set off, hold the stick for the right target, and return for how long."""
    teacher = Teacher(lesson, draw_style(stream(seed)), stream(seed, "hand"), mistakes=0.0)
    sim = pupil.begin(site_of(**lesson.scenario), seed, learning=True)
    while sim.physics.time < 1.0:
        sim.step()
    teacher.take_over(PATIENCE + 1)
    while teacher.seconds < PATIENCE:
        frame = sim.step(teacher.step(sim))
        if until_obeyed and frame.winners.get("turn") == f"approach({lesson.far})":
            return teacher.seconds
    pupil.end()
    return math.inf
