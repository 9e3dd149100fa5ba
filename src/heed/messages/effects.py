"""Requests for effects and their outcomes, to and from their messages."""

import json
from collections.abc import Iterable

from heed.executive.effects import Outcome, Request
from heed.messages.types import Message, Types


def requests_message(msg: Types, requests: Iterable[Request], cancels: Iterable[int]) -> Message:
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


def read_requests(message: Message) -> tuple[list[Request], list[int]]:
    requests = [Request(r.id, r.kind, json.loads(r.arguments)) for r in message.requests]
    return requests, message.cancels.tolist()


def outcome_message(msg: Types, outcome: Outcome) -> Message:
    return msg.Outcome(id=outcome.id, succeeded=bool(outcome.succeeded), reason=outcome.reason)


def read_outcome(message: Message) -> Outcome:
    return Outcome(message.id, message.succeeded, message.reason)
