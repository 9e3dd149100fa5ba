import numpy as np
import pytest
import torch

from heed.curiosity.gaze import fixation, networks, predictor, training, value_map
from heed.curiosity.gaze.memory import Shelf

HEADINGS = np.linspace(0.5, -0.5, 21)


@pytest.mark.parametrize("layers", [value_map.LAYERS, predictor.LAYERS])
def test_numpy_runs_the_network_that_torch_trains(layers):
    rng = np.random.default_rng(0)
    weights = networks.initial(layers, rng, 0.0)
    image = rng.random((layers[0].inputs, 30, 40), np.float32)
    theirs = training.forward(layers, list(map(torch.tensor, weights)), torch.tensor(image[None]))
    np.testing.assert_allclose(networks.run(layers, weights, image), theirs[0], atol=1e-6)


def test_a_shelf_is_bounded_and_still_takes_the_new():
    shelf = Shelf(10, np.random.default_rng(0))
    assert shelf.add(np.arange(0)) == []
    assert shelf.add(np.arange(3)) == list(shelf.items) == [0, 1, 2]
    places = shelf.add(np.arange(3, 100))
    assert len(shelf.items) == 10
    assert shelf.items[places[-1]] == 99


def looks(seconds, scene):
    gaze = fixation.Fixation()
    for now in np.arange(0, seconds, 0.25):
        gaze.see(now, *scene(now))
        gaze.age(now)
        yield gaze.heading


def test_of_two_rivals_one_is_kept_to_and_the_other_is_next():
    def scene(now):
        values = np.zeros(21)
        values[[2, 18]] = 0.8, 0.79 + 0.05 * (now % 0.5 > 0)
        return HEADINGS, values

    seen = [heading and round(heading, 1) for heading in looks(20, scene)]
    changes = [now for before, now in zip([None, *seen], seen, strict=False) if now != before]
    assert changes[:3] == [0.4, None, -0.4]


def test_what_circles_the_robot_holds_it_for_less_than_half_the_time():
    seen = list(looks(220, lambda now: (HEADINGS + 0.4 * now, 1.0 * (abs(HEADINGS) < 0.01))))
    assert 0.3 < np.mean([heading is not None for heading in seen]) < 0.5
