"""Says why a file cannot be written: at once, if that would only show after a long run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from heed.errors import InputError, Origin


def check_writable(path: Path) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"cannot write '{path}': the folder '{path.parent}' does not exist")
    if target.is_dir():
        raise InputError(f"cannot write '{path}': it is a folder")
    if not os.access(path if path.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write '{path}': permission denied")


def make_folder(folder: Path) -> None:
    """Create a folder if need be, and try writing in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot write in '{folder}': {error.strerror}") from None


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Refuse the file if it cannot be written, or its text cannot be read to be edited."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError("cannot be edited. Save it as UTF-8.", Origin(path)) from None
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Origin(path)) from None
