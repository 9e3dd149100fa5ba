"""A bag as the console's source."""

import asyncio
import multiprocessing
import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bagged import header, make, odometry, scan, write_bag
from heed import InputError, Replay, Simulation
from heed.bags.inquiry import Inquiry
from heed.bags.reading.bag import Bag
from heed.bags.recording.writer import Recording
from heed.console import playback_scenes
from heed.console.playback import SHADOW, UNTOLD, BagSource
from heed.explanation import explain
from heed.geometry import Velocity
from heed.messages.about import about_message, read_about
from heed.messages.types import STORED, serialise
from heed.pages.timeline import Timeline

VERSION_1 = Path(__file__).parents[1] / "bags" / "lesson_v1"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Twelve simulated seconds, in which a person steps in once."""
    sim = Simulation.load("lesson", record=(bag := tmp_path_factory.mktemp("bags") / "bag"))
    frames = [sim.step((0.0, 0.5) if 20 <= i < 30 else None) for i in range(240)]
    sim.close()
    return bag, frames


@pytest.fixture(scope="module")
def foreign(tmp_path_factory):
    """Forty seconds of a robot that never ran Heed. Each image's one pixel tells its second."""

    def messages():
        for time in np.arange(400) / 10:
            yield "/odom", time, odometry(time, 0.1 * time)
            yield "/scan", time, scan([2.0] * 11)
            if time % 1 == 0:
                pixel = np.array([time], np.uint8)
                image = make("sensor_msgs/Image", header(time), 1, 1, "mono8", 0, 1, pixel)
                yield "/camera/image_raw", time, image

    return write_bag(tmp_path_factory.mktemp("bags") / "foreign", messages())


def shown(source, *times):
    async def snapshots():
        return [await source.snapshot(time) for time in times]

    return asyncio.run(snapshots())


def lines(scene):
    return explain(scene.record, None, guard=scene.guard, takeover=scene.takeover).lines()


def rewritten(bag, to, change):
    with Bag(bag) as old, Recording(to) as new:
        kinds = {topic.name: topic.type for topic in old.topics}
        for it in old.read(old.topics):
            if data := change(it):
                new.write(it.topic, kinds[it.topic], round(it.time * 1e9), data)
    return to


def test_any_time_in_any_order_shows_what_its_cycle_saw_decided_and_sent(recorded):
    bag, frames = recorded
    frames = random.Random(1).sample(frames, len(frames))
    snapshots = shown(BagSource(bag), *(frame.time + 0.01 for frame in frames))
    for snapshot, frame in zip(snapshots, frames, strict=True):
        scene = snapshot.scene
        assert scene.time == pytest.approx(frame.time)
        assert (scene.record.winners, scene.command) == (frame.winners, frame.command)
        assert (scene.pose, scene.mood) == (frame.cycle.percepts.pose, frame.mood)
        assert snapshot.sweep.pose.distance_to(scene.pose.position) < 0.1
        assert snapshot.troubles == []


def test_the_tasks_and_the_route_are_those_of_the_time(recorded):
    source = BagSource(recorded[0])
    snapshots = shown(source, *range(1, 12))
    assert "fetch(red)" in [task.name for task in snapshots[0].standpoint.tasks]
    routes = [it for it in snapshots if len(it.standpoint.route)]
    assert len({it.standpoint.route.tobytes() for it in routes}) > 1
    assert "red" in source.cast.objects


@pytest.mark.parametrize("time", [0.0, 1.22, 4.0, 11.9])
def test_the_explanation_is_that_of_heed_explain(recorded, time):
    (snapshot,) = shown(BagSource(recorded[0]), time)
    assert lines(snapshot.scene) == Inquiry(recorded[0]).answers(time)[""].explanation.lines()


def test_playing_on_reads_the_bag_only_now_and_then(recorded, monkeypatch):
    source, reads, read = BagSource(recorded[0]), [], Bag.read
    monkeypatch.setattr(Bag, "read", lambda *given, **how: reads.append(1) or read(*given, **how))
    shown(source, *np.arange(0, 12, 1 / 30))
    assert 0 < len(reads) < 25


def test_a_bag_from_before_standpoints_is_shown_without_one():
    (snapshot,) = shown(BagSource(VERSION_1), None)
    assert snapshot.scene.record.winners
    assert (snapshot.standpoint, snapshot.feared, snapshot.troubles) == (None, None, [UNTOLD])


def test_the_timeline_fills_in_as_the_reports_does(recorded):
    source, whole = BagSource(recorded[0]), Timeline()
    asyncio.run(source.run(lambda: None))
    for scene in Replay(recorded[0]):
        whole.add(scene)
    assert source.timeline.data() == whole.data()
    assert source.backdrop()[1]()["width"] > 1


def test_a_timeline_that_is_not_yet_full_says_so(recorded):
    async def troubles():
        source = BagSource(recorded[0])
        running = asyncio.create_task(source.run(lambda: None))
        await asyncio.sleep(0)
        before = await source.snapshot(1.0)
        await running
        return before.troubles, (await source.snapshot(1.0)).troubles

    before, after = asyncio.run(troubles())
    assert "still filling in" in before[0]
    assert after == []


