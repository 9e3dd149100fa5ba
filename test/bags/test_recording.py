import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest
import yaml
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from rosbags.highlevel import AnyReader
from rosbags.interfaces import QosDurability

from floors import frames, simulate, two_rooms
from heed import InputError, Simulation
from heed.bags.reading.bag import Bag
from heed.bags.recording import writer as recording
from heed.bags.recording.arrivals import MOST_UNTIMED, Queue
from heed.bags.recording.writer import Recording
from heed.messages.about import read_about
from heed.messages.types import STORED, serialise
from replays import replayed

SECOND = 10**9
SIM = [sys.executable, "-m", "heed", "sim"]


def drive(folder, **scenario):
    return simulate(folder, two_rooms(), [1.0, 1.5], [2.0, 1.5], **scenario)


def decoded(bag):
    """Return each message's topic and fields, as the MCAP project's own decoder reads them."""
    messages = []
    for path in sorted(bag.glob("*.mcap")):
        with path.open("rb") as file:
            reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
            messages += [(c.topic, fields) for _, c, _, fields in reader.iter_decoded_messages()]
    return messages


def stated(bag):
    said = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    topics = said["topics_with_message_count"]
    return {each["topic_metadata"]["name"]: each["message_count"] for each in topics}


def assert_whole(bag):
    counts = Counter(topic for topic, _ in decoded(bag))
    assert counts == stated(bag)
    with AnyReader([bag]) as reader:
        assert Counter(connection.topic for connection, *_ in reader.messages()) == counts
    with Bag(bag) as ours:
        assert ({each.name: each.count for each in ours.topics}, ours.warnings) == (counts, [])
    return counts


def say(bag, seconds):
    for second in seconds:
        data = serialise(STORED.String(data=str(second)))
        bag.write("/said", "std_msgs/msg/String", second * SECOND, data)


def test_a_run_is_read_back_by_other_readers_as_it_went(tmp_path):
    sim, bag = drive(tmp_path), tmp_path / "bag"
    sim.record(bag)
    run = frames(sim)

    assert assert_whole(bag)["/heed/decision"] == len(run)
    messages = decoded(bag)
    commands = [fields.twist for topic, fields in messages if topic == "/cmd_vel"]
    assert [(each.linear.x, each.angular.z) for each in commands] == [f.command for f in run]
    with AnyReader([bag]) as reader:
        assert reader.end_time == pytest.approx(run[-1].time * SECOND, abs=2)
        latched = {
            each.topic
            for each in reader.connections
            if each.ext.offered_qos_profiles[0].durability == QosDurability.TRANSIENT_LOCAL
        }
    assert latched == {"/tf_static", "/heed/about", "/heed/keyframe", "/heed/weights"}
    assert replayed(bag)["agreement"] == 1.0


def test_recording_changes_nothing_in_the_run_and_tells_what_made_it(tmp_path):
    drive(tmp_path)
    options = {"seed": 5, "settings": {"executive.margin": 0.2}}
    plain = Simulation.load(tmp_path / "site.yaml", **options)
    recorded = Simulation.load(tmp_path / "site.yaml", **options, record=tmp_path / "bag")
    assert frames(recorded) == frames(plain)
    with Bag(tmp_path / "bag") as bag:
        about = read_about(bag.last_before("/heed/about", 0).decode())
    assert (about.seed, about.settings.executive.margin) == (5, 0.2)


def test_takeovers_are_recorded_and_steps_after_the_end_are_not_lost(tmp_path):
    with drive(tmp_path, time_limit=1) as sim:
        sim.record(tmp_path / "bag")
        for joy in [None] * 25 + [(0.1, 0.2)] * 2 + [None, (0.1, 0.0)]:
            sim.step(joy)
    assert assert_whole(tmp_path / "bag")["/heed/decision"] == 29
    cues = [fields.kind for topic, fields in decoded(tmp_path / "bag") if topic == "/heed/lesson"]
    assert cues == ["steer", "steer", "release", "steer", "release"]


def test_steps_after_a_bag_was_moved_away_go_on_and_make_no_headless_bag(tmp_path):
    with drive(tmp_path) as sim:
        sim.record(tmp_path / "bag")
        sim.step()
        sim.close()
        (tmp_path / "bag").rename(tmp_path / "kept")
        sim.step()
    assert "the bag has gone" in sim.recording_fault
    assert not (tmp_path / "bag").exists()


@pytest.mark.parametrize("images", [False, True])
def test_images_are_kept_only_on_request(tmp_path, images):
    with Simulation.load("demo") as sim:
        sim.record(tmp_path / "bag", images=images)
        frames(sim, until=0.5)
    assert ("/camera/image_raw" in stated(tmp_path / "bag")) == images


