"""The processes that the benchmarks on ROS compare, and the probe that feeds and times them."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import rclpy
from geometry_msgs.msg import TwistStamped
from rclpy.client import Client
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.signals import SignalHandlerOptions

from heed.geometry import Velocity
from heed.messages.sensors import read_twist
from heed.ros import topics
from heed.ros.control.names import Service
from heed.ros.host import Executor

QUIET = 0.005
"""s without cmd_vel after which a contestant is taken to be idle."""
PATIENCE = 0.2
"""s after which a message counts as unanswered."""

Answered = Callable[[list[Velocity]], bool]
"""Says whether the commands heard so far are a whole answer."""


class Contestant:
    """Some processes, and the probe's ends of their topics."""

    def __init__(self, probe: "Probe", name: str, programs: Sequence[Sequence[str]]) -> None:
        self.name, self._probe = name, probe
        self.space = space = f"/contestant_{len(probe.pids)}"
        self.pids = [probe.start([*program, "-r", f"__ns:={space}"]) for program in programs]
        self._out: dict[str, Publisher] = {}
        self.offer(topics.SCAN, topics.ODOM, topics.TF, topics.BATTERY, topics.COMMAND, topics.JOY)
        self._heard: list[Velocity] = []
        self._heard_at = 0.0
        self.command = Velocity()
        probe.node.create_subscription(TwistStamped, f"{space}/cmd_vel", self._hear, 10)

    def offer(self, *offered: topics.Topic, by: Node | None = None) -> None:
        node = by or self._probe.node
        for topic in offered:
            name = f"{self.space}/{topic.name}"
            self._out[topic.name] = node.create_publisher(topic.type, name, topic.offered)

    def client(self, service: Service) -> Client:
        return self._probe.node.create_client(service.type, f"{self.space}/{service.name}")

    def listen(self, topic: topics.Topic, callback: Callable[[object], None]) -> None:
        name = f"{self.space}/{topic.name}"
        self._probe.node.create_subscription(topic.type, name, callback, topic.requested)

    def publish(self, *messages: tuple[topics.Topic, object]) -> None:
        for topic, message in messages:
            self._out[topic.name].publish(message)

    def cpu(self) -> float:
        return sum(self.cpu_of_each())

    def cpu_of_each(self) -> list[float]:
        """Return the seconds that all the threads of each process have run."""
        return [cpu_of(pid) for pid in self.pids]

    @property
    def child_is_busy(self) -> bool:
        """Whether a child of its last process, such as the joypad node's tutor, is computing."""
        stats = (Path(f"/proc/{pid}/stat") for pid in children(self.pids[-1]))
        return any(stat.read_text().rpartition(") ")[2].startswith("R") for stat in stats)

    def prepare(self, *messages: tuple[topics.Topic, object], until: Answered) -> None:
        """Publish, and wait until all that comes of it has come."""
        self._heard.clear()
        self.publish(*messages)
        self._probe.wait(lambda: until(self._heard), PATIENCE)
        while True:
            self._heard.clear()
            if not self._probe.wait(lambda: bool(self._heard), QUIET):
                return

    def time(self, topic: topics.Topic, message: object, until: Answered) -> float:
        """Return the seconds from publishing a message until it is answered; inf if it never is."""
        began = time.perf_counter()
        self._out[topic.name].publish(message)
        answered = self._probe.wait(lambda: until(self._heard), PATIENCE)
        return self._heard_at - began if answered else math.inf

    def _hear(self, message: TwistStamped) -> None:
        self._heard_at = time.perf_counter()
        self.command = read_twist(message.twist)
        self._heard.append(self.command)


class Probe:
    def __init__(self, node: Node, cleanup: ExitStack) -> None:
        self.node, self._cleanup = node, cleanup
        self.pids: list[int] = []
        self._executor = Executor()
        self._executor.add_node(node)
        cleanup.callback(node.destroy_node)
        cleanup.callback(self._executor.shutdown)

    def start(self, command: list[str]) -> int:
        process = self._cleanup.enter_context(subprocess.Popen(command))
        self._cleanup.callback(process.terminate)
        self.pids.append(process.pid)
        return process.pid

    def wait(self, condition: Callable[[], bool], seconds: float) -> bool:
        end = time.monotonic() + seconds
        while not condition() and (left := end - time.monotonic()) > 0:
            self._executor.spin_once(left)
        return condition()


def cpu_of(pid: int) -> float:
    """Return the seconds that a process has run, in threads that have ended too."""
    return time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid gives it on Linux


def children(pid: int) -> list[int]:
    found = []
    with suppress(FileNotFoundError, ProcessLookupError):  # it has ended
        for thread in list(Path(f"/proc/{pid}/task").iterdir()):
            with suppress(FileNotFoundError, ProcessLookupError):
                found += map(int, (thread / "children").read_text().split())
    return found


def family(pid: int) -> list[int]:
    return [pid, *(member for child in children(pid) for member in family(child))]


@contextmanager
def private_folder() -> Iterator[Path]:
    """Yield a scratch folder, in which ROS keeps its files. Its traffic stays on this machine."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_HOME=folder)
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        yield Path(folder)
        rclpy.shutdown()


def heed_node(name: str, scenario: Path) -> list[str]:
    start = f"from heed.ros.nodes.{name} import main; main()"
    return [
        sys.executable,
        "-c",
        start,
        "--ros-args",
        "--log-level",
        "error",
        "-p",
        f"scenario:={scenario}",
    ]


def relays(probe: Probe, *path: str) -> list[Contestant]:
    """Return a chain of relays along some topics, on each of the two executors."""
    program = [sys.executable, str(Path(__file__).with_name("relay.py"))]
    hops = list(pairwise(path))
    return [
        Contestant(probe, name, [[*program, spin, *hop, "--ros-args"] for hop in hops])
        for name, spin in (("relay", "default"), ("relay, Heed's executor", "heed"))
    ]
