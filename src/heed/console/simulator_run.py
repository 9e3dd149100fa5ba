"""One run of the simulator, from its start or restart, with all that the console shows of it."""

from dataclasses import replace

import cv2

from heed.console.simulator_history import History
from heed.console.source import Disc, Exposure, Snapshot, Truth
from heed.executive.record import Record
from heed.executive.weights import Weights
from heed.geometry import Velocity
from heed.orders import Orders
from heed.pages.timeline import Timeline
from heed.readings import Image
from heed.scene import Scene
from heed.settings import Settings
from heed.sim.frame import Frame
from heed.sim.simulation import Simulation
from heed.site import Site
from heed.standpoint import standpoint_of
from heed.teaching.course import Course

SEARCHED_PERIOD, UNSEARCHED_PERIOD = 0.15, 0.3
"""The least s between pictures that are kept, and the most while no detector wants one."""
QUALITY = 80
"""Of the JPEGs in which they are kept."""


class Run:
    def __init__(
        self, site: Site, settings: Settings, seed: int, weights: Weights, *, stopped: bool
    ) -> None:
        """Run the first cycle, so that there is something to show."""
        sim = self._sim = Simulation(site, settings, seed, Course(weights), open_ended=True)
        self.physics, self.pilot = sim.physics, sim.agent.pilot
        self.orders = Orders(self.pilot.executive, self.pilot.call_off)
        self.timeline = Timeline()
        self.stopped = stopped
        """Whether the emergency stop is engaged."""
        self.record: Record
        """Of the latest cycle."""
        self.history = History(self._cycle(None, Snapshot(Scene(0.0))))

    def step(self, joy: Velocity | None) -> None:
        self.history.add(self._cycle(joy, self.history.newest))

    def refresh(self) -> None:
        """Show what an order has changed, though no time has passed."""
        newest = self.history.newest
        self.history.amend(
            replace(
                newest,
                standpoint=standpoint_of(self.pilot, self._hindrance),
                truth=self._truth(),
                stopped=self.stopped,
            )
        )

    @property
    def _hindrance(self) -> str:
        return "emergency stop" if self.stopped else ""

    def _cycle(self, joy: Velocity | None, last: Snapshot) -> Snapshot:
        truth = self._truth()
        frame = self._sim.step(joy, stop=self.stopped)
        percepts, self.record = frame.cycle.percepts, Record.of(frame.cycle.decision)
        scene = Scene(
            frame.time,
            self.record,
            percepts.pose if percepts else None,
            percepts,
            frame.command,
            frame.guard,
            joy is not None,
            frame.mood,
        )
        self.timeline.add(scene)
        return Snapshot(
            scene,
            standpoint_of(self.pilot, self._hindrance),
            (percepts and percepts.sweep) or last.sweep,
            self._exposure(frame, last.exposure),
            self._sim.agent.emotion.fear.places(),
            truth,
            self.stopped,
        )

    def _exposure(self, frame: Frame, last: Exposure | None) -> Exposure | None:
        camera, image, percepts = self.physics.camera, frame.readings.image, frame.cycle.percepts
        age = frame.time - last.image.stamp if last else UNSEARCHED_PERIOD
        if camera is None or age + 1e-6 < (SEARCHED_PERIOD if image else UNSEARCHED_PERIOD):
            return last
        if image:
            pixels = image.data.reshape(image.height, image.width, 3)
        elif "camera_silent" in self.physics.active_faults():
            return last
        else:
            pixels = camera.render(frame.pose)  # draws no random number, so the run stays the same
        bgr = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
        _, jpeg = cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))
        view = percepts.view if percepts and image else None
        return Exposure(Image(frame.time, "compressed", jpeg.ravel()), camera.intrinsics, view)

    def _truth(self) -> Truth:
        physics, arena = self.physics, self.physics.arena
        return Truth(
            physics.pose,
            physics.objects,
            {i: Disc(each.at, each.radius, each.low) for i, each in arena.obstacles.items()},
            [Disc(walker.position, walker.radius) for walker in arena.walkers],
        )
