"""What five viewers of the console add to the decision latency. It needs `source .ros/setup.bash`.

One robot drives as in the decision's race of bench.latency, with a console node beside it. Blocks
of rounds with no viewer and with five alternate, in an order that flips, so that both meet the same
machine. A viewer asks for each next frame at once, and for the history twice a second, as the page
does. Viewers would be on other machines, so they run at the lowest priority and draw nothing. The
robot has no camera here. After each change, rounds are left out until the console has settled.
"""

import argparse
import asyncio
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import aiohttp
import numpy as np
import rclpy

from bench.contestants import Contestant, Probe, cpu_of, heed_node, private_folder
from bench.latency import ROUND, decision_trials, write_scenario
from heed.settings.sim import SimSettings
from heed.sim.physics import Physics
from heed.site import Site

VIEWERS, TARGET = 5, 1.10
BLOCK, SETTLING = 50, 40
"""Rounds that are counted, and those before them that are not."""


async def view(url: str) -> None:
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(url.replace("/?", "/socket?")) as socket,
    ):

        async def ask(what: str, **fields: object) -> dict:
            await socket.send_json({"id": 0, "ask": what, **fields})
            return await socket.receive_json()

        frame, since, due = await ask("frame"), 0.0, 0.0
        print("watching", flush=True)
        while True:
            frame = await ask("frame", shape=frame["shape"], image=frame["image"])
            if time.monotonic() > due:
                since = (await ask("history", since=since))["data"]["end"]
                due = time.monotonic() + 0.5


async def view_together(url: str) -> None:
    await asyncio.gather(*(view(url) for _ in range(VIEWERS)))


@contextmanager
def running(command: list[str]) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
            if process.poll() is not None:
                sys.exit("the console or its viewers ended early")
        finally:
            process.terminate()


def race(scenario: Path, pairs: int) -> None:
    delays: dict[int, list[float]] = {0: [], VIEWERS: []}
    loads: dict[int, list[float]] = {0: [], VIEWERS: []}
    with ExitStack() as cleanup:
        probe = Probe(rclpy.create_node("viewers_probe"), cleanup)
        nodes = [heed_node(name, scenario) for name in ("perception", "executive", "guard")]
        heed = Contestant(probe, "Heed", nodes)
        command = [*heed_node("console", scenario), "-p", "port:=0", "-r", f"__ns:={heed.space}"]
        console = cleanup.enter_context(running(command))
        url = console.stdout.readline().split()[-1]
        trials = decision_trials(heed, Physics(Site.load(scenario), SimSettings(), seed=0))

        def one_round() -> float:
            end, delay = time.monotonic() + ROUND, next(trials)(heed)
            probe.wait(lambda: False, end - time.monotonic())
            return 1e3 * delay

        if not any(one_round() and any(heed.command) for _ in range(600)):
            sys.exit("the robot did not start")
        for viewers in (n for pair in range(pairs) for n in (0, VIEWERS)[:: (-1) ** pair]):
            with ExitStack() as block:
                if viewers:
                    watch = ["nice", "-n19", sys.executable, "-m", "bench.viewers", "--view", url]
                    block.enter_context(running(watch)).stdout.readline()
                for _ in range(SETTLING):
                    one_round()
                used, began = cpu_of(console.pid), time.monotonic()
                delays[viewers] += [one_round() for _ in range(BLOCK)]
                used = cpu_of(console.pid) - used
                loads[viewers].append(100 * used / (time.monotonic() - began))

    print(f"Scan to decision, {pairs * BLOCK} rounds each")
    print(f"  {'viewers':8}{'median ms':>10}{'p99 ms':>10}{'missed':>8}   the console's CPU")
    medians = []
    for viewers, each in delays.items():
        median, tail = np.percentile(each, [50, 99], method="higher")
        medians.append(median)
        row = f"{median:10.2f}{tail:10.2f}{np.isinf(each).sum():8}"
        print(f"  {viewers:<8}{row}   {np.mean(loads[viewers]):.1f} % of a core")
    print(f"  The median is {medians[1] / medians[0]:.3f} times that with none; target {TARGET}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=8, help="of blocks; each pair takes 20 s")
    parser.add_argument("--view", metavar="URL", help="be the viewers of a console")
    options = parser.parse_args()
    if options.view:
        asyncio.run(view_together(options.view))
        return
    with private_folder() as folder:
        race(write_scenario(folder, "to_and_fro"), options.pairs)


if __name__ == "__main__":
    main()
