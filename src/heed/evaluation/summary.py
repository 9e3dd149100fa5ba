"""Means with 95 % confidence intervals, and paired differences between variants."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from heed.evaluation.trials import Run

MEASURES = {
    "success": "success",
    "time": "time (s)",
    "distance": "distance (m)",
    "collisions": "contacts",
    "tasks_done": "tasks done",
    "least_battery": "least battery",
}
"""The fields of a run that are summarised, with their headings."""
RESAMPLES = 5000


class Estimate(NamedTuple):
    mean: float
    low: float | None = None
    high: float | None = None
    """One run gives no interval."""

    def __format__(self, spec: str) -> str:
        """Give "1.02 [0.99, 1.05]" for the format ".2f"."""
        interval = "" if self.low is None else f" [{self.low:{spec}}, {self.high:{spec}}]"
        return f"{self.mean:{spec}}{interval}"


class Row(NamedTuple):
    scenario: str
    variant: str
    runs: int
    measures: dict[str, Estimate]
    differences: dict[str, Estimate]
    """From the scenario's first variant, seed by seed; empty for that variant."""


def summarise(runs: Sequence[Run]) -> list[Row]:
    cells: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.seed):
        cells[run.scenario, run.variant].append(run)
    rows = []
    firsts: dict[str, dict[str, np.ndarray]] = {}
    for (scenario, variant), cell in cells.items():
        values = {name: np.array([getattr(run, name) for run in cell], float) for name in MEASURES}
        measures = {name: mean_of(each) for name, each in values.items()}
        measures["success"] = share_of(int(values["success"].sum()), len(cell))
        first = firsts.setdefault(scenario, values)
        differences = {n: mean_of(values[n] - first[n]) for n in MEASURES if first is not values}
        rows.append(Row(scenario, variant, len(cell), measures, differences))
    return rows


def mean_of(values: np.ndarray) -> Estimate:
    """Return a mean with Student's interval."""
    mean, size = float(values.mean()), len(values)
    if size < 2:
        return Estimate(mean)
    half = float(stats.t.ppf(0.975, size - 1) * values.std(ddof=1) / math.sqrt(size))
    return Estimate(mean, mean - half, mean + half)


def share_of(count: int, size: int) -> Estimate:
    """Return a share with Wilson's interval, which stays honest when every run goes one way."""
    low, high = stats.binomtest(count, size).proportion_ci(method="wilson")
    return Estimate(count / size, float(low), float(high))


def ratio_of(ours: ArrayLike, theirs: ArrayLike) -> Estimate:
    """Return Σ ours / Σ theirs for paired runs, with a percentile bootstrap over the pairs."""
    pairs = np.array([ours, theirs], float)
    size, ratio = pairs.shape[1], float(pairs[0].sum() / pairs[1].sum())
    if size < 2:
        return Estimate(ratio)
    above, below = pairs[:, np.random.default_rng(0).integers(size, size=(RESAMPLES, size))].sum(2)
    # A resample in which nothing happens to either side says nothing about their ratio.
    with np.errstate(divide="ignore", invalid="ignore"):
        low, high = np.nanquantile(above / below, (0.025, 0.975), method="nearest")
    return Estimate(ratio, float(low), float(high))
