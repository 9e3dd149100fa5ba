"""Actions and services as leaves, against real rclpy servers."""

import math
import signal
import sys
import time
from types import SimpleNamespace

import pytest
import rclpy
from geometry_msgs.msg import Twist
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from std_srvs.srv import SetBool, Trigger

from heed.executive.effects import Request
from heed.ros import topics
from heed.ros.calls import ASK_AGAIN, Goal
from ros.harness import private_graph
from ros.servers import Server, Tasks, commanded, repeat, start_executive, twist

TASKS = """
schemas:
  goto(place):
    action: {name: navigate_to_pose, type: nav2_msgs/action/NavigateToPose, goal: {pose: $place}}
    velocity: cmd_vel_nav
    like: heed.goto(place)
    claims: [forward, turn]
  ask(server):
    action: {name: $server, type: nav2_msgs/NavigateToPose}
  lamp(state):
    service: {name: lamp, type: std_srvs/srv/SetBool, request: {data: $state}}
  trigger(server):
    service: {name: $server, type: std_srvs/srv/Trigger}
"""
SCENARIO = "places: {kitchen: [3, 1, 1.57], hall: [0, -2]}\nschemas: tasks.yaml"
DOOMED_SERVER = """
import time, rclpy, rclpy.action
from nav2_msgs.action import NavigateToPose
rclpy.init()
node = rclpy.create_node("doomed")
def execute(goal):
    print("at work", flush=True)
    time.sleep(600)
server = rclpy.action.ActionServer(node, NavigateToPose, "restarted", execute)
rclpy.spin(node)
"""


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remotes")
    (folder / "tasks.yaml").write_text(TASKS)
    (folder / "site.yaml").write_text(SCENARIO)
    with pytest.MonkeyPatch.context() as patch, private_graph(folder, patch) as graph:
        nav2 = Server(graph, NavigateToPose, "navigate_to_pose")
        repeat(graph, Twist, "cmd_vel_nav", lambda: twist(0.2, 0.1))
        commands = graph.record(topics.COMMAND)
        node = start_executive(graph, folder / "site.yaml", map_frame="lab", server_timeout=3)
        yield SimpleNamespace(
            graph=graph, nav2=nav2, commands=commands, node=node, tasks=Tasks(graph), folder=folder
        )


def begun(robot, task, server, weight=1.0):
    earlier = len(server.goals)
    handle = robot.tasks.start(task, weight)
    robot.graph.until(lambda: len(server.goals) > earlier, "the goal came")
    return handle


def test_a_place_becomes_a_goal_whose_velocity_is_passed_on_while_it_runs(robot):
    commanded(robot.graph, robot.commands, 0.0)
    task = begun(robot, "goto(kitchen)", robot.nav2)
    goal = robot.nav2.goals[-1].pose
    assert (goal.header.frame_id, goal.pose.position.x, goal.pose.position.y) == ("lab", 3, 1)
    assert goal.pose.orientation.z == pytest.approx(math.sin(1.57 / 2))
    commanded(robot.graph, robot.commands, 0.2, 0.1)
    robot.nav2.end()
    assert robot.tasks.ending(task) == "done"
    commanded(robot.graph, robot.commands, 0.0)


def test_an_abort_fails_the_task_with_its_error(robot):
    task = begun(robot, "goto(hall)", robot.nav2)
    robot.nav2.end("abort", error_code=208, error_msg="no valid path")
    assert "'navigate_to_pose' aborted: no valid path (error 208)" in robot.tasks.ending(task)


def test_an_unknown_place_fails_the_task_with_a_suggestion(robot):
    assert "Did you mean 'kitchen'?" in robot.tasks.run("goto(kichen)")


def test_a_rejected_goal_fails_the_task(robot):
    Server(robot.graph, NavigateToPose, "picky", accepts=lambda _: False)
    assert "'picky' rejected the goal" in robot.tasks.run("ask(picky)")


def test_missing_and_mute_servers_fail_their_tasks(robot):
    node = robot.graph.node
    hung = rclpy.create_node("never_spun", context=node.context, namespace=node.get_namespace())
    hung.create_service(Trigger, "mute", lambda _, reply: reply)
    tasks = [robot.tasks.start(task) for task in ("ask(nobody)", "trigger(none)", "trigger(mute)")]
    action, service, mute = map(robot.tasks.ending, tasks)
    hung.destroy_node()
    assert "nothing serves the action 'nobody'" in action
    assert "nothing serves the service 'none'" in service
    assert "'mute' did not answer within 3 s" in mute


def test_a_service_ends_as_its_reply_says(robot):
    def lamp(request, _):
        return SetBool.Response(success=request.data, message="the switch is stuck")

    robot.graph.node.create_service(SetBool, "lamp", lamp)
    assert robot.tasks.run("lamp(true)") == "done"
    assert "'lamp' failed: the switch is stuck" in robot.tasks.run("lamp(false)")
    assert "the field 'data' takes true or false, got 'dim'" in robot.tasks.run("lamp(dim)")


