from bench.team.stag_hunt import GUILT_AND_MIND, STEPS
from bench.team.stag_hunters import Learner, cooperates, felt_reward

from heed.team.mind import STRANGER

SEEDS = range(2000, 2010)


def test_the_reward_is_the_payoff_less_the_weighted_guilt():
    assert felt_reward(STRANGER, own=False, other=True, aversion=2) == 3 - 2 * 2.375


def test_guilt_draws_learners_from_the_near_hares_to_the_far_stag():
    assert cooperates(GUILT_AND_MIND, "near the hares", SEEDS, STEPS).mean() >= 0.9
    assert cooperates(Learner(), "near the hares", SEEDS, STEPS).mean() <= 0.2


def test_a_pair_learns_the_same_whichever_pairs_are_trained_beside_it():
    forwards = cooperates(GUILT_AND_MIND, "near the stag", SEEDS, 300)
    backwards = cooperates(GUILT_AND_MIND, "near the stag", SEEDS[::-1], 300)
    assert 0 < forwards.sum() < len(SEEDS)
    assert forwards.tolist() == backwards[::-1].tolist()
