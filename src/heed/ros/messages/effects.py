"""Requests for effects and their outcomes, to and from their messages."""

import json
from collections.abc import Iterable

from heed_ros import msg

from heed.executive.effects import Outcome, Request


def requests_message(requests: Iterable[Request], cancels: Iterable[int]) -> msg.Requests:
    return msg.Requests(
        requests=[
            msg.Request(
                id=request.id,
                kind=request.kind,
                arguments=json.dumps(dict(request.arguments), ensure_ascii=False, default=str),
            )
            for request in requests
        ],
        cancels=list(cancels),
    )


def read_requests(message: msg.Requests) -> tuple[list[Request], list[int]]:
    requests = [Request(r.id, r.kind, json.loads(r.arguments)) for r in message.requests]
    return requests, list(message.cancels)


def outcome_message(outcome: Outcome) -> msg.Outcome:
    return msg.Outcome(id=outcome.id, succeeded=bool(outcome.succeeded), reason=outcome.reason)


def read_outcome(message: msg.Outcome) -> Outcome:
    return Outcome(message.id, message.succeeded, message.reason)
