"""The executive's action and services. The test plays perception, the guard and the clock."""

import math
import signal

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Twist
from heed_ros import msg
from heed_ros.action import RunTask
from rclpy.action import ActionClient
from rosgraph_msgs.msg import Clock

from heed.messages.fields import read_values, stamp_message
from heed.ros import topics
from heed.ros.control import names
from heed.ros.messages.types import ROS
from ros.harness import private_graph

TASKS = """
signals: [bell]
schemas:
  spin: {behaviour: spinning.Spin, claims: [forward, turn]}
  follow: {velocity: cmd_vel_pad, claims: [forward, turn]}
  rounds:
    sequence:
      - {task: wait, until: bell}
      - spin
  doomed:
    sequence:
      - {task: wait, timeout: 0.1}
"""
LAB = "robot: burger\nschemas: tasks.yaml\ntasks: [{task: explore, at: 1e6}]\n"
SPIN = """
import heed
from py_trees.common import Status

class Spin(heed.Behaviour):
    def update(self):
        self.propose(forward=0.0, turn=0.5)
        return Status.RUNNING
"""


class Rig:
    """An executive on a clock that the test can stop, whose robot's stamps are 10 s off."""

    def __init__(self, graph, folder):
        self.graph, self.folder = graph, folder
        self.time, self.ticking, self.perceiving = 100.0, True, True
        self.commands, self.decisions = graph.record(topics.COMMAND), graph.record(topics.DECISION)
        self.guard, self.signals = map(graph.publisher, (topics.GUARD_STATE, topics.SIGNALS))
        self._clock, self._percepts = map(graph.publisher, (topics.CLOCK, topics.PERCEPTS))
        graph.node.create_timer(0.05, self._tick)
        (folder / "spinning.py").write_text(SPIN)
        (folder / "tasks.yaml").write_text(TASKS)
        (folder / "lab.yaml").write_text(LAB)
        self._action = ActionClient(graph.node, RunTask, names.RUN_TASK)

    def start(self, **parameters):
        scenario = self.folder / "lab.yaml"
        self.executive = self.graph.start(
            "executive", scenario=scenario, use_sim_time=True, **parameters
        )
        known = {getattr(self, "_instance", None)}
        self.graph.until(lambda: self._is_new(known), "the executive's start")
        self.cycles(2)

    def _is_new(self, known):
        self._instance = (status := self.call(names.STATUS)).instance
        return status.pose and self._instance not in known

    def _tick(self):
        self.time += 0.05 * self.ticking
        self._clock.publish(Clock(clock=stamp_message(ROS, self.time)))
        if self.perceiving and self.ticking:
            stamp = stamp_message(ROS, self.time + 10)
            self._percepts.publish(msg.Percepts(stamp=stamp, battery=math.nan))

    def call(self, service, **request):
        return self.graph.call(service.type, service.name, **request)

    def send(self, task, **goal):
        self.graph.until(self._action.server_is_ready, "the action")
        return Goal(self.graph, self._action, RunTask.Goal(task=task, **goal))

    def cycles(self, count):
        self.decisions.clear()
        self.graph.until(lambda: len(self.decisions) >= count, "some cycles")

    def until_turning(self, turn):
        self.commands.clear()
        self.graph.until(lambda: turn in self.turns(), f"a turn of {turn}")

    def turns(self):
        return [command.twist.angular.z for command in self.commands]

    def running(self):
        return {t.task: t.step for t in self.call(names.STATUS).tasks if t.status == "running"}

    def ring(self, value):
        self.graph.until(self.signals.get_subscription_count, "a listener for signals")
        self.signals.publish(msg.Signals(names=["bell"], values=[value]))


class Goal:
    def __init__(self, graph, client, goal):
        self._graph, self.steps = graph, []
        sent = client.send_goal_async(goal, lambda news: self.steps.append(news.feedback.step))
        graph.until(sent.done, "the goal's acceptance")
        self.cancel = sent.result().cancel_goal_async
        self._result = sent.result().get_result_async()

    def reaches(self, step):
        self._graph.until(lambda: self.steps[-1:] == [step], f"the step {step} ({self.steps})")

    def ending(self):
        self._graph.until(self._result.done, "the goal's end")
        reply = self._result.result()
        return reply.status, reply.result.status, reply.result.reason


CANCELLED = (GoalStatus.STATUS_CANCELED, "stopped", "cancelled")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("control")
    with pytest.MonkeyPatch.context() as patch, private_graph(folder, patch) as graph:
        patch.setenv("PYTHONPATH", str(folder), prepend=":")
        rig = Rig(graph, folder)
        rig.start(run_id="first")
        yield rig


@pytest.fixture
def rig(shared):
    yield shared
    shared.ticking = shared.perceiving = True
    shared.call(names.STOP)
    shared.call(names.RESUME)
    shared.ring(0.0)
    shared.cycles(3)


def test_a_goal_with_only_a_task_reports_its_steps_and_succeeds(rig):
    goal = rig.send("rounds")
    goal.reaches("wait")
    assert [task.weight for task in rig.call(names.STATUS).tasks if task.step] == [1.0]
    rig.ring(1.0)
    goal.reaches("spin")
    assert rig.send("goto(home)").ending() == (GoalStatus.STATUS_SUCCEEDED, "done", "")


@pytest.mark.parametrize(
    ("task", "goal", "reason"),
    [
        ("spinn", {}, "Did you mean 'spin'?"),
        ("", {}, "expected a name"),
        ("spin", {"mode": "queu"}, "Did you mean 'queue'?"),
        ("spin", {"weight": math.nan}, "a weight must lie between"),
        ("doomed", {}, "0.1 s"),
    ],
)
def test_a_bad_or_failing_task_ends_with_the_reason(rig, task, goal, reason):
    code, status, given = rig.send(task, **goal).ending()
    assert (code, status) == (GoalStatus.STATUS_ABORTED, "failed")
    assert reason in given


