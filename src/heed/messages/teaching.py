"""The outline of working memory and the taught weights, as messages."""

from collections.abc import Iterable

from pydantic import ValidationError

from heed.errors import InputError
from heed.executive.outline import Outline, Part, Weight
from heed.executive.weights import Key, Weights
from heed.files.document import describe
from heed.messages.fields import read_stamp, read_values
from heed.messages.types import Message, Types
from heed.teaching.moments import Moment, situation_of
from heed.teaching.weights_file import WeightsFile


def keyframe_message(msg: Types, outline: Outline, number: int) -> Message:
    return msg.Keyframe(
        id=number,
        parts=[
            msg.Part(name=name, takes_max=takes_max, claims=list(claims), priority=priority)
            for name, takes_max, claims, priority in outline.parts
        ],
        edges=_weights_field(msg, outline.edges),
        inputs=_weights_field(msg, outline.inputs),
    )


def read_outline(message: Message) -> Outline:
    parts = tuple(Part(p.name, p.takes_max, tuple(p.claims), p.priority) for p in message.parts)
    return Outline(parts, _read_field(message.edges), _read_field(message.inputs))


def read_moment(decision: Message, outline: Outline) -> Moment:
    opened = [edge.open for edge in decision.edges]
    return Moment.within(
        situation_of(outline, read_values(decision.activations), opened),
        read_stamp(decision.stamp),
        read_values(decision.signals),
        {
            p.node: dict(zip(p.resources, p.values.tolist(), strict=True))
            for p in decision.proposals
        },
        dict(zip(decision.resources, decision.winners, strict=True)),
    )


def weights_message(msg: Types, weights: Weights) -> Message:
    return msg.Weights(
        number=weights.number,
        factors=_weights_field(msg, weights.factors.items()),
        added=_weights_field(msg, weights.added.items()),
    )


def read_snapshot(message: Message) -> Weights:
    """Refuse what a weights file may not hold either."""
    factors, added = dict(_read_field(message.factors)), dict(_read_field(message.added))
    try:
        return WeightsFile.of(Weights(message.number, factors, added)).weights
    except ValidationError as error:
        raise InputError(describe(error.errors()[0])[1]) from None


def _weights_field(msg: Types, weights: Iterable[tuple[Key, float]]) -> list[Message]:
    return [msg.Weight(**key._asdict(), value=float(value)) for key, value in weights]


def _read_field(field: Iterable[Message]) -> tuple[Weight, ...]:
    return tuple(Weight(Key(w.node, w.kind, w.source), w.value) for w in field)
