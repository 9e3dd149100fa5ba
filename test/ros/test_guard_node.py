import math
import signal
import sys
import time

import numpy as np
import pytest
from geometry_msgs.msg import TwistStamped
from heed_ros.msg import Hazards
from irobot_create_msgs.msg import HazardDetection, HazardDetectionVector
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool, Empty
from std_srvs.srv import SetBool

from heed.geometry import Pose, Velocity
from heed.messages.drivers import odometry_message, scan_message
from heed.messages.fields import stamp_message
from heed.readings import Odometry, Scan
from heed.ros import topics
from heed.ros.messages.types import ROS

CRUISE = 0.2


class Base:
    """A robot in a round room, with best-effort sensors, that is asked to cruise."""

    def __init__(self, graph, wheels=topics.WHEELS):
        self.room = 2.0
        self.paused, self.cruising = False, True
        self._graph = graph
        self._time = 100.0
        self._sent = graph.record(wheels)
        self.states = graph.record(topics.GUARD_STATE)
        self._clock = graph.publisher(topics.CLOCK)
        self._odometry = graph.publisher(topics.ODOM, topics.NEWEST)
        self._scans = graph.publisher(topics.SCAN)
        self._commands = graph.publisher(topics.COMMAND)
        graph.node.create_timer(0.05, self._tick)

    @property
    def speeds(self):
        return [getattr(message, "twist", message).linear.x for message in self._sent]

    def reach(self, speed):
        self._graph.until(lambda: self.speeds[-1:] == [speed], f"a speed of {speed} m/s")

    def hear(self, reason):
        self.states.clear()
        self._graph.until(lambda: self.states and self.states[-1].reason == reason, reason)

    def _tick(self):
        if self.paused:
            return
        self._time += 0.05
        command = TwistStamped()
        command.twist.linear.x = CRUISE
        scan = Scan(self._time, 0.0, math.tau / 360, 0.12, 3.5, np.full(360, self.room))
        self._clock.publish(Clock(clock=stamp_message(ROS, self._time)))
        self._odometry.publish(odometry_message(ROS, Odometry(self._time, Pose(), Velocity())))
        self._scans.publish(scan_message(ROS, scan))
        if self.cruising:
            self._commands.publish(command)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_first_and_the_last_command_are_zero(graph, ending):
    base = Base(graph)
    guard = graph.start("guard", robot="burger", stamped=True)
    base.reach(CRUISE)
    assert guard.end(ending) == 0
    base.reach(0.0)
    graph.idle(0.1)
    assert base.speeds[0] == base.speeds[-1] == 0.0
    assert guard.output == ""


def test_the_last_command_is_zero_when_the_guard_raises(graph, write):
    program = write(
        "faulty_guard.py",
        f"""
        from heed.guard import Guard
        from heed.ros.nodes.guard import main

        def step(self, *arguments, sound=Guard.step, **options):
            state = sound(self, *arguments, **options)
            if state.command.forward == {CRUISE}:
                raise RuntimeError("a fault")
            return state

        Guard.step = step
        main()
        """,
    )
    base = Base(graph)
    guard = graph.start("guard", program=[sys.executable, program], robot="burger", stamped=True)
    guard.watched = False
    graph.until(lambda: not guard.running, "the fault")
    base.reach(0.0)
    assert guard.wait() == 1
    assert "RuntimeError: a fault" in guard.output
    assert max(base.speeds) > 0.05


def test_the_guard_stops_while_simulated_time_is_paused_and_goes_on_after(graph):
    base = Base(graph)
    graph.start("guard", robot="burger", stamped=True, use_sim_time=True)
    base.reach(CRUISE)
    base.paused, paused_at = True, time.monotonic()
    base.reach(0.0)
    assert time.monotonic() - paused_at < 2  # 0.5 s, and room for a busy machine
    base.paused = False
    base.reach(CRUISE)


@pytest.mark.parametrize(
    "wheels", [topics.WHEELS, topics.UNSTAMPED_WHEELS], ids=["stamped", "bare"]
)
def test_cmd_vel_takes_the_type_of_the_base_which_is_stopped_short_of_a_wall(graph, wheels):
    base = Base(graph, wheels)
    graph.start("guard", robot="burger")
    base.reach(CRUISE)
    assert base.speeds[0] == 0.0
    base.room = 0.18
    base.hear("obstacle")
    base.reach(0.0)


def test_a_type_that_the_base_does_not_take_is_reported_with_the_setting_to_change(graph):
    base = Base(graph)
    guard = graph.start("guard", robot="burger", stamped=False)
    graph.until(lambda: "set stamped:=true" in guard.output, "the warning")
    assert (
        "geometry_msgs/msg/TwistStamped, but the guard sends geometry_msgs/msg/Twist."
        in guard.output
    )
    assert not base.speeds


