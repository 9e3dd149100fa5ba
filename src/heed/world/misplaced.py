"""Where the camera contradicts the memory of objects, and the second look that settles it."""

from dataclasses import dataclass
from weakref import WeakSet

from heed.executive.vocabulary import Family
from heed.perception.percepts import View
from heed.world.grid import Grid
from heed.world.objects import Objects, Track

SURE = 0.15
"""m of error up to which a remembered position is a prediction rather than a guess."""
MISSING_VIEWS = 2
"""Clear views without an object after which it is missing. One may be a blur."""
SECOND_VIEWS = 3
"""Further such views, during a second look, after which it is sought where its like turned up."""


@dataclass
class _Expectation:
    """What has been seen against a track since it was last sighted."""

    track: Track
    sightings: int
    others: frozenset[Track]
    """The tracks that there were by then, which therefore are other things."""
    astray: bool = False
    absences: int = 0
    second_views: int = 0


class Misplaced:
    """Alone, an empty place counts only from close by, since a low thing may hide the object.

    Once its like has turned up elsewhere too, it counts from as far as the camera reaches.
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
            name: self._expectation(name, track)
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
            if expected.astray and self._objects.exposed(track, view, grid, within=float("inf")):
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

    def _expectation(self, name: str, track: Track) -> _Expectation:
        last = self._expected.get(name)
        if last and last.track is track and last.sightings == track.sightings:
            return last
        # A position that was only told rules nothing else out.
        others = self._objects.tracks if track.sightings or track.owner is None else ()
        return _Expectation(track, track.sightings, frozenset(others))
