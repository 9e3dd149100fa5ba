"""What topics have said since the last cycle."""

from collections.abc import Callable, Mapping

from heed.executive.terms import TRUE


class Inbox:
    """Keeps each signal's newest value, but lets no flip come and go between two cycles unseen."""

    def __init__(self) -> None:
        self._shown: dict[str, bool] = {}
        self._due: dict[str, float] = {}
        self._after: dict[str, float] = {}

    def put(self, name: str, value: float) -> bool:
        """Take in a value. Return whether it is news: the signal's first, or a flip."""
        shown = self._shown.get(name, False)
        flipped = name in self._due and (self._due[name] > TRUE) != shown
        flips = (value > TRUE) != shown
        if flipped and not flips:
            self._after[name] = value
        else:
            self._due[name] = value
            self._after.pop(name, None)
        return (flips and not flipped) or name not in self._shown

    def replace(self, values: Mapping[str, float]) -> None:
        """Take in values of which only the newest count, as of a velocity."""
        self._due.update(values)

    def take(self) -> dict[str, float]:
        """Return the values for this cycle. One that undid a flip is left for the next."""
        due, self._due, self._after = self._due, self._after, {}
        self._shown.update((name, value > TRUE) for name, value in due.items())
        return due

    def keep_only(self, wanted: Callable[[str], bool]) -> None:
        self._due = {name: value for name, value in self._due.items() if wanted(name)}
        self._after = {name: value for name, value in self._after.items() if wanted(name)}
