"""A scripted person at the console, who looks at the map and presses real keys.

It goes by the frames that the page shows and never by the wall clock, so a slow machine only
makes it slower.
"""

import json
import math
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from playwright.sync_api import Page, Route

Frame: TypeAlias = dict[str, Any]

PATIENCE = 90.0
"""s of the wall clock, after which what is waited for is taken never to come."""
AIMED, ROUGHLY = 0.25, 0.7
"""rad off the target, within which the person stops turning, and starts to go ahead."""

_WATCH = """
const { prototype } = (await import("./site.js")).SiteView;
const { show } = prototype;
prototype.show = function (frame) {
    show.call(this, frame);
    const { graph, picture, scan, signals, ...rest } = frame;
    window.shown = rest;
};
"""
_GLANCE = "() => new Promise((wake) => setTimeout(() => wake(JSON.stringify(window.shown)), 30))"


class KeyboardTeacher:
    def __init__(self, page: Page, url: str) -> None:
        """Open the console, and wait until it shows something."""
        self.page = page
        page.route("**/console/console.js", self._watch_first)
        page.goto(url)
        self.until(lambda _: True)

    def frames(self) -> Iterator[Frame]:
        """Yield what the map shows, at each glance."""
        deadline, frame = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline:
            if shown := self.page.evaluate(_GLANCE):
                yield (frame := json.loads(shown))
        raise TimeoutError(f"the page went on showing {frame}")

    def until(self, holds: Callable[[Frame], object]) -> Frame:
        return next(filter(holds, self.frames()))

    def steer_towards(self, name: str, seconds: float) -> Iterator[Frame]:
        """Steer at an object for so many simulated seconds and let go. Yields at each glance."""
        keyboard, down, steered, then = self.page.keyboard, set[str](), 0.0, math.inf
        keyboard.down("Shift")
        for frame in self.frames():
            has_wheels = frame["driver"] == "you"
            steered += max(frame["time"] - then, 0) * has_wheels
            then = frame["time"]
            if steered >= seconds:
                break
            wanted = _keys_towards(frame, name)
            for key in down - wanted:
                keyboard.up(key)
            for key in wanted - down:
                keyboard.down(key)
            down = wanted
            if not has_wheels and self.page.locator("#controls .down").count() == 0:
                for key in down:  # The controls were lost, and must be taken hold of anew.
                    keyboard.up(key)
                down = set()
            yield frame
        for key in ("Shift", *down):
            keyboard.up(key)

    def press(self, button: str) -> None:
        self.page.get_by_role("button", name=button, exact=True).click()

    def run_again(self) -> Frame:
        """Return the first frame that is seen of the new run."""
        run = next(self.frames())["run"]
        self.press("Run again")
        return self.until(lambda frame: frame["run"] != run)

    @staticmethod
    def _watch_first(route: Route) -> None:
        """Look over the map's shoulder from before its first frame, which may be its only one."""
        route.fulfill(response=(script := route.fetch()), body=_WATCH + script.text())


def _keys_towards(frame: Frame, name: str) -> set[str]:
    x, y, yaw = frame["pose"]
    east, north = next(each["at"] for each in frame["objects"] if each["name"] == name)
    error = math.remainder(math.atan2(north - y, east - x) - yaw, math.tau)
    reasons = {"KeyW": abs(error) < ROUGHLY, "KeyA": error > AIMED, "KeyD": error < -AIMED}
    return {key for key, wanted in reasons.items() if wanted}
