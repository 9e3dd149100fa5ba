"""Refuses at once a file that could not be written after a long run."""

import os
from pathlib import Path

from heed.errors import InputError


def check_writable(path: Path) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"cannot write '{path}': the folder '{path.parent}' does not exist")
    if target.is_dir():
        raise InputError(f"cannot write '{path}': it is a folder")
    if not os.access(path if path.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write '{path}': permission denied")
