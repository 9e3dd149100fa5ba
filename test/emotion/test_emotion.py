import pytest

from heed.emotion.emotion import Emotion
from heed.emotion.situation import Doings
from heed.executive.decision import Link
from heed.robot import load_robot
from heed.settings.emotion import EmotionSettings


def driving(left):
    edges = [Link("goto(hall)", "drive(hall)", 1.0, True)]
    return Doings({}, {"forward": "drive(hall)"}, {}, {"drive(hall)": left}, False, lambda: edges)


@pytest.fixture
def emotion():
    return Emotion(load_robot("waffle"), EmotionSettings())


@pytest.mark.parametrize("leap", [3600, -3600])
def test_a_clock_that_leaps_makes_no_drive_give_up(emotion, leap):
    emotion.step(5000.0, driving(20))
    signals = emotion.step(5000.0 + leap, driving(20))
    assert signals["emotion.frustration"] == 0
    assert not any("gives_up" in name for name in signals)


def test_every_cause_names_a_drive_by_the_node_whose_step_it_is(emotion):
    idle, causes = Doings({}, {}, {}, {}, False), set()
    script = [driving(20)] * 50 + [driving(8 - 0.2 * i) for i in range(40)] + [idle] * 20
    for step, doings in enumerate(script):
        emotion.step(0.2 * step, doings)
        causes.add(emotion.mood.cause)
    assert "goto(hall) is done" in causes
    assert not any("drive" in cause for cause in causes)
