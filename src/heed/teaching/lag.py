"""A person's stick answers to what they saw a little earlier."""

from collections import deque

from heed.teaching.moments import Moment


class Lag:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._seen: deque[Moment] = deque()

    def answered(self, now: float, moment: Moment) -> Moment | None:
        """Take in a moment, and return the one that a command answers to, once there is one."""
        seen = self._seen
        seen.append(moment)
        while len(seen) > 1 and abs(now - seen[1].time) >= self._seconds:
            seen.popleft()
        return seen[0] if abs(now - seen[0].time) >= self._seconds else None

    def clear(self) -> None:
        self._seen.clear()
