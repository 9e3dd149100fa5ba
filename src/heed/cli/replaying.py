"""Runs a replay for the command line, and writes its report and its table."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from heed.bags.hearsay import Hearsay
from heed.bags.reading.folder import METADATA
from heed.bags.replay import Replay
from heed.bags.table import write_csv
from heed.bags.team_replay import TeamSummary
from heed.cli.progress import progress
from heed.errors import InputError
from heed.files.outputs import check_writable
from heed.pages.report import write_report, write_team_report
from heed.pages.team_timeline import TeamTimeline
from heed.pages.timeline import Timeline
from heed.scene import Scene


def check_apart(path: Path | None, endings: tuple[str, ...], bag: Path) -> None:
    """Refuse now what would otherwise fail after a long replay, or destroy a file of the bag."""
    if path is None:
        return
    target = Path(os.path.realpath(path))
    if target.suffix.lower() not in endings:
        link = f", a link to '{target}'," if path.is_symlink() else ""
        raise InputError(f"'{path}'{link} should end in {endings[0]}")
    check_writable(path)
    # In a bag's folder, only a hard link could have such an ending and be one of its files.
    folder = bag.parent if bag.name == METADATA else bag
    files = [bag, *(file for file in folder.glob("*") if file.suffix.lower() not in endings)]
    if target.exists() and any(file.exists() and file.samefile(target) for file in files):
        raise InputError(f"cannot write '{path}': it is a file of the bag. Name another.")


def run(replay: Replay, *, report: Path | None, csv: Path | None) -> None:
    timeline = Timeline()
    with _breaking_off():
        scenes = _scenes(replay, "Replaying", timeline.add if report else None)
        if csv:
            write_csv(csv, scenes)
        else:
            deque(scenes, maxlen=0)
        if report:
            write_report(report, timeline, replay.summary, replay.floor)


def run_team(replays: Mapping[str, Replay], *, report: Path | None) -> TeamSummary:
    timeline = TeamTimeline(list(replays))
    with _breaking_off():
        for name, replay in replays.items():
            keep = partial(timeline.add, name) if report else None
            deque(_scenes(replay, f"Replaying {name}", keep), maxlen=0)
            if report:
                timeline.claim(name, Hearsay(replay.bag, replay.topics, replay.about).claims())
        summary = TeamSummary.of(replays)
        if report:
            floor = next((replay.floor for replay in replays.values() if replay.floor), None)
            write_team_report(report, timeline, summary.whole, floor)
    return summary


def _scenes(replay: Replay, doing: str, keep: Callable[[Scene], None] | None) -> Iterator[Scene]:
    with progress(doing, replay.duration, "s") as reached:
        for scene in replay:
            reached(scene.time)
            if keep:
                keep(scene)
            yield scene


@contextmanager
def _breaking_off() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"the replay broke off: {error}") from None
