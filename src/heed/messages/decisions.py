"""A cycle of the executive, as heed_ros/Decision."""

from array import array
from functools import lru_cache

import numpy as np

from heed.errors import InputError
from heed.executive.blueprint import Blueprint
from heed.executive.decision import Decision, Link, Table
from heed.executive.grounds import Gate, Grounds
from heed.executive.record import Record
from heed.messages.effects import requests_message
from heed.messages.fields import read_stamp, read_values, stamp_message, values_message
from heed.messages.types import Message, Types


def decision_message(msg: Types, decision: Decision, keyframe: int = 0) -> Message:
    """Return the message for a decision that the keyframe with this id explains."""
    grounds = decision.grounds
    return msg.Decision(
        stamp=stamp_message(msg, decision.time),
        resources=list(decision.winners),
        winners=list(decision.winners.values()),
        values=values_message(msg, decision.values),
        activations=values_message(msg, decision.activations),
        signals=values_message(msg, decision.signals),
        rates=values_message(msg, decision.rates),
        detectors=values_message(msg, decision.detectors),
        proposals=[
            msg.Proposal(node=node, resources=list(values), values=array("d", values.values()))
            for node, values in decision.proposals.items()
        ],
        remaining=values_message(msg, decision.remaining),
        edges=[
            msg.Edge(parent=parent, child=child, weight=float(weight), open=bool(is_open))
            for parent, child, weight, is_open in decision.edges
        ],
        effects=requests_message(msg, decision.requests, decision.cancels),
        weights=decision.weights,
        ended=[
            msg.Task(id=task.id, name=task.name, status=task.status, reason=task.reason)
            for task in decision.ended
        ],
        keyframe=keyframe,
        overruled=decision.overruled,
        cycle=decision.cycle,
        grounds=msg.Grounds(
            gates=array("B", grounds.gates),
            spent=array("I", grounds.spent),
            incumbents=array("I", grounds.incumbents),
            margin=float(grounds.margin),
            persistent_margin=float(grounds.persistent_margin),
            withheld=list(grounds.withheld),
        ),
    )


def read_record(message: Message, blueprint: Blueprint) -> Record:
    """Return a decision, given the blueprint in its keyframe."""
    sent, (parts, edges, _) = message.grounds, blueprint.outline
    grounds = Grounds(
        blueprint,
        sent.gates.tobytes(),
        sent.spent.tolist(),
        sent.incumbents.tolist(),
        sent.margin,
        sent.persistent_margin,
        sent.withheld,
    )
    if (
        len(grounds.gates) != len(edges)
        or max(grounds.gates, default=0) > max(Gate)
        or max((*grounds.spent, *grounds.incumbents), default=0) >= len(parts)
    ):
        raise InputError(f"decision {message.cycle} does not fit its keyframe")
    return Record(
        read_stamp(message.stamp),
        message.cycle,
        grounds,
        _table(message.signals),
        read_winners(message),
        _table(message.activations),
        _table(message.rates),
        read_values(message.values),
        _proposals(message),
        message.overruled,
        lambda: read_edges(message),
    )


def read_winners(decision: Message) -> dict[str, str]:
    return dict(zip(decision.resources, decision.winners, strict=True))


def read_edges(decision: Message) -> list[Link]:
    return [Link(edge.parent, edge.child, edge.weight, edge.open) for edge in decision.edges]


def _proposals(decision: Message) -> dict[str, dict[str, float]]:
    return {
        p.node: dict(zip(p.resources, p.values.tolist(), strict=True)) for p in decision.proposals
    }


def _table(message: Message) -> Table:
    return Table(_places(tuple(message.names)), np.array(message.values))


@lru_cache(maxsize=16)
def _places(names: tuple[str, ...]) -> dict[str, int]:
    """Names seldom change from one decision to the next, so records share their index."""
    return {name: i for i, name in enumerate(names)}
