import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SHARED = """
signals: [near, door, go]
schemas:
  left: {steps: [{task: avoid, weight: 2}]}
  right: {steps: [{task: avoid, weight: 3, when: go}]}
  avoid:
    behaviour: leaves.Propose
    claims: [forward]
    parents: %s
    stimuli: {near: 4}
    inhibitors: {door: 2}
"""


@pytest.mark.parametrize(("parents", "top_down"), [("sum", 2 + 1.5), ("max", 2)])
def test_a_shared_behaviour_hears_both_parents(rig, parents, top_down):
    robot = rig(SHARED % parents)
    robot.start("left")
    robot.start("right", 0.5)
    decision = robot.step({"go": 1, "near": 0.25, "door": 0.5})
    assert decision.activations["avoid"] == pytest.approx((4 * 0.25 + top_down) / (1 + 2 * 0.5))
    assert [edge.parent for edge in decision.edges if edge.child == "avoid"] == ["left", "right"]


def test_a_stimulus_alone_releases_nothing(rig):
    robot = rig(SHARED % "sum")
    robot.start("right")
    decision = robot.run(2, {"near": 1})
    assert decision.activations["avoid"] == 0
    assert not decision.winners
    assert robot.log == []


@pytest.mark.parametrize(("near", "expected"), [(7, 6), (-1, 2), (math.inf, 6), (math.nan, 2)])
def test_a_stimulus_is_clipped_and_nan_reads_the_default(rig, near, expected):
    robot = rig(SHARED % "sum")
    robot.start("left")
    assert robot.step({"near": near}).activations["avoid"] == expected


def test_a_shared_node_outlives_one_parent_and_is_freed_with_the_last(rig):
    robot = rig(SHARED % "sum")
    left, right = robot.start("left"), robot.start("right")
    robot.step({"go": 1})
    robot.executive.stop(left)
    assert robot.step().activations == {"alive": 1, "right": 1, "avoid": 3}
    assert robot.names("stop") == []
    robot.executive.stop(right)
    assert robot.step().activations == {"alive": 1}
    assert robot.names("stop") == ["avoid"]


@st.composite
def graphs(draw):
    """Nodes whose steps lead to later nodes; the last few are leaves."""
    size, weight = draw(st.integers(3, 9)), st.floats(0.1, 5)
    return [
        {
            "steps": draw(
                st.lists(
                    st.tuples(st.integers(i + 1, size - 1), weight, st.integers(0, 3)),
                    min_size=1,
                    max_size=3,
                )
            )
            if i < size - 2
            else [],
            "max": draw(st.booleans()),
            "stimulus": draw(weight),
            "inhibitor": draw(weight),
        }
        for i in range(size)
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(graphs(), st.lists(st.floats(0, 1), min_size=4, max_size=4))
def test_the_arrays_compute_the_equation(rig, graph, signals):
    lines = ["signals: [s0, s1, s2, s3]", "schemas:"]
    for i, node in enumerate(graph):
        steps = [f"{{task: n{j}, weight: {w!r}, when: s{s} > 0.2}}" for j, w, s in node["steps"]]
        body = f"steps: [{', '.join(steps)}]" if steps else "behaviour: leaves.Propose"
        lines.append(
            f"  n{i}: {{{body}, parents: {'max' if node['max'] else 'sum'}, "
            f"stimuli: {{s0: {node['stimulus']!r}}}, inhibitors: {{s1: {node['inhibitor']!r}}}}}"
        )
    robot = rig("\n".join(lines))
    robot.start("n0")
    activations = robot.step({f"s{i}": value for i, value in enumerate(signals)}).activations

    pulls = [[1.0], *([] for _ in graph[1:])]
    for i, node in enumerate(graph):
        expected = 0
        if pulls[i]:
            top_down = (max if node["max"] else sum)(pulls[i])
            expected = (node["stimulus"] * signals[0] + top_down) / (
                1 + node["inhibitor"] * signals[1]
            )
            for child, weight, signal in node["steps"]:
                pulls[child] += [weight * expected] if signals[signal] > 0.2 else []
        assert activations.get(f"n{i}", 0) == pytest.approx(expected)
