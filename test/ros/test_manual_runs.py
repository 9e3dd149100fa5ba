"""The manual's lines for ROS, typed beside real nodes, each with the effect that its page tells.

Any test can run alone. In this order, each finds most of its nodes running.
"""

import ast
import json
import shutil
from pathlib import Path

import pytest

from heed import Replay
from heed.geometry import Pose
from heed.messages.fields import read_pose
from heed.ros import topics
from heed.ros.control import names
from heed.scenario import PLACE_RANGE
from heed.site import Site
from heed.teaching.course import Course
from manual import LINES, furnish, needs_ros
from ros.harness import private_graph
from ros.reader import Reader, line_with

RED = {"red": {"at": [0.7, 0.0], "known": True}}
FILES = {
    "lab.yaml": {"map": "floor.yaml"},
    "robot.yaml": {"map": "floor.yaml", "robot": "burger", "objects": RED},
    "lab-fears.yaml": {"version": 1, "places": [{"at": [8.0, 8.0]}]},
    "crew.yaml": {
        "map": "floor.yaml",
        "robot": "turtlebot4",
        "robots": {"ada": {}, "bo": {"start": [1, 0]}},
    },
}


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    furnish(folder)
    for name, keys in FILES.items():
        (folder / name).write_text(json.dumps(keys))
    with pytest.MonkeyPatch.context() as patch, private_graph(folder, patch) as graph:
        patch.chdir(folder)
        yield (reader := Reader(graph))
        reader.launch()


@pytest.fixture
def lab(reader):
    """The README's launch, with a robot that stands still."""
    reader.launch("ros2 launch heed_ros turtlebot.launch.xml robot:=burger scenario:=lab.yaml")
    reader.call(names.STOP)
    reader.call(names.RESUME)
    reader.call(names.EMERGENCY_STOP, data=False)
    return reader


def ahead(reader):
    return list(reader.pose().then(Pose(0.4, 0.0, 0.0)).position)


def drives(reader, namespace=""):
    goal = reader.truth(namespace).distance + 0.05
    reader.until(lambda: reader.truth(namespace).distance > goal, "a drive")


def test_every_line_that_needs_ros_is_typed_here():
    typed = [
        line_with(argument.value)
        for call in ast.walk(ast.parse(Path(__file__).read_text()))
        if isinstance(call, ast.Call)
        and getattr(call.func, "attr", "") in ("launch", "begin", "type")
        for argument in call.args
    ]
    assert [words for words in LINES if needs_ros(words) and words not in typed] == []


def test_the_nodes_drive_without_a_launch(reader):
    reader.launch()
    nodes = [
        reader.begin("heed_ros/perception"),
        reader.begin("heed_ros/executive"),
        reader.begin("heed_ros/guard"),
        reader.begin("heed_ros/sim"),
    ]
    try:
        drives(reader)
        assert [task.task for task in reader.status().tasks] == ["fetch(red)"]
    finally:
        assert reader.interrupt(*nodes) == [0] * 4


def test_the_simulated_mission_keeps_to_its_namespace_and_takes_a_joypad(reader):
    reader.launch("sim.launch.xml scenario:=demo")
    drives(reader, "/simulated")
    reader.launch("teach.launch.xml on:=sim")
    reader.until(lambda: reader.graph.node.count_subscribers("/simulated/joy") == 2, "the joypad")
    assert not reader.graph.node.count_publishers("/cmd_vel")


def test_a_marked_place_is_driven_back_to(reader):
    reader.launch("scenario:=lab.yaml rviz:=true")
    home, away = reader.pose(), ahead(reader)
    reader.type("heed mark place home")
    reader.improvise(f"""heed run 'goto("{away[0]:.2f}, {away[1]:.2f}")'""")
    reader.type("heed mark place kitchen")
    assert reader.pose().distance_to(Site.load("lab.yaml").scenario.places["kitchen"][:2]) < 0.1
    assert reader.pose().distance_to(home.position) > 0.2
    assert "goto(home) done" in reader.type("heed run goto(home)")
    assert reader.pose().distance_to(home.position) < 0.2


def test_a_task_is_run_and_shown(lab):
    lab.furnish(places={"kitchen": (kitchen := ahead(lab))})
    assert "goto(kitchen): drive(kitchen)" in lab.type("heed run goto(kitchen)")
    assert lab.pose().distance_to(kitchen) < PLACE_RANGE
    assert "goto(kitchen) done" in lab.type("heed status")


