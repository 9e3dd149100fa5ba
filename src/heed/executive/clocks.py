"""Adaptive clocks: the more active a node is, the more often it and its detectors run."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from heed.arrays import FloatArray
from heed.executive.graph import Node
from heed.executive.layering import indices
from heed.executive.mesh import Activity
from heed.executive.signals import SignalBoard
from heed.executive.terms import Call
from heed.settings.executive import ExecutiveSettings


class Clocks:
    def __init__(self, nodes: Sequence[Node], board: SignalBoard, standing: Sequence[Call]) -> None:
        """Prepare for compiled nodes. The root reads the signals of the `standing` tasks."""
        self._nodes = nodes
        # Only a leaf that proposes is ever due.
        self._phase = np.array([-np.inf if n.proposer is None else n.phase for n in nodes])
        readers: dict[str, list[int]] = defaultdict(list)
        read = [(0, signal) for signal in (*nodes[0].drawn().signals, *standing)]
        read += [(n.index, s) for n in nodes[1:] for s in n.drawn().signals if s.name in board.seen]
        for place, signal in read:
            if detector := board.detector(signal):
                readers[detector].append(place)
        self._readers = {detector: indices(each) for detector, each in readers.items()}

    def rates(
        self, activity: Activity, holders: Sequence[Node], settings: ExecutiveSettings, gain: float
    ) -> FloatArray:
        """Return how often each node runs, in Hz: proportional to its activation, within limits.

        The floor lets a neglected behaviour keep its proposal fresh. A holder runs every cycle.
        """
        wanted = np.maximum(activity.activation * (gain * settings.rate_gain), settings.floor_rate)
        rates: FloatArray = np.minimum(wanted, settings.rate) * activity.released
        for holder in holders:
            rates[holder.index] = settings.rate
        return rates

    def advance(
        self, activity: Activity, rates: FloatArray, seconds: float, holders: Sequence[Node]
    ) -> list[Node]:
        """Let time pass, and return the proposing losers whose clocks have come round."""
        self._phase += rates * seconds
        for holder in holders:
            if holder.proposer is not None:
                self._phase[holder.index] = 0.0
        due = ((self._phase > 1 - 1e-9) & activity.released).nonzero()[0]
        if not due.size:
            return []
        phase = np.maximum(self._phase[due], 1.0)
        self._phase[due] = phase - np.floor(phase)
        return [self._nodes[i] for i in due.tolist()]

    def detectors(self, rates: FloatArray) -> dict[str, float]:
        """Return the rate of each detector that a released node reads: its fastest reader's."""
        return {
            detector: fastest
            for detector, readers in self._readers.items()
            if (fastest := max(rates[readers].tolist()))
        }

    def save(self) -> None:
        """Leave each phase with its node, to be taken up when the graph is compiled again."""
        for node, phase in zip(self._nodes, self._phase.tolist(), strict=True):
            node.phase = phase
