import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.motivation.gauge import Gauge


def drained(gauge, charge, runtime, seconds, read):
    for step in range(4 * seconds):
        effort = float(step % 80 < 60)
        charge -= 0.25 * (0.2 + 0.8 * effort) / runtime
        gauge.advance(0.25, effort, charging=False)
        if (reading := read(charge, effort)) is not None:
            gauge.read(reading, effort)
    return charge


@settings(max_examples=20)
@given(st.floats(450, 9000), st.floats(0, 0.03), st.floats(0, 0.08), st.integers(0, 99))
def test_the_drain_is_learned_through_noise_and_sag(runtime, noise, sag, seed):
    gauge, random = Gauge(), np.random.default_rng(seed)
    charge = drained(gauge, 0.9, runtime, 200, lambda c, u: c - sag * u + random.normal(0, noise))
    mean, deviation = gauge.after(100, 100)
    assert mean == pytest.approx(charge - 100 / runtime, abs=4 * deviation)
    assert deviation < 0.015


def test_without_readings_the_charge_is_reckoned_with_growing_doubt():
    gauge = Gauge()
    charge = drained(gauge, 0.9, 900, 120, lambda charge, _: charge)
    sure = gauge.after(0, 0)[1]
    charge = drained(gauge, charge, 900, 300, lambda *_: None)
    assert gauge.charge == pytest.approx(charge, abs=0.02)
    assert gauge.after(0, 0)[1] > 2 * sure


def test_one_wild_reading_is_ignored_but_a_new_battery_is_believed():
    gauge = Gauge()
    charge = drained(gauge, 0.4, 9000, 60, lambda charge, _: charge)
    gauge.read(0.0, 0)
    assert gauge.charge == pytest.approx(charge, abs=0.005)
    drained(gauge, 0.95, 9000, 3, lambda charge, _: charge)
    assert gauge.charge == pytest.approx(0.95, abs=0.02)
