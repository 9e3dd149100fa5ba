import os
import resource
import signal
from itertools import pairwise

import pytest
from heed_ros import msg
from rclpy.serialization import deserialize_message
from rosgraph_msgs.msg import Clock

from heed import Simulation
from heed.bags.reading.bag import Bag
from heed.messages.about import read_about
from heed.messages.fields import read_stamp
from heed.ros import topics
from heed.ros.messages.paths import interface
from heed.ros.messages.stored import live_message
from heed.shipped import shipped
from replays import replayed
from ros.harness import executable
from ros.launching import launch, pids

FLAT = f'map: "{shipped("maps")["flat"]}"\nstart: [1.0, 0.9, 0.0]\nplaces: {{far: [3.2, 2.8]}}\n'
ROUNDS = 'tasks: ["patrol(far, home, far, home, far, home, far, home)"]'


def by_rclpy(path, namespace=""):
    """Return every message of a bag by its topic, deserialised by rclpy."""
    with Bag(path) as bag:
        assert bag.warnings == []
        return {
            topic.name.removeprefix(f"{namespace}/"): [
                deserialize_message(each.data, interface(topic.type, "msg"))
                for each in bag.read([topic])
            ]
            for topic in bag.topics
        }


def go_on(graph, decisions, count):
    more = len(decisions) + count
    graph.until(lambda: len(decisions) >= more, f"{count} more decisions", 60)


@pytest.fixture
def simulated(write, tmp_path):
    """A bag of three seconds from the embedded simulator, with images and a takeover."""
    scenario = write("short.yaml", FLAT + "tasks: [fetch(red)]\ntime_limit: 3")
    with Simulation.load(scenario) as sim:
        sim.record(tmp_path / "simulated", images=True)
        while not sim.done:
            sim.step((0.1, 0.0) if 1 < sim.physics.time < 2 else None)
    return tmp_path / "simulated"


def test_rclpy_reads_in_the_simulators_bag_what_rosbags_reads(simulated):
    messages = by_rclpy(simulated)
    assert {"heed/about", "heed/lesson", "scan", "camera/image_raw"} <= messages.keys()
    with Bag(simulated) as bag:
        for name, theirs in messages.items():
            *_, last = bag.read([f"/{name}"])
            assert repr(live_message(type(theirs[-1]), last.decode())) == repr(theirs[-1])


def test_a_mission_over_dds_replays_exactly_wherever_the_recording_began(graph, write, tmp_path):
    scenario = write("flat.yaml", FLAT + ROUNDS)

    def record(name):
        node = graph.start("recorder", scenario=scenario, bag=tmp_path / name, simulated=True)
        graph.until(lambda: "records to" in node.output, "the recorder began")
        return node

    def await_topics(name):
        """DDS may take some seconds to join the recorder with each node."""
        listed = tmp_path / name / "metadata.yaml"
        names = [f'"{graph.namespace}/{topic}"' for topic in wanted]
        graph.until(lambda: all(n in listed.read_text() for n in names), "all were recorded", 60)

    wanted = {"scan", "odom", "tf", "tf_static", "cmd_vel"}
    wanted |= {"heed/percepts", "heed/cmd_vel", "heed/decision", "heed/about"}
    decisions = graph.record(topics.DECISION)
    early = record("early")
    for name, settings in {
        "perception": {},
        "executive": {},
        "guard": {"guard.margin": 0.06},
    }.items():
        graph.start(name, settings, scenario=scenario, use_sim_time=True)
    graph.start("sim", scenario=scenario, speed=4, seed=9)
    await_topics("early")
    go_on(graph, decisions, 100)
    late = record("late")
    await_topics("late")
    go_on(graph, decisions, 200)
    assert [node.end(signal.SIGINT) for node in (early, late)] == [0, 0]

    first = {}
    for name in ("early", "late"):
        messages = by_rclpy(tmp_path / name, graph.namespace)
        assert wanted <= messages.keys()
        cycles = [decision.cycle for decision in messages["heed/decision"]]
        assert cycles == list(range(cycles[0], cycles[-1] + 1))
        first[name] = cycles[0]
        about = read_about(messages["heed/about"][-1])
        assert (about.seed, about.settings.guard.margin) == (9, 0.06)
        with Bag(tmp_path / name) as bag:
            end = bag.start / 1e9 + bag.duration
        assert end == pytest.approx(read_stamp(messages["heed/decision"][-1].stamp), abs=2)
        assert replayed(tmp_path / name)["agreement"] == 1.0
    assert first["early"] + 100 <= first["late"]


