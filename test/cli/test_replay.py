import csv
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from heed import InputError
from heed.cli.main import app

LESSON = Path(__file__).parents[1] / "bags" / "lesson_v1"


@pytest.fixture
def replay(tmp_path, monkeypatch):
    shutil.copytree(LESSON, tmp_path / "bag")
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, ["replay", *words], catch_exceptions=False)


def test_a_replay_prints_one_object_and_writes_its_report_and_its_table(replay):
    done = replay("bag", "--json", "--robot", "burger", "--report", "r.html", "--csv", "r.csv")
    result = json.loads(done.stdout)
    assert (done.exit_code, result["agreement"], result["duration"]) == (0, 1.0, 4.0)
    assert result["scans"] == 41
    assert 0 < result["distance"] < 1.1
    assert result["min_range"] > 0.12
    assert len(list(csv.DictReader(Path("r.csv").read_text().splitlines()))) == result["decisions"]
    assert Path("r.html").read_text().startswith("<!doctype html>")


def test_partings_fail_the_command_unless_they_are_tolerated(replay, write):
    write("untaught.yaml", "version: 1\nnumber: 0")
    done = replay("bag", "--weights", "untaught.yaml")
    assert done.exit_code == 1
    assert "was approach(blue), now approach(red)" in done.stdout
    assert "The sensors still follow the recorded path" in done.stdout
    assert replay("bag", "--weights", "untaught.yaml", "--tolerance", "0.9").exit_code == 0


def test_a_what_if_in_shadow_says_that_it_is_approximate(replay):
    done = replay("bag", "--task", "wait")
    assert done.exit_code == 1
    assert "approximate" in done.stdout


def test_no_output_overwrites_a_file_of_the_bag(replay):
    data = next(Path("bag").glob("*.mcap"))
    before = data.read_bytes()
    Path("soft.csv").symlink_to(data)
    Path("hard.csv").hardlink_to(data)
    shutil.copy(data, "odd.csv")
    for bag, out in [
        *(("bag", name) for name in (str(data), "bag/metadata.yaml", "soft.csv", "hard.csv")),
        ("bag/metadata.yaml", "hard.csv"),
        ("odd.csv", "odd.csv"),
    ]:
        with pytest.raises(InputError, match=r"should end in|a file of the bag"):
            replay(bag, "--csv", out)
    assert data.read_bytes() == Path("odd.csv").read_bytes() == before


def test_a_refused_replay_leaves_an_earlier_table_alone(replay):
    Path("r.csv").write_text("earlier")
    with pytest.raises(InputError, match="unknown setting"):
        replay("bag", "--set", "margin=1", "--csv", "r.csv")
    assert Path("r.csv").read_text() == "earlier"
