"""The loop's learner: it predicts the next picture from the last two, while the robot is still."""

from collections import deque

import cv2
import numpy as np

from heed.arrays import ByteArray, FloatArray
from heed.curiosity.gaze.memory import Shelf
from heed.curiosity.gaze.networks import Layer, initial, run
from heed.curiosity.gaze.value_map import CELLS, Glance

LAYERS = (Layer(6, 8), Layer(8, 3))
"""From the last picture and its change, to the coming change."""
SIZE = (40, 30)
CLIPS = 200
"""Runs of three pictures that are kept to learn from."""


def riddle(clips: ByteArray) -> tuple[FloatArray, FloatArray]:
    """Return the input and the right answer for clips of shape (..., 3, 3, rows, columns)."""
    before, now, after = np.moveaxis(clips * np.float32(1 / 255), -4, 0)
    return np.concatenate((now - before, (now - 0.5) / 10), axis=-3), after - now


class Predictor:
    def __init__(self, rng: np.random.Generator) -> None:
        self.weights = initial(LAYERS, rng, 0.0)
        self.clips = Shelf(CLIPS, rng)
        self._clip: deque[ByteArray] = deque(maxlen=3)

    def interrupt(self) -> None:
        """Hear that the next picture does not follow from those before."""
        self._clip.clear()

    def learn(self, action: Glance, outcome: ByteArray) -> FloatArray | None:
        """Return each cell's error in grey levels; None if there was too little to predict from."""
        for thumbnail in (outcome,) if self._clip else (action.thumbnail, outcome):
            small = cv2.resize(thumbnail, SIZE, interpolation=cv2.INTER_AREA)
            self._clip.append(np.asarray(small, np.uint8).transpose(2, 0, 1))
        if len(self._clip) < 3:
            return None
        clip = np.stack(self._clip)
        self.clips.add(clip[None])
        given, change = riddle(clip)
        miss = change - run(LAYERS, self.weights, given)
        # A change of exposure, or of the room's light, is common to the whole picture.
        miss -= np.median(miss[:, ::3, ::3], axis=(1, 2), keepdims=True)
        error = 255 * np.abs(miss).max(axis=0)
        return np.asarray(cv2.resize(error, CELLS, interpolation=cv2.INTER_AREA), np.float32)
