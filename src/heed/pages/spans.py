"""When each of some names held, such as the winners of a resource, in bounded memory."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from heed.arrays import FloatArray

MOST_SPANS = 8192
"""In one lane: several to each pixel of a wide screen."""
MOST_NAMES = 1024
OTHERS = "(others)"
"""Stands for the names that come after `MOST_NAMES`."""


def rounded_up(times: ArrayLike) -> FloatArray:
    """Return whole milliseconds. Rounding down would name the cycle before to `heed explain`."""
    rounded: FloatArray = np.ceil(np.round(1000 * np.asarray(times, float), 6)) / 1000
    return rounded


class Spans:
    """Past `MOST_SPANS`, the shortest pauses within a name's spans are closed.

    No span is ever dropped or moved, so an event of one cycle keeps its exact time.
    """

    def __init__(self) -> None:
        self.blur = 0.0
        """s; pauses of this length or less are closed."""
        self.totals: defaultdict[str, float] = defaultdict(float)
        """The seconds for which each name held, without the closed pauses."""
        self._edges: dict[str, array[float]] = {}
        """By name: start, stop, start, stop, ..."""
        self._holding: Collection[str] = ()
        self._count = 0

    def hold(self, time: float, names: Collection[str]) -> None:
        """Say that these names hold from now on, and that the last ones held until now."""
        for name in self._holding:
            self.totals[name] += time - self._edges[name][-1]
            self._edges[name][-1] = time
        if names != self._holding:
            self._holding = {self.mark(name, time, time) for name in names}

    def mark(self, name: str, start: float, stop: float) -> str:
        """Add a span, after the others of its name. Return the name that it is kept under."""
        if name not in self._edges and len(self._edges) >= MOST_NAMES:
            name = OTHERS
        self.totals[name] += stop - start
        edges = self._edges.setdefault(name, array("d"))
        if edges and start - edges[-1] <= self.blur:
            edges[-1] = max(edges[-1], stop)
        else:
            edges.extend((start, stop))
            self._count += 1
            if self._count > MOST_SPANS:
                self._close_pauses()
        return name

    def lane(self, since: float) -> dict[str, Any]:
        """Return a row for each name that has held since a time, with its spans from then on."""
        rows = []
        for name, edges in self._edges.items():
            if edges[-1] >= since:
                spans = np.array(edges).reshape(-1, 2)
                starts, stops = rounded_up(spans[spans[:, 1] >= since]).T.tolist()
                total = round(self.totals[name], 3)
                rows.append({"name": name, "total": total, "times": starts, "stops": stops})
        return {"rows": rows, "blur": self.blur}

    def _close_pauses(self) -> None:
        spans = {name: np.array(edges) for name, edges in self._edges.items()}
        pauses = {name: edges[2::2] - edges[1:-1:2] for name, edges in spans.items()}
        self.blur = float(np.quantile(np.concatenate(list(pauses.values())), 0.25))
        for name, edges in spans.items():
            kept = np.r_[True, np.repeat(pauses[name] > self.blur, 2), True]
            self._edges[name] = array("d", edges[kept].tobytes())
        self._count = sum(map(len, self._edges.values())) // 2
