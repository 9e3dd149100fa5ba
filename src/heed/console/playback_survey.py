"""Goes through a whole bag for its timeline, in a process of its own: an hour takes 20 s."""

import asyncio
import os
import signal
import sys
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

from heed.bags.replay import Replay
from heed.errors import InputError
from heed.maps import Map
from heed.pages.timeline import Timeline

PERIOD = 1.0
"""s between reports. Each holds the whole timeline, which is under 10 MB."""
NICENESS = 5
"""Dragging along the timeline matters more than filling it."""


class Survey(NamedTuple):
    timeline: Timeline
    floor: Map | None = None
    """Like the warnings, it is given only at the end."""
    warnings: Sequence[str] = ()
    done: bool = False


async def surveys(opened: Callable[[], Replay]) -> AsyncGenerator[Survey, None]:
    """Yield ever longer surveys. `opened` must pickle. Closing this ends the process.

    Raises:
        EOFError: if the process died.
    """
    context = get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_report, args=(opened, theirs), daemon=True)
    process.start()
    theirs.close()
    # From here, so that its imports too give way to the drawing of the first page.
    niceness = os.getpriority(os.PRIO_PROCESS, 0) + NICENESS
    os.setpriority(os.PRIO_PROCESS, process.pid or 0, niceness)
    try:
        while not (survey := await asyncio.to_thread(ours.recv)).done:
            yield survey
        await asyncio.to_thread(process.join)
        yield survey
    finally:
        process.terminate()


def _report(opened: Callable[[], Replay], pipe: Connection) -> None:
    # Ctrl-C is for the parent to act on. To exit, and not just die, removes what was unpacked.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    timeline, due = Timeline(), time.monotonic() + PERIOD
    with suppress(BrokenPipeError):
        try:
            replay = opened()
            for scene in replay:
                timeline.add(scene)
                if time.monotonic() > due:
                    pipe.send(Survey(timeline))
                    due = time.monotonic() + PERIOD
            timeline.finish(replay.duration)
            last = Survey(timeline, replay.floor, replay.summary.warnings, done=True)
        except InputError as error:
            last = Survey(timeline, None, [f"The timeline ends early: {error}"], done=True)
        pipe.send(last)
