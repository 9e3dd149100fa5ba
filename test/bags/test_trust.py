"""What a bag's own files may and may not do."""

import sys
from dataclasses import replace

import pytest

from heed import InputError, Replay, Simulation
from heed.bags.reading.bag import Bag
from heed.bags.recording.writer import Recording
from heed.messages.about import about_message, read_about
from heed.messages.types import STORED, serialise

SCENARIO = ("site.yaml", "tasks: [wait]")
MARKING = """
from pathlib import Path
from heed.behaviours.wait import Wait

def leaf(mark):
    Path(mark).touch()
    return Wait()
"""


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    sim = Simulation.load("lesson", record=(bag := tmp_path_factory.mktemp("bags") / "bag"))
    for _ in range(10):
        sim.step()
    sim.close()
    return bag


@pytest.fixture
def holding(recorded, tmp_path):
    def rewritten(*files):
        with Bag(recorded) as old, Recording(tmp_path / "bag") as new:
            kinds = {topic.name: topic.type for topic in old.topics}
            for it in old.read(old.topics):
                data = it.data
                if it.topic == "/heed/about":
                    about = replace(read_about(it.decode()), files=files)
                    data = serialise(about_message(STORED, about))
                new.write(it.topic, kinds[it.topic], round(it.time * 1e9), data)
        return tmp_path / "bag"

    return rewritten


def naming(behaviour, params="{}"):
    return f"schemas: {{wait: {{behaviour: {behaviour}, params: {params}, claims: [forward]}}}}"


def test_a_behaviour_that_only_the_bag_names_is_not_imported(holding, write, monkeypatch):
    monkeypatch.syspath_prepend(write("installed_leaf.py", MARKING).parent)
    bag = holding(SCENARIO, ("mine.yaml", naming("installed_leaf.leaf")))
    with pytest.raises(InputError, match=r"mine.yaml:1: Heed does not run .* --schemas"):
        list(Replay(bag, tasks=["wait"]))
    assert Replay(bag).summary.agreement == 1
    summary = Replay(bag, scenario="lesson").summary
    assert summary.noise is None
    assert any("is not run" in warning for warning in summary.warnings)
    assert "installed_leaf" not in sys.modules


def test_a_users_behaviour_is_not_given_the_bags_params(holding, write, tmp_path):
    write("marking_leaf.py", MARKING)
    ours, theirs = (naming("marking_leaf.leaf", f"{{mark: {tmp_path / n}}}") for n in "ab")
    bag = holding(SCENARIO, ("mine.yaml", theirs))
    list(Replay(bag, tasks=["wait"], schemas=[write("mine.yaml", ours)]))
    assert [(tmp_path / name).exists() for name in "ab"] == [True, False]


def test_a_bag_may_name_a_shipped_behaviour(holding):
    bag = holding(SCENARIO, ("mine.yaml", naming("heed.behaviours.wait.Wait")))
    assert Replay(bag, tasks=["wait"]).summary.noise is not None


def test_the_paths_in_a_bag_are_neither_written_nor_read(holding, write, tmp_path):
    private = write("private.yaml", "not: [a, task file")
    names = [str(private), f"../../../../../..{tmp_path}/new.yaml", "..", "é" * 300]
    scenario = f"{{map: {private}, keepout: {private}, robot: {private}, schemas: [{private}]}}"
    bag = holding(("site.yaml", scenario), *((name, "schemas: {}") for name in names))
    assert Replay(bag, tasks=["wait"]).summary.decisions == 10
    assert private.read_text() == "not: [a, task file"
    assert not (tmp_path / "new.yaml").exists()
