import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from bagged import write_bag
from heed import InputError, Replay, Simulation
from heed.bags.inquiry import Inquiry
from heed.bags.playback import Playback
from heed.bags.reading.bag import Bag
from heed.bags.reading.topics import find
from heed.bags.recording.writer import Recording
from heed.messages.types import serialise
from heed.shipped import shipped

VERSION_1 = Path(__file__).parent / "lesson_v1"
BLUE_FIRST = "version: 1\nnumber: 1\nfactors: {fetch(blue): {parents: {alive: 20}}}"


@pytest.fixture(scope="module")
def fetching(tmp_path_factory):
    """A simulated robot picks red up and sets off for blue; a person steps in once."""
    bag = tmp_path_factory.mktemp("bags") / "fetching"
    sim = Simulation.load("lesson", record=bag)
    frames = [sim.step((0.0, 0.5) if 20 <= i < 30 else None) for i in range(400)]
    sim.close()
    assert frames[-1].holding == ("red",)
    return bag, frames


def copy(bag, to, keep=lambda message: True, change=lambda message: message.data):
    with Bag(bag) as old, Recording(to) as new:
        kinds = {topic.name: topic.type for topic in old.topics}
        for message in filter(keep, old.read(old.topics)):
            new.write(
                message.topic, kinds[message.topic], round(message.time * 1e9), change(message)
            )
    return to


def test_each_scene_holds_what_its_cycle_saw_decided_and_sent(fetching):
    bag, frames = fetching
    replay = Replay(bag)
    for scene, frame in zip(replay, frames, strict=True):
        assert scene.time == pytest.approx(frame.time)
        assert (scene.record.winners, scene.command) == (frame.winners, frame.command)
        assert (scene.pose, scene.mood) == (frame.cycle.percepts.pose, frame.mood)
        assert bool(scene.percepts.sweep) == bool(frame.readings.scan)
        assert scene.takeover == (0.99 < frame.time < 1.49)
    summary = replay.summary
    assert (summary.agreement, summary.decisions, summary.warnings) == (1.0, 400, ())
    assert replay.floor.occupied.any()


def test_other_weights_part_from_the_recording(fetching, write):
    replay = Replay(fetching[0], weights=write("blue.yaml", BLUE_FIRST))
    winners = replay.arrays()["winner.forward"]
    first = replay.summary.partings[0]
    assert replay.summary.agreement < 0.6
    assert "red" in first.recorded
    assert "blue" in first.replayed
    assert winners[round(first.start * 20)] == first.replayed


def test_weights_that_touch_nothing_are_told_of(fetching, write):
    weights = write("w.yaml", BLUE_FIRST.replace("blue", "green"))
    summary = Replay(fetching[0], weights=weights).summary
    assert summary.agreement == 1.0
    assert "fetch(green) do nothing" in summary.warnings[0]


def test_dropped_and_damaged_decisions_are_counted(fetching, tmp_path):
    def is_decision(message, start, stop):
        return message.topic == "/heed/decision" and start < message.time < stop

    bag = copy(
        fetching[0],
        tmp_path / "bag",
        lambda message: not is_decision(message, 3.01, 4.01),
        lambda message: message.data[:40] if is_decision(message, 6.01, 6.11) else message.data,
    )
    replay = Replay(bag)
    assert np.diff([scene.time for scene in replay]).max() < 0.3
    summary = replay.summary
    assert (summary.decisions, summary.dropped, summary.unreplayable) == (378, 20, 2)
    assert summary.agreement == 1.0
    assert any("20 decisions were dropped" in warning for warning in summary.warnings)


@pytest.mark.parametrize("topic", ["decision", "keyframe", "guard_state"])
def test_a_damaged_message_does_not_keep_a_moment_from_being_explained(fetching, tmp_path, topic):
    with Bag(fetching[0]) as whole:
        last = whole.last_before(f"/heed/{topic}", 6.01)

    def damaged(message):
        return message.data[
            : 6 if (message.topic, message.time) == (last.topic, last.time) else None
        ]

    answer = Inquiry(copy(fetching[0], tmp_path / "bag", change=damaged)).answers(6.01)[""]
    assert answer.time == pytest.approx(5.95 if topic == "decision" else 6)
    assert "did not decode" in answer.warnings[0]


def test_percepts_whose_points_do_not_pair_up_are_passed_over(fetching, tmp_path):
    def halved(message):
        if message.topic != "/heed/percepts" or message.time > 1 or not message.decode().sweep:
            return message.data
        message.decode().sweep[0].hits = np.zeros(3, np.float32)
        return serialise(message.decode())

    bag = copy(fetching[0], tmp_path / "bag", lambda message: message.time < 2, halved)
    swept = [scene.time for scene in Replay(bag) if scene.percepts and scene.percepts.sweep]
    assert min(swept) > 1


@pytest.mark.parametrize("kind", ["sensor_msgs/msg/LaserScan", "nav_msgs/msg/Odometry"])
def test_a_standard_type_that_a_bag_defines_otherwise_is_named(tmp_path, kind):
    store = get_typestore(Stores.EMPTY)
    store.register(get_types_from_msg("string data", kind))
    bag = write_bag(tmp_path / "bag", [("/odd", 0, store.types[kind]("hello"))], store=store)
    assert f"the bag's {kind} lacks the standard field 'header'" in Replay(bag).summary.warnings[0]


def test_a_playback_that_is_given_more_shows_no_scene_again(fetching):
    with Bag(fetching[0]) as bag:
        playback = Playback(bag, find(bag))
        parts = bag.read(playback.topics, stop=0.12), [], bag.read(playback.topics, 0.12, 0.22)
        times = [played.scene.time for part in parts for played in playback.play(part)]
    assert times == pytest.approx([0, 0.05, 0.1, 0.15, 0.2])


