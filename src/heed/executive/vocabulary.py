"""What a host tells the executive about itself: its signals, and the names that they take."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Family:
    """A signal that the host provides, such as `battery` or `nearness(object)`."""

    name: str
    description: str
    read: Callable[..., float]
    """Given the arguments as text, returns the value. It is called every cycle, so it is cheap."""
    parameters: tuple[str, ...] = ()
    """The kind of each argument, such as "place"."""
    detector: Callable[..., str | None] | None = None
    """Given the arguments, names the detector that has to run for the value to be fresh."""


@dataclass(frozen=True)
class Vocabulary:
    families: Sequence[Family] = ()
    names: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The arguments that each kind admits. A kind that is not listed admits any."""
    resources: Collection[str] = ("forward", "turn", "gripper", "voice")
