from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed.world.rounds import remaining_lengths


@given(st.integers(1, 6), st.integers(0, 1000))
def test_the_table_agrees_with_trying_every_order(count, seed):
    random = np.random.default_rng(seed)
    between, to_home = random.uniform(1, 9, (count, count)), random.uniform(1, 9, count)
    shortest = min(
        sum(between[leg] for leg in pairwise((0, *order))) + to_home[(0, *order)[-1]]
        for order in permutations(range(1, count))
    )
    assert remaining_lengths(between, to_home)[2**count - 2, 0] == pytest.approx(shortest)
