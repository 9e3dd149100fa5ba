"""The faculty: it takes pictures, closes the loop on those of still moments, and has it trained."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor, Future
from importlib.util import find_spec

import numpy as np

from heed.arrays import ByteArray
from heed.curiosity.faculty import Experience, Faculty, Learned, fruit_of
from heed.curiosity.gaze.fixation import Fixation
from heed.curiosity.gaze.memory import Memory
from heed.curiosity.gaze.networks import Weights
from heed.curiosity.gaze.predictor import Predictor
from heed.curiosity.gaze.stillness import Stillness
from heed.curiosity.gaze.study import Studied, Study
from heed.curiosity.gaze.value_map import CELLS, Glance, ValueMap
from heed.curiosity.loop import Loop
from heed.curiosity.pictures import thumbnail_of
from heed.geometry import wrap
from heed.site import Briefing

PERIOD = 0.25
"""s between pictures."""
GAP = 0.7
"""s after which a picture is too old to predict the next from."""
WATCH = 16
"""Samples in a whole watch."""
FRESH = 40
"""New eventful samples that are worth a study, while all is left to learn."""
BRISK = 0.1
"""The share of the loss that a study takes away while all is left to learn."""
LEAST = 0.2
"""The least that is believed of the promise of a study, and of the chance of an event."""
ROAM = 12.0
"""s between pauses while all is left to learn; they grow rarer as less is."""
PATIENCE = 8.0
"""s for which a pause is asked, if it does not come or brings no pictures."""


class Gaze(Faculty):
    def __init__(self, briefing: Briefing, rng: np.random.Generator, jobs: Executor) -> None:
        self._camera, self._rng, self._jobs = briefing.robot.camera, rng, jobs
        self._learns = find_spec("torch") is not None
        self.memory = Memory(rng)
        self.predictor, self.value_map = Predictor(rng), ValueMap(self.memory, rng)
        self._loop = Loop(self.predictor, self.value_map)
        self._former_map: Weights | None = None
        self._study: Future[Studied] | None = None
        self._fresh: list[int] = []
        """The places of the eventful samples that no study has had."""
        self._promise = self._liveliness = 1.0
        """How much recent studies have gained, and the share of recent watches with an event."""
        self._stillness, self._fixation = Stillness(), Fixation()
        self._glance: Glance | None = None
        """The last one, if the robot has been still since."""
        self._time = self._pictured = self._watched = -math.inf
        self._awake = False

    @property
    def left_to_learn(self) -> float:
        return self._promise * max(self._liveliness, LEAST) if self._learns else 0.0

    def wants_picture(self, now: float, activations: Mapping[str, float]) -> bool:
        return self._is_wanted(activations) and not 0 <= now - self._pictured < PERIOD - 1e-6

    def step(self, experience: Experience) -> Mapping[str, float]:
        now, wanted = experience.percepts.time, self._is_wanted(experience.activations)
        if self._study and self._study.done():
            studied, self._study = fruit_of(self._study), None
            if studied:
                self._adopt(studied)
        if not (wanted or self._awake):
            return {}
        if now < self._time:
            self._fixation = Fixation()
        if wanted != self._awake or now < self._time:
            self._stillness, self._watched = Stillness(), now
            self._break_off(now)
        self._awake, self._time = wanted, now
        if not self._stillness.holds(experience) or now - self._pictured > GAP:
            self._break_off(now)
        self._fixation.age(now)
        if experience.picture is not None and self.wants_picture(now, experience.activations):
            self._see(experience, experience.picture)
        heading, yaw = self._fixation.heading, experience.percepts.odometry.yaw
        return {
            "gaze.interest": self._fixation.interest,
            "gaze.bearing": 0.0 if heading is None else wrap(heading - yaw),
            "gaze.idle": float(heading is None),
            "gaze.pause": float(self._wants_pause(now)),
            "curiosity.sight": self.left_to_learn,
        }

    def learned(self) -> Learned:
        networks = {"predictor": self.predictor.weights, "map": self.value_map.weights}
        return {"promise": np.array(self._promise)} | {
            f"{name}{index}": each
            for name, weights in networks.items()
            for index, each in enumerate(weights)
        }

    def recall(self, learned: Learned) -> None:
        found = {}
        for name, own in self.learned().items():
            if name not in learned or learned[name].shape != own.shape:
                raise ValueError(f"expected '{name}', of shape {own.shape}")
            found[name] = learned[name].astype(np.float32)
            if not np.isfinite(found[name]).all():
                raise ValueError(f"expected finite numbers in '{name}'")
        self.predictor.weights, self.value_map.weights = (
            tuple(each for name, each in found.items() if name.startswith(network))
            for network in ("predictor", "map")
        )
        self._promise = float(found["promise"].clip(0, 1))
        self._former_map = self._study = None

    def _is_wanted(self, activations: Mapping[str, float]) -> bool:
        return self._camera is not None and ("look" in activations or "watch" in activations)

    def _see(self, experience: Experience, picture: ByteArray) -> None:
        assert self._camera
        now = self._pictured = experience.percepts.time
        glance = self._loop.choose(thumbnail_of(picture))
        across = 1 - (2 * np.arange(CELLS[0]) + 1) / CELLS[0]
        bearings = np.arctan(across * math.tan(self._camera.fov / 2))
        yaw = experience.percepts.odometry.yaw
        self._fixation.see(now, yaw + bearings, glance.values.max(axis=0))
        if self._glance and self._learns:
            self._loop.close(self._glance, glance.thumbnail)
            if len(self.memory.watch) >= WATCH:
                self._end_watch(now)
        self._glance = glance

    def _break_off(self, now: float) -> None:
        self._glance = None
        self.predictor.interrupt()
        self._end_watch(now)

    def _end_watch(self, now: float) -> None:
        if (events := self.memory.end_watch()) is None:
            return
        self._watched = now
        self._liveliness += (bool(events) - self._liveliness) / 5
        self._fresh = (self._fresh + events)[-round(FRESH / LEAST) :]
        # Studies wait for events: an empty room alone would teach it to forget people.
        if self._study is None and len(self._fresh) >= FRESH / max(self._promise, LEAST):
            eventful = self.memory.eventful.items
            study = Study(
                self.predictor.weights,
                self.predictor.clips.items.copy(),
                self.value_map.weights,
                self._former_map or self.value_map.weights,
                np.concatenate((eventful, self.memory.quiet.items)),
                eventful[self._fresh],
                int(self._rng.integers(2**32)),
            )
            self._study, self._fresh = self._jobs.submit(_train, study), []

    def _adopt(self, studied: Studied) -> None:
        if self._former_map:
            self._promise += (min(max(studied.progress / BRISK, 0), 1) - self._promise) / 4
        self._former_map = self.value_map.weights
        self.predictor.weights, self.value_map.weights = studied.predictor, studied.value_map

    def _wants_pause(self, now: float) -> bool:
        if not self._learns:
            return False
        overdue = now - self._watched - ROAM / max(self.left_to_learn, LEAST**2)
        if overdue > PATIENCE:
            self._watched = now
        return 0 <= overdue <= PATIENCE


def _train(study: Study) -> Studied:
    from heed.curiosity.gaze.training import train  # imports torch

    return train(study)
