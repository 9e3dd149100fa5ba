from itertools import groupby

import numpy as np
import pytest

from heed.errors import InputError
from heed.scenario import Walker
from heed.sim.walker import Person


def track(seconds, **keys):
    person = Person(Walker(path=[(0, 0), (2, 0)], speed=1, **keys), np.random.default_rng(0))
    xs = []
    for _ in range(seconds * 20):
        person.advance(0.05, ())
        xs.append(person.position[0])
    return xs


def test_a_walker_rests_at_both_ends_for_a_time_within_its_pause():
    stays = [(x, len(list(same)) / 20) for x, same in groupby(track(40, pause=(1, 3)))][:-1]
    spots, rests = zip(*[stay for stay in stays if stay[1] > 0.1], strict=True)
    assert spots[:4] == (0, 2, 0, 2)
    assert 0.9 < min(rests) < max(rests) - 0.5 < 2.6


def test_a_walker_whose_time_is_over_ends_the_walk_and_stays():
    assert set(track(10, until=1)[41:]) == {2}


def test_a_pause_the_wrong_way_round_is_refused(physics):
    with pytest.raises(InputError, match=r"expected \[least, most\]"):
        physics(walkers=[{"path": [[2, 3], [3, 3]], "pause": [3, 1]}])
