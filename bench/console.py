"""How soon the console shows an hour's bag, and how quickly it then follows the cursor.

The bag is that of `bench.replay`. Chromium is already running, as a person's browser is. The wall
clock runs from the start of `heed console BAG` until the page has painted its first frame. A second
viewer then asks for frames at random times, while the timeline is still filling in, and times each
round trip. The timeline is full once the server's history reaches the bag's end.
"""

import argparse
import asyncio
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import numpy as np
from playwright.sync_api import Browser, sync_playwright

from bench.replay import apart, record

PAINTED = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
LEAPS = 100
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def console(source: Path) -> Iterator[str]:
    """Run `heed console` on a bag or a scenario, and yield its address."""
    command = [sys.executable, "-m", "heed", "console", str(source), "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip() or sys.exit("The console did not start.")
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    program = next(filter(None, map(shutil.which, BROWSERS)), None) or sys.exit("Needs Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


def opening(browser: Browser, bag: Path) -> tuple[float, float]:
    """Return the seconds until the address is printed, and until the page is drawn."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
        began = time.perf_counter()
        with console(bag) as url:
            listening = time.perf_counter() - began
            page.goto(url, wait_until="commit")
            page.wait_for_function("() => document.body?.ariaBusy === 'false'")
            page.evaluate(PAINTED)
            return listening, time.perf_counter() - began


async def scrubbing(url: str) -> tuple[list[float], float]:
    """Return the seconds that each leap took, and those until the timeline was full."""
    began, leaps, chance = time.perf_counter(), [], random.Random(0)
    origin, _, query = url.partition("/?")
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"{origin}/socket?{query}", origin=origin, max_msg_size=0) as socket,
    ):

        async def ask(what: str, **fields: float) -> dict:
            await socket.send_json({"id": 1, "ask": what, **fields})
            return await socket.receive_json()

        duration = (await ask("hello"))["duration"]
        for _ in range(LEAPS):
            await asyncio.sleep(0.02)  # the server would hold back a quicker viewer
            asked = time.perf_counter()
            await ask("frame", at=chance.uniform(0, duration))
            leaps.append(time.perf_counter() - asked)
        while (await ask("history", since=duration))["data"]["end"] < duration - 1:
            await asyncio.sleep(0.5)
    return leaps, time.perf_counter() - began


def measure(bag: Path, runs: int) -> None:
    with chromium() as browser:
        listening, drawn = np.array([opening(browser, bag) for _ in range(runs)]).T
    print(f"drawn after {np.median(drawn):.2f} s, {drawn.max():.2f} s at most (target 3 s)")
    print(f"  the address is printed after {np.median(listening):.2f} s")
    with console(bag) as url:
        leaps, full = asyncio.run(scrubbing(url))
    print(f"a leap takes {1000 * np.median(leaps):.0f} ms, {1000 * max(leaps):.0f} ms at most")
    print(f"the timeline is full after {full:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="of the bag")
    parser.add_argument("--bag", type=Path, help="keep the bag here, or use the one that is")
    parser.add_argument("--runs", type=int, default=5, help="of the opening")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bag = options.bag or Path(folder, "bag")
        if not bag.exists():
            apart(record, bag, 60 * options.minutes)
        measure(bag, options.runs)


if __name__ == "__main__":
    main()
