import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.navigation.snapshot import cut
from heed.world.layers import PIECE, enlarged, packed, where

SHAPES = st.sampled_from([(0, 0), (3, 5), (999, 1001), (1201, 903), (7, PIECE + 20_001)])
MARGINS = st.tuples(*[st.sampled_from([0, 1, 13])] * 4)


def noise(shape):
    return np.random.default_rng(0).integers(1, 256, shape, np.uint8)


@settings(max_examples=30)
@given(SHAPES, st.lists(MARGINS, min_size=1, max_size=3))
def test_enlarging_again_and_again_gives_what_copying_does(shape, margins):
    layer = noise(shape)
    for top, left, bottom, right in margins:
        low, high = (-top, -left), (layer.shape[0] + bottom, layer.shape[1] + right)
        expected, layer = cut(layer, low, high), enlarged(layer, low, high)
        assert np.array_equal(layer, expected)
        layer |= 1  # or stale cells could pass for the next margin's zeros


def test_a_large_layer_grows_where_it_lies():
    first = enlarged(noise((900, 900)), (-100, -100), (1000, 1000))
    assert np.shares_memory(first, enlarged(first, (-80, -80), (1180, 1180)))


@given(SHAPES)
def test_work_in_pieces_gives_what_work_on_the_whole_does(shape):
    marks, other = noise(shape), noise(shape)[::-1]
    assert np.array_equal(where(np.equal, marks, other), np.nonzero(marks == other))
    assert np.array_equal(packed(marks, np.uint8(4)).unpacked(), marks & 4 != 0)