def test_a_launchs_recording_outlasts_a_killed_recorder_and_a_full_disk_stops_only_it(
    graph, write, tmp_path
):
    bag, decisions = tmp_path / "it's a bag", graph.record(topics.DECISION)
    lean = {"motivation": False, "emotion": False, "monitor": False}
    scenario = write("flat.yaml", FLAT + ROUNDS)
    launcher = launch(graph, "sim.launch.xml", scenario=scenario, record=bag, **lean)

    def holds_decisions(part):
        file = bag / f"{bag.name}_{part}.mcap"
        return file.exists() and file.stat().st_size > 150_000

    graph.until(lambda: holds_decisions(0), "the first file grew", 60)
    os.kill(pids(launcher, "recorder")[-1], signal.SIGKILL)
    graph.until(lambda: holds_decisions(1), "the second file grew", 60)
    resource.prlimit(pids(launcher, "recorder")[-1], resource.RLIMIT_FSIZE, (300_000, 300_000))
    graph.until(lambda: "the recording has stopped" in launcher.output, "the disk was full")
    go_on(graph, decisions, 20)
    assert [len(pids(launcher, name)) for name in ("recorder", "executive")] == [2, 1]
    launcher.end(signal.SIGINT)

    cycles = [each.cycle for each in by_rclpy(bag, graph.namespace)["heed/decision"]]
    assert sum(after != before + 1 for before, after in pairwise(cycles)) == 1
    assert replayed(bag)["agreement"] == 1.0


def test_a_played_bag_shows_the_robot_and_commands_nothing(graph, simulated):
    scans, maps = (
        graph.record(topics.SCAN, topics.BATCHED),
        graph.record(topics.MAP, topics.LATCHED),
    )
    clocks = graph.record(topics.Topic("clock", Clock))
    launcher = launch(graph, "replay.launch.xml", bag=simulated, rviz=False)
    graph.until(lambda: "the bag has ended" in launcher.output and scans and maps, "the end")
    recorded = [read_stamp(scan.header.stamp) for scan in by_rclpy(simulated)["scan"]]
    assert {read_stamp(scan.header.stamp) for scan in scans} <= set(recorded)
    assert read_stamp(clocks[-1].clock) == pytest.approx(3, abs=0.2)
    sent = graph.node.get_publisher_names_and_types_by_node("player", graph.namespace)
    kinds = {interface(kind, "msg") for name, (kind,) in sent if name.startswith(graph.namespace)}
    assert kinds.isdisjoint({topics.WHEELS.type, msg.Override, msg.Signals, msg.Weights})
    elsewhere = {name for name, _ in sent if not name.startswith(graph.namespace)}
    assert elsewhere <= {"/rosout", "/parameter_events"}


def test_the_player_refuses_a_live_robots_namespace(graph, simulated):
    graph.publisher(topics.SCAN)
    player = graph.start("player", bag=simulated)
    assert player.wait() == 2
    assert "scan is being published" in player.output


def test_the_player_stops_for_a_robot_that_starts_later(graph, simulated):
    player = graph.start("player", bag=simulated, speed=0.05)
    graph.until(lambda: "plays" in player.output, "the playing")
    graph.publisher(topics.ODOM)
    graph.until(lambda: "stopped playing" in player.output, "the refusal")


def test_the_player_refuses_the_root_namespace(graph, simulated):
    player = graph.run("player", [executable("player"), "--ros-args", "-p", f"bag:={simulated}"])
    assert player.wait() == 2
    assert "needs a namespace" in player.output
