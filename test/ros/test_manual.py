from pathlib import Path

from heed.ros import parameters, topics
from heed.ros.control import names

ROOT = Path(__file__).parents[2]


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
