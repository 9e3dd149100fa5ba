"""Means with 95 % confidence intervals, and paired differences between variants."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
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


class Estimate(NamedTuple):
    mean: float
    low: float | None = None
    high: float | None = None
    """One run gives no interval."""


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
