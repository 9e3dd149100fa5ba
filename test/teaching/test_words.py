from itertools import pairwise

import pytest

from classroom import RIGHT
from heed import Simulation
from heed.executive.library import Library
from heed.executive.weights import ANY, Key, Weights
from heed.shipped import shipped
from heed.teaching.stale import stale_weights
from heed.teaching.words import changes

CHAIN = ("alive", "fetch(blue)", "take(blue)", "reach(blue)", "approach(blue)")
BLUE = {Key(node, "parents", parent): 1.2 for parent, node in pairwise(CHAIN)}


def said(after, before=None, takeovers=()):
    library = Library((), shipped=shipped("tasks").values())
    return [change.text for change in changes(before or Weights(), after, takeovers, library)]


def test_a_chain_of_small_factors_is_one_sentence_and_the_largest_comes_first():
    factors = BLUE | {
        Key("fetch(red)", "parents", "alive"): 0.9,
        Key("avoid_obstacles", "stimuli", "obstacle_nearness"): 1.6,
        Key("avoid_obstacles", "inhibitors", "clear_way"): 0.97,
    }
    assert said(Weights(1, factors, {Key("goto", "inhibitors", "full"): 2.0})) == [
        "added: full holds back goto, with weight 2",
        "fetch(blue) is preferred 2.3x over fetch(red)",
        "avoid_obstacles answers 1.6x more strongly to obstacle_nearness",
    ]


def test_the_schemas_bridge_a_link_that_has_no_factor():
    factors = {key: value for key, value in BLUE.items() if key.node != "take(blue)"}
    assert said(Weights(1, factors)) == ["fetch(blue) is preferred 1.7x over other tasks"]
    assert said(Weights(), Weights(1, factors)) == [
        "other tasks are preferred 1.7x over fetch(blue)"
    ]


def test_a_preference_is_the_change_in_the_ratio_of_the_real_activations(classroom):
    room = classroom({"left": 2, "right": 1})
    room.correct(RIGHT)
    course, active = room.tutor.course, room.decision.activations
    (change,) = changes(Weights(), course.weights, course.takeovers, room.executive.library)
    assert (change.node, change.other) == ("right", "left")
    assert change.ratio == pytest.approx(2 * active["right"] / active["left"])


@pytest.fixture(scope="module")
def executive():
    return Simulation.load("lesson").agent.pilot.executive


@pytest.mark.parametrize(
    ("section", "key", "cause"),
    [
        ("factors", Key("juggle", "parents", ANY), "unknown schema 'juggle'"),
        ("factors", Key("fetch(mug)", "parents", "alive"), "unknown object 'mug'"),
        ("factors", Key("drive(attic)", "parents", "goto(attic)"), "unknown place 'attic'"),
        ("factors", Key("wait", "parents", "explore"), "not a step of 'explore'"),
        ("factors", Key("reach", "stimuli", "full"), "not among the stimuli"),
        ("added", Key("reach", "stimuli", "raining"), "unknown signal 'raining'"),
        ("added", Key("reach", "stimuli", "holding(mug)"), "unknown object 'mug'"),
    ],
)
def test_only_what_no_longer_applies_is_reported(executive, section, key, cause):
    sound = {
        "factors": BLUE | {Key("reach", "stimuli", "nearness"): 2.0},
        "added": {Key("goto", "stimuli", "holding(red)"): 1.0},
    }
    sound[section] = sound[section] | {key: 2.0}
    (stale,) = stale_weights(Weights(1, **sound), executive)
    assert stale.keys == (key,)
    assert cause in str(stale)
