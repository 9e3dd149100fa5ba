"""Which files make a bag, and the opening of each according to its first bytes.

The files are the authority. metadata.yaml is written last and so is missing or stale after a
crash: it only says which files to expect, and saves counting when it agrees with them.
"""

import re
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path, PureWindowsPath

import yaml
from yaml import CollectionEndEvent as Closing
from yaml import CollectionStartEvent as Opening

from heed.bags.reading import mcap_file, ros1_file, sqlite_file
from heed.bags.reading.packing import MIB, ZSTD_MAGIC, unpack_file
from heed.bags.reading.storage import Storage, Warn
from heed.errors import InputError, Origin, suggest

METADATA = "metadata.yaml"
LARGEST_METADATA = 4 * MIB
DEEPEST_METADATA = 20
FULLEST_METADATA = 100_000
"""Keys, values and brackets, of which a topic has under a hundred."""
BAG_FILE = re.compile(r"(?P<stem>[^.].*)\.(mcap|db3|bag)(\.zstd|\.active)?")
SPLIT_NUMBER = re.compile(r"(?<=_)\d+$|^\d+(?=_)")


@dataclass(frozen=True)
class Listing:
    files: list[Path]
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Messages by topic and type, as metadata.yaml states them."""


def list_files(path: Path, warn: Warn) -> Listing:
    """Return the files of the bag that a folder, its metadata.yaml or a bare file names."""
    if path.name == METADATA and path.parent.is_dir():
        path = path.parent
    if path.is_file():
        return Listing([path])
    if not path.is_dir():
        beside = [each.name for each in path.parent.glob("*")]
        hint = suggest(path.name, beside, otherwise="Name a bag's folder or file.")
        raise InputError(f"there is no such bag. {hint}", Origin(path))
    # Playing a compressed bag leaves each file unpacked beside it; the shorter name wins.
    names = sorted((it.name for it in path.iterdir() if it.is_file()), key=len, reverse=True)
    present = {name.removesuffix(".zstd"): name for name in names if BAG_FILE.fullmatch(name)}
    if not present:
        inside = sorted(each.parent.name for each in path.glob(f"*/{METADATA}"))
        hint = f" Name one of the bags in it: {', '.join(inside[:20])}." if inside else ""
        raise InputError(f"this folder has no .mcap, .db3 or .bag file.{hint}", Origin(path))
    if not (path / METADATA).is_file() and any(".bag" not in name for name in present):
        warn(f"There is no {METADATA}; the files in the folder are read without it.")
    listed, counts = _read_metadata(path / METADATA, warn)
    for name in listed:
        if name not in present:
            warn(f"{name} is listed in {METADATA} but is missing.")
    if known := present.keys() & listed:
        families = {_family(name) for name in known}
        unlisted = [it for it in present.keys() - known if _family(it) in families and _split(it)]
        for name in sorted(unlisted, key=_naturally):
            warn(f"{name} is not listed in {METADATA}; it is read too.")
        chosen = sorted([*known, *unlisted], key=_naturally)
    else:
        chosen = sorted(present, key=_naturally)
        numbers = {_split(name) for name in chosen} - {None}
        if len(chosen) > 1 and (len(numbers) < len(chosen) or len(set(map(_family, chosen))) > 1):
            raise InputError(
                f"this folder holds several recordings. Name one: {', '.join(chosen[:20])}.",
                Origin(path),
            )
    return Listing([path / present[name] for name in chosen], counts)


def open_file(path: Path, scratch: Callable[[], Path], warn: Warn) -> Storage:
    """Open one file. What has to be written for that goes in a folder that `scratch` makes."""
    source = path
    if _first_bytes(path).startswith(ZSTD_MAGIC):
        source = scratch() / "unpacked"
        unpack_file(path, source)
    first = _first_bytes(source)
    if first.startswith(mcap_file.MAGIC):
        return mcap_file.McapFile(source, path, warn)
    if first.startswith(ros1_file.MAGIC):
        return ros1_file.Ros1File(source, path, warn)
    if first.startswith(sqlite_file.MAGIC):
        return sqlite_file.SqliteFile(_with_journal(source, scratch, warn), path, warn)
    if any(it.startswith(first) for it in (mcap_file.MAGIC, ros1_file.MAGIC, sqlite_file.MAGIC)):
        raise InputError("this file is empty, or cut off before its first message.", Origin(path))
    raise InputError(
        "this is not a bag. Heed reads MCAP, rosbag2's sqlite3, and ROS 1 bags of format 2.0.",
        Origin(path),
    )


def _with_journal(path: Path, scratch: Callable[[], Path], warn: Warn) -> Path:
    """Return a database that was not closed as a copy with its last messages in place."""
    for suffix in ("-wal", "-journal"):
        journal = path.with_name(path.name + suffix)
        if journal.is_file() and journal.stat().st_size:
            warn(f"{path.name} was not closed, or is still being written; {journal.name} is read.")
            copy = scratch() / path.name
            shutil.copyfile(path, copy)
            shutil.copyfile(journal, copy.with_name(journal.name))
            sqlite_file.apply_journal(copy)
            return copy
    return path


def _first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(len(sqlite_file.MAGIC))


def _read_metadata(path: Path, warn: Warn) -> tuple[list[str], Counter[tuple[str, str]]]:
    counts: Counter[tuple[str, str]] = Counter()
    if not path.is_file():
        return [], counts
    try:
        with path.open("rb") as file:
            text = file.read(LARGEST_METADATA)
        # libyaml builds the tree by recursion, with no limit of its own.
        events = yaml.parse(text, yaml.CBaseLoader)
        depths = accumulate(isinstance(it, Opening) - isinstance(it, Closing) for it in events)
        if any(depth > DEEPEST_METADATA or i > FULLEST_METADATA for i, depth in enumerate(depths)):
            raise ValueError
        about = yaml.load(text, yaml.CBaseLoader)["rosbag2_bagfile_information"]
        for entry in about["topics_with_message_count"]:
            topic = entry["topic_metadata"]
            counts[topic["name"], topic["type"]] += int(entry["message_count"])
        # Old releases put the folder's name first, with either kind of slash.
        files = [PureWindowsPath(name).name for name in about["relative_file_paths"]]
    except (OSError, yaml.YAMLError, LookupError, TypeError, ValueError, RecursionError):
        warn(f"{METADATA} cannot be read; the files in the folder are read without it.")
        return [], Counter()
    return [name.removesuffix(".zstd") for name in files], counts


def _split(name: str) -> int | None:
    """Return which part of a split recording a file is."""
    number = SPLIT_NUMBER.search(BAG_FILE.sub(r"\g<stem>", name))
    return int(number[0]) if number else None


def _family(name: str) -> str:
    """Return what the names of a recording's parts share. Some recorders date each part."""
    return re.sub(r"\d+", "", name.removesuffix(".active"))


def _naturally(name: str) -> list[str]:
    return [part.zfill(20) for part in re.split(r"(\d+)", name)]
