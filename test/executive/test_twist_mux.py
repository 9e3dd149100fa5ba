import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heed import Executive, InputError

priorities = st.sampled_from([0, 10, 90, 100, 255, 300])
topics = st.dictionaries(
    st.sampled_from("abcd"), st.tuples(priorities, st.sampled_from([0.25, 0.55])), min_size=1
)
locks = st.dictionaries(st.sampled_from("xy"), st.tuples(priorities, st.sampled_from([0, 0.35])))
traffic = st.lists(
    st.dictionaries(st.sampled_from("abcdxy"), st.booleans(), max_size=3), min_size=5
)


def parameters(section, handles, node="twist_mux"):
    entries = {
        n: {"topic": f"in/{n}", "timeout": t, "priority": p} for n, (p, t) in handles.items()
    }
    return yaml.dump({node: {"ros__parameters": {section: entries, "use_sim_time": False}}})


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(topics, locks, traffic)
def test_the_topic_that_twist_mux_would_pass_wins(write, topics, locks, traffic):
    executive = Executive.load(
        write("topics.yaml", parameters("topics", topics)),
        write("locks.yaml", parameters("locks", locks, node="/**")),
    )
    heard, said = {}, {}
    for cycle, messages in enumerate(traffic):
        now, signals = 0.1 * cycle, {}
        for name, value in messages.items():
            heard[name], said[name] = now, value
            if topics.get(name, [0])[0]:
                signals |= {f"in/{name}.forward": ord(name), f"in/{name}.live": 1}
            elif locks.get(name, [0])[0]:
                signals[f"mux.lock.{name}"] = value

        expired = {n for n, (_, t) in (topics | locks).items() if t and now - heard.get(n, -9) > t}
        bar = max(
            (min(p, 255) for n, (p, _) in locks.items() if n in expired or said.get(n)), default=0
        )
        passing = [
            (-min(p, 255), name)
            for name, (p, _) in topics.items()
            if name not in expired and p >= max(bar, 1)
        ]
        expected = ord(min(passing)[1]) if passing else 0
        assert executive.step(now, signals).values["forward"] == expected


def test_a_lock_holds_heeds_own_tasks_whatever_their_weight(write):
    executive = Executive.load(write("locks.yaml", parameters("locks", {"x": (1, 0)})))
    executive.start("wait", 1e6)
    assert executive.step(0).winners["forward"] == "wait"
    assert executive.step(1, {"mux.lock.x": 1}).winners["forward"] == "mux.locked"


def test_a_topic_with_no_timeout_masks_for_ever_but_does_not_drive_for_ever(write):
    executive = Executive.load(write("mux.yaml", parameters("topics", {"a": (9, 0), "b": (1, 1)})))
    assert executive.step(0, {"in/a.forward": 0.2}).values["forward"] == 0.2
    assert executive.step(1, {"in/b.forward": 0.1, "in/b.live": 1}).values["forward"] == 0


def test_a_bad_entry_is_refused_with_its_line(write):
    text = parameters("topics", {"a": ("high", 0.5)})
    with pytest.raises(InputError, match=r"mux.yaml:5: topics.a.priority"):
        Executive.load(write("mux.yaml", text))
