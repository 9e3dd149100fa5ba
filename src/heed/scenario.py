"""The scenario file: a site and its tasks, for the simulator and for a real robot."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, model_validator

from heed.errors import unknown
from heed.files.model import (
    BadKey,
    Fraction,
    Keyword,
    Many,
    Model,
    NonNegative,
    Positive,
    Several,
    Version,
)

OBJECT_SIZE = 0.1
"""m; the width and the height of an object."""
MARKER_SIZE = 0.08
"""m; the side of the black square of an object's ArUco marker."""
PICK_RANGE = 0.5
"""m from the robot's centre within which an object can be picked."""
PLACE_RANGE = 0.25
"""m from a place within which the robot has reached it."""
MOST_ROBOTS = 32
"""In a team. Every robot hears every other, so the radio's load grows with the square of this."""
ROBOT_NAME = re.compile(r"(?!.*__)[A-Za-z][A-Za-z0-9_]{0,31}")
"""A robot's name is its ROS namespace."""

MARKER_COUNTS = {
    **{f"{n}x{n}_{count}": count for n in (4, 5, 6, 7) for count in (50, 100, 250, 1000)},
    "aruco_original": 1024,
    "apriltag_16h5": 30,
    "apriltag_25h9": 35,
    "apriltag_36h10": 2320,
    "apriltag_36h11": 587,
}
"""How many markers each of OpenCV's dictionaries has."""


def _dictionary(name: str) -> str:
    key = name.lower().removeprefix("dict_")
    if key not in MARKER_COUNTS:
        raise unknown("marker dictionary", name, MARKER_COUNTS)
    return key


def _two_or_three(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) not in (2, 3):
        raise ValueError(f"expected [x, y] or [x, y, yaw], got {list(numbers)}")
    return numbers


Metres = Annotated[float, Field(ge=-1e6, le=1e6)]
Drift = Annotated[float, Field(ge=-1, le=1)]
Position = tuple[Metres, Metres]
Spot = Annotated[Many[Metres], AfterValidator(_two_or_three)]


class Colour(Model):
    """A region of HSV space. A hue range may cross zero, as red's does."""

    hue: tuple[Annotated[float, Field(ge=0, le=360)], Annotated[float, Field(ge=0, le=360)]]
    saturation: Fraction = Field(0.55, description="the least")
    value: Fraction = Field(0.2, description="the least")


COLOURS = {
    "red": Colour(hue=(344, 16)),
    "green": Colour(hue=(90, 160)),
    "blue": Colour(hue=(200, 260)),
    "yellow": Colour(hue=(44, 72)),
}


class Object(Model):
    at: Position | None = Field(None, description="where the simulator puts it")
    colour: Keyword[str | None] = None
    marker: int | None = Field(None, ge=0)
    known: bool = Field(False, description="whether the robot is told where it is")
    carriers: int = Field(1, ge=1, le=2, description="how many robots it takes to carry it")

    @model_validator(mode="after")
    def _can_be_found(self) -> "Object":
        if self.colour is not None and self.marker is not None:
            raise BadKey("marker", "an object has a colour or a marker, not both")
        if self.known and self.at is None:
            raise BadKey("known", "a known object needs 'at: [x, y]'")
        return self

    @property
    def detector(self) -> str | None:
        """The detector that sees this object; None if the camera cannot recognise it."""
        return self.colour if self.marker is None else marker_detector(self.marker)


def marker_detector(marker: int) -> str:
    return f"marker {marker}"


def _check_span(key: str, start: float, until: float | None) -> None:
    if until is not None and until <= start:
        raise BadKey("until", f"'until' must be later than '{key}' ({start:g} s)")


class Obstacle(Model):
    at: Position
    radius: Positive = 0.15
    low: bool = Field(False, description="below the lidar: it only stalls the robot")
    since: NonNegative = Field(0.0, alias="from", description="s at which it is put there")
    until: Positive | None = Field(None, description="s at which it is taken away")

    @model_validator(mode="after")
    def _goes_after_it_comes(self) -> "Obstacle":
        _check_span("from", self.since, self.until)
        return self


class Screen(Model):
    """A solid disc that shows noise, to the camera and to the lidar."""

    at: Position
    radius: Positive = 0.15


class Part(Model):
    """An upright cylinder that the robot carries, such as a mast or a load."""

    at: Position = Field(description="m ahead of the wheel axis, and to the left")
    radius: Positive = 0.02
    height: Positive = Field(0.5, description="m from the floor to its top")
    colour: Keyword[Literal["red", "green", "blue", "yellow"] | None] = None


class Build(Model):
    """What the simulated robot is truly like, whatever its profile says."""

    delay: float = Field(0.0, ge=0, le=5, description="s before the wheels hear a command")
    gain: float = Field(1.0, gt=0, le=5, description="the wheels' speed over that commanded")
    track: Positive | None = Field(None, description="m between wheels that each have a top speed")
    lidar_yaw: float | None = Field(None, description="rad from straight ahead to the scan's zero")
    lidar_upside_down: bool | None = None
    parts: Many[Part] = ()


