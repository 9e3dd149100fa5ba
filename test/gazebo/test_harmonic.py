import json
import subprocess

import pytest

from gazebo.installed import HARMONIC, gz, isolate, server
from gazebo.mission import PATIENCE, cottage
from heed.sim.gazebo.world import write_world
from heed.site import Site


def test_the_world_runs_in_harmonic(graph, monkeypatch, tmp_path):
    def run(*arguments):
        command = gz(HARMONIC, "topic", *arguments)
        return subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE).stdout

    def hear(topic):
        return json.loads(run("-e", "-n", 1, "--json-output", "-t", topic).splitlines()[0])

    isolate(monkeypatch, tmp_path)
    write_world(Site.load(cottage(tmp_path)), tmp_path)
    gazebo = graph.run("gz", server(HARMONIC, tmp_path))
    # The first beam points back, from the lidar's place on the robot to the wall at x = 0.
    assert hear("/scan")["ranges"][0] == pytest.approx(0.9 - 0.064, abs=0.06)
    assert hear("/camera/image_raw")["width"] == 320
    offered = set(run("-l").decode().split())
    assert {"/odom", "/tf", "/gazebo/poses", "/model/turtlebot/battery/pack/state"} <= offered
    assert "[Err]" not in gazebo.output
