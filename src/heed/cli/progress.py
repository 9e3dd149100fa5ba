"""Shows on standard error how far long work has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

LOG_INTERVAL = 3.0
"""s between lines, where standard error is a file or a pipe and so cannot show a bar."""


@contextmanager
def progress(doing: str, total: float, unit: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to be told how much of the total is done. It is cheap to call."""
    console = Console(stderr=True)
    columns = TextColumn(doing), BarColumn(), MofNCompleteColumn(), TextColumn(unit)
    bar = Progress(*columns, console=console, transient=True)
    task = bar.add_task(doing, total=total)
    logged = time.monotonic()

    def log(done: float) -> None:
        nonlocal logged
        if time.monotonic() - logged >= LOG_INTERVAL:
            logged = time.monotonic()
            console.out(f"{doing} {done:.0f}/{total:.0f} {unit}", highlight=False)

    if console.is_terminal:
        with bar:
            yield lambda done: bar.update(task, completed=done)
    else:
        yield log
