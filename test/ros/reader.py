"""A reader of the manual, who types its lines beside a simulated robot."""

import io
import os
import re
import shlex
import shutil
import signal
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import yaml

from heed.messages.fields import read_pose
from heed.ros import topics
from heed.ros.control import names
from manual import LINES, assigned
from ros import launching

ROS2 = ["ros2"] if shutil.which("ros2") else [sys.executable, Path(__file__).with_name("ros2.py")]


def line_with(text):
    """Return the words of the manual's line that is this text, or else of the one that holds it."""
    if shlex.split(text) in LINES:
        return shlex.split(text)
    found = {tuple(words) for words in LINES if text in " ".join(words)}
    assert len(found) == 1, f"{len(found)} lines of the manual hold `{text}`"
    return list(*found)


def described(words):
    """Return the programs of a `ros2 launch` line. What it asks first is run in this process."""

    def run(command, env, **_):
        module = re.search(r"from (\S+) import main", Path(command[0]).read_text())[1]
        said = io.StringIO()
        with patch("sys.argv", command), patch.dict("os.environ", env), redirect_stdout(said):
            import_module(module).main()
        return SimpleNamespace(returncode=0, stdout=said.getvalue())

    with patch.object(launching, "subprocess", SimpleNamespace(run=run)):
        return launching.describe(words[3], **assigned(words))


class Reader:
    """Works in the current folder, and in the root namespace, as the manual does."""

    def __init__(self, graph):
        self.graph = graph
        self._nodes = {}

    def launch(self, *lines, robot="robot.yaml"):
        """Have the nodes of these launches running, and no others.

        A node that already runs with the same arguments is kept, which saves most of the time.
        Other packages' programs, such as RViz, are left out. Unless a launch brings a simulator,
        one plays the real robot by the scenario `robot`, and the nodes follow its clock.
        """
        programs = [
            program
            for words in map(line_with, lines)
            for program in described([*words, "use_sim_time:=true"])
            if program.package == "heed_ros"
        ]
        if programs and all(program.executable != "sim" for program in programs):
            body = launching.Program("sim", [], {}, [], None, "heed_ros")
            programs.append(replace(body, parameters={"scenario": robot}))
        wanted = {_identity(program): program for program in programs}
        spent = [key for key, node in self._nodes.items() if key not in wanted or not node.running]
        self.interrupt(*map(self._nodes.pop, spent))
        for key in wanted.keys() - self._nodes.keys():
            program = replace(wanted[key], prefix=[])
            self._nodes[key] = self.graph.run(program.executable, program.command())
        for space in {program.namespace for program in programs if program.executable == "guard"}:
            self.until(lambda s=space: (now := self.status(s)).pose and now.guard, "the start")
        return {program.executable: self._nodes[key] for key, program in wanted.items()}

    def begin(self, line):
        """Start a line of the manual in a shell of its own."""
        return self._start([word for word in line_with(line) if word != "&"])

    def type(self, line, code=0):
        """Return what a line of the manual prints."""
        return self._finish(self.begin(line), code)

    def improvise(self, line):
        """Return what a line prints that is not the manual's."""
        return self._finish(self._start(shlex.split(line)), 0)

    def interrupt(self, *processes):
        """Press Ctrl-C, and return the exit codes."""
        for process in processes:
            if process.running:
                os.killpg(process.pid, signal.SIGINT)
        return [process.wait() for process in processes]

    def furnish(self, **keys):
        """Rewrite the running robot's `lab.yaml`."""
        Path("lab.yaml").write_text(yaml.safe_dump({"map": "floor.yaml", **keys}))
        assert (reply := self.call(names.RELOAD)).success, reply.message

    def call(self, service, namespace="", **request):
        return self.graph.call(service.type, f"{namespace}/{service.name}", **request)

    def status(self, namespace=""):
        return self.call(names.STATUS, namespace)

    def truth(self, namespace=""):
        return self.hear(topics.TRUTH, namespace)

    def pose(self):
        return read_pose(self.truth().pose)

    def hear(self, topic, namespace=""):
        """Return a topic's next message, or its last if it is latched."""
        heard, node = [], self.graph.node
        name = f"{namespace}/{topic.name}"
        subscription = node.create_subscription(topic.type, name, heard.append, topic.offered)
        self.until(lambda: heard, f"a message on {name}")
        node.destroy_subscription(subscription)
        return heard[-1]

    def until(self, condition, what):
        self.graph.until(condition, what, timeout=90)

    def _start(self, words):
        program = ROS2 if words[0] == "ros2" else words[:1]
        process = self.graph.run("shell", ["env", "PYTHONUNBUFFERED=1", *program, *words[1:]])
        process.watched = False
        return process

    def _finish(self, process, code):
        self.until(lambda: not process.running, "the command's end")
        assert process.wait() == code, process.output
        return process.output


def _identity(program):
    return tuple(word for word in program.command() if not word.startswith("run_id:="))
