import pytest

from heed.motivation.meter import Meter


def charge_after(readings, effort=1.0, meter=None):
    meter = meter or Meter()
    for reading in readings:
        meter.step(1.0, reading, effort, docked=False)
    return meter.gauge.charge


def draining(seconds, runtime, step=0.01):
    return [step * round((1 - second / runtime) / step) for second in range(seconds)]


@pytest.mark.parametrize("runtime", [900, 9000])
def test_the_charge_is_reckoned_on_past_a_frozen_reading_until_it_thaws(runtime):
    meter, readings = Meter(), draining(runtime * 4 // 10, runtime)
    frozen = readings + readings[-1:] * (runtime * 4 // 10)
    assert charge_after(frozen, meter=meter) == pytest.approx(0.2, abs=0.05)
    assert charge_after([0.35] * 60, 0.0, meter) == pytest.approx(0.35, abs=0.03)


def test_a_reading_in_coarse_steps_is_not_taken_for_frozen():
    assert charge_after(draining(6300, 9000, 0.1)) == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("reading", [0.7, 1.0])
def test_a_reading_that_has_never_changed_is_believed(reading):
    assert charge_after([reading] * 10_000) == pytest.approx(reading, abs=0.02)


def test_a_robot_that_stands_on_a_cable_is_not_taken_to_drain():
    meter, readings = Meter(), draining(300, 900)
    charge_after(readings, meter=meter)
    assert charge_after(readings[-1:] * 10_000, 0.0, meter) == pytest.approx(0.67, abs=0.03)
