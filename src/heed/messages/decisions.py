"""A cycle of the executive, as heed_ros/Decision."""

from array import array

from heed.executive.decision import Decision
from heed.messages.effects import requests_message
from heed.messages.fields import stamp_message, values_message
from heed.messages.types import Message, Types


def decision_message(msg: Types, decision: Decision) -> Message:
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
    )
