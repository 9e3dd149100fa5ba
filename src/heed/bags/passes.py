"""The three ways through a bag. Each turns its messages into scenes, and compares winners."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from heed.bags.partings import Partings
from heed.bags.playback import Playback
from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.topics import RobotTopics
from heed.bags.shadow.metronome import Metronome
from heed.bags.shadow.orders import Orders
from heed.bags.shadow.senses import Senses
from heed.bags.shadow.shadow import Shadow
from heed.errors import InputError
from heed.executive.record import Record, Rerun, rerun
from heed.executive.weights import Weights, schema_of
from heed.messages.discovery import DISCOVERY
from heed.messages.effects import read_outcome, read_requests
from heed.messages.fields import read_stamp
from heed.scene import Scene


class Pass(ABC):
    controlled = False
    """Whether an unchanged shadow runs too."""

    def __init__(
        self, topics: list[str], *, senses: Senses | None = None, playback: Playback | None = None
    ) -> None:
        self.topics, self.senses, self.playback = topics, senses, playback
        self.partings = Partings()
        self.compared = self.failed = self.noisy = 0
        """Decisions that were replayed; that could not be; that an unchanged shadow missed."""
        self.notes: dict[str, None] = {}

    @abstractmethod
    def scenes(self, messages: Iterable[Message]) -> Iterator[Scene]: ...

    def _chart(self, senses: Senses, time: float, shadows: Iterable[Shadow]) -> None:
        # A map that changes is still being drawn, so there is more beyond its edge.
        first = senses.floor is None
        try:
            if floor := senses.new_map(time):
                for shadow in shadows:
                    shadow.chart(floor, complete=first)
        except InputError as error:
            self.notes[f"A map was left out: {error}."] = None


class Exact(Pass):
    """Works out each recorded decision again, with the recorded weights or with others."""

    def __init__(self, bag: Bag, topics: RobotTopics, weights: Weights | None) -> None:
        self._playback = Playback(bag, topics)
        super().__init__(self._playback.topics, playback=self._playback)
        self._weights = weights
        self._unused = (
            {key.node for key in (*weights.factors, *weights.added)} if weights else set()
        )

    def scenes(self, messages: Iterable[Message]) -> Iterator[Scene]:
        last: Rerun | None = None
        for scene, _ in self._playback.play(messages):
            if (record := scene.record) is None:
                yield scene
                continue
            try:
                again = rerun(record, self._weights, after=last)
            except (InputError, IndexError) as error:
                self.failed += 1
                if self.failed == 1:
                    self.notes[f"At {scene.time:.2f} s: {error}."] = None
                yield scene
                continue
            self.compared += 1
            if not again.agrees:
                self.partings.add(scene.time, record.winners, again.winners)
            if self._weights and not (last and last.compiled is again.compiled):
                self._note_use(again)
            last = again
            yield replace(scene, record=_as_decided(again)) if self._weights else scene
        if self._unused:
            nodes = ", ".join(sorted(self._unused))
            self.notes[f"The weights of {nodes} do nothing here: the bag has no such node."] = None

    def _note_use(self, again: Rerun) -> None:
        names = [part.name for part in again.record.outline.parts]
        self._unused.difference_update(names, map(schema_of, names))
        for signal in again.unheard:
            self.notes[f"The weights add '{signal}', which was not recorded throughout."] = None


def _as_decided(again: Rerun) -> Record:
    """Return the record as it would have been. Each new winner gives its latest proposal."""
    record = again.record
    values = dict.fromkeys(record.values, 0.0) | {
        resource: record.proposals.get(node, {}).get(resource, 0.0)
        for resource, node in again.winners.items()
    }
    return replace(
        record,
        grounds=replace(record.grounds, blueprint=again.compiled.blueprint),
        winners=again.winners,
        activations=again.activations,
        values=record.values if again.agrees else values,
    )


class Following(Pass):
    """Runs a changed shadow in place of each recorded cycle.

    No shadow is exact, so a `control` that has nothing changed runs beside it. A parting counts
    only where the changed shadow differs from both the recording and the control.
    """

    def __init__(
        self,
        bag: Bag,
        topics: RobotTopics,
        shadow: Shadow,
        control: Shadow | None,
        *,
        ordered: bool,
    ) -> None:
        """If `ordered`, the changed shadow is given the recorded tasks, as the control is."""
        self._senses = Senses(topics)
        self._playback = Playback(bag, topics, self._senses)
        super().__init__(self._playback.topics, senses=self._senses, playback=self._playback)
        self._shadow, self._control, self.controlled = shadow, control, control is not None
        self._both = [each for each in (control, shadow) if each]
        obedient = [each.executive for each in self._both if each is control or ordered]
        self._orders = Orders(obedient) if obedient else None
        self._effects = {t.name: n for n in ("decision", "outcomes") if (t := topics.heed(n))}
        self.topics += self._effects
        self._now = 0.0

    def scenes(self, messages: Iterable[Message]) -> Iterator[Scene]:
        for recorded, readings in self._playback.play(self._overheard(messages)):
            if (record := recorded.record) is None or readings is None:
                yield recorded
                continue
            self._now = record.time
            if recorded.percepts:
                readings = replace(readings, hazards=recorded.percepts.hazards)
            self._chart(self._senses, recorded.time, self._both)
            if self._orders:
                self._orders.obey(record)
            unchanged = record.winners
            if self._control:
                unchanged = self._control.decide_for(record, recorded, readings)[1].winners
            scene = self._shadow.follow(record, recorded, readings)
            self.compared += 1
            self.noisy += unchanged != record.winners
            if scene.record and scene.record.winners not in (record.winners, unchanged):
                self.partings.add(scene.time, record.winners, scene.record.winners)
            yield scene
        for task, cause in self._orders.refusals.items() if self._orders else ():
            self.notes[f"The recorded task {task} could not be started: {cause}"] = None

    def _overheard(self, messages: Iterable[Message]) -> Iterator[Message]:
        for message in messages:
            if kind := self._effects.get(message.topic):
                with suppress(ValueError):  # what is damaged is told of elsewhere
                    self._overhear(kind, message.decode())
            yield message

    def _overhear(self, kind: str, sent: Any) -> None:
        for shadow in self._both:
            if kind == "outcomes":
                shadow.effects.overhear_outcome(self._now, read_outcome(sent))
            else:
                shadow.effects.overhear(self._now, sent.winners, *read_requests(sent.effects))


class Watching(Pass):
    """Runs a shadow beside a robot that never ran Heed."""

    def __init__(self, topics: RobotTopics, shadow: Shadow, start: float) -> None:
        self._senses = Senses(topics)
        super().__init__(self._senses.topics, senses=self._senses)
        self._shadow, self._odom = shadow, topics.odom and topics.odom.name
        self._period = 1 / shadow.settings.executive.rate
        self._metronome = Metronome(self._period, start)
        self._start = start
        self._fault = ""

    def scenes(self, messages: Iterable[Message]) -> Iterator[Scene]:
        time = 0.0
        for message in messages:
            yield from self._cycles(time := message.time, time)
            self._senses.take(message)
            if message.topic == self._odom and message.decodes():
                self._metronome.hear(time, read_stamp(message.decode().header.stamp))
        yield from self._cycles(time + self._period, time)
        if self._fault:
            self.notes[f"Not every image could be searched: {self._fault}."] = None

    def _cycles(self, until: float, latest: float) -> Iterator[Scene]:
        senses, shadow = self._senses, self._shadow
        for now, time in self._metronome.beats(until):
            if senses.awake or time > self._start + DISCOVERY:
                readings = senses.readings(now)
                self._chart(senses, time, [shadow])
                yield shadow.watch(now, min(time, latest), readings, senses.command)
                self._fault = self._fault or shadow.agent.perception.camera_fault