def test_the_action_runs_a_task_and_the_service_pauses_it(lab):
    lab.furnish(places={"kitchen": (kitchen := ahead(lab))})
    lab.type("ros2 service call heed/pause")
    goal = lab.begin("ros2 action send_goal")
    lab.until(lambda: "paused" in goal.output, "the feedback")
    lab.call(names.RESUME)
    lab.until(lambda: "done" in goal.output, "the result")
    assert lab.pose().distance_to(kitchen) < PLACE_RANGE


def test_the_emergency_stop_is_engaged_and_released(lab):
    def guard_is(stopped):
        lab.until(lambda: [each.stopped for each in lab.status().guard] == [stopped], "the guard")

    lab.type("heed estop")
    guard_is(stopped=True)
    lab.type("heed estop --release")
    guard_is(stopped=False)
    lab.type("ros2 service call heed/emergency_stop")
    guard_is(stopped=True)


def test_a_plain_robot_is_well_and_has_nothing_to_mask(lab):
    assert "ok       guard" in lab.type("heed doctor")
    assert "Nothing new has been found" in lab.type("heed mark body --robot laden.yaml", code=1)


def test_a_fetch_on_the_stock_robot(lab, monkeypatch):
    monkeypatch.setenv(*line_with("export TURTLEBOT3_MODEL")[1].split("="))
    lab.launch("stock:=true")
    lab.furnish(objects=RED)
    assert "fetch(red) done" in lab.type("heed run fetch(red)")
    assert read_pose(lab.truth().positions[0]).distance_to((0, 0)) < PLACE_RANGE


def test_curiosity_moves_a_robot_whose_guard_has_a_launch_of_its_own(lab):
    lab.launch("perception:=false executive:=false", "guard:=false")
    curious = lab.begin("heed run be_curious")
    drives(lab)
    assert lab.interrupt(curious) == [1]
    assert "be_curious stopped" in curious.output


def test_recordings_replay_exactly_and_one_is_played(lab):
    bags = [Path("tuesday"), Path("midway")]
    for bag in bags:
        shutil.rmtree(bag, ignore_errors=True)
    lab.launch("record:=tuesday")
    late = lab.begin("ros2 run heed_ros recorder")
    lab.until(
        lambda: all(sum(f.stat().st_size for f in b.glob("*")) > 60_000 for b in bags), "data"
    )
    lab.interrupt(late)
    lab.launch("guard:=false", "perception:=false executive:=false", "replay.launch.xml")
    for bag in bags:
        replay = Replay(bag)
        assert len(list(replay)) > 10
        assert replay.summary.agreement == 1
    assert lab.hear(topics.SCAN, "/replay").ranges


def test_fears_are_loaded(lab):
    lab.launch("fears:=lab-fears.yaml")
    assert list(lab.hear(topics.FEARED).places) == [8, 8, 1]


def test_a_preference_is_learned_and_saved(lab):
    lab.furnish(places={"kitchen": [8, 0]}, dock=[0, 8])
    joypad = lab.launch("weights:=taught.yaml")["joypad"]
    lab.until(lambda: "saved in" in joypad.output, "the tutor")
    lab.improvise("heed run goto(kitchen) --detach --weight 1.5")
    lab.improvise("heed run goto(dock) --detach")
    assert "learned to prefer" in lab.type("heed prefer goto(dock)")
    lab.until(lambda: "drive(dock)" in lab.status().winners, "the change of mind")
    assert Course.load(Path("taught.yaml")).weights.factors


def test_the_small_form_answers(reader):
    assert reader.launch("robot:=burger small:=true").keys() == {"small", "guard", "sim"}
    reader.until(lambda: reader.status().mood, "a mood")


def test_the_doctor_misses_a_teammate_that_was_not_launched(reader):
    reader.launch("namespace:=ada scenario:=crew.yaml", robot="crew.yaml")
    assert "nothing is heard from bo" in reader.type("heed doctor --namespace ada", code=1)


def test_a_simulated_team_is_given_a_task_and_overheard(reader):
    reader.launch("sim.launch.xml scenario:=team")
    echo = reader.begin("ros2 topic echo /heed/team")
    errand = reader.begin("--team --namespace ada")
    reader.until(
        lambda: errand.output and all(n in echo.output for n in ("ada", "bo", "cy")), "news"
    )
    assert "bo, this robot" in reader.type("heed status --namespace bo")
    assert json.loads(reader.type("--timeout 20 --json"))["ok"]
    reader.interrupt(echo, errand)
    assert "stopped" in errand.output