def test_an_emergency_stop_latches_through_a_restart_until_the_service_releases_it(graph):
    base = Base(graph)
    button = graph.publisher(topics.EMERGENCY_STOP, topics.QUEUED)
    guard = graph.start("guard", robot="burger")
    base.reach(CRUISE)
    pressed = Bool(data=True)
    graph.node.create_timer(0.05, lambda: button.publish(pressed))
    base.hear("emergency stop")
    base.reach(0.0)
    since, pressed.data = len(base.speeds), False
    graph.idle(0.3)
    guard.end(signal.SIGKILL)
    graph.idle(0.1)
    guard = graph.start("guard", robot="burger")
    base.hear("emergency stop")
    assert base.states[-1].stopped
    assert "ros2 service call" in guard.output
    assert not any(base.speeds[since:])
    assert graph.call(SetBool, topics.EMERGENCY_STOP.name, data=False).success
    base.reach(CRUISE)


def test_an_emergency_stop_holds_though_it_cannot_be_saved(graph, write, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(write("a_file", "")))
    base = Base(graph)
    graph.start("guard", robot="burger")
    base.reach(CRUISE)
    reply = graph.call(SetBool, topics.EMERGENCY_STOP.name, data=True)
    assert not reply.success
    assert reply.message.startswith("stopped, but")
    base.hear("emergency stop")
    base.reach(0.0)


def test_the_guard_keeps_its_hands_off_only_while_it_is_asked_and_not_stopped(graph):
    base = Base(graph)
    asks = graph.publisher(topics.HANDS_OFF)
    graph.start("guard", {"guard.timeout": 2}, robot="burger")
    base.reach(CRUISE)
    asking = graph.node.create_timer(0.05, lambda: asks.publish(Empty()))
    base.hear("hands off")
    base.reach(0.0)
    graph.idle(0.2)
    count = len(base.speeds)
    graph.idle(0.5)
    assert len(base.speeds) == count
    graph.call(SetBool, topics.EMERGENCY_STOP.name, data=True)
    graph.until(lambda: len(base.speeds) > count + 5, "zeros")
    assert not any(base.speeds[count:])
    graph.call(SetBool, topics.EMERGENCY_STOP.name, data=False)
    asking.cancel()
    base.reach(CRUISE)


def test_the_hazards_of_a_create3_and_of_any_other_base_stop_the_robot(graph):
    base = Base(graph)
    create3 = graph.node.create_publisher(HazardDetectionVector, "hazard_detection", topics.NEWEST)
    other = graph.publisher(topics.HAZARDS)
    detected, named = HazardDetectionVector(), Hazards()
    graph.node.create_timer(0.05, lambda: (create3.publish(detected), other.publish(named)))
    guard = graph.start("guard", robot="turtlebot4")
    base.reach(CRUISE)
    detected.detections = [HazardDetection(type=HazardDetection.CLIFF)]
    base.hear("cliff")
    base.reach(0.0)
    detected.detections = [HazardDetection(type=HazardDetection.OBJECT_PROXIMITY)]
    base.reach(CRUISE)
    named.names = ["bump", "clif"]
    base.hear("bump")
    assert "Did you mean 'cliff'?" in guard.output


def test_the_guard_runs_on_the_few_libraries_that_the_manual_names(graph):
    absent = [
        "torch",
        "cv2",
        "scipy",
        "skimage",
        "py_trees",
        "rich",
        "typer",
        "transforms3d",
        "irobot_create_msgs",
    ]
    without = f"import sys; sys.modules.update(dict.fromkeys({absent}))"
    program = [sys.executable, "-c", f"{without}; from heed.ros.nodes.guard import main; main()"]
    base = Base(graph)
    guard = graph.start("guard", program=program, robot="turtlebot4")
    base.reach(CRUISE)
    assert "Install irobot_create_msgs" in guard.output


def test_a_stop_that_was_latched_before_the_guard_began_is_heard(graph):
    base = Base(graph)
    graph.publisher(topics.EMERGENCY_STOP, topics.LATCHED).publish(Bool(data=True))
    graph.start("guard", robot="burger")
    base.hear("emergency stop")


def test_a_new_subscriber_is_sent_a_zero_and_a_new_guard_knows_the_type(graph):
    base = Base(graph, topics.UNSTAMPED_WHEELS)
    guard = graph.start("guard", robot="burger")
    base.reach(CRUISE)
    since = len(base.speeds)
    graph.record(topics.UNSTAMPED_WHEELS)
    graph.until(lambda: 0.0 in base.speeds[since:], "a zero")
    base.reach(CRUISE)
    guard.end(signal.SIGKILL)
    since, guard = len(base.speeds), graph.start("guard", robot="burger")
    graph.until(lambda: 0.0 in base.speeds[since:], "the new guard's zero")
    base.reach(CRUISE)
    assert "is now" not in guard.output
