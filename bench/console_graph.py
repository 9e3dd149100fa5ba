"""How many frames a second the console draws with 200 nodes in working memory.

`heed console` simulates 28 fetches in the flat, and headless Chromium, with no GPU, shows the whole
page at a laptop's size. A frame counts if it came over the socket and the graph was then drawn;
two that come before one drawing count once. The simulator runs at twice real time, since at 20
decisions a second it would have no 30 frames to give. The graph is measured as it opens, with all
of it unfolded, and with all of it in view. The page asks for an explanation each second,
as it does for a user. Simulator, server and browser share the machine, so the figure is that of all
three together; the simulator gives 40 frames a second at most.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from bench.console import chromium, console
from heed.shipped import shipped

TARGET = 30
"""Frames a second."""
SPEED = 2
SETTLING = 1000
"""ms for the graph to glide into place."""
COUNTER = """
window.counts = { received: 0, drawn: 0 };
let fresh = false;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    window.socket = this;
    this.addEventListener("message", ({ data }) => {
      if (!data.includes('"activations"')) return;
      counts.received++;
      fresh = true;
    });
  }
};
const { transform } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.transform = function (...matrix) {
  if (fresh && this.canvas.closest(".graph")) [counts.drawn, fresh] = [counts.drawn + 1, false];
  transform.apply(this, matrix);
};
"""


def scenario(fetches: int) -> dict[str, object]:
    """Return so many fetches, of 7 nodes each, of things that lie in rows in the flat's study."""
    spots = {f"cup{i}": [7.0 + 0.2 * (i % 6), 1.0 + 0.2 * (i // 6 % 6)] for i in range(fetches)}
    return {
        "map": str(shipped("maps")["flat"]),
        "robot": "waffle_pi",
        "start": [1.0, 0.9, 0.0],
        "places": {"home": [1.0, 0.9]},
        "objects": {name: {"at": at, "known": True} for name, at in spots.items()},
        "tasks": [f"fetch({name})" for name in spots],
        "time_limit": 3600,
    }


@contextmanager
def simulated(fetches: int) -> Iterator[str]:
    """Yield the address of a console that simulates so many fetches."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "fetches.yaml")).write_text(json.dumps(scenario(fetches)))
        with console(file) as address:
            yield address


def measure(page: Page, view: str, seconds: float) -> None:
    page.wait_for_timeout(SETTLING)
    reading = "({ ...counts, seconds: performance.now() / 1000 })"
    before = page.evaluate(reading)
    page.wait_for_timeout(1000 * seconds)
    passed = {key: value - before[key] for key, value in page.evaluate(reading).items()}
    received, drawn = (passed[key] / passed["seconds"] for key in ("received", "drawn"))
    nodes = page.locator(".graph .targets button:not([title])").count()
    print(
        f"{view:<18} {nodes:>4} nodes laid out, {received:4.1f} frames a second received, "
        f"{drawn:4.1f} drawn (target {TARGET})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fetches", type=int, default=28, help="4 or more; 28 make 203 nodes")
    parser.add_argument("--seconds", type=float, default=10, help="for each view")
    options = parser.parse_args()
    with simulated(options.fetches) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.add_init_script(COUNTER)
        page.goto(address)
        page.get_by_text("Unfold all").wait_for()
        order = {"id": 0, "ask": "order", "name": "speed", "arguments": {"factor": SPEED}}
        page.evaluate("text => socket.send(text)", json.dumps(order))
        measure(page, "folded", options.seconds)
        page.get_by_text("Unfold all").click()
        measure(page, "unfolded", options.seconds)
        page.get_by_role("button", name="Fit the graph").click()
        measure(page, "unfolded, in view", options.seconds)


if __name__ == "__main__":
    main()
