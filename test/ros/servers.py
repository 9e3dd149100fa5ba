"""Real rclpy servers in the test's own node, and an executive to call them."""

from geometry_msgs.msg import Twist, Vector3
from heed_ros.action import RunTask
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from heed.geometry import Pose, Velocity
from heed.messages.percepts import percepts_message
from heed.perception.percepts import Percepts
from heed.ros import topics
from heed.ros.messages.types import ROS


class Server:
    """An action server whose goals run until the test ends them, or until they are cancelled."""

    def __init__(self, graph, kind, name, *, accepts=lambda goal: True, obeys=True):
        self.goals = []
        self.running = []
        self.cancelled = []
        self.most_at_once = 0
        self.obeys = obeys
        self._kind = kind
        self._results = {}
        self._node = graph.node
        graph.node.create_timer(0.05, self._obey)
        self._server = ActionServer(
            graph.node,
            kind,
            name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=lambda g: GoalResponse.ACCEPT if accepts(g) else GoalResponse.REJECT,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def end(self, how="succeed", **result):
        handle = self.running.pop(0)
        getattr(handle, how)()
        self._results.pop(id(handle)).set_result(self._kind.Result(**result))

    def vanish(self):
        self._server.destroy()

    async def _execute(self, handle):
        self.goals.append(handle.request)
        self.running.append(handle)
        self.most_at_once = max(self.most_at_once, len(self.running))
        result = self._results[id(handle)] = Future(executor=self._node.executor)
        return await result

    def _obey(self):
        if self.obeys and self.running and self.running[0].is_cancel_requested:
            self.cancelled.append(self.running[0].request)
            self.end("canceled")


class Tasks:
    """Starts tasks as a user's program would."""

    def __init__(self, graph):
        self._graph = graph
        self._client = ActionClient(graph.node, RunTask, "heed/run_task")
        graph.until(self._client.server_is_ready, "the executive took tasks")

    def start(self, task, weight=1.0):
        answer = self._client.send_goal_async(RunTask.Goal(task=task, weight=weight))
        self._graph.until(answer.done, f"{task} was accepted")
        return answer.result()

    def ending(self, handle):
        """Return "done", "stopped", or the reason for a failure."""
        reply = handle.get_result_async()
        self._graph.until(reply.done, "the task ended", timeout=60)
        result = reply.result().result
        return result.reason if result.status == "failed" else result.status

    def run(self, task):
        return self.ending(self.start(task))

    def stop(self, handle):
        handle.cancel_goal_async()
        assert self.ending(handle) == "stopped"


def repeat(graph, kind, name, make, period=0.05):
    """Publish whatever `make` returns, if anything, again and again."""
    publisher = graph.node.create_publisher(kind, name, 10)
    graph.node.create_timer(period, lambda: (m := make()) is None or publisher.publish(m))


def start_executive(graph, scenario, **parameters):
    """Start the executive alone, and tell it of a robot that stands at the origin."""

    def percepts():
        now = graph.node.get_clock().now().nanoseconds / 1e9
        return percepts_message(ROS, Percepts(now, Pose(), Pose(), Velocity()))

    repeat(graph, topics.PERCEPTS.type, topics.PERCEPTS.name, percepts)
    return graph.start("executive", scenario=scenario, **parameters)


def logged(graph, node, *lines):
    for line in lines:
        graph.until(lambda line=line: line in node.output, f"the log said: {line}")


def commanded(graph, commands, forward, turn=0.0):
    """Wait until the executive asks the guard for a velocity."""

    def sent():
        twist = commands and commands[-1].twist
        return twist and (twist.linear.x, twist.angular.z) == (forward, turn)

    commands.clear()
    graph.until(sent, f"the command was {forward}, {turn}")


def twist(forward, turn=0.0):
    return Twist(linear=Vector3(x=forward), angular=Vector3(z=turn))