def test_closing_the_console_ends_the_process_that_fills_the_timeline(recorded):
    async def cancelled():
        running = asyncio.create_task(BagSource(recorded[0]).run(lambda: None))
        await asyncio.sleep(0.05)
        (process,) = set(multiprocessing.active_children()) - others
        running.cancel()
        await asyncio.wait([running])
        return process

    others = set(multiprocessing.active_children())
    process = asyncio.run(cancelled())
    process.join(5)
    assert process.exitcode == -15


def test_a_cut_bag_is_shown_up_to_the_cut_and_says_so(recorded, tmp_path):
    data = next(recorded[0].glob("*.mcap")).read_bytes()
    (tmp_path / "cut.mcap").write_bytes(data[: len(data) * 3 // 4])
    (snapshot,) = shown(BagSource(tmp_path / "cut.mcap"), None)
    assert 0 < snapshot.scene.time < 11
    assert snapshot.scene.record
    assert any("cut off" in trouble for trouble in snapshot.troubles)


def test_where_decisions_are_damaged_the_last_whole_one_is_shown_and_named(recorded, tmp_path):
    def garbled(it):
        return it.data[:20] if it.topic == "/heed/decision" and 5.01 < it.time < 8 else it.data

    (snapshot,) = shown(BagSource(rewritten(recorded[0], tmp_path / "bag", garbled)), 7.0)
    assert snapshot.scene.pose == recorded[1][140].cycle.percepts.pose
    assert "the one at 5.00 s is shown" in snapshot.troubles[0]
    assert "did not decode" in snapshot.troubles[1]


def test_a_behaviour_that_only_the_bag_names_is_not_imported(
    recorded, tmp_path, write, monkeypatch
):
    monkeypatch.syspath_prepend(write("named_by_bag.py", "leaf = None").parent)
    schemas = "schemas: {wait: {behaviour: named_by_bag.leaf, claims: [forward]}}"
    files = ("site.yaml", "tasks: [wait]"), ("mine.yaml", schemas)

    def naming(it):
        if it.topic != "/heed/about":
            return it.data
        return serialise(about_message(STORED, replace(read_about(it.decode()), files=files)))

    bag = rewritten(recorded[0], tmp_path / "bag", naming)
    assert shown(BagSource(bag), 1.0)[0].scene.record
    with pytest.raises(InputError, match="on the word of a bag"):
        BagSource(bag, tasks=["wait"])
    assert "named_by_bag" not in sys.modules


def test_a_foreign_bag_is_shown_in_shadow_with_the_image_before(foreign):
    source = BagSource(foreign)
    later, earlier = shown(source, 6.7, 3.2)
    assert source.title == "foreign (in shadow)"
    assert later.troubles[0] == SHADOW
    assert (later.scene.pose.x, earlier.scene.pose.x) == pytest.approx((0.67, 0.32), abs=0.02)
    assert (later.exposure.image.data[0], earlier.exposure.image.data[0]) == (6, 3)
    assert lines(earlier.scene) == Inquiry(foreign).answers(3.2)[""].explanation.lines()


def test_a_shadow_runs_the_tasks_that_it_is_given(foreign):
    (snapshot,) = shown(BagSource(foreign, tasks=["look_around"]), 2.0)
    assert "look_around" in snapshot.scene.record.winners.values()


def test_a_shadow_too_long_to_keep_begins_anew_after_a_leap(foreign, monkeypatch):
    monkeypatch.setattr(playback_scenes, "KEPT", 100)
    times = 35.0, 36.0, 24.0, 2.0
    snapshots = shown(BagSource(foreign), *times)
    assert [it.scene.time for it in snapshots] == pytest.approx(times, abs=0.051)
    began = [[it for it in each.troubles if "began at" in it] for each in snapshots]
    assert ["15.0 s" in began[0][0], "4.0 s" in began[2][0]] == [True, True]
    assert (began[1], began[3]) == (began[0], [])
    assert lines(snapshots[0].scene) == Inquiry(foreign).answers(35.0)[""].explanation.lines()


def test_a_bag_takes_no_orders_and_cannot_be_driven(recorded):
    source = BagSource(recorded[0])
    assert (source.orders, source.lesson) == ({}, None)
    with pytest.raises(InputError, match="cannot be driven"):
        source.drive(Velocity(0.1, 0.0), teach=False)


def test_a_real_image_comes_with_its_lens_and_what_was_seen_in_it(field_data, write):
    scenario = write("s.yaml", "{markers: 5x5_1000, objects: {a: {marker: 103}}}")
    source = BagSource(field_data / "bags/ros1_aruco", scenario=str(scenario))
    before, after = shown(source, 0.4, 0.8)
    assert before.exposure is None
    assert after.exposure.lens.width == 1280
    assert "marker 103" in [seen.detector for seen in after.exposure.view.sightings]
