"""Starts launch files: with `ros2 launch` if it is on the PATH, and otherwise with a stand-in.

The stand-in is this file, run as a program. It reads only what Humble's and Jazzy's launch both
read, and refuses the rest.
"""

import json
import math
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import yaml
from ament_index_python import get_package_prefix, get_package_share_directory

FOLDER = Path(__file__).parents[2] / "launch"
PROCESS = {"name", "output", "launch-prefix", "respawn", "respawn_delay"}
ATTRIBUTES = {
    "arg": {"name", "default", "description"},
    "let": {"name", "value"},
    "set_env": {"name", "value"},
    "include": {"file"},
    "group": {"scoped"},
    "push-ros-namespace": {"namespace"},
    "node": PROCESS | {"pkg", "exec", "exec_name", "namespace", "args"},
    "executable": PROCESS | {"cmd"},
}
TYPES = {"str": str, "int": int, "float": float, "bool": yaml.safe_load, None: yaml.safe_load}


class LaunchError(Exception):
    pass


@dataclass
class Program:
    """A process that a launch file asks for. Only a node has a package."""

    executable: str
    arguments: list
    environment: dict
    prefix: list
    respawn_delay: float | None
    """None if it is not restarted."""
    package: str = ""
    name: str = ""
    namespace: str = ""
    parameters: dict = field(default_factory=dict)
    remaps: dict = field(default_factory=dict)

    def command(self):
        if not self.package:
            return [*self.prefix, self.executable, *self.arguments]
        path = Path(get_package_prefix(self.package), "lib", self.package, self.executable)
        words = [*self.prefix, str(path), *self.arguments, "--ros-args"]
        own = {"__ns": self.namespace, "__node": self.name}
        for source, target in (own | self.remaps).items():
            words += ["-r", f"{source}:={target}"] if target else []
        for name, value in self.parameters.items():
            words += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        return words


def describe(file, **arguments):
    """Return the programs that a launch file starts, given its arguments."""
    scope = Scope({name: str(value) for name, value in arguments.items()}, dict(os.environ))
    return list(scope.read(FOLDER / file))


def launch(graph, file, *, cwd=None, **arguments):
    """Launch a file in the graph's namespace, and return the launcher's process."""
    launcher = ["ros2", "launch"] if shutil.which("ros2") else [sys.executable, __file__]
    given = {"namespace": graph.namespace} | arguments
    words = [*launcher, str(FOLDER / file), *(f"{name}:={value}" for name, value in given.items())]
    return graph.run("launch", ["env", f"--chdir={cwd or '.'}", "PYTHONUNBUFFERED=1", *words])


def pids(launcher, executable):
    """Return the id of each process that an executable has had, the newest last."""
    started = rf"\[{executable}-\d+\]: process started with pid \[(\d+)\]"
    return [int(pid) for pid in re.findall(started, launcher.output)]


