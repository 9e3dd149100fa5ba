"""Takes in one more takeover: old lessons stand, except where the new one contradicts them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from heed.arrays import BoolArray, FloatArray
from heed.settings.teaching import TeachingSettings
from heed.teaching.context import explain
from heed.teaching.evidence import Evidence
from heed.teaching.takeovers import Takeover

OBEYED = 0.85
"""The agreement with the newest takeover from which on nothing stands in its way."""
WORTH_IT = 0.15
"""The agreement that it must gain for older frames to be set aside."""
INSISTENCE = 4.0
"""How many times all the older frames it outweighs when it is tried at any price."""
OUTVOTED = 0.01
"""What is left of a contradicted frame's count."""


def learn(takeovers: Sequence[Takeover], sigma: FloatArray, settings: TeachingSettings) -> Takeover:
    """Return the last of `takeovers` with the weights after it, and with what it outvotes.

    The fit starts from its `base` and not from the weights before it, so nothing drifts.
    """
    newest, evidence = takeovers[-1], Evidence(takeovers, sigma, settings)
    base = replace(newest.base, number=newest.before.number + 1)
    counts = evidence.counts * np.where(_outvoted(takeovers, evidence), OUTVOTED, 1.0)
    weights = evidence.fit(counts, base)
    new = (evidence.takeover == len(takeovers) - 1) & ~evidence.approved
    obeyed = evidence.mean(evidence.agreement(weights, new), new)
    if obeyed > OBEYED or new.all():
        return replace(newest, after=weights)

    masses = counts * evidence.stake
    boost = max(INSISTENCE * masses[~new].sum() / masses[new].sum(), 1.0)
    # From `weights`: beside so faint a past, `base` would pull unrelated lessons undone.
    insisted = evidence.fit(counts * np.where(new, 1.0, 1 / boost), weights)
    if evidence.mean(evidence.agreement(insisted, new), new) < obeyed + WORTH_IT:
        return replace(newest, after=weights)

    # Any other frames that change sides in so lopsided a fit do so by accident.
    related = evidence.related(new)
    then, now = (evidence.agreement(w, related) > 0.5 for w in (newest.before, insisted))
    ayes, noes = now & ~then, then & ~now & ~new
    if settings.add_signals and (found := explain(evidence, counts, base, ayes, noes)):
        both, mistaken = found
        base = replace(base, added=dict.fromkeys(both.added, 1.0) | dict(base.added))
        outvotes, reconciles = _rows(evidence, mistaken), _rows(evidence, (ayes | noes) & ~mistaken)
        return replace(newest, base=base, after=both, outvotes=outvotes, reconciles=reconciles)
    counts = np.where(noes, OUTVOTED * evidence.counts, counts)
    return replace(newest, after=evidence.fit(counts, base), outvotes=_rows(evidence, noes))


def _outvoted(takeovers: Sequence[Takeover], evidence: Evidence) -> BoolArray:
    order = np.lexsort((evidence.row, evidence.takeover))
    first = np.searchsorted(evidence.takeover[order], np.arange(len(takeovers)))
    outvoted = np.zeros(len(order), dtype=bool)
    for takeover in takeovers:
        for marks, value in ((takeover.outvotes, True), (takeover.reconciles, False)):
            for number, rows in marks.items():
                outvoted[order[first[number] + np.array(rows)]] = value
    return outvoted


def _rows(evidence: Evidence, among: BoolArray) -> Mapping[int, tuple[int, ...]]:
    rows: dict[int, list[int]] = {}
    for number, row in zip(
        evidence.takeover[among].tolist(), evidence.row[among].tolist(), strict=True
    ):
        rows.setdefault(number, []).append(row)
    return {number: tuple(each) for number, each in rows.items()}
