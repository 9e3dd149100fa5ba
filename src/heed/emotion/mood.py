"""The mood: slow averages of the emotions, and a word for them."""

from typing import NamedTuple


class Mood(NamedTuple):
    name: str = "calm"
    """One of calm, content, joyful, hopeful, surprised, afraid, frustrated and distressed."""
    cause: str = ""
    valence: float = 0.0
    """From −1 to 1."""
    arousal: float = 0.0
    """From 0 to 1."""
    control: float = 1.0
    """From 0 to 1."""

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}" if self.cause else self.name
