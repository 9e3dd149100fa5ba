"""Where the camera contradicts the memory of objects, and the second look that settles it."""

import math
from dataclasses import dataclass
from weakref import WeakSet

from heed.executive.vocabulary import Family
from heed.geometry import Point, Pose
from heed.perception.percepts import View
from heed.world.grid import Grid
from heed.world.objects import CHECK_RANGE, Objects, Track

SURE = 0.15
"""m of error up to which a remembered position is a prediction rather than a guess."""
MISSING_VIEWS = 2
"""Clear views without an object after which it is missing. One may be a blur."""
SECOND_VIEWS = 3
"""Further such views, during a second look, after which it is sought where its like turned up."""
SAME_LINE = 0.25
"""m from the line along which an object was seen, within which nothing low can be in the way."""


@dataclass
class _Expectation:
    """What has been seen against a track since it was last sighted."""

    track: Track
    sightings: int
    others: frozenset[Track]
    """The tracks that there were by then, which therefore are other things."""
    seen_from: Point | None
    """Where the camera stood at that sighting; None if the position was only told."""
    astray: bool = False
    absences: int = 0
    second_views: int = 0

    def is_in_line(self, camera: Point) -> bool:
        """Return whether a camera stands on the line of sight that last showed the object."""
        if self.seen_from is None:
            return False
        sight = Pose(*self.track.position)
        off = sight.bearing_to(camera) - sight.bearing_to(self.seen_from)
        away = sight.distance_to(camera)
        return abs(away * math.sin(off)) < SAME_LINE and (
            0 < away * math.cos(off) < sight.distance_to(self.seen_from) + SAME_LINE
        )


class Misplaced:
    """Alone, an empty place counts only from close by, since a low thing may hide the object.

    Once its like has turned up elsewhere too, it counts from afar, but only along the line on which
    the object was last seen. From anywhere else it may be hidden, and the like another thing.
    """

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._expected: dict[str, _Expectation] = {}
        self._settled: WeakSet[Track] = WeakSet()
        """A track is doubted only once, lest a thing that merely looks alike lure for ever."""
        self.looking_again = False
        """Whether a second look is being taken."""

    def update(self, view: View, grid: Grid) -> None:
        """Take in a view, after the memory of objects has."""
        self._expected = {
            name: self._expectation(name, track, view)
            for name in self._objects.positions
            if (track := self._objects.sole_track(name)) and track.error <= SURE
        }
        for expected in self._expected.values():
            track = expected.track
            expected.astray = any(
                other.detector == track.detector and other.owner is None and other.sightings
                for other in self._objects.tracks
                if other is not track and other not in expected.others
            )
            reach = math.inf if expected.is_in_line(view.pose.position) else CHECK_RANGE
            if expected.astray and self._objects.exposed(track, view, grid, within=reach):
                expected.absences += 1
                expected.second_views += self.looking_again
                if expected.second_views >= SECOND_VIEWS and track not in self._settled:
                    self._settled.add(track)
                    self._objects.doubt(track)

    def families(self) -> list[Family]:
        def missing() -> int:
            return sum(
                max(each.absences, len(each.track.absences)) >= MISSING_VIEWS
                for each in self._expected.values()
            )

        return [
            Family("objects.missing", "how many objects are not seen where they were", missing),
            Family(
                "objects.astray",
                "how many objects seem to have turned up somewhere else",
                lambda: sum(each.astray for each in self._expected.values()),
            ),
        ]

    def _expectation(self, name: str, track: Track, view: View) -> _Expectation:
        last = self._expected.get(name)
        if last and last.track is track and last.sightings == track.sightings:
            return last
        if track.sightings or track.owner is None:
            others = frozenset(self._objects.tracks)
            return _Expectation(track, track.sightings, others, view.pose.position)
        return _Expectation(track, 0, frozenset(), None)  # what was only told rules nothing out
