"""Ticks and stops the leaves. Whatever a leaf does wrong fails its node, and nothing more."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import py_trees
from py_trees.common import Status

from heed.errors import InputError
from heed.executive.behaviour import Behaviour, Context, Leaf
from heed.executive.effects import Outcome
from heed.executive.graph import Node

_log = logging.getLogger(__name__)
_NOTHING: Mapping[str, float] = {}


class Leaves:
    def __init__(self, context: Context, world: object, cancel_timeout: float) -> None:
        self.running: dict[Node, None] = {}
        self.proposals: dict[str, Mapping[str, float]] = {}
        self.ended: list[tuple[Node, str | None]] = []
        """The leaves that have ended, each with the reason if it failed. The caller empties it."""
        self._context = context
        self._world = world
        self._cancel_timeout = cancel_timeout
        self._cancelling: dict[int, tuple[tuple[str, ...], float]] = {}

    def set_up(self, node: Node) -> None:
        assert node.leaf is not None
        try:
            for part in node.leaf.iterate():
                if isinstance(part, Leaf):
                    part.context, part.world = self._context, self._world
                part.setup()
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"'{node.name}' cannot be set up: {_described(error)}") from error

    def tick_losers(self, nodes: Iterable[Node]) -> None:
        """Refresh the proposals of nodes whose leaves are `Behaviour`s."""
        for node in nodes:
            self._tick(node, winning=False)

    def tick_winner(self, node: Node) -> Mapping[str, float]:
        """Tick a node that holds its claims, and return the values that may be sent."""
        proposal = self._tick(node, winning=True)
        for resource, value in proposal.items():
            if resource not in node.schema.claims:
                return self._refuse(node, f"it proposed '{resource}', which it does not claim")
            if not (isinstance(value, float | Real) and math.isfinite(value)):
                return self._refuse(node, f"it proposed {resource}={value!r}")
        return proposal

    def pass_claims(self, old_holders: Sequence[Node], new_holders: Sequence[Node]) -> None:
        """Stop the acting leaves that have lost their claims, before any rival starts."""
        if old_holders != new_holders:
            kept = set(new_holders)
            lost = (node for node in old_holders if node not in kept)
            self.halt(*(node for node in lost if node.proposer is None))

    def halt(self, *nodes: Node) -> None:
        """Stop those of the leaves that are running."""
        for node in nodes:
            if node in self.running:
                self._stop(node)

    def hear(self, outcomes: Sequence[Outcome], seconds: float) -> None:
        """Take in outcomes, and let time pass for the cancels that are not confirmed yet."""
        self._context.effects.receive(outcomes)
        if self._cancelling:
            confirmed = {outcome.id for outcome in outcomes}
            self._cancelling = {
                request: (claims, left - seconds)
                for request, (claims, left) in self._cancelling.items()
                if request not in confirmed and left > seconds
            }

    def may_start(self, node: Node) -> bool:
        """Return whether the last holders of a node's claims have all let go."""
        return not self._cancelling or not any(
            claim in node.schema.claims for held, _ in self._cancelling.values() for claim in held
        )

    def _tick(self, node: Node, *, winning: bool) -> Mapping[str, float]:
        leaf = node.leaf
        assert leaf is not None
        fresh = node not in self.running
        self.running[node] = None
        try:
            if node.proposer is not None:
                status = node.proposer.tick_alone(fresh=fresh, winning=winning)
                proposal = node.proposer.proposal
            else:
                status, proposal = _tick_tree(leaf)
        except Exception as error:
            _log.exception("%s raised", node.name)
            return self._refuse(node, _described(error))
        if status is Status.RUNNING:
            self.proposals[node.name] = proposal
            return proposal
        del self.running[node]
        self.proposals.pop(node.name, None)
        if status is Status.SUCCESS:
            self.ended.append((node, None))
            return proposal
        self.ended.append((node, _reason(leaf)))
        return _NOTHING

    def _stop(self, node: Node) -> None:
        """Whatever a leaf cancels as it stops keeps its claims from others for a time."""
        assert node.leaf is not None
        del self.running[node]
        self.proposals.pop(node.name, None)
        cancels = self._context.effects.cancels
        earlier = len(cancels)
        try:
            node.leaf.stop(Status.INVALID)
        except Exception:
            _log.exception("%s failed to stop", node.name)
            node.leaf.status = Status.INVALID
        for request in cancels[earlier:]:
            self._cancelling[request] = node.schema.claims, self._cancel_timeout

    def _refuse(self, node: Node, reason: str) -> Mapping[str, float]:
        self.halt(node)
        self.ended = [each for each in self.ended if each[0] is not node] + [(node, reason)]
        return _NOTHING


def _tick_tree(root: py_trees.behaviour.Behaviour) -> tuple[Status, Mapping[str, float]]:
    """Tick an acting leaf, and gather the proposals of any `Behaviour` that runs inside it."""
    proposal: dict[str, float] = {}
    for part in root.tick():
        if isinstance(part, Behaviour):
            proposal.update(part.proposal)
            part.proposal = _NOTHING
    return root.status, proposal


def _reason(root: py_trees.behaviour.Behaviour) -> str:
    if root.status is not Status.FAILURE:
        return "its update() did not return a py_trees Status"
    failed = (part for part in root.iterate() if part.status is Status.FAILURE)
    return next((part.feedback_message for part in failed if part.feedback_message), "it failed")


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
