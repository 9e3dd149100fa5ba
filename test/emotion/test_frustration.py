import pytest

from floors import frames, simulate, two_rooms
from heed.emotion.frustration import Frustration
from heed.emotion.situation import Doings, Situation
from heed.executive.decision import Link
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts
from heed.robot import load_robot

START, GOAL, DOOR = [2, 1.5, 0], [4, 1.5], [3, 1.5]
AT_A, AT_B = "emotion.frustration_at(a)", "emotion.frustration_at(b)"


class Mind:
    """Frustration at 5 Hz, over the leaves a and b of the task `errand`."""

    def __init__(self):
        self.frustration, self.now = Frustration(load_robot("waffle")), 0.0
        self.x, self.felt = 0.0, []

    def run(self, seconds, winner="a", *, forward=0.0, speed=0.0, released="ab", **doings):
        edges = [Link("errand", leaf, 1.0, leaf in released) for leaf in "ab"]
        winners = {"forward": winner} if winner else {}
        doings = Doings({}, winners, {"forward": forward}, {}, False, lambda: edges)._replace(
            **doings
        )
        for _ in range(round(seconds / 0.2)):
            self.now, self.x = self.now + 0.2, self.x + 0.2 * speed
            percepts = Percepts(self.now, Pose(self.x, 0, 0), Pose(0, 0, 0), Velocity())
            self.felt.append(self.frustration.step(Situation(self.now, 0.2, percepts, doings)))
        return self.felt[-1]


@pytest.fixture
def mind():
    return Mind()


def test_effort_without_progress_frustrates_a_leaf_and_its_parent(mind):
    assert mind.run(7, remaining={"a": 20}).signals == {"emotion.frustration": 0}
    feeling = mind.run(5, remaining={"a": 20})
    assert feeling.cause == "no progress on errand for 12 s"
    assert feeling.signals[AT_A] == feeling.signals["emotion.frustration_at(errand)"] == 1


@pytest.mark.parametrize(
    "doing",
    [
        {},
        {"remaining": {"a": 20}, "overruled": True},
        {"remaining": {"a": 20}, "winner": None},
        {"forward": 0.26, "speed": 0.26},
        {"forward": 0.01, "speed": 0.01},
        {"remaining": {"a": 20}, "speed": 0.2},
    ],
    ids=["waiting", "overruled", "paused", "cruising", "creeping", "covering new ground"],
)
def test_what_is_not_in_vain_does_not_frustrate(mind, doing):
    mind.run(200, **doing)
    assert {feeling.strength for feeling in mind.felt} == {0}


def test_a_leaf_that_reports_nothing_is_frustrated_if_its_commands_lead_nowhere(mind):
    assert mind.run(8, forward=0.26).signals[AT_A] == 1


def test_frustration_fades_at_rest_and_ends_with_progress_or_with_the_node(mind):
    mind.run(8, remaining={"a": 20})
    rested = mind.run(60, "b", forward=0.01, remaining={"a": 30})
    assert rested.signals[AT_A] == pytest.approx(0.37, abs=0.01)
    assert mind.run(0.2, "b", remaining={"a": 5, "b": 9}).signals[AT_A] > 0
    mind.run(0.2, remaining={"a": 30})
    assert mind.run(0.2, remaining={"a": 28}).signals[AT_A] == 0
    assert mind.run(8, remaining={"a": 28}).signals[AT_A] == 1
    assert mind.run(0.2, "b", released="b").signals[AT_A] == 0
    assert mind.run(0.2, "b", released="b").signals == {"emotion.frustration": 0}


def test_of_two_leaves_that_undo_each_others_work_only_one_gives_way(mind):
    for _ in range(7):
        for left in (20, 19, 18, 17):
            mind.run(0.4, "a", remaining={"a": left, "b": 37 - left})
        for left in (20, 19, 18, 17):
            mind.run(0.4, "b", remaining={"b": left, "a": 37 - left})
    assert len(mind.felt[-1].signals.keys() & {AT_A, AT_B}) == 1


