"""What the value map learns from. It is bounded, and is never written anywhere."""

from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from heed.arrays import ByteArray, FloatArray

EVENTFUL, QUIET = 500, 200
"""Samples that are kept with news and without, apart, so that a quiet night erases nobody."""
SHORTEST = 6
"""Samples in a watch; fewer cannot tell what passes by from what flickers all the time."""
NOISE, STARTLING = 3.0, 10.0
"""Grey levels of error at which news begins, and at which it is 1."""
EVENT = 2.0
"""Cells' worth of news that make a sample eventful."""

Samples: TypeAlias = NDArray[np.void]
"""Records of a picture's `edges`, and of the `news` in each of its cells, from 0 to 1."""


class Shelf:
    """Once it is full, a new item takes the place of a random one, so the old fade slowly.

    It takes all its room at its first use, or the robot's memory would creep up for hours.
    """

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        self.items: NDArray[Any] = np.empty(0)
        self._room, self._size, self._rng = self.items, size, rng

    def add(self, items: NDArray[Any]) -> list[int]:
        """Take the rows of an array, and return the place of each."""
        if not len(self._room):  # zeros would take their pages only as they are written
            self._room = np.ones((self._size, *items.shape[1:]), items.dtype)
        count = len(self.items)
        places = [
            place if place < self._size else int(self._rng.integers(self._size))
            for place in range(count, count + len(items))
        ]
        self._room[places] = items
        self.items = self._room[: count + len(items)]
        return places


class Memory:
    def __init__(self, rng: np.random.Generator) -> None:
        self.eventful, self.quiet = Shelf(EVENTFUL, rng), Shelf(QUIET, rng)
        self.watch: list[tuple[ByteArray, FloatArray]] = []
        """The edges and the errors of the pictures that have been taken from where it stands."""

    def note(self, edges: ByteArray, error: FloatArray) -> None:
        self.watch.append((edges, error))

    def end_watch(self) -> list[int] | None:
        """Shelve the watch and return the places of its events; None if it was too short to use."""
        watch, self.watch = self.watch, []
        if len(watch) < SHORTEST:
            return None
        errors = np.array([error for _, error in watch])
        # Where something startles in every picture, as a screen or a fan does, nothing is news.
        nearby = [cv2.dilate(error, np.ones((3, 3), np.uint8)) for error in errors]
        restless = np.min(nearby, axis=0) > STARTLING
        newses = ((errors - NOISE) / (STARTLING - NOISE)).clip(0, 1) * ~restless
        kind = [("edges", np.uint8, watch[0][0].shape), ("news", np.float32, errors.shape[1:])]
        samples: Samples = np.empty(len(watch), kind)
        samples["edges"], samples["news"] = [edges for edges, _ in watch], newses
        is_event = newses.sum(axis=(1, 2)) >= EVENT
        self.quiet.add(samples[~is_event])
        return self.eventful.add(samples[is_event])
