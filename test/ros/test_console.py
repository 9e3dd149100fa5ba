"""The console on a robot that runs over DDS."""

import asyncio
import os
import re
import signal
import sys
import threading
import time
from importlib.util import find_spec

import aiohttp
import pytest

from heed.ros import topics
from heed.ros.console.tape import Heard, Tape
from heed.teaching.course import Course
from ros.test_joypad import LEFT, RIGHT, WITHOUT_TORCH, Room
from ros.test_mission import ROBOT


def address(graph, process):
    graph.until(lambda: "token=" in process.output, "the console's address")
    return re.search(r"http://\S+", process.output)[0]


class Tab:
    """A page's socket, on a thread of its own while the test passes messages."""

    def __init__(self, graph, url):
        self._graph, self._loop = graph, asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._replies, self._asked, self.stick = {}, 0, None
        self._run(self._open(url.replace("/?", "/socket?")))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def ask(self, ask, **fields):
        return self.reply(self.send(ask, **fields))

    def send(self, ask, **fields):
        number = self._asked = self._asked + 1
        self._run(self._socket.send_json({"id": number, "ask": ask, **fields}))
        return number

    def reply(self, number):
        self._graph.until(lambda: number in self._replies, f"the reply to request {number}", 90)
        return self._replies.pop(number)

    def order(self, name, **arguments):
        reply = self.ask("order", name=name, arguments=arguments)
        return reply.get("text") or f"refused: {reply['error']}"

    def see(self, condition, what):
        deadline = time.monotonic() + 60
        while not condition(frame := self.ask("frame")):
            assert time.monotonic() < deadline, f"never saw {what}: {frame['troubles']}"
        return frame

    def let_go(self):
        self.stick = None
        self.ask("release")

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    async def _open(self, url):
        self._session = aiohttp.ClientSession()
        self._socket = await self._session.ws_connect(url)
        self._tasks = [asyncio.create_task(each) for each in (self._read(), self._drive())]

    async def _close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._session.close()

    async def _read(self):
        async for message in self._socket:
            self._replies[message.json()["id"]] = message.json()

    async def _drive(self):
        while True:
            if "error" in self._replies.pop(0, {}):  # A stall lost the controls: take hold anew.
                await self._socket.send_json({"id": -1, "ask": "release", "lost": True})
            if self.stick:
                await self._socket.send_json({"id": 0, "ask": "drive", **self.stick})
            await asyncio.sleep(0.05)


@pytest.fixture
def room(graph, write, monkeypatch):
    return Room(graph, write, monkeypatch)


def troubled(frame, words):
    return any(words in trouble for trouble in frame["troubles"])


def test_a_browser_watches_a_mission_that_runs_over_dds(graph, browser):
    from playwright.sync_api import expect

    url = address(graph, graph.start("console", port=0))
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.goto(url)
        expect(page.locator("#troubles")).to_contain_text("no executive", timeout=30_000)
        for name in ROBOT:
            graph.start(name, scenario="demo", use_sim_time=True)
        expect(page.locator("#title")).to_contain_text("demo", timeout=30_000)
        graph.start("sim", scenario="demo", speed=15)
        task = page.locator("#tasks li", has_text="fetch(red)")
        expect(task).to_have_class("running", timeout=30_000)
        expect(page.locator("#camera-card")).to_be_visible(timeout=30_000)
        holders = page.get_by_role("list", name="Who holds each resource")
        expect(holders).to_contain_text("drive(home)", timeout=240_000)
        expect(task).to_have_class("done", timeout=240_000)
    assert faults == []


