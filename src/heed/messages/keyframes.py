"""A blueprint as heed_ros/Keyframe, and when to send one."""

import math
from collections.abc import Iterable

from heed.errors import InputError
from heed.executive.blueprint import Blueprint, Rule
from heed.executive.decision import Decision
from heed.executive.outline import Outline, Part, Weight
from heed.executive.syntax import parse_condition
from heed.executive.terms import Condition
from heed.executive.weights import Key, Weights
from heed.messages.types import Message, Types

PERIOD = 5.0
"""s between repeats: a reader never has to look further than this for a keyframe."""


class Keyframes:
    """Says which keyframe has to go out before each decision."""

    def __init__(self, msg: Types, after: int = 0) -> None:
        """Number the keyframes from `after` on. A restarted executive needs other numbers."""
        self.id = after
        """Of the keyframe that explains the last decision."""
        self._msg = msg
        self._blueprint: Blueprint | None = None
        self._message: Message = None
        self._sent = -math.inf

    def due(self, decision: Decision) -> Message | None:
        if (blueprint := decision.grounds.blueprint) is not self._blueprint:
            self._blueprint, self.id = blueprint, self.id + 1
            self._message = keyframe_message(self._msg, blueprint, self.id)
        elif 0 <= decision.time - self._sent < PERIOD:
            return None
        self._sent = decision.time
        return self._message


def keyframe_message(msg: Types, blueprint: Blueprint, number: int) -> Message:
    parts, edges, inputs = blueprint.outline
    return msg.Keyframe(
        id=number,
        parts=[
            msg.Part(
                name=part.name,
                takes_max=part.takes_max,
                claims=list(part.claims),
                priority=part.priority,
                goal=str(rule.goal or ""),
                when=str(rule.when or ""),
                background=rule.background,
            )
            for part, rule in zip(parts, blueprint.rules, strict=True)
        ],
        edges=_weights_field(msg, edges),
        inputs=_weights_field(msg, inputs),
        whens=[str(when or "") for when in blueprint.whens],
        leaves=list(blueprint.leaves),
        taught=weights_message(msg, blueprint.weights),
    )


def read_blueprint(message: Message) -> Blueprint:
    parts = tuple(Part(p.name, p.takes_max, tuple(p.claims), p.priority) for p in message.parts)
    blueprint = Blueprint(
        Outline(parts, _read_field(message.edges), _read_field(message.inputs)),
        tuple(Rule(_condition(p.goal), _condition(p.when), p.background) for p in message.parts),
        tuple(map(_condition, message.whens)),
        tuple(message.leaves.tolist()),
        read_taught(message.taught),
    )
    if not _is_whole(blueprint):
        raise InputError(f"keyframe {message.id} is damaged: its parts and edges do not match")
    return blueprint


def weights_message(msg: Types, weights: Weights) -> Message:
    return msg.Weights(
        number=weights.number,
        factors=_weights_field(msg, weights.factors.items()),
        added=_weights_field(msg, weights.added.items()),
    )


def read_taught(message: Message) -> Weights:
    """Return weights as they were sent, unchecked."""
    factors, added = dict(_read_field(message.factors)), dict(_read_field(message.added))
    return Weights(message.number, factors, added)


def _is_whole(blueprint: Blueprint) -> bool:
    parts, edges, inputs = blueprint.outline
    place = {part.name: i for i, part in enumerate(parts)}
    return (
        0 < len(place) == len(parts) > max(blueprint.leaves, default=0)
        and len(blueprint.whens) == len(edges)
        and all(place.get(key.source, math.inf) < place.get(key.node, 0) for key, _ in edges)
        and all(key.node in place for key, _ in inputs)
    )


def _condition(text: str) -> Condition | None:
    return parse_condition(text) if text else None


def _weights_field(msg: Types, weights: Iterable[tuple[Key, float]]) -> list[Message]:
    return [msg.Weight(**key._asdict(), value=float(value)) for key, value in weights]


def _read_field(field: Iterable[Message]) -> tuple[Weight, ...]:
    return tuple(Weight(Key(w.node, w.kind, w.source), w.value) for w in field)
