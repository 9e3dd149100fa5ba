"""Evidence from a person who drives all the time, while the executive only looks on.

Such a drive is no takeover: it answers many questions, and much of it none. So it is judged a few
seconds at a time. What goes against the winner and what goes with it count alike, and all of it is
fitted at once, so that a slip near the end does not pass for a change of mind.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from heed.arrays import FloatArray
from heed.executive.weights import schema_of
from heed.geometry import Velocity
from heed.teaching.lag import Lag
from heed.teaching.moments import Moment
from heed.teaching.questions import approvals, corrections
from heed.teaching.swerves import without_recoveries
from heed.teaching.takeovers import MOST_FRAMES, Sample, thinned
from heed.teaching.verdict import judge

STRETCH = 2.0
"""s of driving that are judged together: about as long as a short takeover."""
LOOKED_AT = 8
"""Samples that stand for a stretch."""
LONGEST_CYCLE = 0.25
"""s that one cycle may stand for, so that a gap in a recording counts for nothing."""


class Demonstration:
    """What a drive says. Its size is bounded, however long the drive."""

    def __init__(
        self, cycles: Iterable[tuple[Moment, Velocity | None]], sigma: FloatArray, lag: float
    ) -> None:
        """Take in each cycle with the person's command, or with None where that says nothing."""
        self.samples: list[Sample] = []
        self.agreed = self.unexplained = 0.0
        """s in which the winner would have done the same, and in which no behaviour would."""
        self.preferred: dict[tuple[str, str], float] = defaultdict(float)
        """s for which the person sided with a loser, by it and the winner."""
        meant = without_recoveries(_samples(cycles, Lag(lag)), sigma)
        for stretch in _stretches(sample for sample in meant if sample.command is not None):
            self._take(thinned(stretch, LOOKED_AT), sigma)
        # Agreement alone would only widen every winner's lead, as over `avoid_obstacles`.
        disputed = [Counter(map(schema_of, pair)) for pair in self.preferred]
        self.samples = [
            each for each in self.samples if any(pair <= _schemas(each) for pair in disputed)
        ]

    @property
    def teaches(self) -> bool:
        """Whether the person sided with a loser, and behaviours account for most of the drive."""
        against = sum(self.preferred.values())
        return against > 0 and against + self.agreed >= self.unexplained

    def __str__(self) -> str:
        ranked = sorted(self.preferred.items(), key=lambda item: -item[1])
        shares = [(s, f"sided with {ours} against {theirs}") for (ours, theirs), s in ranked[:3]]
        shares += [
            (sum(seconds for _, seconds in ranked[3:]), "sided with other losers"),
            (self.agreed, "went as the winner would have"),
            (self.unexplained, "went as no behaviour would have"),
        ]
        told = ", ".join(f"{seconds:.1f} s {how}" for seconds, how in shares if seconds)
        return f"of the driving, {told}" if told else "no command to move could be used"

    def _take(self, stretch: list[Sample], sigma: FloatArray) -> None:
        verdict, seconds = judge(stretch, sigma), sum(sample.seconds for sample in stretch)
        if not verdict.explained:
            self.unexplained += seconds
            return
        if verdict.corrects:
            views = corrections(stretch, sigma)
            if (asked := judge(views, sigma)).overruled:
                verdict = asked
            self.preferred[verdict.wanted, verdict.overruled] += seconds
        else:
            self.agreed += seconds
            # Side by side, a sample's two views could be thinned out to the one alone.
            views = sorted(approvals(stretch), key=lambda view: view.moment.situation.contenders)
        self.samples += [view for view in views if len(set(view.moment.proposals)) > 1]
        if len(self.samples) > 50 * MOST_FRAMES:
            self.samples = thinned(self.samples, 25 * MOST_FRAMES)


def _schemas(sample: Sample) -> Counter[str]:
    return Counter(schema_of(part.name) for part in sample.moment.situation.contenders)


def _samples(cycles: Iterable[tuple[Moment, Velocity | None]], lag: Lag) -> Iterator[Sample]:
    last = None
    for moment, command in cycles:
        seen = lag.answered(moment.time, moment)
        if seen and command is not None and last is not None and moment.time > last:
            yield Sample(seen, min(moment.time - last, LONGEST_CYCLE), command)
        last = moment.time


def _stretches(samples: Iterable[Sample]) -> Iterator[list[Sample]]:
    stretch: list[Sample] = []
    for sample in samples:
        if stretch and abs(sample.moment.time - stretch[0].moment.time) >= STRETCH:
            yield stretch
            stretch = []
        stretch.append(sample)
    if stretch:
        yield stretch
