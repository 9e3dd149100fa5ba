"""Finds every fenced block of the manual, and says who tries each line of shell.

`test_docs.py` runs what needs no ROS, and `ros/test_manual_runs.py` the rest.
A block or a command that neither knows fails the tests.
"""

import re
import shlex
from dataclasses import replace
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from floors import floor, save

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)(```|~~~)(.*)\n((?s:.*?))^\1\2$", re.MULTILINE)
TO_A_ROBOT = {"run", "status", "pause", "resume", "stop", "reweight", "reload", "estop", "confirm"}
TO_A_ROBOT |= {"doctor", "prefer", "hand-back", "mark"}

UNTRIED = {
    "sudo apt install": "changes the machine",
    "rosdep install": "changes the machine",
    "pip install": "downloads; test_install.py installs Heed itself",
    "python3 -m venv": "begins an installation on a robot",
    "colcon build": "needs an installed ROS; `make ros` runs colcon on the wheels",
    "source ": "changes only the reader's shell",
    "export ": "changes only the reader's shell",
    "docker compose": "needs a Docker engine",
    "dask ": "serves until it is ended; the tests of evaluation start a cluster",
    "ros2 bag record": "needs rosbag2; its pattern is checked against the recorder's topics",
    "ros2 launch heed_ros gazebo": "needs ros_gz_bridge; test/gazebo runs its world on a relay",
    "ros2 launch turtlebot3_": "is the robot's own software",
    "ros2 launch turtlebot4_": "is the robot's own software",
    "ros2 launch nav2_bringup": "is Nav2's",
    "ros2 run nav2_map_server": "is Nav2's",
    "ros2 run rqt_runtime_monitor": "opens a window",
}
"""How each command begins that no test can try, and why."""
LAB = """
map: floor.yaml
robot: burger
places: {kitchen: [3, 1], desk: [3, 0]}
objects: {red: {at: [2, 1]}}
dock: [1, 1]
tasks: [wait]
"""
"""The reader's own site."""


class Block(NamedTuple):
    language: str
    text: str

    @property
    def file(self):
        """The name that its first line gives it, under which it is saved."""
        named = re.match(r"# (\w+\.(py|yaml))\n", self.text)
        return named and named[1]


def blocks(page):
    found = FENCED.findall(page.read_text("utf-8"))
    return [Block(language, dedent(text)) for _, _, language, text in found]


def commands(block):
    """Return the words of each command of a shell block, without the variables set before it."""
    lines = re.split(r"\n|&&", block.text.replace("\\\n", " ")) if block.language == "sh" else []
    bare = (re.sub(r"^\s*([A-Z_]+=\S+ +)*", "", line) for line in lines)
    return [words for line in bare if (words := shlex.split(line, comments=True))]


LINES = [words for page in PAGES for block in blocks(page) for words in commands(block)]


def assigned(words):
    return dict(word.split(":=", 1) for word in words if ":=" in word)


def needs_ros(words):
    if words[0] == "heed":
        return words[1] in TO_A_ROBOT and "--curiosity" not in words
    return begins(words, "ros2 ", ".ros/") and not begins(words, *UNTRIED)


def begins(words, *beginnings):
    return " ".join(words).startswith(beginnings)


def furnish(folder):
    """Give a folder what every page takes for granted: the checkout's files, a map and a site."""
    for name in ("config", "docker", ".ros"):
        (folder / name).symlink_to(ROOT / name)
    save(folder, "floor", replace(floor(12, 12, resolution=0.1), origin=(-3.0, -3.0)))
    (folder / "lab.yaml").write_text(LAB)
