import pytest
from py_trees.common import Status

import heed
from heed.errors import InputError

TASKS = """
signals: ["tired(self)"]
schemas:
  walk(name):
    behaviour: leaves.Propose
    claims: [forward]
    inhibitors: {tired(self): 3}
    fails_when: tired(self) > 1
  hike: {steps: [{task: walk(a), retries: 1}]}
"""
TIRED = 'tired("walk(a)")'


class Count(heed.Behaviour):
    def update(self):
        if (left := self.signal("left")) != 0:
            self.report_remaining(left)
        return Status.RUNNING


def test_self_stands_for_the_node_that_reads_the_signal(rig):
    robot = rig(TASKS)
    robot.start("walk(a)"), robot.start("walk(b)"), robot.step()
    activations = robot.step({TIRED: 1}).activations
    assert (activations["walk(a)"], activations["walk(b)"]) == (0.25, 1)


def test_a_retry_does_not_inherit_what_was_said_of_the_last_run(rig):
    robot = rig(TASKS)
    task = robot.start("hike")
    robot.step()
    assert robot.run(1, {TIRED: 2}).signals[TIRED] == 0
    assert task.status == "running"
    robot.step({TIRED: 2})
    assert task.status == "failed"


def test_signals_about_nodes_that_are_gone_take_no_room(rig):
    robot = rig(TASKS)
    for i in range(100):
        robot.start(f"walk({i})", mode="replace")
        assert robot.step().signals[f'tired("walk({i})")'] == 0
        decision = robot.step({f'tired("walk({j})")': 1 for j in (i - 1, i)})
    assert dict(decision.signals) == {'tired("walk(99)")': 1}
    assert len(decision.signals.array) < 20
    with pytest.raises(InputError, match="Did you mean"):
        robot.executive.check_fed("tird(a)")


def test_a_leaf_reports_its_work_left_for_one_tick_and_fails_on_nonsense(rig):
    robot = rig(f"{{signals: [left], schemas: {{count: {{behaviour: {__name__}.Count}}}}}}")
    task = robot.start("count")
    assert robot.step({"left": 3}).remaining == {"count": 3}
    assert robot.step({"left": 0}).remaining == {}
    robot.step({"left": -1})
    assert "0 s or more" in task.reason
