"""Run in ada's network namespace: kills bo, whose nodes run in another, while it has a claim."""

import json
import os
import signal
import sys
from itertools import groupby
from pathlib import Path

import pytest

from heed.messages.bulletins import bulletin_message, read_bulletin
from heed.messages.fields import read_pose
from heed.ros import topics
from heed.ros.control import names
from heed.ros.messages.types import ROS
from heed.scenario import PLACE_RANGE
from heed.shipped import shipped
from heed.team.bulletin import Bulletin
from ros.harness import executable, private_graph
from ros.rig import NODES

HOME = 1.4, 0.9
SCENARIO = f"""
map: "{shipped("maps")["cottage"]}"
robot: burger
robots: {{ada: {{start: [0.7, 0.6, 0.8]}}, bo: {{start: [0.8, 1.9, 0.0]}}}}
places: {{home: {list(HOME)}}}
objects: {{red: {{at: [1.9, 1.8], known: true}}}}
"""
PATIENCE = 120.0
"""s; the mission takes about 20 simulated ones, and the machine may be busy."""


def check(graph, elsewhere, scenario):
    def start(robot, node, *prefix):
        program, given = [*prefix, executable(node)], {"scenario": scenario, "use_sim_time": True}
        settings = {"team.silence": 3} if node == "executive" else {}
        return graph.start(node, settings, program=program, below=robot, **given)

    def heed(*words):
        where = ["--namespace", f"{graph.namespace}/ada", "--timeout", "30"]
        process = graph.run("heed", [sys.executable, "-m", "heed", *words, *where])
        process.watched = False
        return process

    def output(process):
        graph.until(lambda: not process.running, "the command's end", PATIENCE)
        return process.output

    def status(robot):
        return graph.call(names.STATUS.type, f"{robot}/{names.STATUS.name}")

    def at_work(message):
        claims = read_bulletin(message).tasks.claims.values()
        return message.robot == "bo" and any(claim.firm for claim in claims)

    bulletins = graph.record(topics.TEAM, topics.BATCHED)
    truths = {name: graph.record(topics.TRUTH.of(name)) for name in ("ada", "bo")}
    stranger = graph.publisher(topics.TEAM)
    ada = {node: start("ada", node) for node in NODES}
    bo = {node: start("bo", node, "ip", "netns", "exec", elsewhere) for node in NODES}
    graph.start("sim", scenario=scenario)
    for robot in truths:
        graph.until(lambda r=robot: status(r).teammates[0].heard, "they heard each other", PATIENCE)

    fetch = heed("run", "fetch(red)", "--team")
    graph.until(lambda: bulletins and at_work(bulletins.pop()), "bo had the claim", PATIENCE)
    for node in NODES:
        bo[node].watched = False
        os.killpg(bo[node].pid, signal.SIGKILL)
    stranger.publish(bulletin_message(ROS, Bulletin(name="bo", site=1)))
    graph.until(lambda: not status("ada").teammates[0].heard, "ada missed bo", PATIENCE)
    facts = json.loads(output(heed("status", "--json")))

    assert facts["team"]["teammates"]["bo"]["claims"] == ["fetch(red)"]
    assert not facts["team"]["teammates"]["bo"]["heard"]
    assert any("its scenario has other" in trouble for trouble in facts["troubles"])
    assert "bo has it" in output(fetch)
    assert fetch.wait() == 0, fetch.output
    assert ada["executive"].output.count("fetch(red) done") == 1
    graph.until(lambda: truths["ada"][-1].objects, "the truth caught up")
    loads = {
        name: [load for load, _ in groupby(list(truth.holding) for truth in heard)]
        for name, heard in truths.items()
    }
    assert loads == {"ada": [[], ["red"], []], "bo": [[]]}
    last = truths["ada"][-1]
    assert read_pose(last.positions[0]).distance_to(HOME) <= PLACE_RANGE + 0.1
    assert last.collisions == 0


def main(elsewhere, folder):
    (scenario := folder / "pair.yaml").write_text(SCENARIO)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")  # shared memory would skip the network
        with private_graph(folder, patch, discovery="SUBNET") as graph:
            check(graph, elsewhere, scenario)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