def test_tasks_queue_and_replace_and_a_queued_one_can_be_cancelled(rig):
    first, second = rig.send("spin"), rig.send("rounds", mode="queue")
    third = rig.send("wait", mode="queue")
    second.reaches("queued")
    second.cancel()
    assert second.ending() == CANCELLED
    assert rig.running() == {"spin": "spin", "wait": "queued"}
    rig.send("rounds", mode="replace")
    assert first.ending()[1:] == third.ending()[1:] == ("stopped", "replaced by rounds")


@pytest.mark.parametrize("lacking", ["nothing", "ticking", "perceiving"])
def test_a_cancel_zeroes_the_wheels_and_leaves_no_node_running(rig, lacking):
    goal = rig.send("spin")
    rig.until_turning(0.5)
    setattr(rig, lacking, False)
    if lacking == "perceiving":
        goal.reaches("waiting for percepts")
    goal.cancel()
    assert goal.ending() == CANCELLED

    def last():
        return next((d for d in rig.decisions if any(t.reason == "cancelled" for t in d.ended)), 0)

    rig.graph.until(lambda: last() and rig.turns()[-1] == 0, "the stop")
    assert (list(last().winners), list(last().proposals)) == ([], [])
    assert read_values(last().values)["turn"] == 0


def test_tasks_pause_and_resume_and_a_paused_one_can_be_cancelled(rig):
    goal = rig.send("spin")
    for task in ("spin", ""):
        rig.until_turning(0.5)
        assert rig.call(names.PAUSE, task=task).success
        goal.reaches("paused")
        rig.until_turning(0.0)
        assert rig.call(names.RESUME, task=task).success
        goal.reaches("spin")
    assert "Did you mean 'spin'?" in rig.call(names.PAUSE, task="spinn").message
    rig.call(names.PAUSE)
    assert not rig.call(names.RESUME, task="spin").success
    goal.cancel()
    assert goal.ending() == CANCELLED


def test_a_stop_ends_the_goal_and_leaves_nothing_to_start_later(rig):
    goal = rig.send("spin")
    assert rig.call(names.STOP).message.startswith("stopped spin")
    assert "explore" not in str(rig.call(names.STATUS))
    assert goal.ending() == (GoalStatus.STATUS_ABORTED, "stopped", "stopped on request")


def test_a_reweighted_task_takes_the_wheels(rig):
    rig.send("spin"), rig.send("wait", weight=3.0).reaches("wait")
    rig.until_turning(0.0)
    assert not rig.call(names.REWEIGHT, task="spin", weight=-1.0).success
    assert rig.call(names.REWEIGHT, task="spin", weight=9.0).success
    rig.until_turning(0.5)
    assert rig.call(names.REWEIGHT, weight=2.0).message == "gave the weight 2 to spin, wait"


def test_a_bad_file_leaves_the_old_schemas_running_and_a_good_one_is_taken_up(rig):
    goal, file = rig.send("spin"), rig.folder / "tasks.yaml"
    file.write_text(TASKS + "  twirl: {sequence: [spinn]}\n")
    reply = rig.call(names.RELOAD)
    assert not reply.success
    assert "tasks.yaml:13" in reply.message
    rig.until_turning(0.5)
    file.write_text("signals: [bell]")
    assert "'spin'" in rig.call(names.RELOAD).message
    file.write_text(TASKS + "  twirl: {sequence: [spin]}\n")
    assert rig.call(names.RELOAD).success
    rig.send("twirl").reaches("spin")
    goal.cancel()
    assert goal.ending() == CANCELLED


def test_timeouts_stand_still_during_an_emergency_stop(rig):
    def guard_says(stopped):
        rig.guard.publish(msg.GuardState(stopped=stopped))
        return [state.stopped for state in rig.call(names.STATUS).guard] == [stopped]

    rig.graph.until(lambda: guard_says(True), "the stop")
    goal = rig.send("doomed")
    rig.cycles(6)
    assert rig.running() == {"doomed": "emergency stop"}
    rig.graph.until(lambda: guard_says(False), "the release")
    assert goal.ending()[1] == "failed"


def test_a_velocity_is_passed_on_between_percepts_and_a_rewind_does_no_harm(rig):
    pad, twist = rig.graph.node.create_publisher(Twist, "cmd_vel_pad", 1), Twist()
    rig.send("follow")
    rig.graph.until(pad.get_subscription_count, "a listener for the pad")
    rig.time -= 50
    rig.cycles(4)
    rig.ticking = False
    rig.graph.idle(0.1)
    twist.angular.z = 0.25
    pad.publish(twist)
    rig.until_turning(0.25)


def test_a_respawn_goes_on_with_the_step_that_it_had_reached(rig):
    rig.send("rounds")
    rig.send("wait")
    rig.call(names.PAUSE, task="wait")
    rig.ring(1.0)
    rig.until_turning(0.5)
    rig.call(names.REWEIGHT, task="rounds", weight=2.0)
    rig.executive.end(signal.SIGKILL)
    rig.start(run_id="first")
    assert rig.running() == {"rounds": "spin", "wait": "paused"}
    assert "restored rounds, wait" in rig.executive.output

    rig.executive.end()
    rig.start(run_id="second", restore="paused")
    rig.commands.clear()
    rig.cycles(3)
    assert set(rig.turns()) == {0.0}
    assert "restored rounds, wait, paused" in rig.executive.output
    rig.call(names.RESUME, task="rounds")
    rig.until_turning(0.5)
