"""Goes from one viewpoint to the next, until the camera has seen all that it can."""

from collections.abc import Collection
from concurrent.futures import Future
from itertools import pairwise

import numpy as np
from py_trees.common import Status

from heed.arrays import FloatArray
from heed.behaviours.driver import Driver
from heed.geometry import Point, wrap
from heed.navigation.snapshot import CELL
from heed.world.coverage import Survey
from heed.world.viewpoints import Look, Question, Viewpoint, next_viewpoint

NEAR, NEAR_ENOUGH = 0.15, 0.35
"""m from a viewpoint at which to stop, and at worst."""
REVIEW = 0.5
"""s between checks of whether the viewpoint still has anything to show."""
SPENT = 0.15
"""A look is dropped when all but this share of what it was to show has been seen on the way."""
SECOND_THOUGHTS = 3.0
"""s after finding nothing left to see until that is checked: someone may have stood in a door."""
MAX_VIGILS = 2
"""Times that the robot waits in vain for a barred way before it leaves out what lies beyond."""
A_ROOM = 2.0
"""m² of floor out of reach that count as shut off. Less may lie under furniture."""
MAX_SETBACKS = 4
"""Viewpoints in a row that cannot be reached before the search fails."""


class Tour(Driver):
    """Succeeds when nothing is left to see. Every look uses up a try, so that time comes."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)
        self.survey = Survey(())

    @property
    def shut_out(self) -> bool:
        """Whether floor is still unseen because the way to it was blocked."""
        return self.survey.count(self._missed, self.world.grid) * CELL**2 >= A_ROOM

    def begin(self, detectors: Collection[str]) -> None:
        """Start afresh, with nothing seen."""
        surveys, survey = self.world.coverage.surveys, Survey(detectors)
        if self.survey in surveys:
            surveys[surveys.index(self.survey)] = survey
        self.survey = survey
        self._job: Future[Viewpoint | None] | None = None
        self._position: Point = (0.0, 0.0)
        self._looks: list[Look] = []
        self._shunned: list[Point] = []
        self._missed: FloatArray = np.empty((0, 2))
        """The cells that were to show from the viewpoints that could not be reached."""
        self._setbacks = self._vigils = 0
        self._barred = False
        self._arrived_to_look = False
        self._views_when_aimed: int | None = None
        self._exhausted_at: float | None = None

    def initialise(self) -> None:
        self.world.coverage.surveys.append(self.survey)
        self._reviewed = self._viewed = self.now
        self._views = self.survey.views
        self._looks, self._job, self._exhausted_at = [], None, None

    def terminate(self, new_status: Status) -> None:
        if self.survey in self.world.coverage.surveys:
            self.world.coverage.surveys.remove(self.survey)
        if new_status is not Status.INVALID:
            self.begin(self.survey.detectors)

    def update(self) -> Status:
        world, survey = self.world, self.survey
        self.propose(forward=0.0, turn=0.0)
        if status := self.await_sensors():
            self._viewed = self.now
            return status
        if survey.views != self._views:
            self._views, self._viewed = survey.views, self.now
        if self.now - self._viewed > world.settings.search.camera_timeout:
            return self.fail(f"the camera has shown nothing for {self.now - self._viewed:.0f} s")
        if self._looks and self.now - self._reviewed >= REVIEW:
            self._review()
        if not self._looks and self._choose():
            return Status.SUCCESS
        return self._visit() if self._looks else Status.RUNNING

    def _review(self) -> None:
        self._reviewed = self.now
        least = self.world.settings.search.min_area / CELL**2 / 2
        kept = [
            look
            for look in self._looks
            if self.survey.count(look.targets, self.world.grid)
            >= min(max(least, SPENT * len(look.targets)), len(look.targets))
        ]
        if kept[:1] != self._looks[:1]:
            self._views_when_aimed = None
        self._looks = kept

    def _choose(self) -> bool:
        """Ask for the next viewpoint, or take it up. Return whether there is none for good."""
        world, survey, exhausted = self.world, self.survey, self._exhausted_at
        if self._job is None:
            # A loser keeps no more than one viewpoint in SECOND_THOUGHTS, since each is a job.
            since = self._reviewed if exhausted is None else exhausted
            rested = self.now - since >= SECOND_THOUGHTS or (self.winning and exhausted is None)
            if survey.eye is None or not rested:
                return False
            question = Question(
                world.grid.snapshot(),
                survey.wanted(world.grid),
                world.pose,
                survey.eye,
                world.briefing.robot,
                tuple(self._shunned),
                world.settings.search.min_area,
                patient=self._vigils < MAX_VIGILS,
            )
            self._job = world.jobs.submit(next_viewpoint, question)
        if not self._job.done():
            return False
        viewpoint, self._job = self._job.result(), None
        if viewpoint is None:
            self._exhausted_at = self.now
            return exhausted is not None
        self._position, self._looks = viewpoint.position, list(viewpoint.looks)
        self._exhausted_at, self._views_when_aimed, self._arrived_to_look = None, None, False
        self._reviewed, self._barred, survey.unseen = self.now, viewpoint.barred, viewpoint.unseen
        return False

    def _visit(self) -> Status:
        world = self.world
        if world.pose.distance_to(self._position) > 2 * NEAR_ENOUGH:
            self._arrived_to_look, self._views_when_aimed = False, None
        if self._arrived_to_look:
            return self._look()
        status = self.drive_to(self._position, within=NEAR, at_worst=NEAR_ENOUGH)
        self.reported_seconds = None  # the way to one viewpoint says nothing of those to come
        if status is Status.SUCCESS:
            self._arrived_to_look, self._setbacks = True, 0
            self._looks = _in_turn(self._looks, world.pose.yaw)
        elif status is Status.FAILURE:
            self._shunned.append(self._position)
            targets = np.vstack((self._missed, *(look.targets for look in self._looks)))
            self._missed = np.unique(targets.round(3), axis=0)
            self._looks.clear()
            self._vigils += self._barred
            self._setbacks += not self._barred
            if self._setbacks >= MAX_SETBACKS:
                return status
        return Status.RUNNING

    def _look(self) -> Status:
        """Turn to the next look, and wait for an image that was taken after the turn."""
        survey, look = self.survey, self._looks[0]
        if self._views_when_aimed is None:
            status = self.turn_to(look.yaw) if self.world.briefing.robot.camera else Status.SUCCESS
            if status is not Status.SUCCESS:
                return status
            self._views_when_aimed = survey.views
        elif not self.in_charge:
            self._views_when_aimed = None
        elif survey.views > self._views_when_aimed + 1:
            survey.tried(self._looks.pop(0).targets, self.world.grid)
            self._views_when_aimed = None
        return Status.RUNNING


def _in_turn(looks: list[Look], yaw: float) -> list[Look]:
    """Return the looks in the order of the shorter sweep from a yaw, to the left or the right."""

    def turning(sweep: list[Look]) -> float:
        return sum(abs(wrap(b - a)) for a, b in pairwise([yaw, *(look.yaw for look in sweep)]))

    ring = sorted(looks, key=lambda look: look.yaw)
    sweeps = [way[i:] + way[:i] for way in (ring, ring[::-1]) for i in range(len(ring))]
    return min(sweeps, key=turning)
