"""Driving, teaching and the map, in a browser, against the simulator."""

import asyncio
import json
import math
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from bench.keyboard_teacher import KeyboardTeacher
from playwright.sync_api import expect

from heed.console.server import serve
from heed.console.simulator import SimulatorSource

# These go by the wall clock, and a busy machine may hold up any process for 0.25 s.
pytestmark = pytest.mark.flaky(reruns=2)
PAD = """
window.pad = { index: 0, mapping: "standard", axes: [0, 0, 0, 0] };
pad.buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
navigator.getGamepads = () => [window.pad, null];
"""
A_WHILE = 400
"""Milliseconds in which a page that was going to drive would have said so eight times."""


class Visit(KeyboardTeacher):
    """Also notes what the page asks of the server."""

    def __init__(self, page, url):
        self.asked = []
        page.on("websocket", lambda socket: socket.on("framesent", self._note))
        super().__init__(page, url)

    def _note(self, text):
        if (request := json.loads(text))["ask"] in ("drive", "release", "order"):
            self.asked.append(request)

    def hold(self, *keys):
        for key in keys:
            self.page.keyboard.down(key)

    def drive_ahead(self):
        self.hold("Shift", "KeyW")
        for frame in self.frames():
            if frame["driver"] == "you" and frame["command"][0] > 0:
                return
            if not self.page.locator("#controls .down").count():  # lost in a stall
                self.page.keyboard.up("KeyW")
                self.hold("KeyW")

    def assert_silent(self):
        """Nothing more is asked, of what was done since `asked` was cleared."""
        self.page.wait_for_timeout(A_WHILE)
        assert self.asked == []

    def centre(self, name):
        box = self.page.get_by_role("button", name=f"Move {name}").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def pixel(self, x, y):
        """Where a place is drawn, going by red at (1.4, 0.8) and blue at (5.4, 2.6)."""
        red, blue = self.centre("red"), self.centre("blue")
        scale = (blue[0] - red[0]) / 4
        return red[0] + (x - 1.4) * scale, red[1] - (y - 0.8) * scale

    def drag(self, start, stop):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*stop, steps=3)
        self.page.mouse.up()


@pytest.fixture
def source():
    return SimulatorSource("lesson")


@pytest.fixture
def url(source, page, monkeypatch):
    monkeypatch.setattr("bench.keyboard_teacher.PATIENCE", 15)
    ready = queue.Queue()

    async def serving():
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        with suppress(asyncio.CancelledError):
            await serve(source, port=0, on_ready=lambda url: ready.put((url, loop, task)))

    thread = threading.Thread(target=lambda: asyncio.run(serving()))
    thread.start()
    url, loop, task = ready.get(timeout=30)
    yield url
    page.close()
    loop.call_soon_threadsafe(task.cancel)
    thread.join()


