"""Driving and teaching through real Joy messages."""

import os
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from sensor_msgs.msg import Joy

from classroom import TASKS, apart
from heed.bags.learning.lessons import Reading, learn_from
from heed.ros import topics
from heed.teaching.course import Course
from heed.teaching.pad_profile import load_pad
from heed.teaching.tutor import Tutor
from ros.launching import LaunchError, describe
from ros.test_guard_node import CRUISE, Base

torch_needed = pytest.mark.skipif(not find_spec("torch"), reason="needs `make teach`")
LEFT, RIGHT = {"forward": 0.5, "turn": 0.45}, {"forward": 0.5, "turn": -0.45}
"""About what the schemas of those names propose, on a Burger."""
PATIENT = {"pad.timeout": 2.0, "pad.frozen": 3.0}
"""So that a busy machine does not seem to lose the pad."""
WITHOUT_TORCH = [
    sys.executable,
    "-c",
    "import sys; sys.modules['torch'] = None; from heed.ros.nodes.joypad import main; main()",
]


class Hand:
    """Repeats the state of a standard pad at 20 Hz, as joy's drivers do."""

    def __init__(self, graph):
        self._graph, self._joy = graph, graph.publisher(topics.JOY)
        self._places = load_pad("standard").places
        self.said, self.overrides = graph.record(topics.SPEECH), graph.record(topics.OVERRIDE)
        self.trembles = True
        self.hold()
        graph.node.create_timer(0.05, self._repeat)

    def _repeat(self):
        if self.message:
            self.message.axes[2] = 0.01 - self.message.axes[2] if self.trembles else 0.0
            self._joy.publish(self.message)

    def hold(self, *keys, forward=0.0, turn=0.0):
        pressed = {self._places[key][1] for key in keys}
        buttons = [int(i in pressed) for i in range(21)]
        self.message = Joy(axes=[turn, forward, 0.0, 0.0, 0.0, 0.0], buttons=buttons)

    def unplug(self):
        self.message = None

    def grab(self, key, **stick):
        self.overrides.clear()
        self.hold(key)
        self._graph.until(lambda: self.overrides and self.overrides[-1].held, "the override")
        self.hold(key, **stick)

    def let_go(self):
        self.hold()
        self._graph.until(lambda: not self.overrides[-1].held, "the release")

    def hear(self, words):
        self._graph.until(lambda: any(words in each.data for each in self.said), f"'{words}'", 90)
        self.said.clear()


class Room:
    """A robot whose tasks `left` and `right` contend for its wheels."""

    def __init__(self, graph, write, monkeypatch):
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
        write("tasks.yaml", TASKS[TASKS.index("schemas:") : TASKS.index("  wary:")])
        self.scenario = write(
            "room.yaml",
            "robot: burger\nschemas: tasks.yaml\ntasks: [{task: left, weight: 2}, right]",
        )
        self.graph, self.base, self.hand = graph, Base(graph), Hand(graph)
        self.base.cruising = False
        self.decisions = graph.record(topics.DECISION)
        self.start("guard")
        self.start("perception")

    def start(self, node, **parameters):
        if node == "executive":
            parameters["restore"] = "never"
        return self.graph.start(
            node, PATIENT if node == "joypad" else {}, scenario=self.scenario, **parameters
        )

    def choose(self, node):
        self.decisions.clear()
        self.graph.until(
            lambda: self.decisions and node in self.decisions[-1].winners, f"{node} won", 90
        )

    def steer(self, key, stick, cycles=40):
        self.hand.grab(key, **stick)
        self.decisions.clear()
        self.graph.until(lambda: len(self.decisions) > cycles, "the end of the takeover")
        assert self.decisions[-1].overruled
        self.hand.let_go()


@pytest.fixture
def room(graph, write, monkeypatch):
    return Room(graph, write, monkeypatch)


