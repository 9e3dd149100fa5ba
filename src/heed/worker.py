"""Runs jobs in a process of their own, so that planning or a fit never delays a cycle."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import (
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from importlib import import_module
from multiprocessing.process import BaseProcess
from multiprocessing.reduction import ForkingPickler
from typing import Any, ParamSpec, TypeVar

import lz4.block
import numpy as np
from numpy.typing import NDArray

from heed.arrays import Bits

P = ParamSpec("P")
T = TypeVar("T")

IDLE = 30.0
"""s without a job after which an occasional worker's process ends."""
LOWEST = 19
"""The niceness of a process that gets only the time that no other wants."""


class _Deputy(Executor):
    """One process that ends with its parent. If it dies, a new one does its job again, once."""

    def __init__(self, first: Callable[[], object]) -> None:
        self._first = first
        self._courier = ThreadPoolExecutor(1)
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._courier.submit(self._deliver, partial(work, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._courier.shutdown(wait, cancel_futures=cancel_futures)
        self._retire()

    def _deliver(self, job: Callable[[], T]) -> T:
        try:
            return self._running().submit(job).result()
        except BrokenProcessPool:
            self._retire()
            return self._running().submit(job).result()

    def _running(self) -> ProcessPoolExecutor:
        self._pool = self._pool or _spawn(self._first)
        return self._pool

    def _retire(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown()


class Worker(_Deputy):
    """A process that is always ready."""

    def __init__(self, preload: str) -> None:
        """Start the process, and have it import the module `preload` ahead of the first job."""
        super().__init__(partial(import_module, preload))
        self._running()


class OccasionalWorker(_Deputy):
    """A process of the lowest priority that is there only while it has jobs, and `idle` s after.

    So whatever a job imports holds no memory in between.
    """

    def __init__(self, idle: float = IDLE) -> None:
        super().__init__(partial(os.nice, LOWEST))
        self._idle = idle
        self._processes: set[BaseProcess] = set()
        self._called = threading.Event()
        """Set when there is another job, or never will be."""
        self._changing = threading.Lock()
        self._waiting, self._closed = 0, False

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        with self._changing:
            self._waiting += 1
            self._called.set()
        future = super().submit(work, *args, **kwargs)
        self._courier.submit(self._linger)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End at once. A job that is under way fails."""
        with self._changing:
            self._closed = True
            self._called.set()
            for process in self._processes:
                process.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)

    def _deliver(self, job: Callable[[], T]) -> T:
        with self._changing:
            self._waiting -= 1
            if not (self._waiting or self._closed):
                self._called.clear()
        return super()._deliver(job)

    def _running(self) -> ProcessPoolExecutor:
        with self._changing:
            if self._closed:
                raise CancelledError
            if self._pool is None:
                others = multiprocessing.active_children()
                super()._running()
                self._processes = set(multiprocessing.active_children()).difference(others)
            return super()._running()

    def _linger(self) -> None:
        if not self._called.wait(self._idle):
            self._retire()


def _spawn(first: Callable[[], object]) -> ProcessPoolExecutor:
    ForkingPickler.register(np.ndarray, _packed)
    ForkingPickler.register(Bits, _compressed)
    # A fork would copy the locks of DDS's threads, but not the threads.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(1, context, initializer=_prepare, initargs=(first,))
    pool.submit(int)  # the process starts with its first job
    return pool


def _packed(array: NDArray[Any]) -> Any:
    """Pickle a bit for each truth value: sending a large grid would take a whole cycle's time."""
    if array.dtype != bool:
        return array.__reduce__()
    return Bits.unpacked, (Bits.of(array),)


def _compressed(bits: Bits) -> Any:
    """A grid is mostly long runs, which are compressed many times sooner than a pipe takes them."""
    return _decompressed, (lz4.block.compress(bits.packed), bits.shape)


def _decompressed(data: bytes, shape: tuple[int, ...]) -> Bits:
    return Bits(np.frombuffer(lz4.block.decompress(data), np.uint8), shape)


def _prepare(first: Callable[[], object]) -> None:
    # Ctrl-C goes to the whole process group; it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    first()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
