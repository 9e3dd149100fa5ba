import os
import signal
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool

import pytest

from heed.worker import Worker


def test_a_dead_worker_is_replaced_and_its_job_is_done():
    with Worker(preload="math") as worker:
        first = worker.submit(os.getpid).result()
        os.kill(first, signal.SIGKILL)
        assert worker.submit(os.getpid).result() not in (first, os.getpid())


def test_a_job_that_kills_every_worker_fails_and_the_next_one_runs():
    with Worker(preload="math") as worker:
        with pytest.raises(BrokenProcessPool):
            worker.submit(os._exit, 1).result()
        assert worker.submit(abs, -2).result() == 2


def test_the_worker_dies_with_a_parent_that_is_killed():
    program = (
        "import os; from heed.worker import Worker; worker = Worker('math'); "
        "worker.submit(print, 'alive', flush=True).result(); os.kill(os.getpid(), 9)"
    )
    # The worker shares the pipe, so the output ends only when it has gone too.
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=30)
    assert (ended.returncode, ended.stdout) == (-signal.SIGKILL, b"alive\n")
