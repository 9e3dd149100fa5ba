import pytest

from heed.ros.guard_clock import GuardClock


def readings(*moments):
    clock = GuardClock()
    return [clock.read(simulated, wall) for simulated, wall in moments]


def test_the_clock_follows_a_slow_simulator():
    times = readings((5.0, 0.0), (5.0, 0.2), (5.05, 0.25), (5.1, 0.5))
    assert times == pytest.approx([0.0, 0.0, 0.05, 0.1])


def test_the_clock_goes_on_through_a_pause_and_keeps_the_time_that_passed():
    times = readings((5.0, 0.0), (5.0, 1.0), (5.05, 2.0), (5.1, 2.05))
    assert times == pytest.approx([0.0, 1.0, 2.0, 2.05])


def test_a_rewound_clock_does_not_turn_time_back():
    times = readings((100.0, 0.0), (100.1, 0.1), (0.0, 0.2), (0.1, 0.3))
    assert times == pytest.approx([0.0, 0.1, 0.1, 0.2])
