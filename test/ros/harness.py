"""Starts Heed's executables as separate processes, and talks to them over DDS."""

import fcntl
import json
import os
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path

import pytest
import rclpy
from ament_index_python import get_package_prefix
from rclpy.context import Context

from heed.ros.host import Executor

_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
DOMAINS = [*range(215, 233), *range(60, 102)][_WORKER::_WORKERS]
"""This process's share of those that are valid on Linux, and far from the ids of new robots."""
_TURNS = cycle(DOMAINS)
"""A killed node lingers in its domain for 20 s, so each graph takes the next."""
PATIENCE = 30.0
"""s to wait for what takes a moment on an idle machine."""


def executable(name):
    return Path(get_package_prefix("heed_ros"), "lib", "heed_ros", name)


class Process:
    """A node in a process group of its own, with its output in a file."""

    def __init__(self, command, log):
        self._log = log
        self.watched = True
        with log.open("w") as file:
            self._popen = subprocess.Popen(
                command, stdout=file, stderr=subprocess.STDOUT, start_new_session=True
            )
        self.pid = self._popen.pid

    @property
    def output(self):
        return self._log.read_text()

    @property
    def running(self):
        return self._popen.poll() is None

    def wait(self):
        """Return the exit code of a process that is expected to end."""
        self.watched = False
        return self._popen.wait(PATIENCE)

    def end(self, how=signal.SIGTERM):
        self._popen.send_signal(how)
        return self.wait()

    def close(self):
        """End the process, in order if it will, and whatever it has left behind."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.terminate()
            self._popen.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._popen.wait()


class Graph:
    """The nodes of one test, and a node of the test's own among them."""

    def __init__(self, folder, context, cleanup):
        self.namespace = f"/heed_test_{os.getpid()}"
        self.node = rclpy.create_node("test", context=context, namespace=self.namespace)
        self._executor = Executor(context=context)
        self._executor.add_node(self.node)
        self._folder = folder
        self._cleanup = cleanup
        self._processes = []
        cleanup.callback(self.node.destroy_node)
        cleanup.callback(self._executor.shutdown)

    def start(self, name, settings=None, *, program=None, below=None, **parameters):
        """Start an executable of heed_ros, or in its place the command `program`."""
        namespace = f"{self.namespace}/{below}" if below else self.namespace
        command = [*(program or [executable(name)]), "--ros-args", "-r", f"__ns:={namespace}"]
        for key, value in (parameters | (settings or {})).items():
            command += ["-p", f"{key}:={json.dumps(value, default=str)}"]
        process = Process(command, self._folder / f"{len(self._processes)}-{name}.log")
        self._cleanup.callback(process.close)
        self._processes.append(process)
        return process

    def run(self, name, command):
        """Start any command, such as a launch."""
        process = Process(command, self._folder / f"{len(self._processes)}-{name}.log")
        self._cleanup.callback(process.close)
        self._processes.append(process)
        return process

    def record(self, topic, qos=1000):
        """Return a list that gains a topic's messages while the test waits."""
        messages = []
        self.node.create_subscription(topic.type, topic.name, messages.append, qos)
        return messages

    def publisher(self, topic, qos=None):
        return self.node.create_publisher(topic.type, topic.name, qos or topic.offered)

    def call(self, service, name, **request):
        client = self.node.create_client(service, name)
        self.until(client.service_is_ready, f"the service {name}")
        # A reply is lost if the server has not yet discovered the client, so ask until one comes.
        replies = []
        timer = self.node.create_timer(
            0.2, lambda: replies.append(client.call_async(service.Request(**request)))
        )
        self.until(lambda: any(reply.done() for reply in replies), f"a reply from {name}")
        self.node.destroy_timer(timer)
        self.node.destroy_client(client)
        return next(reply.result() for reply in replies if reply.done())

    def until(self, condition, what, timeout=PATIENCE):
        """Pass messages until a condition holds. Fail if time runs out or a node dies."""
        deadline = time.monotonic() + timeout
        while not condition():
            died = any(process.watched and not process.running for process in self._processes)
            if died or time.monotonic() > deadline:
                output = "\n".join(process.output for process in self._processes)
                pytest.fail(f"{'a node died' if died else 'timed out'} before {what}\n{output}")
            self._executor.spin_once(0.02)

    def idle(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end, "the end of a pause", seconds + PATIENCE)


@contextmanager
def private_graph(folder, monkeypatch, discovery="LOCALHOST"):
    """Yield a Graph whose traffic stays on this machine, in a domain and namespace of its own."""
    with ExitStack() as cleanup:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(_claim_domain(cleanup)))
        monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", discovery)
        if os.environ.get("ROS_DISTRO") == "humble":
            monkeypatch.setenv("ROS_LOCALHOST_ONLY", str(int(discovery == "LOCALHOST")))
        for name in (
            "ROS_STATIC_PEERS",
            "ROS_DISCOVERY_SERVER",
            "FASTRTPS_DEFAULT_PROFILES_FILE",
            "CYCLONEDDS_URI",
        ):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("ROS_HOME", str(folder))
        monkeypatch.setenv("ROS_LOG_DIR", str(folder))
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        context = Context()
        context.init(args=[])
        cleanup.callback(context.shutdown)
        yield Graph(folder, context, cleanup)


def _claim_domain(cleanup):
    for domain in islice(_TURNS, len(DOMAINS)):
        path = Path(tempfile.gettempdir(), f"heed-test-{os.getuid()}-domain-{domain}")
        with suppress(BlockingIOError):
            fcntl.flock(cleanup.enter_context(path.open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
            return domain
    raise RuntimeError(f"other tests hold every ROS domain in {DOMAINS}")
