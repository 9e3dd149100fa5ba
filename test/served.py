"""A console served on this machine, a source that notes what it is told, and a page's socket."""

import asyncio
import functools
import itertools
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
from yarl import URL

from heed.console.server import serve
from heed.console.source import Cast, Snapshot, Source
from heed.pages.timeline import Timeline
from heed.robot import load_robot
from heed.scene import Scene
from heed.shipped import shipped

PATIENCE = 20


def in_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(asyncio.wait_for(test(*arguments, **named), PATIENCE))

    return run


class Witness(Source):
    """Shows one snapshot, as new a hundred times a second."""

    kind, title, cast = "robot", "witness", Cast()

    def __init__(self, shown=None):
        self.robot, self.timeline = load_robot(min(shipped("robots"))), Timeline()
        self.shown = shown or Snapshot(Scene(0.0))
        self.orders = {"estop": self.estop, "goto": self.goto, "hand_back": self.hand_back}
        self.told, self.lost_at, self.ticks, self.looks = [], None, 0, 0

    async def run(self, moved_on):
        while True:
            self.ticks += 1
            moved_on()
            await asyncio.sleep(0.01)

    async def snapshot(self, at):
        self.looks += 1
        return self.shown

    def backdrop(self):
        return 0, lambda: None

    def drive(self, command, *, teach):
        self.told.append(command or "released")

    def lose_driver(self):
        self.told.append("lost")
        self.lost_at = time.monotonic()

    async def estop(self, engaged):
        self.told.append(("estop", engaged))
        return "Stopped."

    async def goto(self, x, y):
        self.told.append(("goto", x, y))
        return "Going."

    async def hand_back(self):
        self.told.append("handed back")
        return "Handed back."


class Tab:
    """Reads all the time, and so answers pings, as a browser does."""

    def __init__(self, socket):
        self.socket, self._ids, self._waiting = socket, itertools.count(), {}
        self.reading = asyncio.create_task(self._read())

    async def send(self, ask, **fields):
        """Return the reply to come."""
        number = next(self._ids)
        self._waiting[number] = reply = asyncio.Future()
        await self.socket.send_json({"id": number, "ask": ask, **fields})
        return reply

    async def ask(self, ask, **fields):
        return await (await self.send(ask, **fields))

    async def send_text(self, text):
        self._waiting[None] = reply = asyncio.Future()
        await self.socket.send_str(text)
        return await reply

    async def _read(self):
        async for message in self.socket:
            if message.type is aiohttp.WSMsgType.TEXT:
                reply = json.loads(message.data, parse_constant=_not_json)
                self._waiting.pop(reply.pop("id")).set_result(reply)


def _not_json(word):
    raise ValueError(f"a browser cannot read {word}")


@dataclass
class Served:
    url: URL
    client: aiohttp.ClientSession

    async def socket(self, port=None, **options):
        url = self.url.with_path("/socket").with_query(self.url.query)
        return await self.client.ws_connect(url.with_port(port or url.port), **options)

    async def tab(self, port=None):
        return Tab(await self.socket(port))

    async def status(self, url=None, **headers):
        async with self.client.get(url or self.url, headers=headers) as response:
            return response.status


@asynccontextmanager
async def served(source, **where):
    ready = asyncio.Future()
    serving = asyncio.create_task(serve(source, port=0, on_ready=ready.set_result, **where))
    try:
        async with aiohttp.ClientSession() as client:
            yield Served(URL(await ready).with_host("127.0.0.1"), client)
    finally:
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving


@asynccontextmanager
async def flaky_network(port, *, both_ways=True):
    """Yield a port that leads to another, and an event that freezes the way while it is clear."""
    flowing, writers = asyncio.Event(), []
    flowing.set()

    async def carry(reader, writer, freezes):
        with suppress(ConnectionError):
            while data := await reader.read(2**16):
                if freezes:
                    await flowing.wait()
                writer.write(data)

    async def join(near_reader, near):
        far_reader, far = await asyncio.open_connection("127.0.0.1", port)
        writers.extend((near, far))
        await asyncio.gather(carry(near_reader, far, True), carry(far_reader, near, both_ways))

    server = await asyncio.start_server(join, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1], flowing
    finally:
        flowing.set()
        server.close()
        for writer in writers:
            writer.transport.abort()


async def until(holds):
    while not holds():
        await asyncio.sleep(0.005)
