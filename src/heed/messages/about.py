"""What a run was made with, to and from heed_ros/About."""

from __future__ import annotations

import zlib
from array import array
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from heed import __version__
from heed.errors import InputError
from heed.files.document import Document, describe
from heed.maps import MAX_CELLS, Map, check_frame
from heed.messages.types import Message, Types
from heed.robot import Robot
from heed.scenario import Scenario
from heed.settings import Settings
from heed.site import Site

FORMAT = 1
"""Raised whenever an older Heed would misread a bag."""
FREE, OCCUPIED = 1, 2
LONGEST_NAME = 60
"""Characters. At four bytes each, a name still fits any file system."""


@dataclass(frozen=True, eq=False)
class About:
    version: str
    seed: int | None
    settings: Settings
    robot: Robot
    files: tuple[tuple[str, str], ...]
    """The name and the text of the scenario, and then of each of its task files."""
    map: Map | None
    keepout: Map | None

    @classmethod
    def of(cls, site: Site, settings: Settings, seed: int | None = None) -> About:
        files = tuple(
            (path.name, path.read_text("utf-8", "replace").replace("\0", ""))
            for path in (site.document.path, *site.schemas)
        )
        return cls(__version__, seed, settings, site.robot, files, site.map, site.keepout)

    def site(self, folder: Path, member: str = "") -> Site:
        """Write the files into an empty folder, which must outlast the site that is returned.

        Of their paths, only the ends of their names are used. The site is that of `member`, if
        its team has a robot of that name.
        """
        paths = []
        for number, (name, text) in enumerate(self.files):
            ending = Path(name).name.replace("\0", "")[-LONGEST_NAME:]
            paths.append(folder / f"{number}-{ending}")
            paths[-1].write_text(text, "utf-8")
        document = Document(paths[0])
        scenario = document.validate(Scenario)
        site = Site(scenario, document, self.robot, self.map, self.keepout, tuple(paths[1:]))
        return site.member(member) if member in site.team else site


def about_message(msg: Types, about: About) -> Message:
    return msg.About(
        format=FORMAT,
        version=about.version,
        seed=[] if about.seed is None else [about.seed % 2**63],
        settings=about.settings.model_dump_json(),
        robot=about.robot.model_dump_json(),
        names=[name for name, _ in about.files],
        texts=[text for _, text in about.files],
        map=[_floor_message(msg, about.map)] if about.map else [],
        keepout=[_floor_message(msg, about.keepout)] if about.keepout else [],
    )


def read_about(message: Message) -> About:
    if message.format > FORMAT:
        raise InputError(
            f"this was recorded by Heed {message.version}, in format {message.format}, "
            f"and this Heed reads up to format {FORMAT}. Upgrade Heed."
        )
    if not 0 < len(message.names) == len(message.texts):
        raise InputError("heed/about is damaged: it should hold the scenario's name and text")
    try:
        settings = Settings.model_validate_json(message.settings)
        robot = Robot.model_validate_json(message.robot)
    except ValidationError as error:
        cause = describe(error.errors()[0])[1]
        raise InputError(f"heed/about, by Heed {message.version}: {cause}") from None
    return About(
        message.version,
        int(message.seed[0]) if len(message.seed) else None,
        settings,
        robot,
        tuple(zip(message.names, message.texts, strict=True)),
        _read_floor(message.map[0]) if message.map else None,
        _read_floor(message.keepout[0]) if message.keepout else None,
    )


def _floor_message(msg: Types, floor: Map) -> Message:
    return msg.Floor(
        width=floor.free.shape[1],
        height=floor.free.shape[0],
        resolution=float(floor.resolution),
        origin_x=float(floor.origin[0]),
        origin_y=float(floor.origin[1]),
        cells=array("B", _packed(floor)),
    )


@lru_cache(maxsize=2)
def _packed(floor: Map) -> bytes:
    """The executive sends its maps again as each node starts, and a large one would hold it up."""
    cells = np.where(floor.occupied, np.uint8(OCCUPIED), floor.free.astype(np.uint8))
    return zlib.compress(cells.tobytes(), 1)


def _read_floor(message: Message) -> Map:
    try:
        raw = zlib.decompressobj().decompress(message.cells.tobytes(), MAX_CELLS)
        cells = np.frombuffer(raw, np.uint8).reshape(message.height, message.width)
    except (zlib.error, ValueError):
        raise InputError("the map in heed/about is damaged") from None
    origin = message.origin_x, message.origin_y
    check_frame(message.resolution, origin)
    return Map(cells == FREE, cells == OCCUPIED, message.resolution, origin)
