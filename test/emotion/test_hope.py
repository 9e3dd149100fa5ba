import pytest

from floors import floor, frames, simulate
from heed.emotion.hope import Hope
from heed.emotion.situation import Doings, Situation


def hope_after(lefts, signals=None):
    hope = Hope()
    for i, left in enumerate(lefts):
        doings = Doings(signals or {}, {"forward": "a"}, {}, {"a": left}, False)
        feeling = hope.step(Situation(i * 0.2, 0.2, None, doings))
    return feeling.signals["emotion.hope"]


def test_hope_rises_towards_the_end_and_dies_when_the_work_stalls():
    assert 0 == hope_after([20, 19]) < hope_after([7, 6]) < hope_after([2, 1]) < 1
    assert hope_after([1] * 20) == 0


@pytest.mark.parametrize("signal", ["emotion.fear", "need.safety", "need.energy"])
def test_there_is_no_hope_against_safety_or_energy(signal):
    assert hope_after([2, 1], {signal: 0.15}) == 0


@pytest.mark.parametrize(
    ("hope", "weight", "first"),
    [(True, 1.25, "goto(there)"), (False, 1.25, "goto(back)"), (True, 1.6, "goto(back)")],
)
def test_hope_holds_a_slightly_stronger_task_off_until_the_end(tmp_path, hope, weight, first):
    sim = simulate(
        tmp_path,
        floor(5, 3),
        [2, 1.5, 0],
        None,
        places={"there": [3.5, 1.5], "back": [2, 1.5]},
        tasks=["goto(there)", {"task": "goto(back)", "at": 3.5, "weight": weight}],
        settings={"emotion.hope": hope},
    )
    assert next(t.name for frame in frames(sim) for t in frame.cycle.decision.ended) == first
