"""What goes to the job that trains the two networks, and what comes back."""

from dataclasses import dataclass

from heed.arrays import ByteArray
from heed.curiosity.gaze.memory import Samples
from heed.curiosity.gaze.networks import Weights


@dataclass(frozen=True)
class Study:
    predictor: Weights
    clips: ByteArray
    value_map: Weights
    former_map: Weights
    """The map as it was before the last study."""
    samples: Samples
    fresh: Samples
    """Those that neither map has been trained on."""
    seed: int


@dataclass(frozen=True)
class Studied:
    predictor: Weights
    value_map: Weights
    progress: float
    """The share of the loss on fresh samples that the study before this one took away."""
