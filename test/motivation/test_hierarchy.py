import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed import Executive, InputError
from heed.executive.schemas import TaskFile
from heed.motivation.hierarchy import GATE_FLOOR, Hierarchy

NEEDS = TaskFile.model_validate(
    {
        "needs": {
            "learning": {"novelty": {"signal": "new"}},
            "safety": {"calm": {"signal": "heat", "met": 40, "unmet": 80}},
            "basic": {
                "energy": {"signal": "charge", "utility": 3, "gated": False},
                "link": {"signal": "heard"},
            },
        }
    }
).needs


def settled(**signals):
    return Hierarchy(NEEDS, lag=1).step(100, signals)


def test_a_higher_level_waits_for_the_lower_ones():
    assert settled(new=0)["need.novelty"] == 1
    needs = settled(new=0, heat=60, heard=0)
    assert needs["need.calm"] == needs["need.safety"] == needs["need.link"] == 0.5
    assert needs["need.basic"] == 0.5 * 0.25
    assert needs["need.novelty"] == 0.5 * 0.75**2 * 1.5


def test_a_gate_has_a_floor_and_energy_has_no_gate():
    needs = settled(heat=500, heard=0, charge=0)
    assert (needs["need.link"], needs["need.energy"]) == (GATE_FLOOR, 1)


@given(
    st.lists(st.tuples(st.floats(0, 5), st.floats(allow_nan=False), st.floats(-1, 2)), max_size=9)
)
def test_needs_stay_between_zero_and_one_and_move_no_faster_than_their_lag(steps):
    hierarchy, before = Hierarchy(NEEDS, lag=2), {}
    for seconds, heat, charge in steps:
        needs = hierarchy.step(seconds, {"heat": heat, "charge": charge})
        assert all(0 <= need <= 1 for need in needs.values())
        assert all(abs(need - before.get(n, 0)) <= seconds / 2 + 1e-9 for n, need in needs.items())
        before = needs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("needs:\n  safety:\n    cool: {signal: haet}", r":3: unknown signal 'haet'.*'heat'"),
        ("needs:\n  comfort:\n    cool: {signal: heat}", r":2: .*'safety', 'basic'"),
        ("needs:\n  basic:\n    cool: {signal: heat, met: 0}", r":3: .*must differ"),
        ("needs:\n  basic:\n    safety: {signal: heat}", r":3: 'safety' is a level"),
    ],
)
def test_a_bad_need_is_refused_with_its_line(write, text, message):
    with pytest.raises(InputError, match=message):
        Executive.load(write("needs.yaml", f"{text}\nsignals: [heat]"))
