"""A scenario with its names and paths resolved, and checked against its map."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from heed.errors import InputError, suggest, unknown
from heed.files.document import Document
from heed.geometry import Point, Pose
from heed.maps import Map, load_map
from heed.robot import Robot, load_robot, profile_path
from heed.scenario import MARKER_COUNTS, Colour, Object, Scenario
from heed.shipped import shipped

MOST_ENTRIES = 10_000
"""Under one key of a scenario."""
MOST_OBJECTS = 2500
"""Enough for every marker of any dictionary. The time to load them grows with their square."""


class Place(NamedTuple):
    x: float
    y: float
    yaw: float | None = None

    @property
    def position(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True, eq=False)
class Briefing:
    """All that the user tells the robot about a site. The simulator's truth is not in it."""

    robot: Robot
    map: Map | None
    keepout: Map | None
    places: dict[str, Place]
    """With `home` always, and `dock` if there is one."""
    capacity: int
    colours: dict[str, Colour]
    markers: str
    objects: dict[str, Object]
    """Only known objects have an `at`. Each colour's name is an object of that colour."""
    colour_names: frozenset[str] = frozenset()
    """The objects that are only a colour's name: the scenario has none that is called so."""
    name: str = ""
    """This robot's, in a team."""
    team: tuple[str, ...] = ()
    """The names of all the team's robots, this one too, as the scenario orders them."""


@dataclass(frozen=True, eq=False)
class Site:
    scenario: Scenario
    document: Document
    robot: Robot
    map: Map | None
    keepout: Map | None
    schemas: tuple[Path, ...]
    profiles: dict[str, Robot] = field(default_factory=dict)
    """Of the team's robots that name their own."""
    name: str = ""
    """Of the team's robot whose site this is; see `member`."""

    @classmethod
    def load(cls, path: str | Path, *, robot: str | None = None) -> "Site":
        """Read a scenario file, or a shipped scenario by its name. `robot` replaces the file's."""
        if not Path(path).is_file():
            path = shipped("scenarios").get(str(path), path)
        document = Document(path)
        _check_sizes(document)
        scenario = document.validate(Scenario)
        _check_objects(scenario, document)
        _check_team(scenario, document)
        folder, origin = document.path.parent, document.origin("robot")
        return cls(
            scenario,
            document,
            load_robot(robot)
            if robot
            else load_robot(scenario.robot, folder=folder, origin=origin),
            load_map(_file(document, scenario.map, "map")) if scenario.map else None,
            load_map(_file(document, scenario.keepout, "keepout")) if scenario.keepout else None,
            tuple(_file(document, file, "schemas", i) for i, file in enumerate(scenario.schemas)),
            {
                name: load_robot(
                    own.robot, folder=folder, origin=document.origin("robots", name, "robot")
                )
                for name, own in scenario.robots.items()
                if own.robot is not None and not robot
            },
        )

    @property
    def team(self) -> tuple[str, ...]:
        """The names under `robots:`; none for a lone robot."""
        return tuple(self.scenario.robots)

    def member(self, name: str) -> "Site":
        """Return the site as one robot of the team has it."""
        if name not in self.team:
            raise unknown("robot", name, self.team, self.document.origin("robots"))
        if self.name == name:
            return self
        if self.name:
            raise ValueError(f"this is the site of {self.name}; ask the team's for {name}")
        robot = self.profiles.get(name, self.robot)
        return replace(self, scenario=self.scenario.of(name), robot=robot, name=name)

    def members(self) -> list["Site"]:
        """Return the site of each robot. A lone robot's, or one member's, is this one."""
        return [self] if self.name or not self.team else list(map(self.member, self.team))

    @property
    def profile(self) -> Path:
        """The file of the robot that the scenario names."""
        return profile_path(self.scenario.robot, self.document.path.parent)

    @property
    def start(self) -> Pose:
        return Pose(*self.scenario.start)

    @property
    def objects(self) -> dict[str, Object]:
        """The scenario's objects. One that is named after a colour has it, unless it says not."""
        return {
            name: item.model_copy(update={"colour": name.lower()})
            if item.detector is None and name.lower() in self.scenario.palette
            else item
            for name, item in self.scenario.objects.items()
        }

    def briefing(self) -> Briefing:
        scenario, colours = self.scenario, self.scenario.palette
        places = {"home": Place(*self.start.position)}
        if scenario.dock is not None:
            places["dock"] = Place(*scenario.dock)
        places |= {name: Place(*spot) for name, spot in scenario.places.items()}
        objects = {name: Object(colour=name) for name in colours} | {
            name: item if item.known else item.model_copy(update={"at": None})
            for name, item in self.objects.items()
        }
        return Briefing(
            self.robot,
            self.map if scenario.knows_map else None,
            self.keepout,
            places,
            scenario.capacity,
            colours,
            scenario.markers,
            objects,
            frozenset(colours.keys() - scenario.objects.keys()),
            self.name,
            self.team,
        )

    def check_alone(self, what: str, advice: str = "") -> None:
        """Refuse a team, for something that only a lone robot can do."""
        if self.team:
            cause = f"{what} is for a lone robot, and this scenario has 'robots:'."
            hint = f"Use a copy of it without them{advice and f'; {advice}'}."
            raise InputError(f"{cause} {hint}", self.document.origin("robots"))

    def check_start(self) -> None:
        """Refuse a start at which a simulated robot would touch something."""
        members = self.members()
        for i, member in enumerate(members):
            member._check_start(members[:i])

    def _check_start(self, teammates: list["Site"]) -> None:
        start, radius = self.start.position, self.robot.radius
        keys = ("robots", self.name, "start") if self.name else ("start",)
        origin, who = self.document.origin(*keys), self.name or "the robot"
        if self.map is not None and not _fits(self.map, start, radius):
            where = "outside the map" if self.map.cell(start) is None else "inside a wall"
            cause = f"the start {list(start)} puts {who}, of radius {radius:g} m, {where}."
            raise InputError(cause + _offer_start(self.map, start, radius), origin)
        solids = [("an obstacle", o.at, o.radius) for o in self.scenario.obstacles if not o.since]
        solids += [("a screen", s.at, s.radius) for s in self.scenario.screens]
        solids += [("a walker", w.path[0], w.radius) for w in self.scenario.walkers]
        solids += [(mate.name, mate.start.position, mate.robot.radius) for mate in teammates]
        for what, centre, size in solids:
            if self.start.distance_to(centre) < radius + size:
                cause = f"the start {list(start)} puts {who} inside {what} at {list(centre)}"
                raise InputError(f"{cause}. Keep them {radius + size:g} m apart.", origin)


