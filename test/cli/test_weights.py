import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from heed.shipped import shipped

VERSION_1 = Path(__file__).parents[1] / "teaching" / "version1"
WITHOUT_TORCH_OR_ROS = (
    "import sys; sys.modules.update(torch=None, rclpy=None); from heed.cli.main import main; main()"
)


@pytest.fixture
def heed(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)

    def heed(*arguments, code=0):
        command = [sys.executable, "-c", WITHOUT_TORCH_OR_ROS, *arguments]
        env = os.environ | {"ROS_HOME": str(tmp_path / "ros"), "ROS_DOMAIN_ID": "7"}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout + done.stderr

    return heed


def test_the_words_give_the_net_effect_and_the_lessons(heed):
    said = heed("weights", "taught.yaml")
    assert "Lesson 1 (1 takeover, 3.6 s of steering): fetch(blue) is preferred 2.8x over" in said
    last = heed("weights", "diff", "taught.yaml", "--json")
    pairs = [(change["node"], change["other"]) for change in last["changes"]]
    assert (last["lesson"], last["takeovers"]) == (2, 2)
    assert ("fetch(red)", "fetch(blue)") in pairs
    assert heed("weights", "diff", "taught.yaml", "taught.yaml", "--json")["same"]
    assert "valid weights, with 2 lessons" in heed("check", "taught.yaml")


def test_undo_goes_back_through_a_reset_and_every_lesson_and_then_stops(heed, tmp_path):
    whole = heed("weights", "show", "taught.yaml", "--json")
    kept = heed("weights", "reset", "taught.yaml", "--json")["kept"]
    assert heed("weights", kept, "--json")["lessons"] == whole["lessons"]
    assert "nothing has been taught" in heed("weights", "taught.yaml")
    assert heed("weights", "reset", "taught.yaml", "--json")["kept"] is None
    assert heed("weights", "undo", "taught.yaml", "--json")["undone"] == "reset"
    assert heed("weights", "taught.yaml", "--json") == whole
    for options, undone in ((["--takeover"], "takeover"), ([], "lesson"), ([], "lesson")):
        assert heed("weights", "undo", "taught.yaml", *options, "--json")["undone"] == undone
    assert "no lesson to undo" in heed("weights", "undo", "taught.yaml", code=1)
    assert len(list(tmp_path.rglob("*.json.gz"))) >= 3


def test_with_no_file_it_is_the_one_that_ros_teaches_into(heed, tmp_path):
    assert "nothing has been taught" in heed("weights")
    heed("weights", "undo", code=1)
    heed("weights", "reset")
    assert not (tmp_path / "ros").exists()
    (tmp_path / "ros" / "heed" / "domain-7").mkdir(parents=True)
    shutil.copy(tmp_path / "taught.yaml", tmp_path / "ros" / "heed" / "domain-7" / "taught.yaml")
    assert heed("weights", "--json")["changes"]


@pytest.mark.parametrize("command", ["show", "undo", "reset"])
def test_a_file_that_is_not_weights_is_refused_and_left_alone(heed, write, command):
    path = write("site.yaml", "tasks: [explore]\n")
    assert "site.yaml:1" in heed("weights", command, "site.yaml", code=2)
    assert path.read_text() == "tasks: [explore]\n"
    assert "absent.yaml" in heed("weights", command, "absent.yaml", code=2)


def test_a_run_notes_what_no_longer_applies(heed, write):
    write("site.yaml", f"map: {shipped('maps')['flat']}\nstart: [1, 1]\ntasks: [say(hi)]")
    write("old.yaml", "version: 1\nfactors: {goto(attic): {parents: {alive: 2}}}\nnumber: 1")
    assert "unknown place 'attic'" in heed("sim", "site.yaml", "--weights", "old.yaml")
    (stale,) = heed("weights", "old.yaml", "--scenario", "site.yaml", "--json")["stale"]
    assert stale["weights"] == [{"node": "goto(attic)", "kind": "parents", "source": "alive"}]


def test_the_picture_shows_red_first_and_then_blue_first(heed, write, tmp_path):
    lesson = shipped("scenarios")["lesson"].read_text()
    for name in ("flat.yaml", "flat.png"):
        shutil.copy(shipped("maps")["flat"].with_name(name), tmp_path)
    write("short.yaml", lesson.replace("../maps/", "").replace("limit: 180", "limit: 6"))
    heed("weights", "undo", "taught.yaml")
    drawing = "weights", "taught.yaml", "--scenario", "short.yaml", "--picture"
    assert "is the scenario's map" in heed(*drawing, "flat.png", code=2)
    heed(*drawing, "both.png")
    red, _, blue = np.asarray(Image.open(tmp_path / "both.png"), int).transpose(2, 0, 1)
    before, after = (half.sum() for half in np.array_split(red - blue, 2, axis=1))
    assert before > 0 > after
