"""What the manual says of ROS, against the launch files, the nodes and the interfaces."""

import re
from unittest.mock import patch
from xml.etree import ElementTree

import pytest

from heed.ros import parameters, topics
from heed.ros.control import names
from heed.ros.nodes.recorder import OWN, ROBOTS
from manual import LINES, ROOT, assigned, begins, furnish
from ros import launching
from ros.reader import described, line_with
from ros.test_launch_files import TEAM


@pytest.mark.parametrize(
    "line", sorted({" ".join(words) for words in LINES if begins(words, "ros2 launch heed_ros")})
)
def test_a_launch_declares_the_arguments_that_the_manual_gives_it(line, tmp_path, monkeypatch):
    """`ros2 launch` ignores any other without a word."""
    furnish(tmp_path)
    (tmp_path / "crew.yaml").write_text(TEAM)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    read, declared = launching.Scope.read, set()

    def noting(scope, path):
        declared.update(tag.get("name") for tag in ElementTree.parse(path).findall("arg"))
        return read(scope, path)

    with patch.object(launching.Scope, "read", noting):
        assert described(line.split())
    assert assigned(line.split()).keys() <= declared


def test_the_pattern_for_ros2_bag_takes_what_the_recorder_takes():
    pattern = line_with("ros2 bag record")[-1]
    missed = [topic for topic in (*OWN, *ROBOTS) if not re.match(pattern, f"/{topic.name}")]
    assert missed == [topics.DIAGNOSTICS]


def unlisted(wanted):
    lines = (ROOT / "docs" / "ros.md").read_text().splitlines()
    first_column = "".join(line.split("|")[1] for line in lines if line.startswith("|"))
    assert wanted
    return {name for name in wanted if f"`{name}`" not in first_column}


def test_every_topic_service_and_action_is_in_the_manual():
    values = [
        value for module in (topics, names) for k, value in vars(module).items() if k.isupper()
    ]
    named = {value.name for value in values if isinstance(value, topics.Topic | names.Service)}
    assert unlisted(named | {names.RUN_TASK, topics.CONFIRM}) == set()


def test_every_parameter_is_in_the_manual():
    models = [model for name, model in vars(parameters).items() if name.endswith("Parameters")]
    assert unlisted({name for model in models for name in model.model_fields}) == set()


def test_every_node_is_in_the_manual():
    files = (ROOT / "src" / "heed" / "ros" / "nodes").glob("*.py")
    assert unlisted({file.stem for file in files if "Node(" in file.read_text()}) == set()
