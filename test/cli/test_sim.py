import json
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from heed.shipped import shipped

FRAME = "time pose command proposed winners activations signals holding battery walkers"


@pytest.fixture
def heed(tmp_path, write):
    site = f"map: {shipped('maps')['flat']}\nstart: [1, 1]\nplaces: {{door: [2, 1]}}\n"
    write("short.yaml", site + "tasks: [goto(door), say(hello)]")
    write("endless.yaml", site + "tasks: [wait]\ntime_limit: 1")

    def heed(*arguments):
        command = [Path(sys.executable).with_name("heed"), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return heed


def test_a_run_prints_one_object_and_traces_every_cycle(heed, tmp_path):
    done = heed("sim", "short.yaml", "--json", "--trace", "t.jsonl", "--set", "executive.rate=10")
    result = json.loads(done.stdout)
    assert (done.returncode, result["success"], result["collisions"]) == (0, True, 0)
    assert result["tasks"][0] == {"task": "goto(door)", "status": "done", "reason": ""}
    trace = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert len(trace) == round(result["time"] * 10)
    assert trace[0].keys() >= set(FRAME.split())


def test_a_run_that_fails_exits_with_1_and_says_why(heed):
    done = heed("sim", "endless.yaml")
    assert done.returncode == 1
    assert "wait: running (the time limit of 1 s was reached)" in done.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "sim.pose_eror=1"], "Did you mean 'sim.pose_error'"),
        (["--set", "margin"], "NAME=VALUE"),
        (["--trace", "nowhere/t.jsonl"], "does not exist"),
        (["--trace", "short.yaml"], "should end in .jsonl"),
        (["--animation", "film.mp4"], "should end in .gif"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(heed, tmp_path, options, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = heed("sim", "short.yaml", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_demo_succeeds_in_any_folder_and_names_its_animation(heed, tmp_path):
    done = heed("demo")
    animation = tmp_path / "heed-demo.gif"
    assert done.returncode == 0
    assert "fetch(red): done" in done.stdout
    assert str(animation.resolve()) in done.stdout
    assert animation.stat().st_size < 5e6
    with Image.open(animation) as film:
        assert film.n_frames > 100


def test_a_command_keeps_no_pool_of_threads_for_its_tiny_matrices(heed, tmp_path, monkeypatch):
    program = (
        "import atexit, os; from heed.__main__ import main; "
        "atexit.register(lambda: print(len(os.listdir('/proc/self/task')))); main()"
    )

    def threads():
        command = [sys.executable, "-c", program, "sim", "short.yaml"]
        return int(subprocess.check_output(command, cwd=tmp_path).split()[-1])

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with_no_pool = threads()
    monkeypatch.delenv("OPENBLAS_NUM_THREADS")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert threads() == with_no_pool
