"""The executive's decisions in a bag, each joined with the keyframe that explains it."""

from collections import deque
from itertools import chain, islice

from heed.bags.reading.bag import Bag, Message, Topic
from heed.bags.reading.topics import RobotTopics
from heed.executive.blueprint import Blueprint
from heed.executive.record import Record
from heed.messages.decisions import read_record
from heed.messages.keyframes import PERIOD, read_blueprint
from heed.messages.types import Message as Sent

KEPT = 32
"""How many keyframes are remembered. Decisions trail theirs by a few at most."""
REACH = 2.5 * PERIOD
"""s within which a missing keyframe is sought: two repeats, since one may have been dropped too."""


class Records:
    """Takes the messages of `heed/keyframe` and `heed/decision` in the order of recording.

    Given the bag, it seeks a keyframe that has not come yet: a recorder may hear a decision first,
    or drop the keyframe and catch its repeat.
    """

    def __init__(self, bag: Bag | None = None, topics: RobotTopics | None = None) -> None:
        self.dropped = 0
        """Decisions that the executive made and the bag lacks, by their numbers."""
        self.unexplained = 0
        """Decisions whose keyframe the bag lacks, or that are older than exact replay."""
        self._bag, self._topic = bag, topics.heed("keyframe") if topics else None
        self._blueprints: dict[int, Blueprint] = {}
        self._lost: deque[int] = deque(maxlen=KEPT)
        self._cycles: deque[int] = deque(maxlen=4)

    def take(self, message: Message) -> Record | None:
        """Return a decision's record; None for a keyframe, and for a decision without one."""
        sent = message.decode()
        if hasattr(sent, "parts"):
            if hasattr(sent, "taught") and sent.id not in self._blueprints:
                self._blueprints[sent.id] = read_blueprint(sent)
                if len(self._blueprints) > KEPT:
                    del self._blueprints[next(iter(self._blueprints))]
            return None
        if hasattr(sent, "grounds"):
            self._count(sent.cycle)
            if blueprint := self._blueprints.get(sent.keyframe) or self._seek(sent, message.time):
                return read_record(sent, blueprint)
        self.unexplained += 1
        return None

    def _count(self, cycle: int) -> None:
        """After a recorder's clock went back, earlier and later decisions come in turns."""
        last = self._cycles[-1] if self._cycles else cycle - 1
        if cycle - 1 not in self._cycles:
            self.dropped += max(cycle - last - 1, 0)
        elif cycle < max(self._cycles) and self.dropped:
            self.dropped -= 1
        self._cycles.append(cycle)

    def _seek(self, decision: Sent, time: float) -> Blueprint | None:
        if self._bag is None or self._topic is None or decision.keyframe in self._lost:
            return None
        # The last one before is the likeliest, and may be long ago if the clock stood still.
        before = filter(None, [_last_whole(self._bag, self._topic, time)])
        for message in chain(before, self._bag.decoded([self._topic], time - REACH, time + REACH)):
            if message.decode().id == decision.keyframe:
                self.take(message)
                return self._blueprints.get(decision.keyframe)
        self._lost.append(decision.keyframe)
        return None


def has_records(bag: Bag, topics: RobotTopics) -> bool:
    """Return whether there are decisions, from a Heed that sent their grounds."""
    if not (topic := topics.heed("decision")):
        return False
    first = islice(bag.decoded([topic]), 1)
    return bool(topics.heed("about")) or any(hasattr(each.decode(), "grounds") for each in first)


def _last_whole(bag: Bag, topic: Topic | None, time: float) -> Message | None:
    """Return the last message before a time; if that is damaged, the last whole one in reach."""
    if (last := bag.last_before(topic, time)) is None or last.decodes():
        return last
    return next(reversed(list(bag.decoded([topic], last.time - REACH, last.time))), None)


def decision_at(bag: Bag, topics: RobotTopics, seconds: float) -> Message | None:
    """Return the decision that was in force at a time, or else the next. It decodes."""
    topic = topics.heed("decision")
    return _last_whole(bag, topic, seconds) or next(bag.decoded([topic], seconds), None)
