import math
import signal
import sys
import time

import numpy as np
import pytest
from geometry_msgs.msg import TwistStamped
from rosgraph_msgs.msg import Clock

from heed.geometry import Pose, Velocity
from heed.readings import Odometry, Scan
from heed.ros import topics
from heed.ros.messages.drivers import odometry_message, scan_message
from heed.ros.messages.fields import stamp_message

CRUISE = 0.2


class Base:
    """A robot in a round room, with best-effort sensors (C09), that is asked to cruise."""

    def __init__(self, graph, wheels=topics.WHEELS):
        self.room = 2.0
        self.paused = False
        self._graph = graph
        self._time = 100.0
        self._sent = graph.record(wheels)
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

    def _tick(self):
        if self.paused:
            return
        self._time += 0.05
        command = TwistStamped()
        command.twist.linear.x = CRUISE
        scan = Scan(self._time, 0.0, math.tau / 360, 0.12, 3.5, np.full(360, self.room))
        self._clock.publish(Clock(clock=stamp_message(self._time)))
        self._odometry.publish(odometry_message(Odometry(self._time, Pose(), Velocity())))
        self._scans.publish(scan_message(scan))
        self._commands.publish(command)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_first_and_the_last_command_are_zero(graph, ending):  # C01
    base = Base(graph)
    guard = graph.start("guard", robot="burger", stamped=True)
    base.reach(CRUISE)
    assert guard.end(ending) == 0
    base.reach(0.0)
    graph.idle(0.1)
    assert base.speeds[0] == base.speeds[-1] == 0.0
    assert guard.output == ""


def test_the_last_command_is_zero_when_the_guard_raises(graph, write):  # C01
    program = write(
        "faulty_guard.py",
        f"""
        from heed.guard import Guard
        from heed.ros.nodes.guard import main

        def step(self, *arguments, sound=Guard.step):
            state = sound(self, *arguments)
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


def test_a_base_that_takes_twist_is_stopped_short_of_a_wall(graph):
    base = Base(graph, topics.UNSTAMPED_WHEELS)
    states = graph.record(topics.GUARD_STATE)
    graph.start("guard", robot="burger", stamped=False)
    base.reach(CRUISE)
    base.room = 0.18
    graph.until(lambda: states and states[-1].reason == "obstacle", "the stop")
    base.reach(0.0)


def test_the_guard_runs_without_opencv_and_scipy(graph):
    without = "import sys; sys.modules.update(cv2=None, scipy=None, skimage=None, py_trees=None)"
    program = [sys.executable, "-c", f"{without}; from heed.ros.nodes.guard import main; main()"]
    base = Base(graph)
    graph.start("guard", program=program, scenario="demo", stamped=True)
    base.reach(CRUISE)
