"""How bad input is refused: with the file, the line, the cause and a suggestion."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

LONGEST_NAME = 200
"""Characters of a name that are compared with the known ones, at a cost of their square."""
LONGEST_CAUSE = 2000
"""Characters. A cause may quote what was written, which can be a whole file of the wrong kind."""


class Origin(NamedTuple):
    """Where something was written."""

    file: Path
    line: int | None = None

    def __str__(self) -> str:
        return str(self.file) if self.line is None else f"{self.file}:{self.line}"


class InputError(ValueError):
    """A file, task or setting cannot be used. The command line exits with 2."""

    def __init__(self, cause: str, origin: Origin | None = None) -> None:
        if len(cause) > LONGEST_CAUSE:
            end = (LONGEST_CAUSE - len("…")) // 2
            cause = f"{cause[:end]}…{cause[-end:]}"
        super().__init__(cause, origin)
        self.cause = cause
        self.origin = origin

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}" if self.origin else self.cause


def unknown(
    kind: str,
    name: str,
    known: Iterable[str],
    origin: Origin | None = None,
    *,
    where: str = "",
    shown: str = "",
) -> InputError:
    """Return the error for a name that does not exist, with the likeliest one that does."""
    place = f" in {where}" if where else ""
    return InputError(f"unknown {kind} '{shown or name}'{place}. {suggest(name, known)}", origin)


def suggest(name: str, known: Iterable[str], *, otherwise: str = "None is declared.") -> str:
    """Return a sentence that offers the closest known name, or else lists some."""
    by_folded = {choice.casefold(): choice for choice in known}
    if close := get_close_matches(name[:LONGEST_NAME].casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[close[0]]}'?"
    if not by_folded:
        return otherwise
    choices = sorted(by_folded.values())
    return f"Choose from: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else '.'}"
