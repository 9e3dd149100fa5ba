"""Imitating a person who drives all the time."""

from dataclasses import replace

import numpy as np
import pytest

from classroom import AHEAD, LEFT, RIGHT
from heed.geometry import Velocity
from heed.teaching.demonstration import Demonstration
from heed.teaching.moments import Moment

pytest.importorskip("torch")


def drive(room, *stretches):
    """Yield the cycles of (seconds, command) pairs, at 10 Hz."""
    room.run(0.1)
    moment, cycle = Moment.of(room.decision), 0
    for seconds, command in stretches:
        for _ in range(10 * seconds):
            cycle += 1
            yield replace(moment, time=cycle / 10), command


@pytest.mark.parametrize(
    ("usual", "slip", "winner"), [(LEFT, RIGHT, "left"), (RIGHT, LEFT, "right")]
)
def test_what_was_done_most_often_counts_and_not_what_was_done_last(classroom, usual, slip, winner):
    room = classroom({"left": 2, "right": 1})
    room.tutor.imitate(drive(room, (40, usual), (4, slip)))
    assert (room.run(0.5), len(room.tutor.course.takeovers)) == (winner, 1)


def test_a_drive_that_mostly_fits_no_behaviour_teaches_nothing(classroom):
    room = classroom({"left": 2, "right": 1})
    room.tutor.imitate(drive(room, (4, RIGHT), (10, Velocity(-0.2, 0))))
    assert room.tutor.course.takeovers == []


def test_a_long_drive_is_kept_in_a_bounded_number_of_samples_that_stand_for_all_of_it(classroom):
    cycles = drive(classroom({"left": 2, "right": 1}), (900, RIGHT), (300, LEFT))
    shown = Demonstration(cycles, np.array([0.08, 0.55]), lag=0.3)
    right = sum(sample.seconds for sample in shown.samples if sample.command == RIGHT)
    assert len(shown.samples) <= 2000
    assert (right, shown.agreed) == pytest.approx((900, 300), rel=0.01)


def test_a_contest_that_the_driver_never_disputed_is_left_alone(classroom):
    room, other = classroom({"left": 2, "right": 1}), classroom({"push": 1.2, "wary": 1})
    cycles = [*drive(room, (6, RIGHT)), *drive(other, (20, AHEAD))]
    room.tutor.imitate(cycles[:60] + [(moment, None) for moment, _ in cycles[60:70]] + cycles[70:])
    assert {key.node for key in room.tutor.weights.factors} == {"left", "right"}
