"""Joins each recorded decision with the percepts before it, and with what came of it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from heed.bags.reading.bag import Bag, Message, UndecodableError
from heed.bags.reading.topics import RobotTopics
from heed.bags.records import Records
from heed.bags.shadow.senses import Senses
from heed.emotion.mood import Mood
from heed.executive.record import Record
from heed.geometry import Velocity
from heed.messages.moods import read_mood
from heed.messages.percepts import read_percepts
from heed.perception.percepts import Percepts
from heed.readings import Readings
from heed.scene import Scene

AFTERMATH = 0.02
"""s after a decision within which the guard's state and the mood are taken to be its own."""
SILENCE = 0.2
"""s without a decision after which a scene is made without one."""
STALE = 1.0
"""s after which the last percepts, and the guard's last state, say nothing of a scene."""


class Played(NamedTuple):
    scene: Scene
    readings: Readings | None
    """What the sensors had said by the decision, if `Playback` was given senses."""


class Playback:
    def __init__(self, bag: Bag | None, topics: RobotTopics, senses: Senses | None = None) -> None:
        self._records = Records(bag, topics)
        self._undecoded = self._misfits = 0
        handlers = {
            "decision": self._hear_decision,
            "keyframe": self._hear_keyframe,
            "percepts": self._hear_percepts,
            "guard_state": self._hear_guard_state,
            "mood": self._hear_mood,
        }
        self._handlers = {t.name: hear for n, hear in handlers.items() if (t := topics.heed(n))}
        self.topics = [*self._handlers, *(senses.topics if senses else ())]
        self._senses = senses
        self._percepts: Percepts | None = None
        """The latest, with whichever sweep and view have yet to be shown."""
        self._perceived = self._guarded = self._shown = 0.0
        self._guard: Any = None
        self._mood: Mood | None = None
        self._open: tuple[float, Record | None, Percepts | None, Readings | None] | None = None
        self._closed: list[Played] = []

    @property
    def dropped(self) -> int:
        """Decisions that the bag lacks. One that does not decode leaves the same hole."""
        return max(self._records.dropped - self._undecoded, 0)

    @property
    def unreadable(self) -> int:
        """Decisions that are damaged, or lack their keyframe."""
        return self._undecoded + self._misfits + self._records.unexplained

    def play(self, messages: Iterable[Message]) -> Iterator[Played]:
        """Yield the scenes of some messages. Later ones may follow in a further call."""
        for message in messages:
            if self._open and message.time > self._open[0] + AFTERMATH:
                self._close()
            if hear := self._handlers.get(message.topic):
                with suppress(ValueError):  # as good as dropped
                    hear(message)
            elif self._senses:
                self._senses.take(message)
            yield from self._hand_over()
        self._close()
        yield from self._hand_over()

    def _hand_over(self) -> list[Played]:
        closed, self._closed = self._closed, []
        return closed

    def _hear_keyframe(self, message: Message) -> None:
        with suppress(ValueError, IndexError):  # its decisions are counted as unreadable
            self._records.take(message)

    def _hear_decision(self, message: Message) -> None:
        record = None
        try:
            record = self._records.take(message)
        except UndecodableError:
            self._undecoded += 1
        except (ValueError, IndexError):
            self._misfits += 1
        self._begin(message.time, record)

    def _hear_percepts(self, message: Message) -> None:
        new, old = read_percepts(message.decode()), self._percepts
        if old and (old.sweep or old.view):
            new = replace(new, sweep=new.sweep or old.sweep, view=new.view or old.view)
        self._percepts, self._perceived = new, message.time
        if message.time - self._shown > SILENCE:
            self._begin(message.time, None)

    def _hear_guard_state(self, message: Message) -> None:
        self._guard, self._guarded = message.decode(), message.time

    def _hear_mood(self, message: Message) -> None:
        self._mood = read_mood(message.decode())

    def _begin(self, time: float, record: Record | None) -> None:
        self._close()
        percepts = self._percepts if time - self._perceived <= STALE else None
        if (latest := self._percepts) and (latest.sweep or latest.view):
            self._percepts = replace(latest, sweep=None, view=None)
        readings = self._senses.readings(record.time) if self._senses and record else None
        self._open, self._shown = (time, record, percepts, readings), time

    def _close(self) -> None:
        if self._open is None:
            return
        (time, record, percepts, readings), self._open = self._open, None
        guard = self._guard if time - self._guarded <= STALE else None
        self._closed.append(Played(scene_of(time, record, percepts, guard, self._mood), readings))


def scene_of(
    time: float, record: Record | None, percepts: Percepts | None, guard: Any, mood: Mood | None
) -> Scene:
    """`guard` is a heed_ros/GuardState, or None."""
    return Scene(
        time,
        record,
        percepts.pose if percepts else None,
        percepts,
        Velocity(guard.forward, guard.turn) if guard else None,
        guard.reason if guard else "",
        guard.overridden if guard else False,
        mood,
    )
