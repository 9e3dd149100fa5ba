import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed.evaluation.summary import Estimate, mean_of, ratio_of, share_of, summarise
from heed.evaluation.trials import Run


def run(variant, seed, time):
    return Run("flat", variant, seed, True, time, 1.0, 0, 1, 1.0, "")


def test_an_interval_covers_the_true_mean_nineteen_times_in_twenty():
    samples = np.random.default_rng(0).normal(3, 2, (1000, 5))
    covered = [low <= 3 <= high for _, low, high in map(mean_of, samples)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_few_runs_claim_little():
    assert share_of(10, 10) == pytest.approx((1, 0.7225, 1), abs=1e-4)
    assert mean_of(np.array([4.0])) == Estimate(4.0, None, None)


@given(st.lists(st.integers(0, 1000), min_size=2, max_size=8))
def test_variants_are_compared_seed_by_seed(times):
    first = [run("a", seed, time) for seed, time in enumerate(times)]
    second = [run("b", seed, time + 2) for seed, time in enumerate(times)]
    plain, changed = summarise(first + second[::-1])
    assert plain.differences == {}
    assert changed.differences["time"] == pytest.approx((2, 2, 2))


def test_a_ratio_is_paired_so_that_what_the_pairs_share_does_not_widen_it():
    assert f"{ratio_of([2, 20, 200], [1, 10, 100]):.1f}" == "2.0 [2.0, 2.0]"
    mean, low, high = ratio_of([0, 1, 0, 2, 1], [0, 3, 0, 2, 3])
    assert low < mean == 0.5 < high
