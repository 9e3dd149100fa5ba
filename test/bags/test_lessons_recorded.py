"""A lesson's bag teaches what the lesson did."""

import json
import sys

import pytest
from bench.teaching.lessons import Style
from typer.testing import CliRunner

from bagged import write_bag
from classroom import apart
from heed import Simulation
from heed.bags.learning.lessons import Reading, learn_from
from heed.bags.reading.bag import Bag
from heed.cli.main import app
from heed.errors import InputError
from heed.messages.types import typestore
from heed.teaching.course import Course

pytest.importorskip("torch")
STYLE = Style(delay=0.0, speed=0.9, gain=1.5, swerves=True)
RED, BLUE = (1.4, 0.8), (5.4, 2.6)


def drive(sim, seconds, towards=None):
    for _ in range(round(20 * seconds)):
        sim.step(towards and STYLE.towards(sim.physics.pose.bearing_to(towards)))


def correct(sim, towards=BLUE):
    drive(sim, 2)
    drive(sim, 3, towards)
    drive(sim, 0.5)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """The bag of one takeover, and the course that it taught."""
    bag = tmp_path_factory.mktemp("lesson") / "bag"
    with Simulation.load("lesson", teach=True, record=bag) as sim:
        correct(sim)
    return bag, sim.course


def rewritten(bag, path, change):
    """Copy a bag. `change` gives each message's new time, or None to leave it out."""
    with Bag(bag) as read:
        kinds = {topic.name: topic.type for topic in read.topics}
        rows = [(m.topic, change(m), (kinds[m.topic], m.data)) for m in read.read(read.topics)]
    kept = sorted((row for row in rows if row[1] is not None), key=lambda row: row[1])
    return write_bag(path, kept, store=typestore())


def heed(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return result.exit_code, result.stdout


def history(course):
    return [(each.lesson, each.before, each.after, each.seconds) for each in course.takeovers]


def test_a_simulated_lessons_bag_gives_exactly_its_weights_with_every_order(tmp_path, write):
    start = write(
        "start.yaml", "{version: 1, factors: {fetch(red): {parents: {alive: 1.3}}}, number: 4}"
    )
    settings = {"teaching.lag": 0.2, "teaching.freedom": 0.9}
    bag = tmp_path / "bag"
    with Simulation.load("lesson", 0, start, True, settings, record=bag) as sim:
        correct(sim)
        sim.tutor.keep()
        correct(sim, RED)
        sim.tutor.forget()
        drive(sim, 2)
        with pytest.raises(InputError):
            sim.tutor.name_winner("fetch(green)")
        sim.tutor.name_winner("fetch(red)")
        correct(sim)
    sim.tutor.forget()
    course, _ = learn_from([bag], None, Reading())
    assert [each.lesson for each in course.takeovers] == [1, 2]
    assert history(course) == history(sim.course)
    assert course.weights == sim.course.weights


def test_a_takeover_that_no_tutor_heard_is_learned_from_its_bag(tmp_path):
    with Simulation.load("lesson", record=tmp_path / "bag") as sim:
        drive(sim, 3, BLUE)
    _, [(_, remarks)] = learn_from([tmp_path / "bag"], None, Reading())
    assert remarks == ["learned to prefer approach(blue) to approach(red) here"]


def test_cues_may_be_recorded_early_or_late_and_decisions_may_be_lost(lesson, tmp_path):
    bag, live = lesson
    for name, shift in (("early", -0.3), ("late", 0.8)):
        moved = rewritten(
            bag, tmp_path / name, lambda m, s=shift: m.time + s * ("lesson" in m.topic)
        )
        assert learn_from([moved], None, Reading())[0].weights == live.weights
    lossy = rewritten(
        bag,
        tmp_path / "lossy",
        lambda m: None if "decision" in m.topic and round(20 * m.time) % 9 == 0 else m.time,
    )
    course, _ = learn_from([lossy], None, Reading())
    assert apart(course.weights, live.weights) < 1.1


def test_a_takeover_in_which_the_joypad_node_died_teaches_nothing(tmp_path):
    with Simulation.load("lesson", record=tmp_path / "whole") as sim:
        drive(sim, 2, BLUE)
        drive(sim, 3)
    cut = rewritten(
        tmp_path / "whole",
        tmp_path / "cut",
        lambda m: None if "lesson" in m.topic and m.time > 1.8 else m.time,
    )
    assert learn_from([cut], None, Reading())[0].takeovers == []


def test_a_bag_that_does_not_name_its_robot_asks_for_it(lesson, tmp_path):
    bag = rewritten(lesson[0], tmp_path / "bag", lambda m: None if "about" in m.topic else m.time)
    with pytest.raises(InputError, match="--robot burger"):
        learn_from([bag], None, Reading())
    assert learn_from([bag], None, Reading("waffle_pi"))[0].weights == lesson[1].weights


def test_several_bags_are_lessons_that_can_be_undone_and_added_to(lesson, tmp_path):
    (bag, live), out = lesson, tmp_path / "taught.yaml"
    code, text = heed("learn", bag, bag, "--out", out)
    assert (code, "fetch(blue) is preferred" in text) == (0, True)
    assert len(Course.load(out).lessons) == 2
    assert heed("weights", "undo", out)[0] == 0
    assert Course.load(out).weights == live.weights
    report = json.loads(heed("learn", bag, "--weights", out, "--out", out, "--json")[1])
    assert (report["kept"], report["takeovers"], len(Course.load(out).lessons)) == (None, 1, 2)


def test_a_course_in_the_way_is_kept_and_any_other_file_is_refused(lesson, tmp_path, write):
    (bag, live), out = lesson, tmp_path / "taught.yaml"
    heed("learn", bag, bag, "--out", out)
    report = json.loads(heed("learn", bag, "--out", out, "--json")[1])
    assert len(Course.load(report["kept"]).lessons) == 2
    assert Course.load(out).weights == live.weights
    other = write("house.yaml", "tasks: [explore]")
    with pytest.raises(InputError, match=r"house\.yaml"):
        heed("learn", bag, "--out", other)
    assert other.read_text() == "tasks: [explore]"


def test_a_bag_with_no_takeover_exits_with_1_and_writes_nothing(tmp_path):
    with Simulation.load("lesson", record=tmp_path / "bag") as sim:
        drive(sim, 0.5)
    code, text = heed("learn", tmp_path / "bag", "--out", tmp_path / "new" / "taught.yaml")
    assert (code, "nobody taught" in text) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["bag"]


def test_without_torch_the_way_to_install_it_is_given(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match="make teach"):
        heed("learn", tmp_path / "bag", "--out", tmp_path / "taught.yaml")


def test_a_decision_that_decodes_but_is_garbled_does_not_spoil_the_lesson(lesson, tmp_path):
    def garbled(message):
        chosen = message.topic == "/heed/decision" and 3.01 < message.time < 3.06
        return message.data.replace(b"drop(red)", b"drip(red)") if chosen else message.data

    with Bag(lesson[0]) as read:
        kinds = {topic.name: topic.type for topic in read.topics}
        rows = [(m.topic, m.time, (kinds[m.topic], garbled(m))) for m in read.read(read.topics)]
    assert any(b"drip" in data for _, _, (_, data) in rows)
    course, _ = learn_from([write_bag(tmp_path / "bag", rows, store=typestore())], None, Reading())
    assert course.weights.factors.keys() == lesson[1].weights.factors.keys()