@pytest.fixture
def teaching(page, tmp_path):
    pytest.importorskip("torch")
    command = [sys.executable, "-m", "heed", "teach", "lesson", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        page.close()
        server.terminate()


def is_held(frame):
    return frame["takeover"] and frame["driver"] is None and frame["command"] == [0, 0]


def where(frame, name):
    return next(each["at"] for each in frame["truth"]["objects"] if each["name"] == name)


def test_blue_before_red_is_taught_by_keyboard_obeyed_and_undone(page, teaching, tmp_path):
    teacher = KeyboardTeacher(page, teaching)

    def first_taken():
        teacher.run_again()
        page.get_by_label("Speed of the simulator").select_option("8")
        taken = teacher.until(lambda frame: frame["holding"])["holding"][0]
        page.get_by_label("Speed of the simulator").select_option("0")
        return taken

    # A stall of the machine loses the controls and that takeover, so a person would try again.
    for _ in range(4):
        list(teacher.steer_towards("blue", seconds=4))
        if teacher.run_again()["lesson"]["seconds"] > 2:
            break
    expect(page.locator("#lesson .learned").first).to_contain_text("fetch(blue) is preferred")
    expect(page.locator("#lesson .weights")).to_contain_text("fetch(blue)")
    assert first_taken() == "blue"
    assert "fetch(blue)" in (tmp_path / "taught.yaml").read_text()

    teacher.press("Undo")
    teacher.until(lambda frame: not frame["lesson"]["changes"])
    assert first_taken() == "red"


def test_keys_drive_only_under_shift_outside_fields_and_ramp_up(page, url):
    visit = Visit(page, url)
    page.keyboard.press("KeyW")
    page.get_by_label("Task to start").press("Shift+KeyW")
    page.locator(".timeline [tabindex='0']").first.press("Shift+ArrowUp")
    visit.assert_silent()

    visit.drive_ahead()
    visit.until(lambda _: visit.asked[-1].get("forward") == 1)
    assert 0 < next(filter(None, (each["forward"] for each in visit.asked))) <= 0.25
    page.keyboard.up("Shift")
    visit.until(lambda frame: not frame["takeover"])


def test_a_lost_focus_holds_the_robot_and_a_key_still_down_does_not_drive_again(page, url):
    visit = Visit(page, url)
    visit.drive_ahead()
    page.evaluate("document.body.appendChild(document.createElement('iframe')).focus()")
    visit.until(is_held)
    assert visit.asked[-1].items() >= {"ask": "release", "lost": True}.items()

    visit.asked.clear()
    page.evaluate("window.focus(); document.querySelector('iframe').remove()")
    visit.hold("KeyW", "KeyW")  # the keyboard's repeats
    page.keyboard.up("Shift")
    visit.assert_silent()
    visit.press("Hand back")
    visit.until(lambda frame: not frame["takeover"])


def test_keys_that_are_still_down_after_a_stall_do_not_drive_again(page, url):
    visit = Visit(page, url)
    visit.drive_ahead()
    page.evaluate("for (const end = performance.now() + 400; performance.now() < end; );")
    expect(page.locator("#controls")).to_contain_text("take hold again")
    visit.until(is_held)
    visit.asked.clear()
    visit.hold("KeyW")
    visit.assert_silent()


def test_another_viewer_cannot_drive_and_sees_a_closed_tab_let_go(page, url, browser, source):
    watcher, driver = Visit(page, url), Visit(browser.new_page(), url)
    driver.drive_ahead()
    expect(page.locator("#controls")).to_contain_text("Another viewer is driving")
    watcher.hold("Shift", "KeyA")
    watcher.assert_silent()

    driver.page.close()
    soon = source.timeline.end + 0.3
    watcher.until(lambda frame: frame["time"] > soon and is_held(frame))
    watcher.assert_silent()
    with ThreadPoolExecutor() as aside:  # Playwright holds this thread's event loop.
        scene = aside.submit(asyncio.run, source.snapshot(soon)).result().scene
    assert scene.command == (0, 0)


def test_a_gamepad_drives_under_a_bumper_and_unplugging_it_holds_the_robot(page, url):
    page.add_init_script(PAD)
    visit = Visit(page, url)
    page.evaluate("pad.axes = [0.1, -0.1]")
    visit.assert_silent()
    page.evaluate("pad.axes[1] = -1; pad.buttons[5].pressed = true")
    visit.until(lambda frame: frame["driver"] == "you")
    assert visit.asked[0].items() >= {"forward": 1, "turn": 0, "teach": False}.items()

    page.evaluate("window.unplugged = pad; pad = null")
    visit.until(is_held)
    visit.asked.clear()
    page.evaluate("pad = unplugged")
    visit.assert_silent()
    page.evaluate("pad.buttons[1].pressed = true")
    visit.until(lambda frame: frame["stopped"])


def test_the_stick_on_the_screen_drives_while_it_is_dragged(page, url):
    visit = Visit(page, url)
    page.locator("#controls .stick").hover()
    box = page.locator("#controls .stick").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2)
    visit.until(lambda frame: frame["driver"] == "you" and frame["command"][1] > 0.5)
    page.mouse.up()
    visit.until(lambda frame: not frame["takeover"])


def test_things_are_moved_by_mouse_and_keys_and_a_click_sends_the_robot(page, url, source):
    source.speed = 0.0
    visit = Visit(page, url)
    goal = visit.pixel(3.4, 2.6)
    visit.drag(visit.centre("blue"), visit.pixel(4.8, 2.6))
    visit.until(lambda frame: math.dist(where(frame, "blue"), (4.8, 2.6)) < 0.1)
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        page.get_by_role("button", name="Move red").press(key)
    visit.until(lambda frame: math.dist(where(frame, "red"), (1.4, 1.0)) < 0.01)
    assert [each["name"] for each in visit.asked] == ["move_object", "move_object"]

    page.mouse.click(*goal)
    page.get_by_label("Speed of the simulator").select_option("2")
    visit.until(lambda frame: math.dist(frame["pose"][:2], (3.4, 2.6)) < 0.35)


def test_a_real_robot_is_sent_only_by_go_here_and_never_from_the_past(page, url, source):
    source.kind = "robot"
    visit, go = Visit(page, url), page.get_by_role("button", name="Go here")
    goal = visit.pixel(3.4, 2.6)
    page.mouse.dblclick(*goal)
    expect(go).to_be_focused()
    page.keyboard.press("p")
    visit.until(lambda frame: not frame["live"])
    page.mouse.click(*goal)
    expect(go).to_be_hidden()
    page.keyboard.press("l")
    visit.until(lambda frame: frame["live"])
    visit.drag(goal, (goal[0] + 30, goal[1]))
    expect(go).to_be_hidden()
    visit.assert_silent()

    page.mouse.click(goal[0] + 30, goal[1])
    page.keyboard.press("Enter")
    visit.until(lambda frame: any(task["name"].startswith("goto") for task in frame["tasks"]))
    (order,) = visit.asked
    assert order["arguments"] == pytest.approx({"x": 3.4, "y": 2.6}, abs=0.1)
