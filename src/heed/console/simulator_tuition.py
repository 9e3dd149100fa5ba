"""Passes the simulator's cycles and a person's orders to the tutor, and never waits for a fit."""

import asyncio
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from heed.console.simulator_study import Cycle, Event, Report, Request, attend
from heed.errors import InputError
from heed.executive.record import Record
from heed.geometry import Velocity
from heed.settings.teaching import TeachingSettings
from heed.teaching.moments import Moment
from heed.teaching.tutor import WATCH_PERIOD
from heed.worker import Worker

ROUND = 0.1
"""s for which cycles are gathered, to be sent together."""


class Tuition:
    def __init__(
        self, scenario: Path, file: Path, settings: TeachingSettings, first: Record
    ) -> None:
        self._latest = first
        self._attend = partial(attend, scenario, file, settings)
        self._events: list[Event] = []
        self._replies: list[asyncio.Future[tuple[bool, str]]] = []
        """One for each order among the events."""
        self._watched = -math.inf
        self._taught = False

    def step(self, record: Record, joy: Velocity | None, *, teaches: bool) -> None:
        """Take in a cycle. Watching is approval only while the executive has the wheels."""
        self._latest = record
        if joy is not None:
            self._taught |= teaches
            self._events.append(Cycle(Moment.of(record), joy, teaches))
        elif not record.overruled and abs(record.time - self._watched) >= WATCH_PERIOD - 1e-6:
            self._watched = record.time
            self._events.append(Cycle(Moment.of(record)))

    def tell(self, order: Request) -> asyncio.Future[tuple[bool, str]]:
        """Return the answer to come, by which time the order's weights have been reported."""
        self._events.append(order)
        self._replies.append(asyncio.get_running_loop().create_future())
        return self._replies[-1]

    async def ask(self, order: Request) -> str:
        done, text = await asyncio.shield(self.tell(order))
        if not done:
            raise InputError(text)
        return text

    async def begin_again(self) -> None:
        """Wait for whatever is still being fitted, so that the next run obeys it."""
        answer = self.tell(Request("restart"))
        if self._taught:  # or else there is no reason to wait for torch to load
            await asyncio.shield(answer)

    async def keep(self) -> str:
        return await self.ask(Request("keep"))

    async def undo(self) -> str:
        return await self.ask(Request("undo"))

    async def prefer(self, node: str) -> str:
        self._taught = True
        self.tell(Request("release"))
        self._events.append(Cycle(Moment.of(self._latest), teaches=False))
        return await self.ask(Request("prefer", node))

    async def run(self, hear: Callable[[Report], None]) -> None:
        """Teach until cancelled, and then still learn and save each takeover that has ended."""
        worker = Worker(preload="heed.teaching.learner")
        try:
            while True:
                events, self._events, replies, self._replies = self._events, [], self._replies, []
                job = asyncio.wrap_future(worker.submit(self._attend, events))
                report = await asyncio.shield(job)
                hear(report)
                for reply, answer in zip(replies, report.answers, strict=True):
                    reply.set_result(answer)
                await asyncio.sleep(ROUND)
                while not self._events:
                    await asyncio.sleep(ROUND)
        finally:
            if self._replies:
                worker.submit(self._attend, self._events)
            worker.shutdown()