def test_orders_outlive_the_page_and_the_console_outlives_the_executive(graph, room):
    command = [sys.executable, "-m", "heed", "console", "--port", "0", "--no-browser"]
    console = graph.run("console", [*command, "--namespace", graph.namespace])
    url = address(graph, console)
    with Tab(graph, url) as tab:
        tab.see(lambda frame: troubled(frame, "no executive"), "its absence")
        early = tab.send("order", name="start", arguments={"task": "right"})
        assert tab.order("estop", engaged=True) == "stopped"
        assert "a stop overtook" in tab.reply(early)["error"]
        assert tab.order("estop", engaged=False) == "released"
        executive = room.start("executive")
        before = tab.see(lambda frame: frame["winners"] and frame["tasks"], "a decision")
        assert "left" in tab.ask("hello")["schemas"]
        assert tab.order("stop", task="left") == "stopped left"
        assert "Did you mean 'left'" in tab.order("start", task="lefd")
        assert tab.order("estop", engaged=True) == "stopped"
        tab.see(lambda frame: frame["stopped"] and frame["winners"]["turn"] == "right", "the stop")
        past = tab.ask("frame", at=before["time"])
        assert (past["winners"]["turn"], past["stopped"]) == ("left", False)
        assert tab.order("estop", engaged=False) == "released"
        assert "none can be heard" in tab.ask("drive", forward=1.0, turn=0.0)["error"]

        executive.end(signal.SIGKILL)
        tab.see(lambda frame: troubled(frame, "executive has been silent"), "its death")
        room.start("executive")
        tab.see(lambda frame: frame["winners"] and not frame["troubles"], "its return")
        for x in (1, 2):
            assert tab.order("goto", x=x, y=0) == f'started goto("{x}.00, 0.00")'
        assert tab.order("stop") == 'stopped left, right, goto("2.00, 0.00")'
        assert tab.order("start", task="right") == "started right"
    assert console.end() == 0
    room.choose("right")


def test_a_killed_console_stops_the_robot_at_once_and_nothing_resumes(graph, room):
    room.start("executive")
    room.start("joypad", program=WITHOUT_TORCH)
    console, states = graph.start("console", port=0), graph.record(topics.GUARD_STATE)
    overrides, remotes = room.hand.overrides, graph.record(topics.REMOTE)
    room.choose("left")
    with Tab(graph, address(graph, console)) as tab:
        tab.stick = {"forward": 0.0, "turn": -0.5}
        graph.until(lambda: states and states[-1].overridden and states[-1].turn < 0, "the turn")
        room.hand.grab("drive", **LEFT)
        graph.until(lambda: states[-1].turn > 0, "the pad's turn")
        overrides.clear()
        graph.idle(0.3)
        assert all(override.turn >= 0 for override in overrides)
        room.hand.let_go()
        tab.let_go()
        tab.stick = {"forward": 0.0, "turn": -0.5}
        graph.until(lambda: states[-1].overridden and states[-1].turn < 0, "the second turn")
        heard = len(remotes)
        graph.until(lambda: len(remotes) > heard and overrides[-1].turn, "a fresh command")
        killed, console.watched = time.monotonic(), False
        os.kill(console.pid, signal.SIGKILL)
        graph.until(lambda: overrides[-1].turn == 0, "the stop")
        assert time.monotonic() - killed < 0.3
    graph.idle(0.8)
    assert (states[-1].overridden, states[-1].forward, states[-1].turn) == (True, 0, 0)


@pytest.mark.skipif(not find_spec("torch"), reason="needs `make teach`")
def test_a_lesson_from_the_page_is_put_in_words_undone_and_kept(graph, room, tmp_path):
    weights = tmp_path / "taught.yaml"
    room.start("executive", weights=weights)
    room.start("joypad", weights=weights, reads_pad=False)
    with Tab(graph, address(graph, graph.start("console", port=0))) as tab:
        tab.see(lambda frame: frame["winners"] and frame["lesson"]["file"], "the tutor")
        assert tab.order("goto", x=1, y=0).startswith("started")
        tab.stick = RIGHT | {"teach": True}
        tab.see(lambda frame: "stopped" in [t["status"] for t in frame["tasks"]], "the click end")
        tab.see(lambda frame: frame["lesson"]["changes"], "the weights move")
        tab.let_go()
        lesson = tab.see(lambda frame: frame["lesson"]["can_undo"], "the lesson")["lesson"]
        assert re.match(r"right is preferred \S+ over left", lesson["learned"][0])
        room.choose("right")
        assert tab.order("undo") == "undid this lesson"
        room.choose("left")
        assert "learned to prefer right" in tab.order("prefer", node="right")
        assert tab.order("keep") == "kept this lesson"
        tab.see(lambda f: f["lesson"]["learned"] and not f["lesson"]["can_undo"], "it kept")
    assert len(Course.load(weights).takeovers) == 1


def test_a_tape_stays_within_its_size_and_keeps_what_was_latched():
    tape = Tape(100_000)
    tape.add(keyframe := Heard(topics.KEYFRAME, 0.0, b""))
    for second in range(1, 1001):
        tape.add(Heard(topics.DECISION, float(second), bytes(800)))
    assert 90 <= len(tape.between([topics.DECISION], 0, 1000)) <= 101
    assert tape.last(topics.KEYFRAME, 1000) is keyframe
    assert tape.last(topics.DECISION, 990.5).time == 990
