"""Long work, such as planning, is handed to the host and collected in a later cycle.

A stage is given a `concurrent.futures.Executor`. It submits picklable functions of their arguments
alone and polls the futures; it never waits on one.
"""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class InlineJobs(Executor):
    """Does each job as it is submitted, so that a simulated run stays exact."""

    def submit(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(work(*args, **kwargs))
        return future
