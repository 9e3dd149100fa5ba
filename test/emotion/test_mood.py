import json
from itertools import groupby

from hypothesis import given
from hypothesis import strategies as st

from floors import floor, frames, simulate
from heed.emotion.mood import COLOURINGS, HOLD, Mood, Temper
from heed.emotion.situation import Feeling


def test_the_name_comes_at_once_and_the_averages_slowly():
    temper, stuck = Temper(), {"frustrated": Feeling(1.0, "no progress on goto(hall) for 12 s")}
    first, *_, last = (temper.step(0.2, stuck) for _ in range(200))
    assert str(first) == "frustrated: no progress on goto(hall) for 12 s"
    assert first.valence > -0.1
    assert last.valence < -0.9
    assert last.control < 0.1


def test_a_bad_mood_outlasts_its_feeling_and_then_clears():
    temper = Temper()
    for _ in range(200):
        temper.step(0.2, {"afraid": Feeling(1.0, "a bump")})
    moods = [str(temper.step(0.2, {"afraid": Feeling()})) for _ in range(100)]
    assert (moods[20], moods[-1]) == ("afraid: a bump", "calm")


@given(st.lists(st.dictionaries(st.sampled_from(list(COLOURINGS)), st.floats(0, 1)), min_size=30))
def test_no_feelings_make_the_mood_flicker_or_leave_its_range(course):
    temper = Temper()
    moods = [temper.step(0.5, {n: Feeling(s, n) for n, s in felt.items()}) for felt in course]
    spells = [0.5 * len(list(spell)) for _, spell in groupby(mood.name for mood in moods)]
    assert all(spell >= HOLD for spell in spells[1:-1])
    assert all(abs(m.valence) <= 1 and 0 <= m.arousal <= 1 and 0 <= m.control <= 1 for m in moods)


def test_a_trace_tells_the_mood_which_stays_calm_without_emotion(tmp_path):
    def run(settings):
        tasks = ["patrol(there, home)"]
        sim = simulate(tmp_path, floor(4, 2), [1, 1, 0], [2.5, 1], tasks=tasks, settings=settings)
        return frames(sim, until=10)

    assert "joyful" in {json.loads(frame.to_json())["mood"]["name"] for frame in run({})}
    assert {frame.mood for frame in run({"emotion": "off"})} == {Mood()}
    assert {frame.signals["emotion.joy"] for frame in run({"emotion.joy": "off"})} == {0}