def test_a_leaf_gives_up_once_after_four_times_the_patience(mind):
    mind.run(50, remaining={"a": 20}, signals={"navigation.patience": 10})
    given_up = [i * 0.2 for i, f in enumerate(mind.felt) if f.signals.get("emotion.gives_up(a)")]
    assert given_up == pytest.approx([40], abs=0.5)


@pytest.mark.parametrize(("frustration", "status"), [(True, "done"), (False, "failed")])
def test_another_task_is_done_while_a_door_is_blocked(tmp_path, frustration, status):
    sim = simulate(
        tmp_path,
        two_rooms(),
        START,
        GOAL,
        places={"there": GOAL, "corner": [0.5, 0.5]},
        tasks=["goto(there)", "goto(corner)"],
        obstacles=[{"at": DOOR, "radius": 0.3, "until": 42}],
        settings={"emotion.frustration": frustration},
    )
    assert [task.status for task in sim.run().tasks] == [status, "done"]


def test_a_lone_blocked_task_says_why_it_is_frustrated_and_still_ends(tmp_path):
    sim = simulate(tmp_path, two_rooms(), START, GOAL, obstacles=[{"at": DOOR, "radius": 0.3}])
    moods = {str(frame.cycle.mood) for frame in frames(sim)}
    assert "frustrated: no progress on goto(there) for 12 s" in moods
    assert "the way is blocked" in sim.result().tasks[0].reason
    assert sim.result().time < 45


def test_a_users_leaf_gives_up_with_its_reason_and_each_retry_is_a_whole_try(tmp_path):
    (tmp_path / "push.yaml").write_text("""
        schemas:
          push:
            behaviour: leaves.Propose
            params: {forward: 0.26}
            claims: [forward, turn]
            fails_when: emotion.gives_up(self)
            reason: it will not budge
          insist: {steps: [{task: push, retries: 1}]}
    """)
    sim = simulate(
        tmp_path,
        two_rooms(),
        START,
        GOAL,
        schemas=["push.yaml"],
        tasks=["insist"],
        faults=[{"kind": "wheel_slip"}],
        settings={"navigation.patience": 1},
    )
    sim.agent.pilot.world.append = lambda entry: None  # the test leaves log to their world
    result = sim.run()
    assert result.tasks[0].reason == "push: it will not budge"
    assert result.time == pytest.approx(8, abs=1)


def test_work_does_not_take_a_turn_from_a_blocked_drive_to_the_charger(tmp_path):
    (tmp_path / "work.yaml").write_text(
        "schemas: {work: {repeat: true, sequence: [goto(a), goto(b)]}}"
    )
    sim = simulate(
        tmp_path,
        two_rooms(),
        START,
        GOAL,
        places={"home": GOAL, "a": [0.6, 0.6], "b": [0.6, 2.4]},
        schemas=["work.yaml"],
        tasks=[{"task": "work", "weight": 2}],
        battery={"charge": 0.12, "runtime": 600},
        obstacles=[{"at": DOOR, "radius": 0.3}],
    )
    run = [f for f in frames(sim, until=50) if f.signals.get("energy.committed")]
    assert "frustrated" in {frame.mood.name for frame in run}
    assert {frame.winners.get("forward") for frame in run} <= {"drive(home)", "avoid_obstacles"}


def test_a_leaf_that_has_rested_gets_a_whole_try(mind):
    mind.run(8, remaining={"a": 20})
    mind.run(30, "b", forward=0.01, remaining={"a": 20})
    assert mind.run(7, remaining={"a": 20}).signals[AT_A] < 0.6
    assert mind.run(1, remaining={"a": 20}).signals[AT_A] == 1


def test_a_weaker_task_that_only_waits_does_not_keep_the_wheels(tmp_path):
    sim = simulate(
        tmp_path,
        two_rooms(),
        START,
        GOAL,
        tasks=["goto(there)", {"task": "wait", "weight": 0.5}],
        obstacles=[{"at": DOOR, "radius": 0.3, "until": 14}],
        time_limit=45,
    )
    assert sim.run().tasks[0].status == "done"
