"""What a tutor is told, as data, so that a lesson can be recorded and given again."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from heed.geometry import Velocity

Kind: TypeAlias = Literal["steer", "release", "abandon", "keep", "forget", "prefer"]


class Cue(NamedTuple):
    time: float
    """That of the decision that it goes with, or else follows."""
    kind: Kind
    command: Velocity = Velocity()
    teaches: bool = False
    """Whether the command says something of what the person wants."""
    node: str = ""
    """The one to prefer."""


class Transcript:
    """Passes on what a person does as cues, whether or not there is a tutor to hear them."""

    def __init__(self, write: Callable[[Cue], None]) -> None:
        self._write = write
        self.steering = False
        """Whether a takeover is under way."""

    def steer(self, time: float, command: Velocity, *, teaches: bool = True) -> None:
        self.steering = True
        self._write(Cue(time, "steer", command, teaches))

    def order(self, time: float, kind: Kind, node: str = "") -> None:
        """Every order ends the takeover, if there is one."""
        self.steering = False
        self._write(Cue(time, kind, node=node))
