import subprocess
import sys

PROGRAM = """
import resource, time
from pathlib import Path
from heed.ros import heap

def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6

heap.TRIM_PERIOD = 0.05
heap.keep_heap_small()
blocks = [b"x" * 100_000 for _ in range(1000)]
full = megabytes()
del blocks[::2]
while megabytes() > full - 40:
    time.sleep(0.05)
"""


def test_the_holes_in_the_heap_are_given_back():
    assert subprocess.run([sys.executable, "-c", PROGRAM], timeout=30).returncode == 0
