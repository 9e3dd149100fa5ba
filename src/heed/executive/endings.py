"""How nodes and steps end: goals, failures, timeouts, retries, and the turns of a sequence."""

from collections.abc import Callable, Collection

import numpy as np

from heed.arrays import BoolArray
from heed.executive.circuit import FALSE
from heed.executive.graph import Edge, Node, Step
from heed.executive.layering import indices
from heed.executive.mesh import Activity
from heed.executive.network import Network
from heed.executive.tasks import Task

_EPSILON = 1e-9
"""s; keeps a sum of cycle times from falling just short of a timeout."""


class Endings:
    """Watches one compiled network.

    Finding that nothing has ended takes a few array operations, and only when a condition changes.

    An edge is *entered* from the time it first opens until its step ends, through any interruption.
    A node keeps its progress for as long as any edge into it is entered.
    """

    def __init__(
        self,
        network: Network,
        halt: Callable[[Node], None],
        end_task: Callable[[Task, str | None], None],
    ) -> None:
        self._network = network
        self._halt = halt
        self._end_task = end_task
        edges = network.edges
        self._entered = np.fromiter((edge.entered for edge in edges), bool)

        # A goal finishes a task or a sequence's step for good; elsewhere it is done while it holds.
        latching = [
            e for e in edges if e.child.goal and (e.step.task or e.step.parent.schema.sequence)
        ]
        bounded = [edge for edge in edges if edge.step.until]
        self._finishing = indices(edge.index for edge in latching + bounded)
        self._finishes_on = indices(
            [network.mesh.goal[edge.child.index] for edge in latching]
            + [network.until[edge.index] for edge in bounded]
        )
        self._fallible = np.flatnonzero(network.fails != FALSE)
        self._timed = indices(edge.index for edge in edges if edge.timeout or edge.step.duration)
        self._timing: list[Edge] = []
        """The timed edges that were open in the last pass."""
        self._news = False
        self._serving = indices(edge.index for edge in edges if edge.step.parent.goal)
        self._served = network.mesh.parent[self._serving]
        self.refresh()

    def refresh(self) -> None:
        """Narrow the watch to the nodes and steps that can end from their present state."""
        nodes = self._network.nodes
        self._truth: BoolArray | None = None
        self._joins = [node for node in nodes[1:] if _may_join(node)]
        self._spent = [node for node in nodes if node.spent]
        self._rearming = [
            step.edges[0]
            for node in nodes
            for step in node.steps
            if step.closed and step.edges[0].when and not node.schema.sequence
        ]

    def save(self) -> None:
        """Leave with each edge whether it is entered, for when the graph is compiled again."""
        for edge, entered in zip(self._network.edges, self._entered.tolist(), strict=True):
            edge.entered = entered

    def enter(self, activity: Activity) -> None:
        """Take up a pass. It is news only if a condition, a node or a step has changed."""
        if activity.truth is not self._truth:
            self._truth, self._news = activity.truth, True
            self._entered |= activity.open
            if self._timed.size:
                timing = self._timed[activity.open[self._timed]].tolist()
                self._timing = [self._network.edges[i] for i in timing]

    def pass_time(self, activity: Activity, seconds: float, detained: Collection[Node]) -> None:
        """Count `seconds` for the timed steps that were under way in `activity`.

        The timeouts above the `detained` leaves stand still.
        """
        excused = _at_or_above(detained) if detained else ()
        for edge in self._under_way():
            if activity.met[edge.child.index]:
                edge.step.elapsed = 0.0
            elif edge.step.duration or edge.child not in excused:
                edge.step.elapsed += seconds

    def settle(self, activity: Activity) -> None:
        """End all that a pass shows to have ended. Success is looked at before failure."""
        if self._news:
            self._news = False
            self._settle_successes(activity)
            self._settle_setbacks(activity)
        for edge in self._under_way():
            if edge.step.duration and edge.step.elapsed + _EPSILON > edge.step.duration:
                self._finish(edge, activity)
            elif edge.timeout and edge.step.elapsed + _EPSILON > edge.timeout:
                reason = f"{edge.child.name}: timed out after {edge.timeout:g} s"
                self._fail_step(edge, reason, activity)

    def succeed(self, node: Node, activity: Activity, *, late: bool = False) -> None:
        """Note that a node's leaf has succeeded, or that all its steps are done.

        A `late` success came after the leaf was interrupted, so it reaches shut edges too.
        """
        edges = [edge for edge in node.incoming if self._is_entered(edge)]
        if not edges:
            return
        if node.goal:
            node.spent = self._network.stale = True
            return
        self.reset(node, activity)
        for edge in edges:
            if late or activity.open[edge.index]:
                self._finish(edge, activity)

    def fail(self, node: Node, reason: str, activity: Activity) -> None:
        self._fail_parents(node, f"{node.name}: {reason}", activity)

    def abandon(self, edge: Edge, activity: Activity) -> bool:
        """Leave an edge, and forget its child's progress unless another parent has a share in it.

        Returns False if the edge was not entered, as when something else has just ended its step.
        """
        if not self._is_entered(edge):
            return False
        self._entered[edge.index] = False
        edge.step.elapsed, self._network.stale = 0.0, True
        if not any(map(self._is_entered, edge.child.incoming)):
            self.reset(edge.child, activity)
        return True

    def reset(self, node: Node, activity: Activity) -> None:
        """Make a node ready for its next use."""
        activity.released[node.index] = False
        node.idle, node.spent, self._network.stale = 0.0, False, True
        self._halt(node)
        self._rewind(node, activity)

    def _settle_successes(self, activity: Activity) -> None:
        network = self._network
        if self._finishing.size:
            due = activity.open[self._finishing] & activity.truth[self._finishes_on]
            for i in self._finishing[due]:
                self._finish(network.edges[i], activity)
        for node in self._joins:
            if activity.released[node.index] and all(_is_done(s, activity) for s in node.work):
                self.succeed(node, activity)
        # A node whose goal holds starts afresh should the goal lapse.
        if self._serving.size:
            achieved = self._served[self._entered[self._serving] & activity.met[self._served]]
            for i in dict.fromkeys(achieved.tolist()):
                self.reset(network.nodes[i], activity)
        for node in self._spent:
            if activity.met[node.index]:
                self.reset(node, activity)

    def _settle_setbacks(self, activity: Activity) -> None:
        network = self._network
        for edge in self._rearming:
            if not activity.truth[network.mesh.when[edge.index]]:
                edge.step.closed, edge.step.failures, network.stale = False, 0, True
        if self._fallible.size:
            for i in self._fallible[activity.truth[network.fails[self._fallible]]]:
                if activity.released[i]:
                    self.fail(network.nodes[i], network.nodes[i].reason, activity)

    def _under_way(self) -> list[Edge]:
        return [edge for edge in self._timing if self._entered[edge.index]]

    def _is_entered(self, edge: Edge) -> bool:
        return edge.index >= 0 and bool(self._entered[edge.index])

    def _fail_parents(self, node: Node, reason: str, activity: Activity) -> None:
        self.reset(node, activity)
        for edge in list(node.incoming):
            if self._is_entered(edge) and activity.open[edge.index]:
                self._fail_step(edge, reason, activity)

    def _finish(self, edge: Edge, activity: Activity) -> None:
        if self.abandon(edge, activity):
            self._advance(edge.step, activity)

    def _advance(self, step: Step, activity: Activity) -> None:
        parent = step.parent
        step.finished = step.closed = True
        if step.task:
            self._end_task(step.task, None)
        elif not parent.schema.sequence:
            return
        elif step is not parent.steps[-1]:
            parent.turn += 1
        elif parent.schema.repeat:
            self._rewind(parent, activity)
        else:
            self.succeed(parent, activity, late=not activity.released[parent.index])

    def _fail_step(self, edge: Edge, reason: str, activity: Activity) -> None:
        if not self.abandon(edge, activity):
            return
        step = edge.step
        step.failures += 1
        if step.task:
            self._end_task(step.task, reason)
        elif step.failures <= step.retries or step.current is not edge:
            return  # it is tried again, or its `else` takes over
        elif step.skips:
            self._advance(step, activity)
        else:
            self._fail_parents(step.parent, reason, activity)

    def _rewind(self, node: Node, activity: Activity) -> None:
        node.turn = 0
        for step in node.steps:
            step.failures, step.finished, step.closed = 0, False, False
            for edge in step.edges:
                self.abandon(edge, activity)


def _at_or_above(leaves: Collection[Node]) -> set[Node]:
    found, stack = set(), list(leaves)
    while stack:
        if (node := stack.pop()) not in found:
            found.add(node)
            stack += [edge.step.parent for edge in node.incoming]
    return found


def _is_done(step: Step, activity: Activity) -> bool:
    edge = step.current
    return bool(activity.met[edge.child.index] or (step.finished and not activity.open[edge.index]))


def _may_join(node: Node) -> bool:
    """Return whether a node is done when all its steps are, and they may all be done now."""
    if node.goal or node.leaf or node.schema.sequence:
        return False
    return all(step.finished or step.current.child.goal for step in node.work)
