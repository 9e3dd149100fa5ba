import asyncio
import base64
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from heed.console.line import LONGEST_REQUEST, MOST_UNANSWERED
from heed.console.pictures import LONGEST_SIDE, picture
from heed.console.source import Exposure, Snapshot
from heed.executive.record import Record
from heed.executive.weights import Key, Weights
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Sweep
from heed.readings import Image
from heed.scene import Scene
from heed.sim.simulation import Simulation
from served import Witness, in_a_loop, served

# These go by the wall clock, and a busy machine may hold up any process for 0.25 s.
pytestmark = pytest.mark.flaky(reruns=2)


@pytest.fixture(scope="module")
def sighted():
    """The lesson's first decision on which the robot sees something, and what its camera saw."""
    simulation = Simulation.load("lesson")
    while True:
        frame = simulation.step()
        view = frame.cycle.percepts and frame.cycle.percepts.view
        if view and view.sightings:
            break
    camera = simulation.physics.camera
    pixels = camera.render(frame.pose)
    image = Image(frame.time, "rgb8", pixels, pixels.shape[1], pixels.shape[0])
    scene = Scene(frame.time, Record.of(frame.cycle.decision), frame.pose)
    return Snapshot(scene, exposure=Exposure(image, camera.intrinsics, view)), camera.profile


@in_a_loop
async def test_the_graph_and_the_picture_are_sent_only_to_a_page_that_lacks_them(sighted):
    record = sighted[0].scene.record
    async with served(Witness(sighted[0])) as console:
        tab = await console.tab()
        first = await tab.ask("frame")
        second = await tab.ask("frame", shape=first["shape"], image=first["image"])
    assert first.keys() - second.keys() == {"graph", "picture"}
    names = [node["name"] for node in first["graph"]["nodes"]]
    assert dict(zip(names, first["activations"], strict=True)) == dict(record.activations)
    edges = zip(first["graph"]["edges"], first["open"], strict=True)
    assert [
        (names[e["parent"]], names[e["child"]], e["weight"], o) for e, o in edges
    ] == record.edges


@in_a_loop
async def test_weights_are_shown_as_taught_beside_the_written_ones(sighted):
    source = Witness(sighted[0])
    scene, record = source.shown.scene, source.shown.scene.record
    edge, feed = record.outline.edges[0], record.outline.inputs[0]
    added = Key(feed.key.node, "inhibitors", "emotion.fear")
    weights = Weights(1, {edge.key: 2.0, feed.key: 3.0}, {added: 0.5})
    grounds = replace(record.grounds, blueprint=replace(record.grounds.blueprint, weights=weights))
    async with served(source) as console:
        tab = await console.tab()
        shape = (await tab.ask("frame"))["shape"]
        source.shown = Snapshot(replace(scene, record=replace(record, grounds=grounds)))
        graph = (await tab.ask("frame", shape=shape))["graph"]
    assert graph["edges"][0]["weight"] == 2 * graph["edges"][0]["written"] == 2 * edge.written
    inputs = next(node["inputs"] for node in graph["nodes"] if node["name"] == feed.key.node)
    assert (inputs[0]["weight"], inputs[0]["written"]) == (3 * feed.written, feed.written)
    assert inputs[-1] == {
        "kind": "inhibitors",
        "signal": added.source,
        "weight": 0.5,
        "written": None,
    }


@in_a_loop
async def test_a_scan_is_sent_in_the_map_and_what_is_not_finite_as_null():
    sweep = Sweep(
        Pose(1, 2, math.pi / 2), (0, 0), np.array([[3, 0], [np.nan, 0]]), np.empty((0, 2))
    )
    scene = Scene(0.0, pose=Pose(math.nan, 0, 0), command=Velocity(math.inf, np.float32(1)))
    async with served(Witness(Snapshot(scene, sweep=sweep))) as console:
        frame = await (await console.tab()).ask("frame")
    assert frame["scan"] == [1, 5, None, None]
    assert (frame["pose"], frame["command"]) == ([None, 0, 0], [None, 1])


