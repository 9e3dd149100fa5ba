"""Winner takes all: who gets which resource."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from heed.arrays import FloatArray
from heed.executive.graph import Node
from heed.executive.network import indices


class Contest:
    def __init__(self, leaves: Sequence[Node]) -> None:
        """Prepare for concrete nodes that are given in the order of writing."""
        self._unopposed = [node for node in leaves if not node.schema.claims]
        self._unopposed_at = indices(node.index for node in self._unopposed)
        claiming = (node for node in leaves if node.schema.claims)
        self._contenders = sorted(claiming, key=lambda node: -node.schema.priority)
        self._at = indices(node.index for node in self._contenders)
        self._place = {node: place for place, node in enumerate(self._contenders)}

        self._tiers: list[slice] = []
        for _, tier in groupby(self._contenders, lambda node: node.schema.priority):
            first = self._tiers[-1].stop if self._tiers else 0
            self._tiers.append(slice(first, first + len(list(tier))))
        claimants = defaultdict(list)
        for node, place in self._place.items():
            for claim in node.schema.claims:
                claimants[claim].append(place)
        self._claimants = {claim: indices(places) for claim, places in claimants.items()}

    def decide(
        self, activation: FloatArray, holders: Collection[Node], margin: float
    ) -> list[Node]:
        """Return the nodes that get all that they claim.

        They are taken by priority, then by activation. A holder bids a little over `1 + margin`
        times its activation, so a tie goes to it; other ties go to the node written first.
        """
        bids = activation[self._at]
        for holder in holders:
            if (place := self._place.get(holder)) is not None and bids[place]:
                bids[place] = math.nextafter(bids[place] * (1 + margin), math.inf)
        winners: list[Node] = []
        free = len(self._claimants)
        for tier in self._tiers:
            while free and bids[best := tier.start + bids[tier].argmax()]:
                winners.append(self._contenders[best])
                claims = winners[-1].schema.claims
                if free := free - len(claims):
                    for claim in claims:
                        bids[self._claimants[claim]] = 0.0
        if self._unopposed:
            winners += [self._unopposed[i] for i in activation[self._unopposed_at].nonzero()[0]]
        return winners
