"""Has glibc give back to the system what a node frees."""

import ctypes
import threading
import time

M_ARENA_MAX, M_MMAP_THRESHOLD = -8, -3
OPTIONS = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 256 * 1024}
TRIM_PERIOD = 10.0
"""s"""


def keep_heap_small() -> None:
    """Let the threads share one heap, and keep a block as large as an image or a grid out of it.

    By itself glibc gives back only the heap's end, while the holes before that grow to many MB.
    """
    glibc = ctypes.CDLL(None)
    for option, value in OPTIONS.items():
        glibc.mallopt(option, value)
    threading.Thread(target=_keep_trimming, args=(glibc,), daemon=True).start()


def _keep_trimming(glibc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_PERIOD)
        glibc.malloc_trim(ctypes.c_size_t(0))