@pytest.mark.parametrize("calibrated", [True, False])
def test_each_box_lies_on_the_colour_that_was_detected(sighted, calibrated):
    exposure, profile = sighted[0].exposure, sighted[1]
    shown = picture(exposure if calibrated else exposure._replace(lens=None), profile)
    jpeg = np.frombuffer(base64.b64decode(shown["url"].partition(",")[2]), np.uint8)
    pixels = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert pixels.shape[1] == shown["width"] <= LONGEST_SIDE
    assert len(shown["boxes"]) == len(exposure.view.sightings)
    for box in shown["boxes"]:
        middle = pixels[round(box["y"] + box["height"] / 2), round(box["x"] + box["width"] / 2)]
        assert box["label"].startswith(("blue", "green", "red")[middle.argmax()])
        assert np.ptp(middle) > 60


def test_an_image_that_cannot_be_read_is_no_picture():
    assert (
        picture(Exposure(Image(0, "compressed", np.zeros(9, np.uint8)), None, None), None) is None
    )


@in_a_loop
async def test_viewers_share_each_frame_and_none_is_packed_for_nobody():
    source = Witness()
    async with served(source) as console:
        tabs = [await console.tab() for _ in range(8)]
        await asyncio.sleep(0.05)
        assert source.looks == 0
        for _ in range(5):
            await asyncio.gather(*(tab.ask("frame") for tab in tabs))
    assert 5 <= source.looks <= 15


@in_a_loop
async def test_a_viewer_that_never_reads_slows_neither_the_source_nor_the_others():
    source = Witness(Snapshot(Scene(0.0), troubles=["heavy " * 40_000]))
    async with served(source) as console:
        deaf, tab = await console.socket(), await console.tab()
        for number in range(100):
            await deaf.send_json({"id": number, "ask": "frame"})
        await asyncio.sleep(0.7)  # until the buffers on the way are full
        before, frames = source.ticks, 0
        while source.ticks < before + 50:
            frames += "time" in await tab.ask("frame")
        assert 10 <= frames <= 40, "at 45 a second, 50 ticks that are not held up take about 24"

        async def go_on_asking():
            for number in range(8 * MOST_UNANSWERED):
                await deaf.send_json({"id": number, "ask": "frame"})
                await asyncio.sleep(0.002)

        with pytest.raises(ConnectionError):
            await go_on_asking()


@in_a_loop
async def test_history_starts_afresh_when_time_does():
    source = Witness()
    async with served(source) as console:
        tab = await console.tab()
        wholes = [(await tab.ask("history", since=since))["whole"] for since in (0, 1)]
        source.run_number += 1
        assert [*wholes, (await tab.ask("history", since=1))["whole"]] == [True, False, True]


BAD = [
    ("dance", {}, "dance"),
    ("drive", {"forward": 1.5, "turn": 0}, "forward"),
    ("drive", {"forward": math.nan, "turn": 0}, "forward"),
    ("drive", {"forward": "1", "turn": 0}, "forward"),
    ("drive", {"forward": 1}, "turn"),
    ("frame", {"at": math.inf}, "at"),
    ("explain", {}, "no decision"),
    ("order", {"name": "got"}, "Did you mean 'goto'?"),
    ("order", {"name": "goto", "arguments": {"x": 1}}, "'y'"),
    ("order", {"name": "goto", "arguments": {"x": 1, "y": "2"}}, "y"),
    ("order", {"name": "goto", "arguments": {"x": 1, "y": 1e300}}, "y"),
    ("order", {"name": "goto", "arguments": {"x": 1, "y": 1, "z": 1}}, "'z'"),
    ("order", {"name": "estop", "arguments": {"engaged": 0}}, "engaged"),
    ("order", {"name": "estop", "arguments": {"engaged": None}}, "engaged"),
]


@in_a_loop
async def test_a_bad_request_is_refused_with_its_fault_and_reaches_no_robot():
    source = Witness()
    async with served(source) as console:
        tab = await console.tab()
        for ask, fields, fault in BAD:
            assert fault in (error := (await tab.ask(ask, **fields))["error"])
            assert "failed" not in error
        for text in ("", "{", "[]", "null", "[" * 2000, '{"id": [], "ask": []}'):
            assert "failed" not in (await tab.send_text(text))["error"]
        await tab.socket.send_str(" " * (LONGEST_REQUEST + 1))
        await tab.reading
    assert source.told == []
