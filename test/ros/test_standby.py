"""The wheels stop though the guard is killed or frozen."""

import os
import signal
import time
from pathlib import Path

import pytest
from std_msgs.msg import Empty

from heed.messages.fields import read_stamp
from heed.ros import topics
from ros.harness import executable
from ros.test_guard_node import CRUISE, Base

BUSY = 0.5
"""s that a busy machine may add."""


def standby_of(guard):
    return int(Path(f"/proc/{guard.pid}/task/{guard.pid}/children").read_text())


def gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


def seconds_to_stop(base, guard, how):
    began = time.monotonic()
    os.killpg(guard.pid, how)
    base.reach(0.0)
    return time.monotonic() - began


@pytest.mark.parametrize(
    "wheels", [topics.WHEELS, topics.UNSTAMPED_WHEELS], ids=["stamped", "bare"]
)
def test_a_guard_that_is_frozen_or_killed_leaves_the_wheels_still(graph, wheels):
    base = Base(graph, wheels._replace(name="base/wheels"))
    remaps = ["--ros-args", "-r", "cmd_vel:=base/wheels", "-r", "__node:=warden", "--"]
    guard = graph.start("guard", program=[executable("guard"), *remaps], robot="burger")
    base.reach(CRUISE)
    standby = standby_of(guard)
    assert seconds_to_stop(base, guard, signal.SIGSTOP) < 0.5 + BUSY
    graph.idle(0.5)
    since = len(base.speeds)
    graph.idle(0.5)
    assert len(base.speeds) == since

    os.kill(guard.pid, signal.SIGCONT)
    graph.until(lambda: any(0 < speed < CRUISE for speed in base.speeds[since:]), "a new start")
    base.reach(CRUISE)
    guard.watched = False
    assert seconds_to_stop(base, guard, signal.SIGKILL) < BUSY
    graph.until(lambda: gone(standby), "the standby's end")
    assert base.speeds[-1] == 0.0
    assert "Traceback" not in guard.output


def test_its_zero_is_ready_from_the_first_motion_and_has_the_guards_time(graph):
    base, sent = Base(graph), graph.record(topics.WHEELS)
    guard = graph.start("guard", robot="burger", use_sim_time=True)
    graph.until(lambda: sent and sent[-1].twist.linear.x, "the first motion")
    moved = read_stamp(sent[-1].header.stamp)
    guard.watched = False
    assert seconds_to_stop(base, guard, signal.SIGKILL) < BUSY
    graph.until(lambda: not sent[-1].twist.linear.x, "the zero")
    assert read_stamp(sent[-1].header.stamp) == pytest.approx(moved, abs=2)


def test_an_action_that_drives_the_base_itself_is_left_alone(graph):
    base, asks = Base(graph), graph.publisher(topics.HANDS_OFF)
    guard = graph.start("guard", {"guard.timeout": 1}, robot="burger")
    base.reach(CRUISE)
    graph.node.create_timer(0.05, lambda: asks.publish(Empty()))
    base.hear("hands off")
    base.reach(0.0)
    since, standby = len(base.speeds), standby_of(guard)
    graph.idle(1.2)
    guard.end(signal.SIGKILL)
    graph.until(lambda: gone(standby), "the standby's end")
    graph.idle(0.1)
    assert len(base.speeds) == since


def test_a_guard_does_not_drive_without_its_standby(graph):
    base = Base(graph)
    guard = graph.start("guard", robot="burger")
    base.reach(CRUISE)
    guard.watched = False
    os.kill(standby_of(guard), signal.SIGKILL)
    base.reach(0.0)
    assert guard.wait() == 1
    assert guard.output.endswith("the guard ends, as its standby process is gone\n")
