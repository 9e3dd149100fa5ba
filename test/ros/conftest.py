from importlib.util import find_spec

import pytest


class WithoutRos(pytest.Module):
    """Stands in for a module that cannot be imported, with one test that skips."""

    def collect(self):
        return [pytest.Function.from_parent(self, name="test_with_ros", callobj=skip)]


def skip():
    pytest.skip("needs ROS 2: run `make test-ros`, or `make ros` and `source .ros/setup.bash`")


def pytest_pycollect_makemodule(module_path, parent):
    if not (find_spec("rclpy") and find_spec("heed_ros")):
        return WithoutRos.from_parent(parent, path=module_path)
    return None


@pytest.fixture
def graph(tmp_path, monkeypatch):
    """A private ROS graph, whose nodes are ended with the test."""
    from ros.harness import private_graph

    with private_graph(tmp_path, monkeypatch) as graph:
        yield graph
