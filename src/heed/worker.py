"""Runs jobs in a process of their own, so that planning or a fit never delays a cycle."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Worker(Executor):
    """One process that ends with its parent. If it dies, a new one does its job again, once."""

    def __init__(self, preload: str) -> None:
        """Start the process, and have it import the module `preload` ahead of the first job."""
        self._preload = preload
        self._pool = self._start()
        self._courier = ThreadPoolExecutor(1)

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        def deliver() -> T:
            try:
                return self._pool.submit(work, *args, **kwargs).result()
            except BrokenProcessPool:
                self._pool = self._start()
                return self._pool.submit(work, *args, **kwargs).result()

        return self._courier.submit(deliver)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._courier.shutdown(wait, cancel_futures=cancel_futures)
        self._pool.shutdown(wait, cancel_futures=cancel_futures)

    def _start(self) -> ProcessPoolExecutor:
        # A fork would copy the locks of DDS's threads, but not the threads.
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(1, context, initializer=_prepare, initargs=(self._preload,))
        pool.submit(int)  # the process starts with its first job
        return pool


def _prepare(preload: str) -> None:
    # Ctrl-C goes to the whole process group; it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    import_module(preload)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
