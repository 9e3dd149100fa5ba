"""The curiosity file: what the faculties have learned, as a NumPy archive that holds no pickle.

version, robot, map     one value each
learned/FACULTY/NAME    that faculty's arrays
findings/FACULTY        the same in words, a line each
"""

import io
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from heed.curiosity.faculty import Learned
from heed.errors import InputError, Origin
from heed.files.atomic import write_atomically
from heed.files.outputs import writing

VERSION = 1
ENDING = ".npz"
MOST_BYTES, MOST_ARRAYS = 256 * 2**20, 4096
"""Unpacked. A building of a hectare takes a few MB."""
MOST_LINES = 10_000
"""Of one faculty's findings."""
BAD_ARCHIVE = BadZipFile, zlib.error, EOFError, OSError, RuntimeError
BAD_ARRAY = ValueError, TypeError, KeyError, SyntaxError, TokenError, MemoryError, OverflowError
DAMAGE = BAD_ARCHIVE + BAD_ARRAY


@dataclass(frozen=True, eq=False)
class Knowledge:
    robot: str
    """The build of the robot that learned it."""
    map: str
    """The fingerprint of the map that its places are in; empty if there was none."""
    learned: Mapping[str, Learned] = field(default_factory=dict)
    findings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def is_like(self, other: "Knowledge") -> bool:
        """Return whether the two hold the very same arrays."""
        return _contents(self) == _contents(other)


def _contents(knowledge: Knowledge) -> dict[tuple[str, str], bytes]:
    parts = knowledge.learned.items()
    return {(part, name): each.tobytes() for part, own in parts for name, each in own.items()}


def check_name(path: Path) -> None:
    if path.suffix.lower() != ENDING:
        raise InputError(
            f"curiosity is kept as a NumPy archive, so '{path}' should end in {ENDING}"
        )


def write_knowledge(path: str | Path, knowledge: Knowledge) -> None:
    """Replace the file at once."""
    path = Path(path)
    check_name(path)
    arrays: dict[str, Any] = {"version": VERSION, "robot": knowledge.robot, "map": knowledge.map}
    for faculty, learned in knowledge.learned.items():
        arrays |= {f"learned/{faculty}/{name}": array for name, array in learned.items()}
    for faculty, lines in knowledge.findings.items():
        arrays[f"findings/{faculty}"] = np.array(lines, str)
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    _check_size(ZipFile(archive), path)  # what could not be read again must not replace what can
    with writing(path):
        write_atomically(path, archive.getvalue(), durable=True)


def read_knowledge(path: str | Path) -> Knowledge:
    path = Path(path)
    if not path.is_file():
        raise InputError("there is no such file", Origin(path))
    try:
        return _knowledge(_arrays(path), path)
    except PermissionError as error:
        raise InputError(f"cannot be read: {error.strerror}", Origin(path)) from None
    except InputError:
        raise
    except DAMAGE:
        cause = "this is damaged, or is no file of curiosity. Restore a copy, or name a new file."
        raise InputError(cause, Origin(path)) from None


def _arrays(path: Path) -> dict[str, NDArray[Any]]:
    with ZipFile(path) as archive:
        _check_size(archive, path)
        return {it.filename.removesuffix(".npy"): _array(archive, it) for it in archive.infolist()}


def _array(archive: ZipFile, member: ZipInfo) -> NDArray[Any]:
    # Only with these does zipfile stop unpacking at the size that is asked for.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile
    with archive.open(member) as file:
        content = file.read(member.file_size)  # whole, since only then is the checksum compared
    array: NDArray[Any] = np.lib.format.read_array(io.BytesIO(content))
    return array


def _check_size(archive: ZipFile, path: Path) -> None:
    members = archive.infolist()
    if len(members) > MOST_ARRAYS or sum(each.file_size for each in members) > MOST_BYTES:
        cause = f"a file of curiosity holds at most {MOST_ARRAYS} arrays and {MOST_BYTES >> 20} MiB"
        raise InputError(cause, Origin(path))


def _knowledge(arrays: Mapping[str, NDArray[Any]], path: Path) -> Knowledge:
    if (version := arrays["version"].item()) != VERSION:
        cause = f"this is of version {version}, and this Heed reads {VERSION}. Upgrade Heed."
        raise InputError(cause, Origin(path))
    learned: dict[str, Learned] = {}
    findings = {}
    for key, array in arrays.items():
        match key.split("/", 2):
            case ["learned", faculty, name]:
                learned.setdefault(faculty, {})[name] = array
            case ["findings", faculty]:
                if len(array) > MOST_LINES:
                    cause = f"its findings pass the limit of {MOST_LINES:,} lines"
                    raise InputError(cause, Origin(path))
                findings[faculty] = tuple(map(str, array))
    return Knowledge(str(arrays["robot"].item()), str(arrays["map"].item()), learned, findings)
