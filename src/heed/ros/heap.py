"""Has glibc give back to the system what a node frees."""

import ctypes

M_ARENA_MAX, M_MMAP_THRESHOLD = -8, -3
OPTIONS = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 256 * 1024}


def keep_heap_small() -> None:
    """Let the threads share one heap, and keep a block as large as an image or a grid out of it."""
    for option, value in OPTIONS.items():
        ctypes.CDLL(None).mallopt(option, value)
