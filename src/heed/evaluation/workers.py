"""Spreads trials over this machine's cores, or over a Dask cluster, with the same results."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from multiprocessing import get_context

from heed.errors import InputError
from heed.evaluation.trials import Run, Trial, run

CONNECT = 5
"""s that a scheduler is given to answer."""


def run_all(trials: Sequence[Trial], scheduler: str | None) -> Iterator[Run]:
    """Yield each trial's run, in order."""
    with _cluster(scheduler) if scheduler else _cores(len(trials)) as pool:
        yield from pool.map(run, trials)


def _cores(trials: int) -> Executor:
    # Forking would copy the threads of OpenCV and of the progress bar in whatever state they are.
    return ProcessPoolExecutor(min(os.cpu_count() or 1, trials), get_context("spawn"))


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. In Heed\'s folder, run: pip install ".[cluster]"')
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at '{address}': {error}") from None
    with client:
        yield client.get_executor(pure=False)
