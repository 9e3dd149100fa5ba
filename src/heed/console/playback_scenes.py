"""The scene at any time in a bag: looked up if Heed recorded it, and else from a shadow."""

import asyncio
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from heed.bags.inquiry import RUN_UP
from heed.bags.playback import STALE, scene_of
from heed.bags.reading.reel import Reel
from heed.bags.records import Records, decision_at
from heed.bags.replay import Replay
from heed.messages.moods import read_mood
from heed.messages.percepts import read_percepts
from heed.pages.timeline import CYCLE
from heed.perception.percepts import Percepts
from heed.scene import Scene

STRETCH = 4.0
"""s of a bag that are read at once: about one chunk of a recording without images."""
KEPT = 2400
"""Scenes of a shadow that can be gone back to at once: two minutes, in about 25 MB."""
SETTLING = 5.0
"""s after it began in the middle of a bag, before which a shadow's scenes are not shown."""
GLANCE = 20
"""Scenes of a shadow in which the last scan is sought: one second."""


class Found(NamedTuple):
    scene: Scene
    perceived: Callable[[], Iterator[tuple[float, Percepts]]]
    """Yields those of the last second, the newest first, each with its time in the bag."""
    troubles: Sequence[str] = ()


class Recorded:
    """Finds the decision and the guard's state that `heed explain` does."""

    def __init__(self, replay: Replay) -> None:
        self._bag, self._topics = replay.bag, replay.topics
        self._records = Records(self._bag, self._topics)
        wanted = map(self._topics.heed, ("decision", "percepts", "guard_state", "mood"))
        self._reel = Reel(self._bag, wanted, length=STRETCH, lead=STALE)

    async def find(self, at: float) -> Found:
        reel, topic = self._reel, self._topics.heed
        decision = next(reel.recent(topic("decision"), at), None)
        decision = decision or decision_at(self._bag, self._topics, at)
        record, time, troubles = None, at, []
        if decision:
            with suppress(ValueError, IndexError):
                record = self._records.take(decision)
            if abs(decision.time - at) <= STALE:
                time = decision.time
            else:
                troubles.append(f"No decision here: the one at {decision.time:.2f} s is shown.")
        if record is None:
            troubles = ["The decision here is damaged, or lacks its keyframe."]
        guard = next(reel.recent(topic("guard_state"), at), None)
        mood = reel.last(topic("mood"), at)
        scene = scene_of(
            time,
            record,
            next((percepts for _, percepts in self._perceived(time)), None),
            guard and guard.decode(),
            read_mood(mood.decode()) if mood else None,
        )
        return Found(scene, partial(self._perceived, time), troubles)

    def _perceived(self, time: float) -> Iterator[tuple[float, Percepts]]:
        for message in self._reel.recent(self._topics.heed("percepts"), time):
            with suppress(ValueError):  # an odd number of coordinates
                yield message.time, read_percepts(message.decode())


class Shadowed:
    """Runs a shadow up to each time that is asked for, and on from there if the next is near.

    After a leap it begins anew, with the run-up that `heed explain` takes. A bag that is short
    enough to keep is run once from its start instead, as it is for the timeline.
    """

    def __init__(self, replay: Replay, *, whole: bool) -> None:
        """A shadow that needs the `whole` past always begins at the bag's start."""
        self._replay, self._whole = replay, whole or replay.duration < KEPT * CYCLE
        self._busy = asyncio.Lock()
        self._begin(0.0)

    async def find(self, at: float) -> Found:
        async with self._busy:
            start = 0.0 if self._whole else max(at - RUN_UP, 0.0)
            if self._has_lost(at) or start > self._reached:
                self._begin(start)
            while self._reached <= at and (scene := next(self._coming, None)):
                self._kept.append(scene)
                await asyncio.sleep(0)
        count = bisect_right(self._kept, at, key=attrgetter("time")) or min(len(self._kept), 1)
        last = list(islice(self._kept, max(count - GLANCE, 0), count))[::-1]
        began = f"The shadow began at {self._start:.1f} s, and knows nothing from before."
        return Found(
            last[0] if last else Scene(at),
            lambda: ((it.time, it.percepts) for it in last if it.percepts),
            [began] if self._start else [],
        )

    @property
    def _reached(self) -> float:
        return self._kept[-1].time if self._kept else self._start

    def _has_lost(self, time: float) -> bool:
        forgotten = len(self._kept) == KEPT and time < self._kept[GLANCE].time
        return forgotten or (self._start > 0 and time < self._start + SETTLING)

    def _begin(self, start: float) -> None:
        self._start, self._coming = start, self._replay.since(start)
        self._kept = deque(islice(self._coming, 1), KEPT)
