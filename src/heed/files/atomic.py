"""Replaces a file so that a reader, or a crash, finds all of the old text or all of the new."""

import os
import shutil
from pathlib import Path


def write_atomically(path: Path, content: str | bytes, *, durable: bool) -> None:
    """Write bytes or UTF-8 through any symbolic link, keeping the file's permissions.

    Args:
        durable: wait for the disk, so that the file outlasts a power cut. An SD card is slow.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content.encode() if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