def heed(graph, *words):
    command = [sys.executable, "-m", "heed", *words, "--namespace", graph.namespace]
    process = graph.run("heed", command)
    process.watched = False
    graph.until(lambda: not process.running, "the command's end", 90)
    return process.wait(), process.output.strip()


def tutors(joypad):
    """Return the ids of the joypad node's workers."""
    files = Path(f"/proc/{joypad.pid}/task").glob("*/children")
    children = [int(pid) for file in files for pid in file.read_text().split()]
    return [pid for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def has_torch(pid):
    return "libtorch" in Path(f"/proc/{pid}/maps").read_text()


def check_the_bag_teaches_the_same(bag, forgotten, live):
    fits = []
    forget = Tutor.forget
    with pytest.MonkeyPatch.context() as patch:  # to see the weights that it takes back
        patch.setattr(Tutor, "forget", lambda self: (fits.append(self.weights), forget(self)))
        course, [(_, remarks)] = learn_from([bag], None, Reading())
    learned = "learned to prefer right to left here"
    assert remarks == [learned, "forgot the last takeover", learned, "kept this lesson"]
    assert len(course.takeovers) == len(live.takeovers) == 1
    assert apart(fits[0], forgotten) < 1.1
    assert apart(course.weights, live.weights) < 1.1


def test_the_pad_drives_with_no_executive_and_no_torch_and_its_faults_hand_nothing_back(graph):
    base, hand = Base(graph), Hand(graph)
    graph.start("guard", robot="burger", stamped=True)
    joypad = graph.start("joypad", PATIENT, program=WITHOUT_TORCH, robot="burger")

    def check_stays_still():
        base.reach(0.0)
        since = len(base.speeds)
        graph.until(lambda: len(base.speeds) > since + 20, "more commands")
        assert set(base.speeds[since:]) == {0.0}

    base.reach(CRUISE)
    hands_off = graph.publisher(topics.HANDS_OFF)
    timer = graph.node.create_timer(0.05, lambda: hands_off.publish(topics.HANDS_OFF.type()))
    base.hear("hands off")
    hand.grab("teach", forward=-1.0)
    base.reach(-0.22)
    timer.cancel()
    hand.hold("drive", forward=1.0)
    base.room = 0.15
    base.hear("obstacle")
    base.room = 2.0
    base.reach(0.22)
    assert heed(graph, "hand-back")[0] != 0, "the pad is still held"

    hand.unplug()
    hand.hear("fell silent")
    hand.hold()
    check_stays_still()
    assert heed(graph, "hand-back")[0] == 0
    base.reach(CRUISE)
    assert joypad.output.count("make teach") == 1

    hand.grab("drive", forward=-1.0)
    base.reach(-0.22)
    joypad.end(signal.SIGKILL)
    check_stays_still()
    joypad = graph.start("joypad", PATIENT, program=WITHOUT_TORCH, robot="burger")
    graph.until(lambda: "not centred" in joypad.output, "the complaint")
    check_stays_still()
    hand.let_go()
    base.reach(CRUISE)

    hand.hold("stop")
    base.hear("emergency stop")


@torch_needed
def test_a_whole_lesson_changes_the_choice_and_outlasts_every_process(room, graph, tmp_path):
    recorder = room.start("recorder", bag=tmp_path / "lesson")
    graph.until(lambda: "records to" in recorder.output, "the recording")
    executive, joypad, hand = room.start("executive"), room.start("joypad"), room.hand
    room.choose("left")
    graph.until(lambda: "saved in" in joypad.output, "the joypad node's start")
    path = Path(joypad.output.split("saved in ")[1].splitlines()[0])
    assert path.is_relative_to(tmp_path)

    room.steer("drive", RIGHT, cycles=20)
    room.steer("teach", {}, cycles=20)
    room.steer("teach", RIGHT)
    hand.hear("learned to prefer right to left")
    room.choose("right")

    hand.trembles = False
    hand.grab("teach", **LEFT)
    hand.hear("has not changed for 3 s")
    hand.trembles = True
    hand.grab("drive")
    hand.let_go()
    (tutor,) = tutors(joypad)
    assert [has_torch(pid) for pid in (tutor, joypad.pid, executive.pid)] == [True, False, False]
    assert os.getpriority(os.PRIO_PROCESS, tutor) > os.getpriority(os.PRIO_PROCESS, joypad.pid)

    first = Course.load(path).weights
    hand.hold("forget")
    hand.hear("forgot the last takeover")
    assert Course.load(path).takeovers == []  # so no other hold had taught anything
    room.choose("left")
    code, text = heed(graph, "prefer", "rihgt")
    assert (code, "Did you mean 'right'?" in text) == (2, True)
    assert heed(graph, "prefer", "right") == (0, "learned to prefer right to left here")
    hand.hold("keep")
    hand.hear("kept this lesson")
    assert recorder.end() == 0
    check_the_bag_teaches_the_same(tmp_path / "lesson", first, Course.load(path))

    executive.end(signal.SIGKILL)
    executive = room.start("executive", weights=tmp_path / "none.yaml")
    graph.until(lambda: "does not exist yet" in executive.output, "the new executive")
    room.choose("right")  # as the joypad node has latched

    course = Course.load(path)
    taught = path.read_text()
    course.undo(whole_lesson=True)
    course.save(path)
    room.choose("left")

    joypad.end(signal.SIGKILL)
    graph.until(lambda: not Path(f"/proc/{tutor}/fd/0").exists(), "the tutor's end")
    executive.end()
    path.write_text(taught)
    room.start("executive")
    room.choose("right")


@torch_needed
def test_a_takeover_that_has_ended_survives_kill_9_while_the_tutor_lags(room, graph, tmp_path):
    path = tmp_path / "taught.yaml"
    room.start("executive", weights=path)
    joypad = room.start("joypad", weights=path)
    room.choose("left")
    graph.until(lambda: "saved in" in joypad.output and tutors(joypad), "the tutor")
    os.kill(tutors(joypad)[0], signal.SIGSTOP)
    room.steer("teach", RIGHT)
    os.killpg(joypad.pid, signal.SIGKILL)
    joypad.wait()
    assert not path.exists()

    joypad = room.start("joypad", weights=path)
    graph.until(lambda: tutors(joypad), "the next tutor")
    os.kill(tutors(joypad)[0], signal.SIGKILL)
    graph.until(lambda: "learned to prefer right" in joypad.output, "the lesson", 90)
    room.choose("right")
    assert len(Course.load(path).takeovers) == 1

    path.write_text("version: 1\nfactors: [")
    graph.until(lambda: f"until this is mended: {path}" in joypad.output, "the refusal")
    room.steer("teach", LEFT, cycles=20)
    assert joypad.end() == 0
    assert path.read_text() == "version: 1\nfactors: ["


def test_a_damaged_weights_file_or_an_unknown_pad_is_refused_by_name(graph, write):
    path = write("taught.yaml", "version: 1\n")
    executive = graph.start("executive", robot="burger", weights=path)
    with pytest.raises(LaunchError, match=r"taught\.yaml:1: 'number' is missing"):
        describe("teach.launch.xml", robot="burger", weights=path)
    with pytest.raises(LaunchError, match="Did you mean 'xbox'"):
        describe("teach.launch.xml", robot="burger", pad="xbux")
    assert (executive.wait(), str(path) in executive.output) == (2, True)


@pytest.mark.parametrize(
    ("pad", "driver"), [("standard", "game_controller_node"), ("xbox", "joy_node")]
)
def test_the_teaching_launch_starts_the_driver_that_the_profile_is_for(pad, driver):
    programs = describe("teach.launch.xml", on="sim", pad=pad, weights="w.yaml", namespace="tb1")
    named = {program.executable: program for program in programs}
    assert {named[name].namespace for name in (driver, "joypad", "sim")} == {"/tb1"}
    assert {named[name].parameters["weights"] for name in ("joypad", "executive")} == {"w.yaml"}
