"""The file that the parameter `fears` names. No ROS is needed, so a launch can check it first."""

from pathlib import Path

from heed.emotion.fear_file import read_fears
from heed.emotion.fear_memory import Fears
from heed.errors import InputError, Origin
from heed.maps import Map


def stored_fears(path: Path, floor: Map | None) -> Fears:
    """Return the file's places, or none if it has yet to be written."""
    if not path.parent.is_dir():
        raise InputError("its folder does not exist. Create it, or name another.", Origin(path))
    return read_fears(path, floor) if path.exists() else ()