@dataclass
class Scope:
    variables: dict
    environment: dict
    namespace: str = ""
    folder: Path = FOLDER

    def read(self, file):
        outer, self.folder = self.folder, file.parent
        yield from self._visit(ElementTree.parse(file).getroot())
        self.folder = outer

    def _visit(self, parent):
        for tag in parent:
            if tag.tag not in ATTRIBUTES or set(tag.attrib) - ATTRIBUTES[tag.tag] - {
                "if",
                "unless",
            }:
                raise LaunchError(f"cannot read <{tag.tag}> with {sorted(tag.attrib)}")
            if _truth(self._get(tag, "if", "1")) and not _truth(self._get(tag, "unless", "0")):
                yield from self._act(tag)

    def _act(self, tag):
        match tag.tag:
            case "arg":
                self._declare(tag)
            case "let":
                self.variables[tag.get("name")] = self._get(tag, "value")
            case "set_env":
                self.environment[tag.get("name")] = self._get(tag, "value")
            case "push-ros-namespace":
                self.namespace = self._within(self._get(tag, "namespace"))
            case "include":
                for argument in tag:
                    self.variables[argument.get("name")] = self._get(argument, "value")
                yield from self.read(Path(self._get(tag, "file")))
            case "group":
                inner = Scope({**self.variables}, {**self.environment}, self.namespace, self.folder)
                yield from (inner if _truth(tag.get("scoped", "1")) else self)._visit(tag)
            case _:
                yield self._program(tag)

    def _declare(self, tag):
        name, choices = tag.get("name"), [choice.get("value") for choice in tag]
        if name not in self.variables:
            if "default" not in tag.attrib:
                raise LaunchError(f"missing required argument '{name}'")
            self.variables[name] = self._get(tag, "default")
        if choices and self.variables[name] not in choices:
            raise LaunchError(f"the argument '{name}' must be one of {choices}")

    def _program(self, tag):
        def pairs(kind, key, value):
            return {self._get(e, key): self._get(e, value) for e in tag.findall(kind)}

        words = self._words(tag.get("cmd") or f"{tag.get('exec')} {tag.get('args', '')}")
        respawns = _truth(self._get(tag, "respawn", "0"))
        return Program(
            words[0],
            words[1:],
            self.environment | pairs("env", "name", "value"),
            shlex.split(self._get(tag, "launch-prefix")),
            float(tag.get("respawn_delay", 0)) if respawns else None,
            self._get(tag, "pkg"),
            self._get(tag, "name"),
            self._within(self._get(tag, "namespace")),
            {e.get("name"): TYPES[e.get("type")](self._get(e, "value")) for e in tag.iter("param")},
            pairs("remap", "from", "to"),
        )

    def _within(self, namespace):
        joined = namespace if namespace.startswith("/") else f"{self.namespace}/{namespace}"
        return joined.rstrip("/")

    def _get(self, tag, attribute, default=""):
        return self._expand(tag.get(attribute, default))[0]

    def _words(self, text):
        """Split a command at the spaces that were written, and not at those in substitutions."""
        words = []
        while text := text.lstrip():
            if re.match(r"""(['"])(?:(?!\1).)*\$\(""", text):
                raise LaunchError(f"a command cannot have a substitution in quotes: {text}")
            word, text = self._word(text, " ")
            words.append(word)
        return words

    def _word(self, text, ends):
        if text[0] in "'\"":
            word, rest = self._expand(text[1:], text[0])
            return word, rest[1:]
        return self._expand(text, ends)

    def _expand(self, text, ends=""):
        """Return the text up to one of `ends`, with its substitutions made, and the rest."""
        done = ""
        while text and text[0] not in ends:
            if not text.startswith("$("):
                done, text = done + text[0], text[1:]
                continue
            words, text = [], text[2:]
            while (text := text.lstrip())[0] != ")":
                word, text = self._word(text, " )")
                words.append(word)
            done, text = done + str(self._substitute(words)), text[1:]
        return done, text

    def _substitute(self, words):
        match words:
            case ["var", name] if name in self.variables:
                return self.variables[name]
            case ["env", name, *default] if default or name in self.environment:
                return self.environment.get(name, *default)
            case ["dirname"]:
                return self.folder
            case ["find-pkg-share", package]:
                return get_package_share_directory(package)
            case ["find-pkg-prefix", package]:
                return get_package_prefix(package)
            case ["eval", expression]:
                return eval(expression, {}, vars(math))
            case ["not", value]:
                return str(not _truth(value)).lower()
            case ["and" | "or" as word, *values]:
                return str((all if word == "and" else any)(map(_truth, values))).lower()
            case ["command", command, *_]:
                ran = subprocess.run(
                    shlex.split(command), env=self.environment, capture_output=True, text=True
                )
                if ran.returncode:
                    raise LaunchError(ran.stderr)
                return ran.stdout
        raise LaunchError(f"cannot substitute $({' '.join(words)})")


def _truth(text):
    if text.lower() not in ("true", "1", "false", "0"):
        raise LaunchError(f"expected true or false, got '{text}'")
    return text.lower() in ("true", "1")


def _keep_running(program, label, ending):
    while not ending.is_set():
        with subprocess.Popen(program.command(), env=program.environment) as process:
            print(f"[{label}]: process started with pid [{process.pid}]", flush=True)
            while process.poll() is None:
                if ending.wait(0.02):
                    process.send_signal(signal.SIGINT)
                    process.wait()
        if program.respawn_delay is None:
            return
        ending.wait(program.respawn_delay)


def main(file, *arguments):
    try:
        programs = describe(file, **dict(argument.split(":=", 1) for argument in arguments))
    except LaunchError as error:
        sys.exit(str(error))
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: ending.set())
    for i, program in enumerate(programs, 1):
        label = f"{program.executable}-{i}"
        keeper = threading.Thread(target=_keep_running, args=(program, label, ending))
        keeper.start()
    for keeper in threading.enumerate()[1:]:
        keeper.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
