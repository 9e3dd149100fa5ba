"""The emergency stop's latch. It is a file, so that it outlasts the guard and a power cut."""

import os
from pathlib import Path


class Latch:
    """If the file cannot be changed, OSError is raised and the latch is left engaged."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.engaged = path.exists()

    def engage(self) -> None:
        self.engaged = True
        if not self._path.exists():
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("w") as file:
                os.fsync(file)

    def release(self) -> None:
        if self._path.exists():
            self._path.unlink()
        self.engaged = False
