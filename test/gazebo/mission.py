"""Runs a scenario in headless Gazebo through the ROS nodes, and watches Gazebo's own truth."""

import re
import signal
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from std_msgs.msg import String

from gazebo.installed import JETTY, isolate, server
from heed.messages.fields import read_stamp
from heed.ros.nodes.gazebo import POSES, read_bodies
from heed.ros.topics import Topic
from heed.scenario import OBJECT_SIZE, PLACE_RANGE
from heed.shipped import shipped
from heed.sim.gazebo.carrier import ARRIVED
from heed.sim.gazebo.world import models, write_world
from heed.site import Site

SPEED = 8
"""The real-time factor, at most. The relay holds Gazebo back to what the nodes can follow."""
TIME_LIMIT = 240.0
"""Simulated seconds."""
PATIENCE = 120.0
"""s; Gazebo's first start reads a gigabyte of libraries and compiles its shaders."""


def cottage(folder, **changes):
    """Write the shipped scenario with a smaller, slower camera, since a CPU has to draw it."""
    robot = yaml.safe_load(shipped("robots")["waffle_pi"].read_text())
    robot["camera"] |= {"width": 320, "height": 240, "rate": 4}
    (folder / "robot.yaml").write_text(yaml.safe_dump(robot))
    scenario = yaml.safe_load(shipped("scenarios")["cottage"].read_text())
    scenario |= {"map": str(shipped("maps")["cottage"]), "robot": "robot.yaml"} | changes
    (folder / "scenario.yaml").write_text(yaml.safe_dump(scenario))
    return folder / "scenario.yaml"


class Run:
    """Gazebo, the relay and the gazebo node, in a Gazebo partition of their own."""

    def __init__(self, graph, monkeypatch, scenario, *, paced, seed=0):
        folder = scenario.parent
        isolate(monkeypatch, folder)
        self._graph = graph
        self.site = Site.load(scenario)
        self.time, self.bodies, self.highest = 0.0, {}, {}
        write_world(self.site, folder, speed=SPEED if paced else 1)
        self.server = graph.run("gz", server(JETTY, folder))
        relay = [sys.executable, Path(__file__).with_name("relay.py")]
        pace = self.server.pid if paced else 0
        graph.start("relay", program=relay, config_file=folder / "bridge.yaml", pace=pace)
        self.node = graph.start("gazebo", scenario=scenario, seed=seed)
        self.contacts = graph.record(Topic("gazebo/contacts", String))
        graph.node.create_subscription(POSES.type, POSES.name, self._on_poses, 100)

    def go_on(self, seconds):
        later = self.time + seconds
        self._graph.until(lambda: self.time >= later, f"{seconds} more simulated seconds", PATIENCE)

    def _on_poses(self, message):
        self.time = read_stamp(message.transforms[0].header.stamp)
        for model, body in read_bodies(message).items():
            self.bodies[model] = body
            self.highest[model] = max(self.highest.get(model, 0.0), body.z)


@dataclass(frozen=True)
class Verdict:
    done: bool
    """What the executive says. The rest is Gazebo's word."""
    lifted: bool
    at_home: bool
    contacts: frozenset
    time: float

    @property
    def success(self):
        return self.done and self.lifted and self.at_home and not self.contacts


def fetch_red(graph, monkeypatch, folder, seed=0, bag=None, **changes):
    scenario = cottage(folder, tasks=["fetch(red)"], **changes)
    run = Run(graph, monkeypatch, scenario, paced=True, seed=seed)
    assert not run.site.objects["red"].known
    nodes = {
        name: graph.start(name, scenario=scenario, use_sim_time=True)
        for name in ("perception", "guard", "executive")
    }
    recorder = bag and graph.start("recorder", scenario=scenario, bag=bag, simulated=True)
    log = nodes["executive"]
    while run.time < TIME_LIMIT and not re.search(r"fetch\(red\) (done|failed)", log.output):
        run.go_on(1)
    run.server.end(signal.SIGKILL)  # a stopped process would not hear a milder signal
    if recorder:
        recorder.end(signal.SIGINT)
    red = models(run.site)["red"]
    pose, z = run.bodies[red]
    distance = pose.distance_to(run.site.briefing().places["home"].position)
    # The robot stops within PLACE_RANGE of home, and puts the object down within its own outline.
    near = distance <= PLACE_RANGE + run.site.robot.radius
    return Verdict(
        done="fetch(red) done" in log.output,
        lifted=run.highest[red] > 2 * OBJECT_SIZE,
        at_home=near and abs(z - OBJECT_SIZE / 2) <= ARRIVED,
        contacts=frozenset(contact.data for contact in run.contacts),
        time=run.time,
    )
