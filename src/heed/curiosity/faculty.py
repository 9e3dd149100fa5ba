"""What the curiosity stage gives each of its parts, and asks of them."""

import logging
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from numpy.typing import NDArray

from heed.arrays import ByteArray
from heed.geometry import Velocity
from heed.perception.percepts import Percepts

T = TypeVar("T")
Learned: TypeAlias = dict[str, NDArray[Any]]
"""What a faculty has learned, as named arrays of numbers or text. It never holds a picture."""


@dataclass(frozen=True)
class Experience:
    """One cycle of the robot's life. On ROS they come in batches, up to 0.2 s late."""

    percepts: Percepts
    command: Velocity
    """What the wheels were last sent, by whoever."""
    signals: Mapping[str, float]
    """Those of the last decision, and the newest of the other faculties."""
    activations: Mapping[str, float]
    """Of the last decision's released nodes."""
    winners: Mapping[str, str]
    picture: ByteArray | None = None
    """A new camera image, BGR, of shape (height, width, 3)."""


class Faculty(Protocol):
    def wants_picture(self, now: float, activations: Mapping[str, float]) -> bool:
        """Return whether a picture is due, so that a host need not fetch those that none reads."""
        return False

    def step(self, experience: Experience) -> Mapping[str, float]:
        """Return the signals that are new."""

    def learned(self) -> Learned: ...

    def recall(self, learned: Learned) -> None:
        """Go on from what `learned` once returned. Raises `ValueError` if it does not fit."""


def fruit_of(job: Future[T]) -> T | None:
    """Return what a finished job made. If it failed, as for want of memory, say so and go on."""
    if error := job.exception():
        logging.getLogger("heed").warning(f"a job of curiosity failed, and is dropped: {error!r}")
        return None
    return job.result()
