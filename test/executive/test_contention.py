import pytest

from heed.executive.effects import Outcome

WHEELS = """
signals: [urge, locked]
schemas:
  push: {behaviour: leaves.Propose, params: {forward: 0.2}, claims: [forward]}
  spin: {behaviour: leaves.Propose, params: {turn: 1.0}, claims: [turn]}
  rival: {behaviour: leaves.Act, claims: [forward, turn], stimuli: {urge: 10}}
  lock: {behaviour: leaves.Propose, claims: [forward, turn], priority: 1, when: locked}
  dock: {behaviour: heed.executive.behaviour.Effect, params: {kind: dock}, claims: [forward]}
  raise: {behaviour: leaves.Raise, claims: [forward]}
  forget: {behaviour: leaves.Forget, claims: [forward]}
  nan: {behaviour: leaves.NotANumber, claims: [forward, turn]}
  stray: {behaviour: leaves.Propose, params: {forward: 0.2}, claims: [turn]}
  tree: {behaviour: leaves.subtree, claims: [forward]}
  clumsy: {behaviour: leaves.clumsy_tree, claims: [forward]}
  balking: {behaviour: leaves.balking_tree, claims: [forward]}
  nav: {velocity: cmd_vel_nav, claims: [forward, turn]}
"""


def test_a_node_gets_all_that_it_claims_or_nothing(rig):
    robot = rig(WHEELS)
    for task, weight in [("push", 3), ("drive(a)", 2), ("spin", 1)]:
        robot.start(task, weight)
    decision = robot.step()
    assert decision.winners == {"forward": "push", "turn": "spin"}
    assert decision.values == {"forward": 0.2, "turn": 1.0}


def test_a_wheel_that_nobody_holds_is_zero(rig):
    robot = rig(WHEELS)
    assert robot.step().values == {"forward": 0, "turn": 0}
    robot.start("spin")
    assert robot.step().values == {"forward": 0, "turn": 1}


def test_a_holder_keeps_its_claims_until_a_rival_passes_it_by_the_margin(rig):
    robot = rig(WHEELS, margin=0.25)
    robot.start("drive(a)", 2)
    robot.start("rival")
    urges = [0, 0.14, 0.15, 0.16, 0.07, 0.05]
    winners = [robot.step({"urge": urge}).winners["turn"] for urge in urges]
    assert winners == ["drive(a)"] * 3 + ["rival"] * 2 + ["drive(a)"]


def test_a_tie_goes_to_the_holder_then_to_the_order_of_writing(rig):
    robot = rig(
        """
        signals: [go]
        schemas:
          deep: {steps: [drive(z)]}
          both: {steps: [{task: deep, when: go}, drive(a)]}
        """,
        margin=0,
    )
    task = robot.start("both")
    assert robot.step().winners["turn"] == "drive(a)"
    assert robot.step({"go": 1}).winners["turn"] == "drive(a)"
    robot.executive.stop(task)
    robot.start("both")
    assert robot.step().winners["turn"] == "drive(z)"


def test_a_lock_outranks_any_activation_and_sends_zero_at_once(rig):
    robot = rig(WHEELS)
    robot.start("push", 1e6)
    robot.start("lock", 1e-6)
    assert robot.step().values["forward"] == 0.2
    assert robot.step({"locked": 1}).values["forward"] == 0


def test_an_acting_leaf_is_stopped_once_before_its_rival_starts(rig):
    robot = rig(WHEELS)
    robot.start("act(b)", 2)
    robot.start("rival")
    robot.step()
    robot.run(0.1, {"urge": 1})
    assert robot.log == [
        *[("start", "act(b)"), ("tick", "act(b)"), ("stop", "act(b)")],
        *[("start", "rival"), ("tick", "rival"), ("tick", "rival")],
    ]


@pytest.mark.parametrize("confirmed", [True, False])
def test_claims_pass_on_when_the_cancel_is_confirmed_or_times_out(rig, confirmed):
    robot = rig(WHEELS)
    robot.start("dock")
    (request,) = robot.step().requests
    robot.start("push", 5)
    assert robot.step().cancels == (request.id,)
    assert robot.run(1.5).winners == {}
    decision = robot.step(outcomes=[Outcome(request.id, False)]) if confirmed else robot.run(0.6)
    assert decision.winners == {"forward": "push"}


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        ("raise", "RuntimeError: boom"),
        ("forget", "its update() did not return a py_trees Status"),
        ("nan", "it proposed turn=nan"),
        ("stray", "it proposed 'forward', which it does not claim"),
    ],
)
def test_a_faulty_leaf_fails_and_moves_nothing(rig, task, reason):
    robot = rig(WHEELS)
    handle = robot.start(task)
    assert robot.step().values == {"forward": 0, "turn": 0}
    assert (handle.status, handle.reason) == ("failed", reason)


def test_a_py_trees_subtree_is_a_leaf(rig):
    robot = rig(WHEELS)
    robot.start("tree")
    assert [robot.step().values["forward"] for _ in range(3)] == [0, 0.3, 0.3]
    robot.start("push", 5)
    robot.run(2)
    assert robot.names("tick").count("second") == 2
    assert robot.names("stop").count("second") == 1


def test_a_velocity_topic_contends_only_while_it_speaks(rig):
    robot = rig(WHEELS)
    robot.start("nav", 2)
    robot.start("spin")
    assert robot.step().winners == {"turn": "spin"}
    heard = {"cmd_vel_nav.forward": 0.2, "cmd_vel_nav.turn": -1, "cmd_vel_nav.live": 1}
    assert robot.run(0.45, heard).values == {"forward": 0.2, "turn": -1}
    assert robot.run(0.2).values == {"forward": 0, "turn": 1}


def test_every_part_of_a_subtree_that_started_is_stopped_whatever_raises(rig):
    robot = rig(WHEELS)
    task = robot.start("clumsy")
    robot.step()
    assert task.reason == "RuntimeError: boom"
    assert robot.names("stop") == robot.names("start") == ["motor", "clumsy"]
    assert robot.names("shutdown") == ["clumsy"]


def test_the_proposal_of_a_part_that_failed_is_dropped(rig):
    robot = rig(WHEELS)
    robot.start("balking")
    assert robot.step().values["forward"] == 0
