"""Keeps what a stage has learned in a file, across launches."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from heed.errors import InputError
from heed.ros.host import Host

T = TypeVar("T")


class Keeper(Generic[T]):
    """Writes in a thread, since an SD card may take longer than the stage's signals last."""

    def __init__(
        self,
        node: Host[Any],
        period: float,
        learned: Callable[[], T],
        write: Callable[[T, T], None],
        failure: str,
    ) -> None:
        """Save every `period` s, and on closing. A period's worth is lost if the node is killed.

        Args:
            learned: returns what is to be kept, in a form that no later step changes.
            write: is given that, and what was saved last.
            failure: is logged with the cause, if `write` raises an InputError or an OSError.
        """
        self._learned, self._write, self._failure = learned, write, failure
        self._log, self._saved = node.get_logger(), learned()
        self._writer = ThreadPoolExecutor(1)
        node.every(period, self._hand_over)

    def close(self) -> None:
        self._hand_over()
        self._writer.shutdown()

    def _hand_over(self) -> None:
        self._writer.submit(self._save, self._learned())

    def _save(self, learned: T) -> None:
        try:
            self._write(learned, self._saved)
        except (InputError, OSError) as error:
            self._log.error(f"{self._failure}: {error}")
        else:
            self._saved = learned
