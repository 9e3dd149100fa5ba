import json
import subprocess
import sys

import pytest

from heed import __version__
from heed.shipped import CONFIG

FLAT = f"map: {CONFIG / 'maps' / 'flat.yaml'}\n"


def heed(*arguments):
    command = [sys.executable, "-m", "heed", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_command_tells_its_version():
    run = heed("--version")
    assert (run.returncode, run.stdout) == (0, f"heed {__version__}\n")


def test_every_shipped_file_is_valid():
    folders = ("scenarios", "robots", "maps", "tasks")
    files = [file for folder in folders for file in (CONFIG / folder).glob("*.yaml")]
    run = heed("check", "--json", *files)
    assert run.returncode == 0, run.stderr
    assert [file["error"] for file in json.loads(run.stdout)["files"]] == [None] * len(files)


def test_what_a_behaviour_prints_on_import_stays_out_of_the_json(write):
    write("noisy.py", "from py_trees.behaviours import Running\nprint('hello')")
    run = heed("check", "--json", write("tasks.yaml", "schemas: {a: {behaviour: noisy.Running}}"))
    assert (json.loads(run.stdout)["ok"], run.stderr) == (True, "hello\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("places: {kitchen: [1, 1]}\ntasks:\n  - goto(kitchn)", ":3: unknown place 'kitchn'. Did"),
        (
            "tasks:\n  - wait\n  - {task: fetch(rde)}",
            ":3: unknown object 'rde'. Did you mean 'red'",
        ),
        ("tasks:\n  - fecth(red)", ":2: unknown schema 'fecth'. Did you mean 'fetch'"),
        ("tasks:\n  - fetch(red, blue)", ":2: 'fetch' takes 1 argument"),
        ("robot: burger\ntasks: [patrol(a, b)]", ":2: inside [ ] or { }, YAML splits patrol(a, b)"),
        ("robot: wafle", ":1: unknown robot 'wafle'. Did you mean 'waffle'"),
        ("taks: [wait]", ":1: unknown key 'taks'. Did you mean 'tasks'"),
        pytest.param(f"tasks: [{'a,' * 10_001}]", ":1: 'tasks' has 10,001 entries", id="many"),
        pytest.param(f"taks: [{'a,' * 10_001}]", ":1: unknown key 'taks'", id="many misspelt"),
        ("events:\n  - {at: 1, set: {buton: 1}}", ":2: unknown signal 'buton'"),
        ("objects:\n  cup: {at: [1, 1], colour: rde}", ":2: unknown colour 'rde'"),
        ("markers: 4x4_5", ":1: markers: unknown marker dictionary"),
        ("objects:\n  box: {marker: 50}", ":2: the dictionary '4x4_50' has markers 0 to 49"),
        ("robot: burger\nmap: nowhere.yaml", ":2: the file"),
        (FLAT + "start: [500, 0, 0]", ":2: the start [500.0, 0.0] puts the robot"),
        ("schemas:\n  a: {steps: [fetch(red)], goal: holdng(red)}", ":2: unknown signal"),
        ("", ":1: expected keys"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_line(write, text, message):
    path = write("site.yaml", text)
    run = heed("check", path)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith(f"{path}{message}")


def test_a_place_that_a_task_file_misspells_is_blamed_on_that_file(write):
    tasks = write("mine.yaml", "schemas:\n  errand:\n    sequence:\n      - goto(kitchn)")
    site = write("site.yaml", "places: {kitchen: [1, 1]}\nschemas: [mine.yaml]\ntasks: [errand]")
    assert heed("check", tasks).returncode == 0
    assert heed("check", site).stderr.startswith(f"{tasks}:4: unknown place 'kitchn'")


def test_saved_fears_are_not_taken_for_a_scenario():
    done = heed("check", CONFIG.parent / "test" / "emotion" / "version1" / "fears.yaml")
    assert done.returncode == 0
    assert "valid fears, of 2 places" in done.stdout


def test_a_check_imports_none_of_the_slow_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "heed", "check"]
    run = subprocess.run([*command, CONFIG / "scenarios" / "demo.yaml"], capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert run.returncode == 0
    assert imported & {"cv2", "numpy", "rich", "scipy", "skimage", "torch", "typer"} == {"numpy"}
