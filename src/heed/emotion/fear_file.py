"""The fears file: the places that a robot fears in one building, for people to read and edit."""

from pathlib import Path

import yaml
from pydantic import Field

from heed.emotion.fear_memory import MOST_PLACES, FearedPlace, Fears
from heed.errors import InputError
from heed.files.atomic import write_atomically
from heed.files.document import Document
from heed.files.model import Fraction, Model, Version
from heed.files.outputs import writing
from heed.maps import Map
from heed.scenario import Position

HEADER = "# The places that Heed fears. Remove a line to have one forgotten.\n"


class _Place(Model):
    at: Position
    strength: Fraction = 1.0
    cause: str = Field("something happened", max_length=200)


class FearsFile(Model):
    version: Version
    map: str | None = Field(None, description="the fingerprint of the map that the places are in")
    places: tuple[_Place, ...] = Field((), max_length=MOST_PLACES)


def read_fears(path: str | Path, floor: Map | None = None) -> Fears:
    """Return a file's places. With `floor`, refuse those that were learned on another map."""
    document = Document(path)
    file = document.validate(FearsFile)
    if floor is not None and file.map not in (None, floor.fingerprint):
        raise InputError(
            "these fears were learned on another map. Name a new file or, if the map was only "
            "touched up and its frame is the same, remove this line.",
            document.origin("map"),
        )
    return tuple(FearedPlace(*place.at, place.strength, place.cause) for place in file.places)


def write_fears(path: str | Path, fears: Fears, floor: Map | None = None) -> None:
    """Replace the file at once. With `floor`, note which map the places are in."""
    head = {"version": 1} | ({} if floor is None else {"map": floor.fingerprint})
    rows = (
        {"at": [round(x, 2), round(y, 2)], "strength": round(strength, 3), "cause": cause}
        for x, y, strength, cause in fears
    )
    lines = (
        "  - " + yaml.safe_dump(row, default_flow_style=True, sort_keys=False, width=10_000)
        for row in rows
    )
    text = f"{HEADER}{yaml.safe_dump(head, sort_keys=False)}places:\n{''.join(lines)}"
    with writing(Path(path)):
        write_atomically(Path(path), text, durable=True)
