"""The two tours: one looks at everything, the other for one object."""

from typing import Any

from py_trees.common import Status

from heed.behaviours.tour import Tour

MAX_LOSSES = 5
"""Times that an object may turn out not to be where it was seen before the search for it fails."""
VICINITY = 1.2
"""m around where an object seemed to be that are searched again at once."""


class LookAround(Tour):
    """Looks everywhere with every detector. A robot with no camera looks with its lidar."""

    def setup(self, **kwargs: Any) -> None:
        objects = self.world.briefing.objects.values()
        self.begin({item.detector for item in objects if item.detector})

    def initialise(self) -> None:
        super().initialise()
        self.world.coverage.exploration = self.survey

    def update(self) -> Status:
        status = super().update()
        if status is Status.SUCCESS and self.shut_out:
            return self.fail(
                f"a way is blocked, and {self.survey.unseen:.0%} of the floor is unseen"
            )
        return status

    def terminate(self, new_status: Status) -> None:
        super().terminate(new_status)
        self.world.coverage.exploration = None


class Search(Tour):
    """Looks for one object.

    If that is found and then lost, it was most likely misjudged, so the search goes on from its
    vicinity. It may also have been moved, so everywhere is searched once more before giving up.
    """

    def __init__(self, target: str, name: str | None = None) -> None:
        super().__init__(name)
        self.target = target
        self._had_found = self._outdated = False
        self._losses = 0

    def setup(self, **kwargs: Any) -> None:
        self.target = self.world.objects.meant(self.target)
        detector = self.world.objects.detector(self.target)
        self.begin([detector] if detector else [])

    def initialise(self) -> None:
        losses = self.world.objects.losses[self.target]
        if self._had_found and losses:
            self.survey.reopen(losses[-1], VICINITY, self.world.grid)
            self._outdated, self._losses = True, self._losses + 1
        elif self._had_found:
            self._restart()
        super().initialise()

    def update(self) -> Status:
        world, target = self.world, self.target
        if world.objects.found(target):
            return Status.SUCCESS
        if world.briefing.robot.camera is None:
            return self.fail(f"the robot has no camera to find {target}. Make it 'known: true'.")
        if not self.survey.detectors:
            return self.fail(f"{target} has no colour or marker to be found by")
        if self._losses >= MAX_LOSSES:
            return self.fail(f"{target} was not where it seemed to be, {MAX_LOSSES} times over")
        status = super().update()
        if status is not Status.SUCCESS:
            return status
        if self._outdated:
            self._outdated = False
            self.begin(self.survey.detectors)
            return Status.RUNNING
        moved = "is not where it was, and " if world.objects.losses[target] else ""
        barred = ", but a way is blocked" if self.shut_out else ""
        return self.fail(f"{target} {moved}was not found anywhere that the robot can see{barred}")

    def terminate(self, new_status: Status) -> None:
        self._had_found = self.world.objects.found(self.target)
        super().terminate(Status.INVALID)
        if new_status is Status.FAILURE:
            self._restart()

    def _restart(self) -> None:
        self._outdated, self._losses = False, 0
        self.begin(self.survey.detectors)
