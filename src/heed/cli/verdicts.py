"""Does the work of `heed check`."""

import gc
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from heed.errors import InputError


def print_verdicts(files: Sequence[str | Path], *, as_json: bool) -> int:
    """Check files, say what was found, and return the exit code."""
    with _uncollected(), redirect_stdout(sys.stderr):  # a user's behaviour may print
        from heed.checking import check_files

        verdicts = check_files([Path(file) for file in files])
    errors = [verdict for verdict in verdicts.values() if isinstance(verdict, InputError)]
    if as_json:
        described = [
            {"file": str(file), "error": str(verdict) if verdict in errors else None}
            for file, verdict in verdicts.items()
        ]
        print(json.dumps({"ok": not errors, "files": described}))
    else:
        for file, verdict in verdicts.items():
            if verdict not in errors:
                print(f"{file}: {verdict}")
    for message in dict.fromkeys(map(str, errors)):
        print(message, file=sys.stderr)
    return 2 if errors else 0


@contextmanager
def _uncollected() -> Iterator[None]:
    """Keep what is made meanwhile from the garbage collector, which would find little but imports.

    Walking those, over and over and again at exit, takes a quarter of a check's time.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
