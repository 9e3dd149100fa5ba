"""The evidence: each takeover, with the watched driving that came before it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from heed.arrays import FloatArray
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.teaching.moments import Moment, Situation

MOST_FRAMES = 40
"""Of the driving before a takeover; of the takeover itself, one more for each of its seconds."""


class Sample(NamedTuple):
    """A moment, with what the person wanted in it: a command, or some contenders by name."""

    moment: Moment
    seconds: float
    command: Velocity | None = None
    named: Sequence[bool] = ()


@dataclass(frozen=True, eq=False)
class Frames:
    """Samples of one situation. Every array has a row for each."""

    situation: Situation
    approved: bool
    """Whether the person only watched."""
    seconds: FloatArray
    signal_names: tuple[str, ...]
    signals: FloatArray
    """Clipped to [0, 1], as a stimulus is."""
    proposals: FloatArray
    """Shape (frames, contenders, 2); NaN where none is known."""
    commands: FloatArray
    """Shape (frames, 2)."""


@dataclass(frozen=True, eq=False)
class Takeover:
    lesson: int
    """Takeovers of one sitting share it."""
    frames: tuple[Frames, ...]
    base: Weights
    """Where the fit starts from; see `Course.base`."""
    before: Weights
    """The weights that it found, and that undoing it restores."""
    after: Weights | None = None
    """None until it has been fitted."""
    outvotes: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """The frames of earlier takeovers that it contradicts, by the takeover's place in the list."""
    reconciles: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """Those that count again, because a signal was added that tells them apart."""

    @property
    def seconds(self) -> float:
        """How long the person steered."""
        return float(sum(frames.seconds.sum() for frames in self.frames if not frames.approved))


def as_frames(samples: Sequence[Sample], *, approved: bool) -> list[Frames]:
    """Thin samples out evenly, and pack them by situation."""
    seconds = 0 if approved else sum(sample.seconds for sample in samples)
    groups: dict[tuple[Situation, tuple[str, ...]], list[Sample]] = defaultdict(list)
    for sample in thinned(samples, min(MOST_FRAMES + int(seconds), 20 * MOST_FRAMES)):
        if sample.moment.situation.contenders:
            groups[sample.moment.situation, tuple(sample.moment.signals)].append(sample)
    return [pack(group, approved=approved) for group in groups.values()]


def pack(samples: Sequence[Sample], *, approved: bool) -> Frames:
    """Return samples of one situation as arrays."""
    first = samples[0].moment
    return Frames(
        first.situation,
        approved,
        np.array([sample.seconds for sample in samples]),
        tuple(first.signals),
        np.clip([list(sample.moment.signals.values()) for sample in samples], 0, 1).round(4),
        np.array([_proposals(sample) for sample in samples]).round(4),
        np.array([sample.command or Velocity() for sample in samples]).round(4),
    )


def thinned(samples: Sequence[Sample], most: int) -> list[Sample]:
    """Return at most `most` samples, spread evenly over time, that stand for as many seconds."""
    if len(samples) <= most:
        return list(samples)
    elapsed = np.cumsum([sample.seconds for sample in samples])
    share = elapsed[-1] / most
    picks = np.searchsorted(elapsed, (np.arange(most) + 0.5) * share)
    return [samples[i]._replace(seconds=share) for i in picks]


def _proposals(sample: Sample) -> FloatArray:
    """A named contender is taken to propose the command, and if none was given, no other does."""
    proposals = np.array(sample.moment.proposals)
    if sample.command is None:
        proposals[:] = np.nan
    if any(sample.named):
        proposals[np.array(sample.named)] = sample.command or Velocity()
    return proposals
