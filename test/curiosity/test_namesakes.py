"""A user's own schemas, signals and resources that happen to have one of curiosity's names."""

import pytest

from floors import floor, frames, simulate

OWN = """
resources: [{resource}]
signals:
  {signal}: {{default: 0.25}}
schemas:
  {task}:
    when: {signal} == 0.25
    steps: [goto(goal), {leaf}]
  {leaf}: {{behaviour: heed.behaviours.wait.Wait, claims: [{resource}], background: true}}
"""


def room(folder, text, **keys):
    (folder / "own.yaml").write_text(text)
    places = {"goal": [3, 2]}
    keys = {"schemas": ["own.yaml"], "places": places, "robot": "waffle_pi"} | keys
    return simulate(folder, floor(5, 4), [1.5, 2, 0], [3, 2], **keys)


def course(folder, **names):
    sim = room(folder, OWN.format(**names), tasks=[names["task"]])
    run = frames(sim, until=3)
    assert not sim.agent.curiosity.wants_picture(99.0, run[-1].activations)
    return [(frame.command, frame.mood.name, frame.mood.valence) for frame in run]


@pytest.mark.parametrize(
    ("task", "leaf", "signal"),
    [("wander", "look", "health.wheels"), ("roam", "watch", "gaze.idle"), ("babble", "plead", "a")],
)
def test_a_task_runs_as_it_would_under_other_names(tmp_path, task, leaf, signal):
    other = course(tmp_path, task="mine", leaf="glance", signal="b", resource="face")
    assert course(tmp_path, task=task, leaf=leaf, signal=signal, resource="expression") == other
    assert any(any(command) for command, *_ in other)


def test_curiosity_runs_its_own_schemas_and_none_of_the_users(tmp_path):
    own = "schemas:\n" + "".join(
        f"  {name}(place): {{steps: [goto(place)]}}\n"
        for name in ("look", "watch", "wander", "roam", "babble")
    )
    usual = frames(room(tmp_path, "{}", tasks=["be_curious"]), until=4)
    run = frames(room(tmp_path, own, tasks=["be_curious"]), until=4)
    assert [frame.command for frame in run] == [frame.command for frame in usual]
    assert any(any(frame.command) for frame in run)


def test_a_shipped_schema_runs_alike_under_its_prefix_when_no_name_is_taken(tmp_path):
    usual, run = (
        [frame.command for frame in frames(room(tmp_path, "{}", tasks=[task]), until=3)]
        for task in ("wander", "heed.wander")
    )
    assert run == usual
    assert any(map(any, run))


def test_a_flat_robot_does_not_run_the_users_ask_for_help(tmp_path):
    own = "schemas:\n  ask_for_help: {steps: [goto(goal)]}"
    sim = room(tmp_path, own, tasks=["wait"], battery={"charge": 0.05})
    assert not any(any(frame.command) for frame in frames(sim, until=4))
    assert [text for _, text in sim.physics.said] == ["My battery is low. Please charge me."]


def test_nor_does_one_with_a_dock(tmp_path):
    own = "schemas:\n  ask_for_help: {steps: [goto(goal)]}"
    sim = room(tmp_path, own, tasks=["wait"], places={"goal": [3, 2], "dock": [1, 1, 0]})
    standing = {call.name for call in sim.agent.pilot.executive.library.standing}
    assert standing & {"ask_for_help", "heed.ask_for_help"} == {"heed.ask_for_help"}


def test_a_lone_robots_own_schemas_may_have_the_names_of_a_teams(tmp_path):
    own = "schemas:\n" + "".join(
        f"  {name}(here, there): {{sequence: [goto(here), goto(there)]}}\n"
        for name in ("meet", "give_way", "keep_promise", "set_down", "intercept")
    )
    assert room(tmp_path, own, tasks=["give_way(home, goal)"]).run().success
