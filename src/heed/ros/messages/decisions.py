"""A cycle of the executive, as heed_ros/Decision."""

from array import array

from heed_ros import msg

from heed.executive.decision import Decision
from heed.ros.messages.effects import requests_message
from heed.ros.messages.fields import stamp_message, values_message


def decision_message(decision: Decision) -> msg.Decision:
    return msg.Decision(
        stamp=stamp_message(decision.time),
        resources=list(decision.winners),
        winners=list(decision.winners.values()),
        values=values_message(decision.values),
        activations=values_message(decision.activations),
        signals=values_message(decision.signals),
        rates=values_message(decision.rates),
        detectors=values_message(decision.detectors),
        proposals=[
            msg.Proposal(node=node, resources=list(values), values=array("d", values.values()))
            for node, values in decision.proposals.items()
        ],
        remaining=values_message(decision.remaining),
        edges=[
            msg.Edge(parent=parent, child=child, weight=float(weight), open=bool(is_open))
            for parent, child, weight, is_open in decision.edges
        ],
        effects=requests_message(decision.requests, decision.cancels),
        weights=decision.weights,
        ended=[
            msg.Task(id=task.id, name=task.name, status=task.status, reason=task.reason)
            for task in decision.ended
        ],
    )
