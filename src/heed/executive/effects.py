"""Effects are data: a leaf asks for one, the host carries it out, and the outcome comes back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any


@dataclass(frozen=True)
class Request:
    """Something for the host to do: "pick" or "drop" an `object`, or "say" a `text`."""

    id: int
    kind: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Outcome:
    """How a request ended. Every request gets exactly one, a cancelled request too."""

    id: int
    succeeded: bool
    reason: str = ""


class Effects:
    """The ledger of one executive's requests."""

    def __init__(self) -> None:
        self._ids = count(1)
        self._outcomes: dict[int, Outcome | None] = {}
        self.requests: list[Request] = []
        self.cancels: list[int] = []

    def request(self, kind: str, arguments: Mapping[str, Any]) -> int:
        request = Request(next(self._ids), kind, arguments)
        self._outcomes[request.id] = None
        self.requests.append(request)
        return request.id

    def outcome(self, request: int) -> Outcome | None:
        """Return how a request ended, or None while it is under way."""
        return self._outcomes[request]

    def close(self, request: int) -> None:
        """Forget a request, and cancel it if it is still under way."""
        if self._outcomes.pop(request) is None:
            self.cancels.append(request)

    def receive(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.id in self._outcomes:
                self._outcomes[outcome.id] = outcome

    def drain(self) -> tuple[tuple[Request, ...], tuple[int, ...]]:
        """Return the requests and the cancels made since the last call."""
        made = tuple(self.requests), tuple(self.cancels)
        self.requests.clear()
        self.cancels.clear()
        return made
