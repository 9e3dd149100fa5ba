import csv
import json
import subprocess
import sys

import pytest
from distributed import LocalCluster
from PIL import Image

from heed import Simulation
from heed.shipped import CONFIG

NAME = "=$hall [b].yaml"
HALL = f"""
map: {CONFIG / "maps" / "flat.yaml"}
start: [1.0, 1.0, 0.0]
places: {{near: [1.8, 1.4]}}
tasks: [goto(near)]
"""


@pytest.fixture
def heed(write, tmp_path):
    write(NAME, HALL)

    def heed(*arguments):
        command = [sys.executable, "-m", "heed", "eval", NAME, *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)

    return heed


def test_variants_are_run_compared_and_written_and_never_overwritten(heed, tmp_path):
    done = heed("--seeds", "3", "--vary", "executive.rate=20,5", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert f"{NAME}, executive.rate=5: 3 runs" in done.stdout
    assert "change from executive.rate=20" in done.stdout

    written = (tmp_path / "out" / "runs.csv").read_text()
    rows = list(csv.DictReader(written.splitlines()))
    assert [(row["scenario"], row["seed"]) for row in rows] == [(f"'{NAME}", s) for s in "012012"]
    alone = Simulation.load(tmp_path / NAME, seed=2, settings={"executive.rate": 5}).run()
    assert float(rows[-1]["distance"]) == pytest.approx(alone.distance, abs=1e-3)
    assert Image.open(tmp_path / "out" / "plot.png").width > 1000

    again = heed("--out", "out")
    assert (again.returncode, "earlier results" in again.stderr) == (2, True)
    assert (tmp_path / "out" / "runs.csv").read_text() == written


def test_a_dask_cluster_gives_the_same_results(heed):
    local = heed("--seeds", "3", "--json")
    with LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        spread = heed("--seeds", "3", "--json", "--scheduler", cluster.scheduler_address)
    assert spread.stdout == local.stdout
    assert json.loads(local.stdout)["results"][0]["measures"]["success"]["mean"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "guard.margn=1,2"], "Did you mean 'guard.margin'"),
        (["--vary", "executive.rate=20,fast"], "expected a number, got 'fast'"),
        (["--vary", "weights=none,lost.yaml"], "lost.yaml: cannot be read"),
        (["--vary", "fast"], "--vary takes NAME=VALUE"),
        (["--seeds", "1000000"], "the limit is 100,000"),
    ],
)
def test_bad_input_is_refused_before_any_run(heed, tmp_path, arguments, message):
    refused = heed(*arguments, "--out", "out")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert message in refused.stderr
    assert not (tmp_path / "out").exists()


def test_a_part_is_switched_off_by_its_name(heed):
    varied = heed("--seeds", "1", "--vary", "needs=on,off", "--json")
    assert [row["variant"] for row in json.loads(varied.stdout)["results"]] == [
        "needs=on",
        "needs=off",
    ]
    assert "Did you mean 'needs'" in heed("--without", "need").stderr
