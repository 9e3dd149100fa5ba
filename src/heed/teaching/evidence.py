"""All the frames of all the takeovers as one table, on which weights are fitted and judged."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from heed.arrays import BoolArray, FloatArray, IntArray
from heed.executive.weights import Weights
from heed.settings.teaching import TeachingSettings
from heed.teaching import likelihood
from heed.teaching.batch import Batch, Rows, lay_out
from heed.teaching.freedoms import at_issue, freedoms
from heed.teaching.moments import Situation
from heed.teaching.options import likelihoods
from heed.teaching.takeovers import Frames, Takeover

COUNTS_A_SECOND = 20.0
"""`c` of a second of steering."""
APPROVAL_CAP = 0.3
"""The most that all watching counts for, against all steering: minutes would outvote seconds."""
MOST_ROWS = 800
"""Frames in one fit. Past that, they are sampled by what is at stake in them."""
NEGLIGIBLE = 0.02
"""A factor's logarithm under which it is left out."""


class Evidence:
    """Every array has an entry for each frame."""

    def __init__(
        self, takeovers: Sequence[Takeover], sigma: FloatArray, settings: TeachingSettings
    ) -> None:
        self._freedom = settings.freedom
        alike: dict[tuple[Situation, tuple[str, ...]], list[tuple[Frames, int, int]]]
        alike = defaultdict(list)
        for number, takeover in enumerate(takeovers):
            first = 0
            for frames in takeover.frames:
                alike[frames.situation, frames.signal_names].append((frames, number, first))
                first += len(frames.seconds)
        self.groups = [_joined([frames for frames, _, _ in same], sigma) for same in alike.values()]
        blocks = [block for same in alike.values() for block in same]
        sizes = [len(frames.seconds) for frames, _, _ in blocks]

        self.takeover: IntArray = np.repeat([number for _, number, _ in blocks], sizes)
        self.row: IntArray = np.concatenate([f + np.arange(len(b.seconds)) for b, _, f in blocks])
        """Within its takeover."""
        self.approved: BoolArray = np.repeat([frames.approved for frames, _, _ in blocks], sizes)
        self.best: FloatArray = np.concatenate([g.likelihoods.max(axis=1) for g in self.groups])
        self.worst: FloatArray = np.concatenate([g.likelihoods.min(axis=1) for g in self.groups])
        self.stake = np.log((self.best + likelihood.EPSILON) / (self.worst + likelihood.EPSILON))
        """By how much the right winner makes the command likelier than the wrong one does."""

        counts = COUNTS_A_SECOND * np.concatenate([frames.seconds for frames, _, _ in blocks])
        watched = (counts * self.stake)[self.approved].sum()
        steered = (counts * self.stake)[~self.approved].sum()
        approval = min(settings.approval, APPROVAL_CAP * steered / watched if watched else 1.0)
        self.counts: FloatArray = np.where(self.approved, approval, 1.0) * counts
        self._ends = np.cumsum([len(group.signals) for group in self.groups])

    def fit(self, counts: FloatArray, base: Weights) -> Weights:
        """Return the weights that best explain the frames, each counted so often, near `base`."""
        counts = _sampled(counts, self.stake)
        if not counts.any():
            return base
        groups = self._among(counts > 0)
        batch = lay_out(groups, base)
        spread = freedoms(batch, [group.situation for group in groups])
        prior = _logarithms(batch, base)
        theta = likelihood.fit(batch, counts[counts > 0], prior, self._freedom * spread)
        values = [float(f"{value:.3g}") for value in np.exp(theta)]
        factors = {**base.factors, **dict(zip(batch.terms, values, strict=False))}
        return Weights(
            base.number,
            {key: value for key, value in factors.items() if abs(math.log(value)) > NEGLIGIBLE},
            {**base.added, **dict(zip(batch.added, values[len(batch.terms) :], strict=True))},
        )

    def agreement(self, weights: Weights, among: BoolArray) -> FloatArray:
        """Return how far some frames go as the person wanted, from 0 to 1; the others give 1."""
        agreement, among = np.ones(len(among)), among & (self.stake > 1e-6)
        if among.any():
            batch = lay_out(self._among(among), weights)
            chances = likelihood.evaluate(batch, _logarithms(batch, weights))
            agreement[among] = (chances - self.worst[among]) / (self.best - self.worst)[among]
        return agreement

    def related(self, among: BoolArray) -> BoolArray:
        """Return the frames that are decided by some factor that also decides these."""
        terms = [{term for term, _ in at_issue(group.situation)} for group in self.groups]
        chosen = (own for own, rows in zip(terms, self.by_group(among), strict=True) if rows.any())
        shared = set().union(*chosen)
        sizes = [len(group.signals) for group in self.groups]
        return np.repeat([not shared.isdisjoint(own) for own in terms], sizes)

    def mean(self, values: FloatArray, among: BoolArray) -> float:
        """Return the mean over some frames, each by what is at stake in it."""
        masses = (self.counts * self.stake)[among]
        return float(values[among] @ masses / masses.sum()) if masses.sum() else 1.0

    def signal(self, name: str) -> FloatArray:
        return np.concatenate(
            [
                signals[:, names.index(name)] if name in names else np.zeros(len(signals))
                for _, names, signals, _ in self.groups
            ]
        )

    def by_group(self, values: np.ndarray) -> list[np.ndarray]:
        return np.split(values, self._ends[:-1])

    def _among(self, among: BoolArray) -> list[Rows]:
        return [
            group._replace(signals=group.signals[rows], likelihoods=group.likelihoods[rows])
            for group, rows in zip(self.groups, self.by_group(among), strict=True)
            if rows.any()
        ]


def _joined(same: list[Frames], sigma: FloatArray) -> Rows:
    arrays = ("seconds", "signals", "proposals", "commands")
    seconds, signals, proposals, commands = (
        np.concatenate([getattr(frames, name) for frames in same]) for name in arrays
    )
    situation, names = same[0].situation, same[0].signal_names
    whole = Frames(situation, False, seconds, names, signals, proposals, commands)
    return Rows(situation, names, signals, likelihoods(whole, sigma))


def _sampled(counts: FloatArray, stake: FloatArray) -> FloatArray:
    """Return counts with the same expectation, of which at most MOST_ROWS are not zero."""
    masses = counts * stake * (stake > 1e-6)
    if np.count_nonzero(masses) <= MOST_ROWS:
        return counts * (masses > 0)
    # The square root keeps a short lesson in the sample beside an hour of others.
    shares = MOST_ROWS * np.sqrt(masses) / np.sqrt(masses).sum()
    drawn = np.diff(np.floor(np.cumsum(shares) + 0.5), prepend=0.0)
    sampled: FloatArray = counts * drawn / np.maximum(shares, 1e-12)
    return sampled


def _logarithms(batch: Batch, weights: Weights) -> FloatArray:
    factors = [weights.factors.get(term, 1.0) for term in batch.terms]
    return np.log([*factors, *(weights.added[key] for key in batch.added)])
