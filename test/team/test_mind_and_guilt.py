import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.team.guilt import guilt
from heed.team.mind import STAG_HUNT, STRANGER, Mind

CHANCE = st.floats(0, 1)


def after_many(*, own, other):
    mind = STRANGER
    for _ in range(100):
        mind = mind.after(STAG_HUNT, own=own, other=other)
    return mind


def test_the_stag_hunt_pays_4_each_2_each_or_3_and_0():
    own, other = np.array([1, 0, 0, 1]), np.array([1, 0, 1, 0])
    assert STAG_HUNT.payoff(own, other).tolist() == [4, 2, 3, 0]


def test_a_partner_is_thought_to_come_once_it_is_two_thirds_sure_of_me():
    mind = Mind(np.zeros(2), np.array([0.66, 0.67]), np.ones(2))
    assert mind.forecast(STAG_HUNT).tolist() == [0, 1]


@pytest.mark.parametrize("own", [0, 1])
@pytest.mark.parametrize("other", [0, 1])
def test_a_steady_partner_is_foreseen_whether_or_not_it_answers_my_deeds(own, other):
    mind = after_many(own=own, other=other)
    assert mind.forecast(STAG_HUNT) == pytest.approx(other, abs=0.01)
    assert mind.expectation == pytest.approx(own, abs=0.01)
    assert mind.confidence == pytest.approx(int(own == other), abs=0.01)


@settings(max_examples=40, derandomize=True)
@given(st.builds(Mind, CHANCE, CHANCE, CHANCE), st.booleans())
def test_whoever_cooperates_feels_no_guilt(mind, other):
    assert guilt(STAG_HUNT, mind, own=True, other=other) == 0


def test_guilt_grows_with_what_the_partner_has_come_to_expect():
    minds = after_many(own=False, other=False), STRANGER, after_many(own=True, other=True)
    felt = [guilt(STAG_HUNT, mind, own=False, other=True) for mind in minds]
    assert felt == pytest.approx([2, 2.375, 4], abs=0.01)


def test_staying_away_with_a_partner_that_expects_nothing_else_brings_no_guilt():
    mind = after_many(own=False, other=False)
    assert guilt(STAG_HUNT, mind, own=False, other=False) == pytest.approx(0, abs=0.01)
