import signal
import subprocess
from pathlib import Path

import pytest
from ament_index_python import get_package_prefix
from rcl_interfaces.srv import DescribeParameters, GetParameters

from heed.settings.guard import GuardSettings


@pytest.mark.parametrize(
    ("node", "parameters", "message"),
    [
        ("guard", {}, "no robot is named"),
        ("guard", {"robot": "burgr"}, "Did you mean 'burger'?"),
        ("guard", {"robot": "burger", "guard.margn": 0.1}, "Did you mean 'guard.margin'?"),
        ("guard", {"robot": "burger", "guard.margin": -1}, "setting guard.margin: should be"),
        ("perception", {"scenario": "nowhere.yaml"}, "nowhere.yaml: cannot be read"),
        ("sim", {"scenario": "demo", "speed": "fast"}, "parameter speed: expected a number"),
        ("sim", {"robot": "burger"}, "the simulator needs the parameter 'scenario'"),
    ],
)
def test_a_bad_parameter_is_refused_in_one_line(graph, node, parameters, message):
    process = graph.start(node, parameters)
    assert process.wait() == 2
    (line,) = process.output.splitlines()
    assert message in line


def test_a_bad_task_is_refused_with_its_file_and_line(graph, write):
    scenario = write("lab.yaml", "robot: burger\ntasks:\n  - goto(hme)\n")
    process = graph.start("executive", scenario=scenario)
    assert process.wait() == 2
    (line,) = process.output.splitlines()
    assert line.startswith(f"{scenario}:3: ")
    assert "Did you mean 'home'?" in line


def test_ctrl_c_during_the_imports_leaves_no_traceback(graph, write, monkeypatch):
    slow = write("pydantic.py", "import time\nprint('importing', flush=True)\ntime.sleep(60)")
    monkeypatch.setenv("PYTHONPATH", str(slow.parent), prepend=":")
    process = graph.start("executive", robot="burger")
    graph.until(lambda: process.output, "the import")
    assert (process.end(signal.SIGINT), process.output) == (130, "importing\n")


def test_settings_are_described_parameters(graph):
    graph.start("guard", {"guard.timeout": 1}, robot="burger")
    names = ["guard.margin", "guard.timeout"]
    described = graph.call(DescribeParameters, "guard/describe_parameters", names=names)
    margin, timeout = graph.call(GetParameters, "guard/get_parameters", names=names).values
    assert [descriptor.description for descriptor in described.descriptors] == [
        GuardSettings.model_fields[name].description for name in ("margin", "timeout")
    ]
    assert (margin.double_value, timeout.integer_value) == (GuardSettings().margin, 1)


def test_colcon_installs_the_command_and_the_shipped_files():
    prefix = Path(get_package_prefix("heed_ros"))
    assert list(prefix.rglob("heed/config/robots/burger.yaml"))
    checked = subprocess.run([prefix / "bin" / "heed", "--help"], capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")
