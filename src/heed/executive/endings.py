"""How nodes and steps end: goals, failures, timeouts, retries, and the turns of a sequence."""

from collections.abc import Callable

import numpy as np

from heed.executive.circuit import FALSE
from heed.executive.graph import Edge, Node, Step
from heed.executive.network import Activity, Network, indices
from heed.executive.tasks import Task

_EPSILON = 1e-9
"""s; keeps a sum of cycle times from falling just short of a timeout."""


class Endings:
    """Watches one compiled network.

    Finding that nothing has ended takes a few array operations; only an ending runs Python.
    Whatever ends is struck from the `Activity`, so that it cannot end twice in one pass.
    """

    def __init__(
        self,
        network: Network,
        halt: Callable[[Node], None],
        end_task: Callable[[Task, str | None], None],
    ) -> None:
        self.changed = False
        """Whether the network has to be refreshed. The caller clears it."""
        self._network = network
        self._halt = halt
        self._end_task = end_task
        nodes, edges = network.nodes, network.edges

        # A goal finishes a task or a sequence's step for good; elsewhere it is done while it holds.
        latching = [
            e for e in edges if e.child.goal and (e.step.task or e.step.parent.schema.sequence)
        ]
        bounded = [edge for edge in edges if edge.step.until]
        self._finishing = indices(edge.index for edge in latching + bounded)
        self._finishes_on = indices(
            [network.goal[edge.child.index] for edge in latching]
            + [network.until[edge.index] for edge in bounded]
        )
        self._fallible = np.flatnonzero(network.fails != FALSE)
        self._timed_edges = [e for e in edges if e.step.timeout and e is e.step.edges[0]]
        self._timed_nodes = [node for node in nodes if node.schema.timeout]
        self.refresh()

    def refresh(self) -> None:
        """Narrow the watch to the nodes and steps that can end from their present state."""
        nodes = self._network.nodes
        self._joins = [node for node in nodes[1:] if _may_join(node)]
        self._begun = [node for node in nodes if node.goal and node.begun]
        self._rearming = [
            step.edges[0]
            for node in nodes
            for step in node.steps
            if step.closed and step.edges[0].when and not node.schema.sequence
        ]

    def pass_time(self, activity: Activity, seconds: float) -> None:
        """Count `seconds` against the timeouts of whatever was under way in `activity`."""
        for edge in self._timed_edges:
            if activity.open[edge.index]:
                edge.step.elapsed += seconds
                self._begin(edge.step.parent)
        for node in self._timed_nodes:
            if activity.released[node.index]:
                node.elapsed += seconds
                self._begin(node)

    def settle(self, activity: Activity) -> None:
        """End all that a pass shows to have ended. Success is looked at before failure."""
        network, truth = self._network, activity.truth
        if self._finishing.size:
            for i in self._finishing[activity.open[self._finishing] & truth[self._finishes_on]]:
                self._finish(network.edges[i], activity)
        for node in self._joins:
            if activity.released[node.index] and all(_is_done(s, activity) for s in node.steps):
                self.succeed(node, activity)
        for node in self._begun:
            if activity.met[node.index]:
                self.reset(node, activity)
        for edge in self._rearming:
            if not truth[network.when[edge.index]]:
                edge.step.closed, edge.step.failures, self.changed = False, 0, True

        if self._fallible.size:
            for i in self._fallible[truth[network.fails[self._fallible]]]:
                if activity.released[i]:
                    self.fail(network.nodes[i], network.nodes[i].reason, activity)
        for node in self._timed_nodes:
            if activity.released[node.index] and node.elapsed + _EPSILON > (
                node.schema.timeout or 0
            ):
                self.fail(node, f"timed out after {node.schema.timeout:g} s", activity)
        for edge in self._timed_edges:
            if activity.open[edge.index] and edge.step.elapsed + _EPSILON > (
                edge.step.timeout or 0
            ):
                reason = f"{edge.child.name}: timed out after {edge.step.timeout:g} s"
                self._fail_step(edge, reason, activity)

    def succeed(self, node: Node, activity: Activity) -> None:
        """Note that a node's leaf has succeeded, or that all its steps are done."""
        if node.goal:
            node.spent = self.changed = True
            self._begin(node)
            return
        for edge in self._conclude(node, activity):
            self._finish(edge, activity)

    def fail(self, node: Node, reason: str, activity: Activity) -> None:
        self._fail_parents(node, f"{node.name}: {reason}", activity)

    def abandon(self, edge: Edge, activity: Activity) -> None:
        """Shut an edge, and forget its child's progress unless another parent is using it."""
        child = edge.child
        activity.open[edge.index] = False
        if (child.begun or activity.released[child.index]) and not is_wanted(child, activity):
            self.reset(child, activity)

    def reset(self, node: Node, activity: Activity) -> None:
        """Make a node ready for its next use."""
        activity.released[node.index] = False
        node.elapsed = node.idle = 0.0
        node.spent = node.begun = False
        self.changed = True
        self._halt(node)
        self._rewind(node, activity)

    def _fail_parents(self, node: Node, reason: str, activity: Activity) -> None:
        for edge in self._conclude(node, activity):
            self._fail_step(edge, reason, activity)

    def _conclude(self, node: Node, activity: Activity) -> list[Edge]:
        """Reset a node, and return the edges that wait for its result."""
        self.reset(node, activity)
        return [edge for edge in node.incoming if activity.open[edge.index]]

    def _finish(self, edge: Edge, activity: Activity) -> None:
        if self._leave(edge, activity):
            self._advance(edge.step, activity)

    def _advance(self, step: Step, activity: Activity) -> None:
        parent = step.parent
        step.finished = step.closed = True
        if step.task:
            self._end_task(step.task, None)
        elif not parent.schema.sequence:
            if not parent.goal and all(_is_done(each, activity) for each in parent.steps):
                self.succeed(parent, activity)
        elif step is not parent.steps[-1]:
            parent.turn += 1
        elif parent.schema.repeat:
            self._rewind(parent, activity)
        else:
            self.succeed(parent, activity)

    def _fail_step(self, edge: Edge, reason: str, activity: Activity) -> None:
        if not self._leave(edge, activity):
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

    def _leave(self, edge: Edge, activity: Activity) -> bool:
        """Shut an edge whose step has ended. Return False if something else shut it first."""
        if not activity.open[edge.index]:
            return False
        edge.step.elapsed, self.changed = 0.0, True
        self._begin(edge.step.parent)
        self.abandon(edge, activity)
        return True

    def _begin(self, node: Node) -> None:
        if not node.begun:
            node.begun = self.changed = True
            for edge in node.incoming:
                self._begin(edge.step.parent)

    def _rewind(self, node: Node, activity: Activity) -> None:
        node.turn = 0
        for step in node.steps:
            step.failures, step.elapsed, step.finished, step.closed = 0, 0.0, False, False
            for edge in step.edges:
                self.abandon(edge, activity)


def is_wanted(node: Node, activity: Activity) -> bool:
    """Return whether a node has an open edge. One that is not compiled yet is not open."""
    return any(edge.index >= 0 and activity.open[edge.index] for edge in node.incoming)


def _is_done(step: Step, activity: Activity) -> bool:
    edge = step.current
    return bool(activity.met[edge.child.index] or (step.finished and not activity.open[edge.index]))


def _may_join(node: Node) -> bool:
    """Return whether goals alone could complete a node that is done when all its steps are."""
    if node.goal or node.leaf or node.schema.sequence:
        return False
    return all(step.finished or step.current.child.goal for step in node.steps)