def test_a_reload_that_gives_a_server_a_second_type_is_refused(robot):
    others = (
        "  blink: {service: {name: lamp, type: std_srvs/Trigger}}",
        "  moor: {action: {name: navigate_to_pose, type: irobot_create_msgs/Dock}}",
    )
    for other in others:
        (robot.folder / "tasks.yaml").write_text(TASKS + other)
        assert "known by another type" in robot.graph.call(Trigger, "heed/reload").message


def test_a_server_that_goes_away_mid_goal_fails_the_task(robot):
    server = Server(robot.graph, NavigateToPose, "fleeting")
    task = begun(robot, "ask(fleeting)", server)
    server.vanish()
    assert "the server of 'fleeting' has gone" in robot.tasks.ending(task)


def test_a_server_that_is_killed_and_restarted_mid_goal_fails_the_task(robot):
    doomed = robot.graph.start("doomed", program=[sys.executable, "-c", DOOMED_SERVER])
    robot.graph.until(lambda: "doomed" in robot.graph.node.get_node_names(), "the server started")
    task = robot.tasks.start("ask(restarted)")
    robot.graph.until(lambda: "at work" in doomed.output, "the goal came")
    doomed.end(signal.SIGKILL)
    Server(robot.graph, NavigateToPose, "restarted")
    # While a second server is only half discovered, Fast DDS says that there is none.
    assert robot.tasks.ending(task).endswith(("has forgotten the goal", "has gone"))


def test_a_goal_that_is_cancelled_before_it_is_accepted_does_not_run_on(robot):
    handles = []

    def dawdle(_):
        handles[0].cancel_goal_async()
        deadline = time.monotonic() + 30
        while "ask(slow) stopped" not in robot.node.output and time.monotonic() < deadline:
            time.sleep(0.02)
        return True

    handles.append(robot.tasks.start("ask(slow)"))
    server = Server(robot.graph, NavigateToPose, "slow", accepts=dawdle)
    robot.graph.until(lambda: server.cancelled, "the goal was cancelled")
    assert robot.tasks.ending(handles[0]) == "stopped"


def test_a_rival_s_goal_is_sent_only_when_the_last_has_ended_however_slowly(robot):
    graph, nav2 = robot.graph, robot.nav2
    nav2.obeys = False
    first = begun(robot, "goto(hall)", nav2)
    second = robot.tasks.start("goto(kitchen)", weight=3.0)
    graph.until(lambda: nav2.running[0].is_cancel_requested, "the first goal was cancelled")
    commanded(graph, robot.commands, 0.0)
    graph.idle(2.3)  # the executive has now given up waiting, and passed the wheels on
    nav2.obeys, earlier = True, len(nav2.goals)
    graph.until(lambda: len(nav2.goals) > earlier, "the second goal came")
    robot.tasks.stop(first)
    assert not nav2.running[0].is_cancel_requested
    nav2.end()
    assert robot.tasks.ending(second) == "done"
    assert nav2.most_at_once == 1


def test_a_goal_of_a_day_makes_few_requests_and_leaves_none_behind(robot):
    graph, waited = robot.graph, SimpleNamespace(seconds=0.0, restart=lambda: None)
    server = Server(graph, NavigateToPose, "long")
    client = ActionClient(graph.node, NavigateToPose, "long")
    request = Request(1, "action", {"server": "long"})
    goal = Goal(request, client, NavigateToPose.Goal(), waited, math.inf)

    def pass_time(seconds=0.0):
        for _ in range(1 + round(seconds / ASK_AGAIN)):
            waited.seconds += 1.1 * ASK_AGAIN
            goal.advance(after=None)
        graph.idle(0.005)

    graph.until(lambda: pass_time() or goal.accepted, "the goal was accepted")
    while waited.seconds < 24 * 3600:
        pass_time(0.05 * waited.seconds)
    assert 300 < len(client._pending_result_requests) < 700
    graph.idle(0.2)
    server.end()
    graph.until(lambda: pass_time() or goal.is_over, "the goal's end")
    graph.until(lambda: not client._pending_result_requests, "nothing was awaited", timeout=5)
    assert goal.outcome.succeeded


def test_goals_are_cancelled_when_the_node_ends(robot):
    """It ends the executive that these tests share, so it comes last."""
    begun(robot, "goto(hall)", robot.nav2)
    robot.nav2.cancelled.clear()
    assert robot.node.end() == 0
    robot.graph.until(lambda: robot.nav2.cancelled, "the goal was cancelled")


def test_an_unknown_field_is_refused_at_the_start_with_its_line(graph, write):
    write("tasks.yaml", TASKS.replace("{pose: $place}", "{pos: $place}"))
    node = graph.start("executive", scenario=write("site.yaml", SCENARIO))
    assert node.wait() == 2
    assert "tasks.yaml:3: unknown field 'pos' in NavigateToPose_Goal. Did you mean" in node.output
