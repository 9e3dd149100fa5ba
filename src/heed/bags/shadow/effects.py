"""Answers a shadow's requests, such as to pick something up. Nothing is carried out."""

from collections import deque
from collections.abc import Iterable

from heed.executive.effects import Outcome, Request

KEPT = 5.0
"""s for which a recorded outcome waits for a shadow that asks a little later."""


class Echo:
    """A request ends as the recorded robot's same request did. To say something always works."""

    def __init__(self, *, recorded: bool) -> None:
        """Unless requests are `recorded`, each is taken to succeed at once."""
        self._recorded = recorded
        self._theirs: dict[int, Request] = {}
        self._askers: dict[int, set[str]] = {}
        self._winners: set[str] = set()
        self._ours: dict[int, Request] = {}
        self._unclaimed: deque[tuple[float, Request, Outcome]] = deque()
        self._ended: list[Outcome] = []

    def overhear(
        self,
        now: float,
        winners: Iterable[str],
        requests: Iterable[Request],
        cancels: Iterable[int],
    ) -> None:
        """Take in a recorded decision.

        No topic carries the outcome of a ROS action, or of a person's help. So a request counts
        as done once whoever began to win with it has stopped, and has not cancelled it.
        """
        before, self._winners = self._winners, set(winners)
        for cancel in cancels:
            self._askers.pop(cancel, None)
        for number in [n for n, nodes in self._askers.items() if nodes.isdisjoint(self._winners)]:
            self.overhear_outcome(now, Outcome(number, True))
        for request in requests:
            self._theirs[request.id] = request
            self._askers[request.id] = self._winners - before or self._winners

    def overhear_outcome(self, now: float, outcome: Outcome) -> None:
        self._askers.pop(outcome.id, None)
        if request := self._theirs.pop(outcome.id, None):
            self._unclaimed.append((now, request, outcome))

    def serve(self, requests: Iterable[Request], cancels: Iterable[int]) -> None:
        for request in requests:
            if self._recorded and request.kind != "say":
                self._ours[request.id] = request
            else:
                self._ended.append(Outcome(request.id, True))
        for cancel in cancels:
            if self._ours.pop(cancel, None):
                self._ended.append(Outcome(cancel, False, "cancelled"))

    def outcomes(self, now: float) -> list[Outcome]:
        ended, self._ended = self._ended, []
        for _ in range(len(self._unclaimed)):
            time, theirs, outcome = entry = self._unclaimed.popleft()
            same = (
                ours.id
                for ours in self._ours.values()
                if (ours.kind, ours.arguments) == (theirs.kind, theirs.arguments)
            )
            if (found := next(same, None)) is not None:
                del self._ours[found]
                ended.append(Outcome(found, outcome.succeeded, outcome.reason))
            elif now - time < KEPT:
                self._unclaimed.append(entry)
        return ended