def _check_sizes(document: Document) -> None:
    for key, entries in document.data.items() if isinstance(document.data, dict) else ():
        if key.lower() not in Scenario.model_fields:
            continue  # it is refused as unknown, before anything under it is looked at
        most = MOST_OBJECTS if key.lower() == "objects" else MOST_ENTRIES
        if isinstance(entries, list | dict) and len(entries) > most:
            cause = f"'{key}' has {len(entries):,} entries, and the limit is {most:,}"
            raise InputError(cause, document.origin(key))


def _check_objects(scenario: Scenario, document: Document) -> None:
    palette = scenario.palette
    for name, item in scenario.objects.items():
        if item.colour is not None and item.colour not in palette:
            origin = document.origin("objects", name, "colour")
            raise unknown("colour", item.colour, palette, origin)
        if (item.marker or 0) >= (count := MARKER_COUNTS[scenario.markers]):
            cause = f"the dictionary '{scenario.markers}' has markers 0 to {count - 1} only"
            origin = document.origin("objects", name, "marker")
            raise InputError(f"{cause}. Name a larger one under 'markers:'.", origin)
        if item.detector is None and not item.known and name.lower() not in palette:
            cause = f"'{name}' cannot be found: give it a colour, a marker or 'known: true'"
            raise InputError(cause, document.origin("objects", name))


def _check_team(scenario: Scenario, document: Document) -> None:
    if not scenario.robots and "robots" in map(str.lower, document.data or ()):
        cause = "'robots:' is empty. Name each, as in 'ada: {start: [0, 0]}', or remove the key."
        raise InputError(cause, document.origin("robots"))
    for i, partition in enumerate(scenario.radio.partitions):
        for name in partition.robots:
            if name not in scenario.robots:
                origin = document.origin("radio", "partitions", i, "robots")
                raise unknown("robot", name, scenario.robots, origin)


def _file(document: Document, written: str, *keys: str | int) -> Path:
    path = document.beside(written, *keys)
    if not path.is_file():
        beside = (file.name for file in path.parent.glob("*.yaml"))
        hint = suggest(path.name, beside, otherwise="Its path is relative to this file.")
        raise InputError(f"the file '{path}' does not exist. {hint}", document.origin(*keys))
    return path


def _fits(floor: Map, centre: Point, radius: float) -> bool:
    """Return whether a disc touches free cells only."""
    low = floor.cell((centre[0] - radius, centre[1] - radius))
    high = floor.cell((centre[0] + radius, centre[1] + radius))
    if low is None or high is None:
        return False
    solid = np.argwhere(~floor.free[low[0] : high[0] + 1, low[1] : high[1] + 1]) + low
    offsets = np.abs((solid[:, ::-1] + 0.5) * floor.resolution + floor.origin - centre)
    gaps = np.linalg.norm(np.maximum(offsets - floor.resolution / 2, 0), axis=1)
    return bool((gaps >= radius).all())


def _offer_start(floor: Map, start: Point, radius: float) -> str:
    from scipy.ndimage import distance_transform_edt  # slow to import, and only for this error

    clearance = distance_transform_edt(np.pad(floor.free, 1))[1:-1, 1:-1] * floor.resolution
    roomy = np.argwhere(clearance > radius + floor.resolution + 0.1)
    if not len(roomy):
        return " The map has no room for it anywhere."
    centres = (roomy[:, ::-1] + 0.5) * floor.resolution + floor.origin
    x, y = centres[np.linalg.norm(centres - start, axis=1).argmin()]
    return f" The nearest free spot is [{x:.2f}, {y:.2f}]."
