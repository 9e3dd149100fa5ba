"""The benchmark's lessons from end to end, each with one simulated teacher."""

import pytest
from bench.teaching import stress
from bench.teaching.lessons import LESSONS, Berth, BlueFirst, Distraction, Topics
from bench.teaching.pupils import Heed
from bench.teaching.rooms import site_of
from bench.teaching.sittings import Mark, examine, teach

from heed import Simulation
from heed.executive.weights import ANY, Key, Weights
from heed.teaching.course import Course

SEED = 1000
DONE_AS_TAUGHT = Mark(as_taught=True, success=True)


@pytest.mark.parametrize("kind", LESSONS, ids=lambda kind: kind.name)
def test_a_lesson_holds_in_new_layouts(kind):
    pupil = Heed()
    assert examine(pupil, kind, SEED, 0) == Mark(as_taught=False, success=True)
    assert 0 < teach(pupil, kind, SEED).seconds < 30
    assert [examine(pupil, kind, SEED, number) for number in (0, 1)] == [DONE_AS_TAUGHT] * 2


def test_lessons_about_tasks_and_about_manner_leave_each_other_alone():
    pupil, kinds = Heed(), (Distraction, Topics, Berth, BlueFirst)
    for kind in kinds:
        teach(pupil, kind, SEED)
    assert [examine(pupil, kind, SEED, 0) for kind in kinds] == [DONE_AS_TAUGHT] * 4


def test_a_clear_correction_tells_within_two_seconds_of_stick():
    assert max(stress.response_seconds(SEED)) <= 2


def test_random_stick_work_touches_nothing_and_one_undo_takes_it_back():
    contacts, takeovers, restored = stress.random_stick(SEED, 30)
    assert (contacts, restored) == (0, True)
    assert takeovers > 0


def wary(**scenario):
    """Return a run in which `avoid_obstacles` wins whenever it is released."""
    weights = Weights(1, {Key("avoid_obstacles", "parents", ANY): 100})
    return Heed(Course(weights)).begin(site_of(**scenario), SEED, learning=False)


def test_however_wary_the_robot_sets_off_gets_unstuck_and_parks_by_a_wall():
    low = {"at": [1.5, 0], "radius": 0.1, "low": True}
    sim = wary(places={"there": [3.2, 0, 2]}, obstacles=[low], tasks=["goto(there)"])
    assert sim.run().success


@pytest.mark.parametrize("task", ["wait", "goto(home)"])
def test_however_wary_the_robot_turns_to_a_stronger_task(task):
    tasks = ["goto(there)", {"task": task, "weight": 2, "at": 4}]
    sim = wary(places={"there": [3, 0]}, tasks=tasks)
    frames = [sim.step() for _ in range(160)]
    assert frames[70].winners["turn"] == "avoid_obstacles"
    assert max(frame.pose.x for frame in frames) < 1.4


def test_a_correction_that_comes_as_late_as_the_pick_spoils_no_later_fetch(tmp_path):
    lesson = Simulation.load("lesson", teach=True)
    while lesson.step().winners.get("forward") != "pick(red)":
        pass
    lesson.tutor.name_winner("fetch(blue)")
    lesson.save_weights(tmp_path / "taught.yaml")

    later = Simulation.load("lesson", seed=1, weights=tmp_path / "taught.yaml")
    while not (held := later.step().holding):
        pass
    assert held == ("blue",)
    assert later.run().success
