import pytest

from heed.executive.vocabulary import Family, Vocabulary


def test_a_holder_runs_every_cycle_and_a_loser_as_often_as_it_is_active(rig):
    robot = rig()
    weights = {"drive(holder)": 9, "drive(keen)": 2.5, "drive(faint)": 0.01, "act(loser)": 8}
    for task, weight in weights.items():
        robot.start(task, weight)
    decision = robot.run(10)
    ticks = [robot.names("tick").count(task) for task in weights]
    assert ticks == pytest.approx([200, 50, 10, 0], abs=1)
    assert decision.proposals["drive(faint)"] == {"forward": 0.1}


def test_proposals_outlast_a_change_of_tasks_and_a_decision_keeps_its_own(rig):
    robot = rig()
    assert robot.step().proposals == {}
    first = robot.start("drive(first)", 9)
    robot.start("drive(faint)", 0.01)
    before = robot.step()
    robot.executive.stop(first)
    robot.start("drive(second)", 9)
    robot.log.clear()
    after = robot.step()
    assert robot.names("tick") == ["drive(second)"]
    assert list(before.proposals) == ["drive(first)", "drive(faint)"]
    assert list(after.proposals) == ["drive(faint)", "drive(second)"]
    assert (len(after.proposals), after.proposals.get("alive")) == (2, None)


def test_a_winner_is_ticked_in_the_cycle_in_which_it_wins(rig):
    robot = rig()
    robot.start("drive(a)")
    slow = robot.start("drive(b)", 0.01)
    robot.run(0.2)
    robot.log.clear()
    robot.executive.reweight(slow, 5)
    assert robot.step().winners["turn"] == "drive(b)"
    assert ("tick", "drive(b)") in robot.log


def test_a_detector_runs_at_the_rate_of_its_most_active_reader(rig):
    seen = Family("seen", "", lambda _: 0.0, ("object",), detector=lambda name: name)
    robot = rig(
        """
        signals: [go]
        schemas:
          look(object): {behaviour: leaves.Propose, goal: seen(object), claims: [turn]}
          later: {steps: [{task: look(blue), when: go, weight: 3}]}
        """,
        Vocabulary([seen]),
    )
    robot.start("look(red)", 5)
    robot.start("later")
    assert robot.step().detectors == {"red": 20}
    assert robot.step({"go": 1}).detectors == {"red": 20, "blue": 6}


def test_arousal_speeds_the_clocks_and_persistence_widens_the_margin(rig):
    robot = rig("signals: [startled, keen]", arousal="startled", persistence="keen")
    robot.start("drive(a)")
    rival = robot.start("drive(b)", 0.9)
    assert robot.step({"startled": 1, "keen": 1}).rates["drive(b)"] == pytest.approx(4 * 2 * 0.9)
    robot.executive.reweight(rival, 1.15)
    assert robot.step().winners["turn"] == "drive(a)"
    assert robot.step({"keen": 0}).winners["turn"] == "drive(b)"


def test_ticking_goes_on_when_time_runs_backwards(rig):
    robot = rig("signals: {door: {timeout: 2}}")
    robot.start("drive(a)", 5)
    robot.start("drive(b)")
    robot.now = 100
    assert robot.run(0.1, {"door": 1}).signals["door"] == 1
    robot.now = 0
    robot.log.clear()
    assert robot.run(1).signals["door"] == 0
    assert robot.names("tick").count("drive(b)") == 2


def test_persistence_does_not_hold_off_a_step_in_the_background(rig):
    wary = "{behaviour: leaves.Propose, claims: [forward, turn], background: true}"
    robot = rig(f"{{signals: [keen], schemas: {{wary: {wary}}}}}", persistence="keen")
    robot.start("drive(a)")
    robot.step({"keen": 4})
    robot.start("drive(b)", 1.45)
    assert robot.step().winners["turn"] == "drive(a)"
    robot.executive.stop("drive(b)")
    robot.start("wary", 1.15)
    assert robot.step().winners["turn"] == "wary"
