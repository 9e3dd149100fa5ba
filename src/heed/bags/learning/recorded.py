"""Tells a tutor what another was told in a recorded lesson."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from heed.bags.reading.bag import Bag
from heed.bags.reading.topics import RobotTopics
from heed.bags.records import Records
from heed.errors import InputError
from heed.executive.record import Record
from heed.messages.lessons import read_cue
from heed.teaching.cues import Cue
from heed.teaching.moments import Moment
from heed.teaching.tutor import Tutor

LATE = 2.0
"""s by which a cue may be recorded after its decision. A clock that was set back repeats stamps."""
SAME = 1e-6
"""s by which a stamp may change on its way through a float."""
SILENT = 2.0
"""s with no cue in a takeover, after which the joypad node is taken to have died in it."""


def decisions(bag: Bag, topics: RobotTopics) -> Iterator[tuple[float, Record]]:
    """Yield each decision that fits its keyframe, with the time at which it was recorded."""
    records = Records(bag, topics)
    for message in bag.decoded([topics.heed("keyframe"), topics.heed("decision")]):
        try:
            record = records.take(message)
        except (ValueError, IndexError):  # as good as dropped, which a lesson survives
            continue
        if record and all(part.name in record.activations for part in record.outline.parts):
            yield message.time, record


def retell(bag: Bag, topics: RobotTopics, tutor: Tutor) -> None:
    """Give the lesson again. A takeover that is under way when the bag ends, ends there."""
    steered: float | None = None  # when last, while a takeover is under way
    for record, cue in _paired(bag, topics):
        if record and not cue and steered is not None and abs(record.time - steered) > SILENT:
            tutor.abandon()
            steered = None
        if record and cue:
            tutor.step(record.time, partial(Moment.of, record), cue.command, teaches=cue.teaches)
        elif record and steered is None:  # or else the joypad node did not hear this decision
            tutor.step(record.time, partial(Moment.of, record), None, teaches=not record.overruled)
        elif cue and cue.kind == "prefer":
            with suppress(InputError):  # the person was told so at the time
                tutor.name_winner(cue.node)
        elif cue and cue.kind != "steer":
            getattr(tutor, cue.kind)()
        if cue:
            steered = cue.time if cue.kind == "steer" else None
    tutor.release()


def _paired(bag: Bag, topics: RobotTopics) -> Iterator[tuple[Record | None, Cue | None]]:
    """Yield decisions and cues as the tutor had them, each command with its decision.

    They come from different nodes, so they are recorded in any order, and either may be lost.
    """
    cues = ((it.time, read_cue(it.decode())) for it in bag.decoded([topics.heed("lesson")]))
    sent, cue = next(cues, (0.0, None))
    for recorded, record in decisions(bag, topics):
        while cue and cue.time < record.time - SAME and sent <= recorded + LATE:
            yield None, cue
            sent, cue = next(cues, (0.0, None))
        if cue and cue.kind == "steer" and abs(cue.time - record.time) <= SAME:
            yield record, cue
            sent, cue = next(cues, (0.0, None))
        else:
            yield record, None
    while cue:
        yield None, cue
        _, cue = next(cues, (0.0, None))
