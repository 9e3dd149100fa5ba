"""The `heed` command against the real nodes and the simulated robot."""

import json
import math
import os
import signal
import sys

import pytest
import yaml

from heed.messages.fields import read_pose
from heed.ros import topics
from heed.ros.control import names
from heed.shipped import shipped
from heed.site import Site
from ros.harness import private_graph

LAB = """# My lab
map: "{map}"
start: [1.0, 0.9, 0.0]   # by the door
places:
    desk: [1.0, 1.5]
objects:
    box: {{at: [1.35, 0.9], colour: green}}
robot: low.yaml
"""


class Lab:
    def __init__(self, graph, folder):
        self.graph, self.scenario = graph, folder / "lab.yaml"
        self.scenario.write_text(LAB.format(map=shipped("maps")["flat"]))
        profile = yaml.safe_load(shipped("robots")["waffle_pi"].read_text())
        profile["camera"]["z"] = 0.05  # so that the box fills the middle of the image
        (folder / "low.yaml").write_text(yaml.safe_dump(profile))
        self.truths = graph.record(topics.TRUTH)
        self.start("perception"), self.start("guard")
        self.executive = self.start("executive", run_id="one")
        graph.start("sim", scenario=self.scenario, speed=4)
        graph.until(lambda: self.status().pose and self.status().guard, "the robot's start")

    def start(self, node, **parameters):
        return self.graph.start(node, scenario=self.scenario, use_sim_time=True, **parameters)

    def status(self):
        return self.call(names.STATUS)

    def call(self, service, **request):
        return self.graph.call(service.type, service.name, **request)

    def begin(self, *words, namespace=None, timeout=30):
        options = ["--namespace", namespace or self.graph.namespace, "--timeout", str(timeout)]
        process = self.graph.run("heed", [sys.executable, "-m", "heed", *map(str, words), *options])
        process.watched = False
        return process

    def finish(self, process, code):
        self.graph.until(lambda: not process.running, "the command's end", timeout=90)
        assert process.wait() == code, process.output
        return process.output

    def heed(self, *words, code=0, **options):
        return self.finish(self.begin(*words, **options), code)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    with pytest.MonkeyPatch.context() as patch, private_graph(folder, patch) as graph:
        yield Lab(graph, folder)


def test_a_marked_colour_is_seen_at_once(lab):
    percepts = lab.graph.record(topics.PERCEPTS)
    lab.heed("mark", "colour", "Lime")
    lab.call(names.EMERGENCY_STOP, data=True)
    assert "fetch(lime) running" in lab.heed("run", "fetch(lime)", "--detach")

    def seen():
        return {s.detector for each in percepts for view in each.view for s in view.sightings}

    lab.graph.until(lambda: "lime" in seen(), "a sighting")
    lab.call(names.STOP)
    lab.call(names.EMERGENCY_STOP, data=False)


def test_a_new_scenario_is_created_and_a_shipped_one_is_refused(lab):
    new, blank = lab.scenario.with_name("new.yaml"), shipped("scenarios")["blank"]
    assert f"scenario:={new}" in lab.heed("mark", "place", "here", "--scenario", new)
    assert Site.load(new).scenario.places["here"] == pytest.approx((1.0, 0.9, 0.0), abs=0.2)
    assert "comes with Heed" in lab.heed("mark", "place", "here", "--scenario", blank, code=2)


def test_a_marked_place_can_be_driven_to_at_once(lab):
    before = lab.scenario.read_text()
    assert "Warning" not in lab.heed("mark", "place", "kitchen")
    lines = lab.scenario.read_text().splitlines(keepends=True)
    assert lines.pop(5).startswith("    kitchen: [")
    assert "".join(lines) == before
    assert "goto(desk) done" in lab.heed("run", "goto( desk )")
    printed = lab.heed("run", "goto(kitchen)", "--json").splitlines()[-1]
    assert json.loads(printed) == {"task": "goto(kitchen)", "status": "done", "reason": ""}
    assert math.dist(read_pose(lab.truths[-1].pose).position, (1.0, 0.9)) < 0.35


def test_a_refused_task_exits_with_2_even_when_detached(lab):
    assert "Did you mean 'desk'?" in lab.heed("run", "goto(dsk)", "--detach", code=2)


def test_status_shows_a_detached_task_and_the_emergency_stop(lab):
    assert "wait running" in lab.heed("run", "wait", "--detach", "--weight", 2)
    lab.heed("estop")
    lab.graph.until(lambda: lab.status().guard[0].stopped, "the stop")
    assert "wait running, weight 2: emergency stop" in lab.heed("status")
    lab.heed("estop", "--release")
    lab.heed("confirm", code=1)
    facts = json.loads(lab.heed("status", "--json"))
    assert facts["winners"] == {"forward": "wait", "turn": "wait"}
    assert (len(facts["pose"]), facts["localised"], facts["guard"]["stopped"]) == (3, True, False)
    assert 0.9 < facts["battery"] <= 1
    assert lab.heed("stop") == "stopped wait\n"


@pytest.mark.parametrize("restart", [False, True])
def test_ctrl_c_stops_the_task_even_after_a_restart_of_the_executive(lab, restart):
    run = lab.begin("run", "wait")
    lab.graph.until(lambda: "wait: wait" in run.output, "the first step")
    if restart:
        lab.executive.end(signal.SIGKILL)
        lab.executive = lab.start("executive", run_id="one")
        lab.graph.until(lambda: run.output.count("wait: wait\n") == 2, "the task's return")
    os.kill(run.pid, signal.SIGINT)
    assert "wait stopped" in lab.finish(run, 1)
    assert all(task.status != "running" for task in lab.status().tasks)


def test_silence_exits_with_1_and_names_what_was_asked(lab):
    output = lab.heed("pause", code=1, namespace="elsewhere", timeout=0.5)
    assert "no executive answered on /elsewhere/heed/pause" in output
