"""A bag as the console's source. It opens at once, and its timeline fills in behind."""

import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import aclosing, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from heed.bags.hearsay import Hearsay
from heed.bags.reading.bag import Bag, Message
from heed.bags.reading.reel import Reel
from heed.bags.reading.topics import find, member_in, team_in
from heed.bags.replay import Replay
from heed.bags.shadow.what_if import WhatIf
from heed.console.cast import cast_of
from heed.console.playback_scenes import STRETCH, Recorded, Shadowed
from heed.console.playback_survey import surveys
from heed.console.source import Cast, Exposure, Snapshot, Source
from heed.console.switchboard import Switchboard
from heed.errors import InputError
from heed.geometry import Pose, Velocity
from heed.maps import Map
from heed.messages.percepts import read_percepts
from heed.messages.sensors import read_image, read_intrinsics
from heed.messages.standpoints import read_feared, read_standpoint
from heed.pages.backdrop import map_backdrop
from heed.pages.timeline import Timeline
from heed.perception.percepts import Percepts
from heed.pilot import library_of
from heed.robot import Robot

SHADOW = "This is a shadow: what Heed would have decided. The robot did not obey it."
FILLING = "The timeline and the path are still filling in, and have reached {:.0f} s."
UNTOLD = "The list of tasks, the route and the objects are not known here, and are left out."
FILM = 0.25
"""s of images that are read at once. Raw ones may come at 200 MB a second."""
SAME_SIGHT = 0.25
"""s between an image and a search within which its sightings are drawn on that image."""

T = TypeVar("T")


def team_source(path: str | Path, namespace: str | None) -> Source | None:
    """Return a source that can switch among a bag's robots; None unless several ran Heed."""
    with Bag(path) as bag:
        if not (team := team_in(bag)):
            return None
    first = BagSource(path, namespace=next(iter(team.values())) if namespace is None else namespace)
    return Switchboard(
        first, lambda: list(team), lambda name: BagSource(path, namespace=team[name])
    )


class BagSource(Source):
    kind = "bag"

    def __init__(
        self,
        path: str | Path,
        *,
        robot: str | None = None,
        namespace: str | None = None,
        topics: Mapping[str, str] | None = None,
        scenario: str | None = None,
        tasks: Sequence[str] = (),
    ) -> None:
        """The arguments are those of `Replay`. A scenario or tasks call for a shadow."""
        self._opened = partial(
            Replay, path, robot, None, scenario, tasks=tasks, namespace=namespace, topics=topics
        )
        replay = self._replay = self._opened()
        what_if = WhatIf(robot, scenario, tasks)
        self._shadow = bool(what_if) or not replay.decided
        whole = replay.decided or bool(scenario)
        self._scenes = Shadowed(replay, whole=whole) if self._shadow else Recorded(replay)
        self.title = Path(path).resolve().name + " (in shadow)" * self._shadow
        self.duration = replay.duration
        self.timeline = Timeline()
        self._hearsay = Hearsay(replay.bag, replay.topics, replay.about)
        team, own = team_in(replay.bag), replay.topics.namespace or "/"
        self.name = next((n for n, space in team.items() if space == own), self._hearsay.roll.name)
        self._others = {
            n: find(replay.bag, team[n]).heed("percepts") for n in team if n != self.name
        }
        self._places = Reel(replay.bag, self._others.values(), length=STRETCH)
        self.robot, self.cast = self._setting(what_if)
        # What the recorded robot had in hand says nothing of a shadow.
        self._standpoint = None if self._shadow else replay.topics.heed("standpoint")
        self._feared = None if self._shadow else replay.topics.heed("feared")
        self._caveats = [SHADOW] if self._shadow else []
        if (replay.decided or what_if) and not self._standpoint:
            self._caveats.append(UNTOLD)
        rare = (self._standpoint, self._feared, replay.topics.camera_info)
        self._rare = Reel(replay.bag, rare, length=STRETCH)
        self._film = Reel(replay.bag, [replay.topics.image], length=FILM)
        self._floor: Map | None = replay.floor
        self._surveys = 0
        self._warnings: Sequence[str] = ()

    async def run(self, moved_on: Callable[[], None]) -> None:
        self._warnings = [FILLING.format(0)]
        try:
            async with aclosing(surveys(self._opened)) as coming:
                async for survey in coming:
                    self.timeline, filling = survey.timeline, FILLING.format(survey.timeline.end)
                    self._warnings = survey.warnings if survey.done else [filling]
                    self._floor = self._floor or survey.floor
                    self._surveys += 1
                    moved_on()
        except (EOFError, OSError):
            self._warnings = ["The timeline ends early, since the process that fills it has died."]

    async def snapshot(self, at: float | None) -> Snapshot:
        end = self._replay.duration
        at = end if at is None else min(max(at, 0.0), end)
        scene, perceived, troubles = await self._scenes.find(at)
        warnings = dict.fromkeys([*self._replay.warnings, *self._warnings])
        return Snapshot(
            scene,
            _read(read_standpoint, self._rare.last(self._standpoint, at)),
            next((percepts.sweep for _, percepts in perceived() if percepts.sweep), None),
            self._exposure(at, perceived()),
            _read(read_feared, self._rare.last(self._feared, at)),
            stopped=scene.guard == "emergency stop",
            troubles=[*self._caveats, *troubles, *warnings],
            muster=None if self._shadow else self._hearsay.at(at),
            others=self._poses(at),
        )

    def backdrop(self) -> tuple[int, Callable[[], dict[str, Any] | None]]:
        if self._floor:
            return 0, partial(map_backdrop, self._floor)
        return 1 + self._surveys, self.timeline.hits.backdrop

    def drive(self, command: Velocity | None, *, teach: bool) -> None:
        if command is not None:
            raise InputError("A bag cannot be driven.")

    def lose_driver(self) -> None:
        """Nobody can have been driving."""

    def _poses(self, at: float) -> dict[str, Pose]:
        """Return where each of the bag's other robots last took itself to be."""
        last = {
            n: _read(read_percepts, self._places.last(it, at)) for n, it in self._others.items()
        }
        return {name: percepts.pose for name, percepts in last.items() if percepts}

    def _exposure(self, at: float, perceived: Iterable[tuple[float, Percepts]]) -> Exposure | None:
        topics = self._replay.topics
        sent = self._film.last(topics.image, at)
        if not (sent and (image := _read(read_image, sent))):
            return None
        lens = _read(read_intrinsics, self._rare.last(topics.camera_info, at))
        views = {abs(time - sent.time): it.view for time, it in perceived if it.view}
        nearest = min(views, default=SAME_SIGHT)
        return Exposure(image, lens, views[nearest] if nearest < SAME_SIGHT else None)

    def _setting(self, what_if: WhatIf) -> tuple[Robot, Cast]:
        """The bag's own files are only parsed: no behaviour that they name is imported."""
        about, member = self._replay.about, member_in(self._replay.topics.namespace)
        with tempfile.TemporaryDirectory(prefix="heed-console-") as name:
            if self._shadow or not about:
                site, _ = what_if.applied(about, Path(name), member)
                return site.robot, cast_of(site, library_of(site))
            # Recorded decisions stand without their files, which a later Heed may refuse.
            with suppress(InputError):
                site = about.site(Path(name), member)
                return site.robot, cast_of(site, library_of(site))
        return about.robot, Cast()


def _read(reader: Callable[[Any], T], message: Message | None) -> T | None:
    with suppress(ValueError):  # its arrays do not fit together
        return reader(message.decode()) if message else None
    return None
