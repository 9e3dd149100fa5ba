"""One robot on one mission meets every fault in turn."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from std_msgs.msg import Bool

from heed.behaviours.trip import STUCK
from heed.geometry import Pose, Velocity
from heed.ros import topics
from heed.ros.control import names
from ros.harness import private_graph
from ros.rig import NODES, TICK, Rig, Robot, write_rounds


@pytest.fixture(scope="class")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with pytest.MonkeyPatch.context() as patch, private_graph(folder, patch) as graph:
        robot = Robot(graph, write_rounds(folder), "robot")
        robot.start("perception", "guard")
        robot.start("executive", run_id="one_launch")
        yield Rig(graph, robot), robot


@pytest.fixture
def driving(started):
    """The robot, at speed. Once the test has undone its fault, the mission must go on."""
    rig, robot = started
    rig.check_drives(robot, 0.0)
    yield started
    robot.silent, robot.blind, robot.skew, robot.shift = set(), False, 0.0, Pose()
    rig.check_drives(robot)


class TestOneRobot:
    @pytest.mark.parametrize("topic", ["scan", "odom"])
    def test_it_stops_while_a_sensor_that_it_needs_is_silent(self, driving, topic):
        rig, robot = driving
        robot.silent = {topic}
        rig.check_stops(robot)

    def test_it_stops_while_its_lidar_sees_nothing(self, driving):
        rig, robot = driving
        robot.blind = True
        rig.check_stops(robot)

    @pytest.mark.parametrize("topic", ["battery_state", "camera/image_raw", "tf"])
    def test_it_drives_on_without_a_sensor_that_it_does_not_need(self, driving, topic):
        rig, robot = driving
        robot.silent = {topic}
        rig.run(1.0)
        rig.check_drives(robot)

    def test_it_stops_while_perception_is_dead(self, driving):
        rig, robot = driving
        robot.nodes["perception"].end(signal.SIGKILL)
        rig.graph.idle(0.1)  # what was under way arrives at the time of death
        rig.check_stops(robot)
        robot.start("perception")

    def test_it_stops_while_the_executive_is_dead(self, driving):
        rig, robot = driving
        robot.nodes["executive"].end(signal.SIGKILL)
        rig.check_stops(robot)
        robot.start("executive", run_id="one_launch")
        rig.until(lambda: "restored to_and_fro" in robot.nodes["executive"].output, "the restore")

    def test_a_new_guard_begins_by_stopping_it(self, driving):
        rig, robot = driving
        robot.nodes["guard"].end(signal.SIGKILL)
        rig.graph.idle(0.5)  # for its standby's zeros
        robot.commands.clear()
        robot.start("guard")
        rig.graph.until(lambda: robot.commands, "the first command")
        assert robot.commands[0].twist.linear.x == robot.commands[0].twist.angular.z == 0
        rig.await_discovery(robot)

    def test_a_dead_guard_is_not_taken_for_an_obstacle(self, driving):
        rig, robot = driving
        robot.nodes["guard"].end(signal.SIGKILL)
        rig.graph.until(lambda: robot.command == Velocity(), "its standby's zero")
        asked = rig.graph.record(robot.topic(topics.COMMAND))
        for _ in range(round(2 * STUCK / TICK)):
            rig.advance()
            rig.graph.idle(TICK / 2)
        status = rig.graph.call(names.STATUS.type, f"{robot.name}/{names.STATUS.name}")
        robot.start("guard")
        rig.await_discovery(robot)
        assert min(command.twist.linear.x for command in asked) >= 0, "it backed off"
        assert [task.step for task in status.tasks] == ["waiting for the guard"]

    def test_it_stops_while_time_is_paused(self, driving):
        rig, robot = driving
        rig.graph.until(lambda: robot.command == Velocity(), "the stop")

    def test_it_goes_on_when_time_is_rewound(self, driving):
        rig, robot = driving
        rig.now = 0.0
        rig.run(1.0)
        rig.check_drives(robot)

    @pytest.mark.parametrize("skew", [-10.0, 10.0])
    def test_its_clock_may_be_ten_seconds_off(self, driving, skew):
        rig, robot = driving
        robot.skew = skew
        rig.run(1.0)
        rig.check_drives(robot, 0.5)
        robot.silent = {"scan"}
        rig.check_stops(robot)

    def test_a_jump_of_its_pose_does_not_make_it_lurch(self, driving):
        rig, robot = driving
        robot.shift = robot.physics.pose.then(Pose(0.0, 0.2, 0.6)).then(
            robot.physics.pose.inverse()
        )
        for _ in range(20):
            before = robot.command
            rig.tick()
            # A command may span two steps of the guard, each of at most 0.1 s.
            assert robot.command.forward - before.forward <= 0.2 + 1e-6
            assert abs(robot.command.turn) - abs(before.turn) <= 0.64 + 1e-6


def test_two_robots_in_two_namespaces_do_not_disturb_each_other(graph, tmp_path):
    scenario = write_rounds(tmp_path)
    ada, bob = Robot(graph, scenario, "ada"), Robot(graph, scenario, "bob")
    rig = Rig(graph, ada, bob)
    stop = graph.publisher(ada.topic(topics.EMERGENCY_STOP))
    ada.start(*NODES)
    bob.start(*NODES)
    rig.check_drives(ada)
    rig.check_drives(bob)

    bob.silent = {"scan", "odom", "tf"}
    rig.check_stops(bob)
    rig.check_drives(ada)

    bob.silent = set()
    stop.publish(Bool(data=True))
    rig.until(lambda: "emergency stop" in ada.nodes["guard"].output, "the stop")
    bob.nodes["guard"].end()
    bob.start("guard")  # which must not find the other's latch
    rig.check_drives(bob)
    assert ada.command == Velocity()

    shared = {
        name
        for name, _ in graph.node.get_topic_names_and_types()
        if not name.startswith((f"{graph.namespace}/ada/", f"{graph.namespace}/bob/"))
    }
    assert shared <= {"/clock", "/diagnostics", "/parameter_events", "/rosout"}


def test_the_robot_stops_while_its_link_is_cut_and_goes_on_after(networks, tmp_path):
    robot, desk = networks
    program = [sys.executable, "-m", "ros.cut_link", desk, tmp_path]
    subprocess.run(
        ["ip", "netns", "exec", robot, *program], cwd=Path(__file__).parents[1], check=True
    )