def test_a_clock_that_was_set_back_invents_neither_distance_nor_drops(fetching, tmp_path):
    with Bag(fetching[0]) as old, Recording(tmp_path / "bag") as new:
        kinds = {topic.name: topic.type for topic in old.topics}
        for it in old.read(old.topics):
            time = it.time - 5 * (it.time > 8)
            new.write(it.topic, kinds[it.topic], round(time * 1e9), it.data)
    summary = Replay(tmp_path / "bag").summary
    assert (summary.agreement, summary.decisions, summary.dropped) == (1.0, 400, 0)
    assert summary.distance < Replay(fetching[0]).summary.distance


def test_decisions_that_cannot_be_replayed_do_not_pass_for_agreement(fetching, tmp_path):
    bag = copy(fetching[0], tmp_path / "bag", lambda message: "keyframe" not in message.topic)
    summary = Replay(bag).summary
    assert (summary.agreement, summary.unreplayable) == (None, 400)
    assert not summary.agrees(tolerance=0.5)


def test_a_shadow_with_nothing_that_matters_changed_picks_up_when_the_robot_did(fetching):
    replay = Replay(fetching[0], settings={"sim.gripper_time": 9})
    assert replay.arrays()["signal.holding(red)"][-1] == 1
    assert (replay.summary.mode, replay.summary.partings) == ("shadow", ())
    assert replay.summary.noise < 0.01


def test_a_shadow_with_another_task_parts_and_is_not_frustrated(fetching):
    replay = Replay(fetching[0], tasks=["goto(home)"], settings={"navigation.patience": 4})
    assert np.nanmax(replay.arrays()["signal.emotion.frustration"]) == 0
    assert replay.summary.agreement is None
    assert replay.summary.shadow_agreement < 0.2
    assert not replay.summary.agrees()
    assert replay.summary.partings[0].replayed == "drive(home)"


def test_a_task_file_replaces_a_schema_for_the_recorded_tasks(fetching, write):
    lazy = write("lazy.yaml", "schemas: {fetch(object): {steps: [wait]}}")
    summary = Replay(fetching[0], schemas=[lazy]).summary
    assert {it.replayed for it in summary.partings if "forward" in it.resources} == {"wait"}


def test_an_outcome_that_no_topic_carried_is_inferred(fetching, tmp_path):
    bag = copy(fetching[0], tmp_path / "bag", lambda message: "outcomes" not in message.topic)
    replay = Replay(bag, settings={"sim.gripper_time": 9})
    assert replay.arrays()["signal.holding(red)"][-1] == 1
    assert replay.summary.noise < 0.02


def test_a_shadows_own_errors_are_not_partings(fetching, tmp_path):
    """The bag begins after red was picked up, which no shadow knows."""
    bag = copy(fetching[0], tmp_path / "bag", lambda it: it.time > 13 or "about" in it.topic)
    summary = Replay(bag, settings={"sim.gripper_time": 9}).summary
    assert summary.noise > 0.05
    assert (summary.shadow_agreement, summary.partings) == (1.0, ())


def test_a_shadow_is_given_the_tasks_that_were_started_and_stopped_on_the_way(tmp_path):
    sim = Simulation.load("lesson", record=tmp_path / "bag")
    executive = sim.agent.pilot.executive
    for cycle in range(60):
        if cycle == 20:
            executive.start("wait", 50.0)
        if cycle == 40:
            executive.stop("wait")
        sim.step()
    sim.close()
    summary = Replay(tmp_path / "bag", settings={"sim.gripper_time": 9}).summary
    assert summary.findings.driving["wait"].seconds == pytest.approx(1.0)
    assert summary.noise == 0


def test_a_bag_stripped_of_heed_is_placed_by_its_tf(fetching, tmp_path):
    bag, frames = fetching
    plain = copy(bag, tmp_path / "bag", lambda message: "heed" not in message.topic)
    replay = Replay(plain)
    last = list(replay)[-1]
    assert math.dist(last.pose.position, frames[-1].pose.position) < 0.15
    assert replay.summary.agreement is None


def test_an_unknown_task_is_refused(fetching):
    with pytest.raises(InputError, match="Did you mean 'fetch'"):
        list(Replay(fetching[0], tasks=["fech(red)"]))


def test_a_bag_of_format_1_with_a_lesson_in_it_still_replays():
    replay = Replay(VERSION_1)
    taught = [scene.record.weights for scene in replay]
    assert not taught[0].factors
    assert taught[-1].factors
    assert (replay.summary.agreement, replay.summary.warnings) == (1.0, ())
    assert Replay(VERSION_1, tasks=["wait"]).summary.shadow_agreement == 0


def test_a_behaviour_beside_a_recorded_task_file_is_found_by_naming_that_file(tmp_path, write):
    write("loiter.py", "from heed.behaviours.wait import Wait\nclass Loiter(Wait): ...")
    tasks = write("mine.yaml", "schemas: {loiter: {behaviour: loiter.Loiter, claims: [forward]}}")
    site = f"map: {shipped('maps')['flat']}\nstart: [1, 1]\nschemas: [mine.yaml]\n"
    write("site.yaml", site + "tasks: [loiter]\ntime_limit: 1")

    def heed(*words):
        command = [sys.executable, "-m", "heed", *words]
        return subprocess.run(command, cwd=elsewhere, capture_output=True, text=True, check=False)

    (elsewhere := tmp_path / "elsewhere").mkdir()
    heed("sim", "../site.yaml", "--record", "bag")
    assert "Give your own mine.yaml" in heed("replay", "bag", "--task", "wait").stderr
    assert "20 of 20 decisions agree" in heed("replay", "bag", "--schemas", tasks).stdout
