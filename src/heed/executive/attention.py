"""Keeps the compiled form of working memory up to date, and settles it in each cycle."""

from collections.abc import Collection
from contextlib import suppress

from heed.errors import InputError
from heed.executive.agenda import Agenda
from heed.executive.clocks import Clocks
from heed.executive.contention import Contest
from heed.executive.endings import Endings
from heed.executive.graph import Edge, Input, Node
from heed.executive.leaves import Leaves
from heed.executive.library import Library
from heed.executive.memory import WorkingMemory
from heed.executive.mesh import Activity
from heed.executive.network import Network
from heed.executive.signals import SignalBoard
from heed.executive.stalls import PERIOD, fail_stalled
from heed.executive.tasks import Task
from heed.executive.weights import Weights
from heed.settings.executive import ExecutiveSettings

MAX_PASSES = 8
"""One ending can lead to another. Those that a cycle has no passes left for wait for the next."""


class Attention:
    def __init__(
        self,
        library: Library,
        memory: WorkingMemory,
        board: SignalBoard,
        leaves: Leaves,
        settings: ExecutiveSettings,
    ) -> None:
        self.agenda = Agenda(library, memory, self._abandon)
        self._memory = memory
        self._board = board
        self._leaves = leaves
        self._settings = settings
        self._reported = [signal for signal, _ in library.reported]
        self._unwatched = 0.0
        self.taught = Weights()
        self._added = self.taught.added
        self._compile()
        self.activity = self.network.run(board.values)

    def step_of(self, node: Node, holders: Collection[Node]) -> Node:
        """Return the leaf that now works for a node: a holder, or else the most active."""
        activation = self.activity.activation
        below = [
            self.step_of(step.current.child, holders)
            for step in node.work
            if step.current.index >= 0 and self.activity.open[step.current.index]
        ]
        working = (leaf for leaf in below if activation[leaf.index])
        return max(
            working,
            key=lambda leaf: (bool(leaf.schema.claims), leaf in holders, activation[leaf.index]),
            default=node,
        )

    def understudied(self) -> list[Node]:
        """Return the released nodes that have an understudy."""
        return [node for node in self._understudied if self.activity.released[node.index]]

    def settle(self, seconds: float, detained: Collection[Node]) -> Activity:
        """Let time pass, end all that has ended, and stop the leaves that are not released.

        The `detained` leaves have lost the wheels only to one that drives on their behalf.
        """
        network, before = self.network, self.activity
        self.conclude()
        self.agenda.pass_time(seconds)
        self.endings.pass_time(before, seconds, detained)
        self._unwatched += seconds
        self._pass(read=True)
        for _ in range(MAX_PASSES):
            self.endings.settle(self.activity)
            if self._unwatched >= PERIOD:
                unwatched, self._unwatched = self._unwatched, 0.0
                fail_stalled(self._striving, self.activity, unwatched, self.endings, self._settings)
            if self.network.extra.size and not self._memory.root.paused:
                self.agenda.serve_duties(self.activity.truth[self.network.extra].tolist())
            if not (self._memory.reshaped or self.network.stale):
                break
            self._pass(read=False)

        released, nodes_now = self.activity.released, self.network.nodes
        if self.network is network:
            dropped = [nodes_now[i] for i in (before.released > released).nonzero()[0].tolist()]
        else:
            dropped = [node for node in nodes_now if node.running and not released[node.index]]
        self._leaves.halt(*dropped)
        return self.activity

    def conclude(self) -> None:
        """Pass on the results of the leaves that have ended."""
        for node, failure in self._leaves.ended:
            if not self.activity.released[node.index]:
                continue
            if failure is None:
                self.endings.succeed(node, self.activity)
            else:
                self.endings.fail(node, failure, self.activity)
        self._leaves.ended.clear()
        while self._leaves.achieved:
            self.endings.succeed(self._leaves.achieved.pop(), self.activity, late=True)

    def _pass(self, *, read: bool) -> None:
        if self._memory.reshaped:
            self.clocks.save()
            self.endings.save()
            self._compile()
            self._leaves.renumber(self.network.nodes)
            read = True
        elif self.network.stale or self.agenda.changed:
            self.network.refresh()
            self.endings.refresh()
        self.agenda.changed = False
        if read:
            self._board.read()
        self.activity = self.network.run(self._board.values)
        self.endings.enter(self.activity)

    def _compile(self) -> None:
        conditions = self.agenda.conditions
        standing = [signal for each in conditions if each for signal in each.signals()]
        self._add_inputs()
        network = self.network = Network(self._memory.root, self._board, conditions, self.taught)
        self._understudied = [node for node in network.nodes if node.understudy is not None]
        # Children first, so that the reason for a stall names the node that is really stuck.
        self._striving = [node for node in reversed(network.nodes) if node.goal]
        self.endings = Endings(network, self._reset, self._end_task)
        self.contest = Contest(network.blueprint)
        self.clocks = Clocks(network.nodes, self._board, standing)
        read = [*self._reported, *standing, *(s for n in network.nodes for s in n.drawn().signals)]
        self._board.watch(read)
        self._board.keep_only(read)
        self._memory.reshaped = False

    def _add_inputs(self) -> None:
        """Give the nodes the inputs that teaching added, but for signals that no longer exist."""
        if not (self.taught.added or self._added):
            return
        signals, self._added = {}, self.taught.added
        for key in self.taught.added:
            with suppress(InputError):
                signals[key] = self._board.parsed(key.source)
        for node in self._memory.nodes.values():
            node.drawing = None
            node.inputs = [each for each in node.inputs if each.written is not None]
            node.inputs += [
                Input(k, signals[k], None) for k in self.taught.added_to(node.name) if k in signals
            ]

    def _reset(self, node: Node) -> None:
        self._leaves.halt(node)
        self._board.reset(node.name)

    def _abandon(self, edge: Edge) -> None:
        self.endings.abandon(edge, self.activity)

    def _end_task(self, task: Task, failure: str | None) -> None:
        if failure is None:
            self.agenda.end(task, "done")
        else:
            self.agenda.end(task, "failed", failure.removeprefix(f"{task.name}: "))
