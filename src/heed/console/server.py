"""Serves the console's page and its socket, for any source."""

import asyncio
import errno
import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web
from aiohttp.typedefs import Handler

from heed.console.address import HOST, PORT
from heed.console.door import HEADERS, Door
from heed.console.feed import Feed
from heed.console.line import Line
from heed.console.seat import Seat
from heed.console.source import Source
from heed.console.viewer import Viewer
from heed.errors import InputError
from heed.pages.standalone import STATIC

PAGE = STATIC / "console" / "console.html"
MOST_VIEWERS = 16
FAREWELL = 0.5
"""s that a download gets to finish when the server ends."""

_UNHEARD = logging.Logger("aiohttp", logging.CRITICAL)
"""aiohttp would quote a malformed request, token and all."""


async def serve(
    source: Source,
    *,
    host: str = HOST,
    port: int = PORT,
    on_ready: Callable[[str], object] = print,
    ticket: str = "",
) -> None:
    """Run a source and show it, until cancelled.

    Args:
        port: 0 for any that is free.
        on_ready: is given the page's address, with its token, once that can be opened.
        ticket: a secret for which `/?ticket=` gives the token, once and within a minute.
    """
    with _listen(host, port) as listener:
        door = Door(host, *listener.getsockname()[:2], ticket=ticket)
        console = _Console(source, door)
        runner = web.AppRunner(
            console.application(), access_log=None, logger=_UNHEARD, shutdown_timeout=FAREWELL
        )
        await runner.setup()
        running = asyncio.create_task(source.run(console.feed.move_on))
        try:
            await web.SockSite(runner, listener).start()
            on_ready(door.url)
            await asyncio.shield(running)
            await asyncio.Event().wait()
        finally:
            # The driver is lost while the source can still stop the robot.
            await runner.cleanup()
            running.cancel()
            await asyncio.wait([running])
            if not running.cancelled():
                running.result()


class _Console:
    def __init__(self, source: Source, door: Door) -> None:
        self._source, self._door = source, door
        self.feed = Feed(source)
        self._seat = Seat(source, self.feed.move_on)
        self._thinker = ThreadPoolExecutor(1, "explain")
        self._lines: set[Line] = set()

    def application(self) -> web.Application:
        """The scripts and styles are the same for everyone, and need no token."""

        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._door.check_site(request)
            return await handler(request)

        application = web.Application(middlewares=[guarded])
        application.add_routes(
            [
                web.get("/", self._page),
                web.get("/socket", self._socket),
                web.static("/static", STATIC),
            ]
        )
        application.on_response_prepare.append(self._harden)
        application.on_shutdown.append(self._close)
        return application

    async def _page(self, request: web.Request) -> web.StreamResponse:
        self._door.redeem_ticket(request)
        self._door.check_token(request)
        return web.FileResponse(PAGE)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        self._door.check_token(request)
        if len(self._lines) >= MOST_VIEWERS:
            raise web.HTTPServiceUnavailable(text=f"{MOST_VIEWERS} pages are open already.")
        line = Line(request, Viewer(self._source, self.feed, self._seat, self._thinker))
        self._lines.add(line)
        try:
            return await line.attend()
        finally:
            self._lines.remove(line)

    async def _harden(self, _: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def _close(self, _: web.Application) -> None:
        for line in self._lines:
            line.cut()
        self._thinker.shutdown(wait=False, cancel_futures=True)


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise InputError("the console's host is empty. Give 0.0.0.0 to listen on every network.")
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"port {port} is in use, perhaps by another console. "
                "Choose another, or 0 for any that is free, as in --port 0."
            ) from None
        known = error.errno in errno.errorcode
        cause = os.strerror(error.errno or 0) if known else "There is no such host"
        raise InputError(f"cannot listen on {host}, port {port}. {cause}.") from None
