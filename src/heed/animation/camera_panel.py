"""The camera's picture, with what the detectors last found in it."""

from collections import Counter, deque
from dataclasses import dataclass

import cv2
import numpy as np

from heed.animation.canvas import FAINT, INK, PAPER, Canvas
from heed.arrays import ByteArray
from heed.geometry import Pose
from heed.perception.boxes import Box, boxes
from heed.perception.percepts import Sighting
from heed.sim.frame import Frame
from heed.sim.simulation import Simulation

WIDTH, HEIGHT = 240, 180
FRESH = 1.0
"""s for which a sighting stays boxed, and over which a detector's rate is counted."""


@dataclass(frozen=True)
class CameraShot:
    png: ByteArray
    boxes: tuple[Box, ...]


class CameraPanel:
    def __init__(self, simulation: Simulation) -> None:
        self._camera = simulation.physics.camera
        self._believed = Pose()
        self._sightings: dict[str, tuple[float, list[Sighting]]] = {}
        self._runs: deque[tuple[float, str]] = deque()

    def note(self, frame: Frame) -> None:
        percepts = frame.cycle.percepts
        if percepts is None:
            return
        self._believed = percepts.pose
        if view := percepts.view:
            for detector in view.reach:
                own = [sighting for sighting in view.sightings if sighting.detector == detector]
                self._sightings[detector] = frame.time, own
                self._runs.append((frame.time, detector))
        while self._runs and round(frame.time - self._runs[0][0], 6) >= FRESH:
            self._runs.popleft()

    def rates(self) -> dict[str, float]:
        """Return how often each detector has lately run, in Hz."""
        return {name: n / FRESH for name, n in Counter(name for _, name in self._runs).items()}

    def shoot(self, frame: Frame) -> CameraShot | None:
        """Render the view afresh, since the robot takes pictures only while a detector runs."""
        if self._camera is None:
            return None
        lens, profile = self._camera.intrinsics, self._camera.profile
        scale = min(WIDTH / lens.width, HEIGHT / lens.height)
        picture = cv2.resize(
            self._camera.render(frame.pose), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
        )
        camera = self._believed.then(Pose(profile.x, profile.y))
        fresh = [
            sighting
            for time, sightings in self._sightings.values()
            if frame.time - time <= FRESH
            for sighting in sightings
        ]
        png = np.asarray(cv2.imencode(".png", picture)[1], np.uint8)
        return CameraShot(png, tuple(boxes(fresh, camera, profile, lens, scale)))

    @staticmethod
    def draw(canvas: Canvas, shot: CameraShot | None) -> None:
        canvas.fill(0, 0, WIDTH, HEIGHT, FAINT)
        if shot is None:
            canvas.text((WIDTH / 2, HEIGHT / 2), "This robot has no camera", INK, align="centre")
            return
        picture = np.asarray(cv2.imdecode(shot.png, cv2.IMREAD_COLOR))
        height, width, _ = picture.shape
        canvas = canvas.part((WIDTH - width) // 2, (HEIGHT - height) // 2, width, height)
        canvas.pixels[:] = picture
        corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
        for label, x, y, half in shot.boxes:
            canvas.line(np.add((x, y), (half + 1) * corners), INK)
            canvas.line(np.add((x, y), half * corners), PAPER)
            canvas.text((x, y - half - 13), label, PAPER, 13, align="centre", ground=INK)