class Walker(Model):
    path: Many[Position] = Field(min_length=2)
    speed: float = Field(0.4, gt=0, le=3)
    radius: Positive = 0.2
    pause: tuple[NonNegative, NonNegative] = Field(
        (0.0, 0.0), description="the least and the most s of a random rest at either end"
    )
    until: Positive | None = Field(None, description="s after which no walk is begun")
    evades: bool = Field(False, description="it flees from the robots")

    @model_validator(mode="after")
    def _pause_is_a_range(self) -> "Walker":
        if self.pause[0] > self.pause[1]:
            raise BadKey("pause", f"expected [least, most], got {list(self.pause)}")
        return self


class Battery(Model):
    charge: Fraction = 1.0
    runtime: Positive = Field(9000.0, description="s of driving at full speed")
    charge_time: Positive = Field(3600.0, description="s from flat to full")
    noise: Fraction = Field(0.0, description="the deviation of a reading")
    sag: Fraction = Field(0.0, description="by how much less it reads at full speed")


class Fault(Model):
    kind: Keyword[
        Literal[
            "wheel_slip",
            "pushed",
            "stuck",
            "lidar_silent",
            "lidar_blind",
            "odometry_silent",
            "camera_silent",
            "battery_silent",
            "gripper_jam",
            "killed",
            "radio_silent",
            "absent_minded",
        ]
    ]
    at: NonNegative = 0.0
    until: Positive | None = None
    push: tuple[Drift, Drift, Drift] = Field(
        (0.0, 0.15, 0.0), description="of 'pushed': m/s ahead, m/s to the left and rad/s"
    )

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> "Fault":
        _check_span("at", self.at, self.until)
        return self


class Member(Model):
    """One robot of a team. What it leaves out is as the scenario's own keys have it."""

    robot: str | None = None
    start: Spot | None = None
    capacity: int | None = Field(None, ge=1)
    body: Build = Build()
    battery: Battery = Battery()
    faults: Many[Fault] = ()

    @classmethod
    def shorthand(cls, value: Any) -> Any:
        return {} if value is None else value


def _team(robots: dict[str, Member]) -> dict[str, Member]:
    if len(robots) > MOST_ROBOTS:
        raise ValueError(f"a team has at most {MOST_ROBOTS} robots, and this has {len(robots)}")
    seen: dict[str, str] = {}
    for name in robots:
        if not ROBOT_NAME.fullmatch(name):
            cause = f"'{name}' cannot name a robot, since the name is also its ROS namespace."
            rule = "Use up to 32 of A-Z, a-z, 0-9 and single underscores, and begin with a letter."
            raise BadKey(name, f"{cause} {rule}")
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise BadKey(name, f"'{name}' and '{other}' differ only in case. Rename one.")
    return robots


class Partition(Model):
    """For a time, these robots hear only each other, and the rest do not hear them."""

    robots: Several[str] = Field(min_length=1)
    at: NonNegative = 0.0
    until: Positive | None = None

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> "Partition":
        _check_span("at", self.at, self.until)
        return self


class Radio(Model):
    """How the simulator carries a team's bulletins."""

    loss: Fraction = Field(0.0, description="the chance that a robot misses a bulletin")
    delay: float = Field(0.0, ge=0, le=60, description="s that a bulletin is under way")
    partitions: Many[Partition] = ()


class Event(Model):
    at: NonNegative
    set: dict[str, float]


class Job(Model):
    """One of the scenario's own tasks."""

    task: str
    at: NonNegative = 0.0
    weight: float = Field(1.0, ge=1e-6, le=1e6)

    @classmethod
    def shorthand(cls, value: Any) -> Any:
        return {"task": value} if isinstance(value, str) else value


class Scenario(Model):
    """The file as it was written. `heed.site.Site` resolves the names and paths in it."""

    version: Version = 1
    map: str | None = None
    keepout: str | None = None
    knows_map: bool = True
    robot: str = "waffle_pi"
    start: Spot = (0.0, 0.0, 0.0)
    robots: Annotated[dict[str, Member], AfterValidator(_team)] = {}
    radio: Radio = Radio()
    places: dict[str, Spot] = {}
    dock: Spot | None = None
    capacity: int = Field(1, ge=1)
    colours: dict[Keyword[str], Colour] = {}
    markers: Annotated[str, AfterValidator(_dictionary)] = "4x4_50"
    objects: dict[str, Object] = {}
    obstacles: Many[Obstacle] = ()
    screens: Many[Screen] = ()
    walkers: Many[Walker] = ()
    body: Build = Build()
    battery: Battery = Battery()
    faults: Many[Fault] = ()
    events: Many[Event] = ()
    schemas: Several[str] = ()
    tasks: Several[Job] = ()
    time_limit: Positive = 600.0

    @property
    def palette(self) -> dict[str, Colour]:
        """The shipped colours and its own."""
        return COLOURS | self.colours

    def of(self, name: str) -> "Scenario":
        """Return the scenario with one robot's own keys in place of the defaults."""
        own = _written(self.robots[name])
        for key in own.keys() & {"body", "battery"}:
            own[key] = getattr(self, key).model_copy(update=_written(own[key]))
        return self.model_copy(update=own)


def _written(record: Model) -> dict[str, Any]:
    return {key: v for key, v in record if key in record.model_fields_set and v is not None}