def test_nothing_is_ever_recorded_over(tmp_path):
    with Recording(tmp_path / "bag", run="monday") as bag:
        say(bag, [1])
    (tmp_path / "empty").mkdir()
    (tmp_path / "link").symlink_to("nowhere")
    before = {path: path.read_bytes() for path in (tmp_path / "bag").iterdir()}
    for name, run in (("bag", ""), ("bag", "tuesday"), ("empty", "monday"), ("link", "")):
        with pytest.raises(InputError, match="never overwrites"):
            Recording(tmp_path / name, run=run)
    assert {path: path.read_bytes() for path in (tmp_path / "bag").iterdir()} == before
    with pytest.raises(InputError, match="does not exist"):
        Recording(tmp_path / "no" / "bag")


def test_a_recorder_that_was_killed_is_followed_by_another_in_the_same_bag(tmp_path):
    (tmp_path / "left").mkdir()
    with Recording(tmp_path / "bag", run="monday") as first:
        say(first, range(5))
        first.sync()
        left = shutil.copytree(tmp_path / "bag", tmp_path / "left" / "bag")
        say(first, [5])
    # The kill came while the next chunks were being written.
    (left / "bag_0.mcap").write_bytes((tmp_path / "bag" / "bag_0.mcap").read_bytes()[:-100])
    with Recording(left, run="monday") as second:
        assert second.end == 4 * SECOND
        say(second, [7, 8])
    assert_whole(left)
    assert [fields.data for _, fields in decoded(left)] == list("0123478")


def test_a_long_recording_goes_on_in_further_files_so_that_no_index_grows(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MOST_CHUNKS", 4)
    with Recording(tmp_path / "bag") as bag:
        say(bag, range(20))
    chunks = []
    for path in sorted((tmp_path / "bag").glob("*.mcap")):
        with path.open("rb") as file:
            chunks.append(len(make_reader(file).get_summary().chunk_indexes))
    assert chunks == [4, 4, 2]
    assert assert_whole(tmp_path / "bag") == {"/said": 20}
    assert [int(fields.data) for _, fields in decoded(tmp_path / "bag")] == [*range(20)]


def test_the_last_of_the_disk_is_left_to_the_robot(tmp_path, monkeypatch):
    told = []
    with Recording(tmp_path / "bag", tell=told.append) as bag:
        say(bag, range(3))
        monkeypatch.setattr(recording, "RESERVE", 2 * shutil.disk_usage(tmp_path).total)
        say(bag, range(3, 20))
    assert told == [bag.fault]
    assert "holds the first 3.0 s" in bag.fault
    assert assert_whole(tmp_path / "bag") == {"/said": 4}


def test_a_disk_that_takes_no_more_stops_the_recording_and_not_the_robot(tmp_path):
    drive(tmp_path)
    ran = subprocess.run(
        [*SIM, tmp_path / "site.yaml", "--record", tmp_path / "bag", "--json"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    result = json.loads(ran.stdout)
    assert (ran.returncode, result["success"]) == (1, True)
    assert ran.stderr.count("the recording has stopped") == 1
    assert 0 < assert_whole(tmp_path / "bag")["/heed/decision"] < 20 * result["time"] - 1


def test_ctrl_c_leaves_a_whole_bag(tmp_path):
    drive(tmp_path, tasks=["wait"], time_limit=10_000)
    file = tmp_path / "bag" / "bag_0.mcap"
    with subprocess.Popen([*SIM, tmp_path / "site.yaml", "--record", file.parent]) as process:
        while process.poll() is None and not (file.exists() and file.stat().st_size > 100_000):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert assert_whole(file.parent)["/heed/decision"] > 20


def test_messages_are_put_in_the_order_of_their_arrival_and_time_never_runs_back():
    queue = Queue(0, ticked=False)
    for arrived, message in ((30, "c"), (50, "e"), (10, "a"), (20, "b")):
        queue.put(arrived, message, 1)
    assert list(queue.take(35)) == [(10, "a"), (20, "b"), (30, "c")]
    queue.put(40, "d", 1)
    assert list(queue.take(60)) == [(40, "d"), (50, "e")]
    queue.put(5, "f", 1)
    queue.put(7, "g", 1)
    assert list(queue.take(8)) == [(50, "f"), (52, "g")]


def test_a_clock_that_never_comes_does_not_fill_the_memory():
    queue, image = Queue(0, ticked=True), bytes(1 << 20)
    for arrived in range(1000):
        queue.put(arrived, image, len(image))
        assert list(queue.take(arrived)) == []
    queue.tick(1000, 5)
    assert len(list(queue.take(1000))) == MOST_UNTIMED >> 20
    queue.put(1001, image, 2 * MOST_UNTIMED)
    assert len(list(queue.take(1001))) == 1


def test_messages_wait_for_a_simulators_clock_and_take_its_time():
    queue = Queue(0, ticked=True)
    queue.put(1, "latched", 1)
    assert list(queue.take(2)) == []
    queue.tick(3, 500)
    queue.tick(5, 600)
    queue.put(4, "a", 1)
    queue.put(6, "b", 1)
    assert list(queue.take(7)) == [(500, "latched"), (500, "a"), (600, "b")]
