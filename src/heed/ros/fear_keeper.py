"""Keeps what fear has learned in a file, across launches."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from heed.emotion.fear import Fear
from heed.emotion.fear_file import write_fears
from heed.emotion.fear_memory import Fears
from heed.errors import InputError
from heed.ros.host import Host
from heed.ros.stored_fears import stored_fears

PERIOD = 30.0
"""s between two looks for something new to save; so much is lost if the node is killed."""


class FearKeeper:
    """Writes in a thread, since an SD card may take longer than the emotions' signals last."""

    def __init__(self, node: Host[Any], fear: Fear, path: Path) -> None:
        """Give `fear` the file's places, if there is a file. Raise InputError if it is bad."""
        self._log, self._floor = node.get_logger(), node.site.map
        self._fear, self._path = fear, path
        fear.learned = self._saved = stored_fears(path, self._floor)
        self._writer = ThreadPoolExecutor(1)
        node.every(PERIOD, self._save)

    def close(self) -> None:
        self._save()
        self._writer.shutdown()

    def _save(self) -> None:
        self._writer.submit(self._write, self._fear.learned)

    def _write(self, fears: Fears) -> None:
        if fears == self._saved:
            return
        try:
            stored_fears(self._path, self._floor)  # what cannot be read is not written over
            write_fears(self._path, fears, self._floor)
        except (InputError, OSError) as error:
            self._log.error(f"the fears are not saved: {error}")
        else:
            self._saved = fears
