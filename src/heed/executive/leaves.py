"""Ticks and stops the leaves. Whatever a leaf does wrong fails its node, and nothing more."""

import logging
import math
import traceback
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import cast

import py_trees
from py_trees.common import Status

from heed.errors import InputError
from heed.executive.behaviour import INVALID, RUNNING, Behaviour, Context, Effect, Leaf
from heed.executive.effects import Outcome
from heed.executive.graph import Node

_log = logging.getLogger(__name__)
_NOTHING: Mapping[str, float] = {}


class Leaves:
    def __init__(self, context: Context, world: object, cancel_timeout: float) -> None:
        self.proposals: list[Mapping[str, float] | None] = []
        """By the nodes' indices. Each decision takes a copy, which of a dict would be dear."""
        self.remaining: dict[str, float] = {}
        self.ended: list[tuple[Node, str | None]] = []
        """The leaves that have ended, each with the reason if it failed. The caller empties it."""
        self.achieved: list[Node] = []
        """Those whose effect succeeded although they were stopped. The caller empties it."""
        self._nodes: Sequence[Node] = ()
        self._context = context
        self._world = world
        self._cancel_timeout = cancel_timeout
        self._rehearsing: dict[Node, Behaviour] = {}
        self._cancelling: dict[int, tuple[Node, float]] = {}

    def set_up(self, node: Node) -> None:
        assert node.leaf is not None
        try:
            for part in (*node.leaf.iterate(), *filter(None, [node.understudy])):
                if isinstance(part, Leaf):
                    part.context, part.world = self._context, self._world
                part.setup()
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"'{node.name}' cannot be set up: {_described(error)}") from error

    def renumber(self, nodes: Sequence[Node]) -> None:
        """Hear that working memory has been compiled again, which changes the nodes' indices."""
        proposals = dict(zip(self._nodes, self.proposals, strict=True))
        self._nodes, self.proposals = nodes, list(map(proposals.get, nodes))

    def tick_losers(self, nodes: Iterable[Node]) -> None:
        """Refresh the proposals of nodes whose leaves are `Behaviour`s."""
        for node in nodes:
            self._tick(node, False)

    def tick_winner(self, node: Node, *, overruled: bool) -> Mapping[str, float]:
        """Tick a node that holds its claims, and return the values that may be sent."""
        if overruled and node.proposer is None and node.claims_wheel:
            self.halt(node)
            return _NOTHING
        proposal = self._tick(node, winning=True)
        for resource, value in proposal.items():
            if resource not in node.schema.claims:
                return self._refuse(node, f"it proposed '{resource}', which it does not claim")
            if not (isinstance(value, float | Real) and math.isfinite(value)):
                return self._refuse(node, f"it proposed {resource}={value!r}")
        return proposal

    def rehearse(self, nodes: Sequence[Node]) -> None:
        """Have the understudies of these nodes propose for them, and stop all others."""
        if not (nodes or self._rehearsing):
            return
        for node in self._rehearsing.keys() - nodes:
            self._dismiss_understudy(node)
        for node in nodes:
            if (understudy := node.understudy) is not None:
                self._rehearsing[node] = understudy
                try:
                    understudy.tick_alone(fresh=understudy.status is not RUNNING, winning=False)
                    self.proposals[node.index] = understudy.proposal
                except Exception:
                    _log.exception("the stand-in of %s raised", node.name)
                    node.understudy = None

    def pass_claims(self, old_holders: Sequence[Node], new_holders: Sequence[Node]) -> None:
        """Stop the acting leaves that have lost their claims, before any rival starts."""
        if old_holders != new_holders:
            kept = set(new_holders)
            lost = (node for node in old_holders if node not in kept)
            self.halt(*(node for node in lost if node.proposer is None))

    def halt(self, *nodes: Node) -> None:
        """Stop those of the leaves that are running."""
        for node in nodes:
            if node.running:
                node.running, self.proposals[node.index] = False, None
                if self.remaining:
                    self.remaining.pop(node.name, None)
                if node.proposer is not None:
                    _stop_part(node.proposer)
                else:
                    self._stop_acting(node)

    def shut_down(self, node: Node) -> None:
        """Stop a node's leaf for good."""
        self.halt(node)
        self._dismiss_understudy(node)
        for part in node.leaf.iterate() if node.leaf else ():
            try:
                part.shutdown()
            except Exception:
                _log.exception("%s failed to shut down", part.name)

    def hear(self, outcomes: Sequence[Outcome], seconds: float) -> None:
        """Take in outcomes, and let time pass for the cancels that are not confirmed yet."""
        self._context.effects.receive(outcomes)
        if self._cancelling:
            for outcome in outcomes:
                node, _ = self._cancelling.pop(outcome.id, (None, 0.0))
                if node and outcome.succeeded and isinstance(node.leaf, Effect):
                    self.achieved.append(node)
            waiting = self._cancelling.items()
            self._cancelling = {
                i: (n, left - seconds) for i, (n, left) in waiting if left > seconds
            }

    def withheld(self) -> Sequence[str]:
        """Return the resources whose last holders have not let go yet."""
        if not self._cancelling:
            return ()
        return sorted({c for old, _ in self._cancelling.values() for c in old.schema.claims})

    def _tick(self, node: Node, winning: bool) -> Mapping[str, float]:
        leaf, proposer = node.leaf, node.proposer
        assert leaf is not None
        fresh, node.running = not node.running, True
        try:
            if proposer is not None:
                status = proposer.tick_alone(fresh, winning)
                proposal, left = proposer.proposal, proposer.reported_seconds
            else:
                status, proposal = _tick_tree(leaf)
                left = getattr(leaf, "reported_seconds", None)
        except Exception as error:
            _log.exception("%s raised", node.name)
            return self._refuse(node, _described(error))
        if left is not None:
            cast(Leaf, leaf).reported_seconds = None
        if self.remaining:
            self.remaining.pop(node.name, None)
        if status is RUNNING:
            self.proposals[node.index] = proposal
            if left is not None:
                self.remaining[node.name] = left
            return proposal
        node.running, self.proposals[node.index] = False, None
        if status is Status.SUCCESS:
            self.ended.append((node, None))
            return proposal
        self.ended.append((node, _reason(leaf)))
        return _NOTHING

    def _dismiss_understudy(self, node: Node) -> None:
        if (understudy := self._rehearsing.pop(node, None)) is not None:
            self.proposals[node.index] = None
            _stop_part(understudy)

    def _stop_acting(self, node: Node) -> None:
        """Whatever a leaf cancels as it stops keeps its claims from others for a time."""
        assert node.leaf is not None
        leaf, effects = node.leaf, self._context.effects
        if isinstance(leaf, Effect) and leaf.request is not None:
            outcome = effects.outcome(leaf.request)
            self.achieved += [node] if outcome and outcome.succeeded else []
        earlier = len(effects.cancels)
        # Children first, each by itself, so that one that raises does not leave another running.
        for part in leaf.iterate():
            if part is not leaf and part.status is RUNNING:
                _stop_part(part)
        _stop_part(leaf)
        for request in effects.cancels[earlier:]:
            self._cancelling[request] = node, self._cancel_timeout

    def _refuse(self, node: Node, reason: str) -> Mapping[str, float]:
        self.halt(node)
        self.ended = [each for each in self.ended if each[0] is not node] + [(node, reason)]
        return _NOTHING


def _tick_tree(root: py_trees.behaviour.Behaviour) -> tuple[Status, Mapping[str, float]]:
    """Tick an acting leaf, and gather the proposals of any `Leaf` that runs inside it."""
    proposal: dict[str, float] = {}
    try:
        for part in root.tick():
            if isinstance(part, Leaf):
                proposal.update(part.proposal if part.status is not Status.FAILURE else {})
                part.proposal = _NOTHING
    except Exception as error:
        # py_trees has not yet marked the part that raised as running, and so would not stop it.
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if isinstance(raiser := frame.f_locals.get("self"), py_trees.behaviour.Behaviour):
                raiser.status = RUNNING
        raise
    return root.status, proposal


def _stop_part(part: py_trees.behaviour.Behaviour) -> None:
    try:
        part.stop(INVALID)
    except Exception:
        _log.exception("%s failed to stop", part.name)
        part.status = INVALID


def _reason(root: py_trees.behaviour.Behaviour) -> str:
    if root.status is not Status.FAILURE:
        return "its update() did not return a py_trees Status"
    failed = (part for part in root.iterate() if part.status is Status.FAILURE)
    return next((part.feedback_message for part in failed if part.feedback_message), "it failed")


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
