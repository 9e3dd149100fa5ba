"""One page's socket: its limits, and how long each request may have been on its way.

A browser answers a ping in its turn among the page's messages. So whatever arrives after the
answer to a ping was sent after that ping, and its age is known without trusting another clock.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from heed.console import wire
from heed.console.viewer import Viewer
from heed.errors import InputError

LONGEST_REQUEST = 4096
"""Bytes."""
MOST_A_SECOND = 200
"""Requests; a page that drives and scrubs at once makes about 100."""
MOST_UNANSWERED = 256
"""Requests whose replies wait, past which the page is taken not to read them, and is dropped."""
PING_PERIOD = 0.05
DEAD = 20.0
"""s without an answer to a ping, after which the page is dropped."""


class Line:
    def __init__(self, request: web.Request, viewer: Viewer) -> None:
        self._request, self._viewer = request, viewer
        self._socket = web.WebSocketResponse(
            autoping=False, compress=False, max_msg_size=LONGEST_REQUEST
        )
        self._tasks: set[asyncio.Task[None]] = set()
        self._heard = self._counted = time.monotonic()
        """When the last ping that was answered was sent, and when the allowance was topped up."""
        self._allowance = float(MOST_A_SECOND)

    async def attend(self) -> web.WebSocketResponse:
        """Answer until the page is gone."""
        await self._socket.prepare(self._request)
        self._start(self._ping())
        try:
            async for message in self._socket:
                if len(self._tasks) > MOST_UNANSWERED:
                    self.cut()
                    break
                if message.type is WSMsgType.PONG:
                    with suppress(ValueError):
                        self._heard = min(time.monotonic(), max(self._heard, float(message.data)))
                elif message.type is WSMsgType.PING:
                    self._start(self._socket.pong(message.data))
                elif message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._start(self._reply(message.data, self._heard))
                    await asyncio.sleep(0)  # A burst must let the source and the others run.
        finally:
            self._viewer.leave()
            for task in self._tasks:
                task.cancel()
        return self._socket

    def cut(self) -> None:
        """Drop the page, with no farewell that it would have to read."""
        if self._request.transport:
            self._request.transport.abort()

    def _start(self, job: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        with suppress(asyncio.CancelledError, ConnectionError):
            task.result()

    async def _ping(self) -> None:
        while (now := time.monotonic()) - self._heard < DEAD:
            self._start(self._socket.ping(repr(now).encode()))
            await asyncio.sleep(PING_PERIOD)
        self.cut()

    async def _reply(self, text: str | bytes, sent_after: float) -> None:
        number, data = wire.opened(text)
        try:
            request = wire.request(data)
            self._count(request)
            answer = await self._viewer.answer(request, time.monotonic() - sent_after)
        except InputError as error:
            answer = wire.members({"error": str(error)})
        except Exception as error:
            logging.getLogger("heed").exception("The console could not answer a request.")
            answer = wire.members({"error": f"The console failed: {error!r}"})
        await self._socket.send_str(f"{{{wire.joined(wire.members({'id': number}), answer)}}}")

    def _count(self, request: wire.Request) -> None:
        if request.ask == "release" or (isinstance(request, wire.Order) and request.halts):
            return
        now = time.monotonic()
        earned = (now - self._counted) * MOST_A_SECOND
        self._allowance, self._counted = min(self._allowance + earned, MOST_A_SECOND), now
        if self._allowance < 1:
            raise InputError(f"A page may ask {MOST_A_SECOND} times a second at most.")
        self._allowance -= 1
