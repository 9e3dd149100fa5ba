"""Tells what kind each file is, and checks it as it would be checked before a run.

Each check imports what it alone needs, since importing is most of the time that one takes.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from heed.emotion.fear_file import FearsFile, read_fears
from heed.errors import InputError
from heed.executive.schemas import TaskFile
from heed.executive.twist_mux import read_mux
from heed.files.document import Document
from heed.files.model import Model
from heed.maps import MapFile, load_map
from heed.robot import Robot
from heed.scenario import Scenario
from heed.shipped import shipped
from heed.site import Site
from heed.teaching.pad_profile import PadProfile
from heed.teaching.weights_file import WeightsFile

if TYPE_CHECKING:
    from heed.pilot import Pilot


def check_files(files: Sequence[Path]) -> dict[Path, str | InputError]:
    """Return, for each file, what it was found to be or what is wrong with it."""
    verdicts: dict[Path, str | InputError] = {}
    task_files = []
    for file in files:
        try:
            if file.suffix.lower() == ".npz":
                verdicts[file] = _check_curiosity(file)
                continue
            document = Document(file)
            if check := _CHECKS.get(_kind(document)):
                verdicts[file] = check(document)
            else:
                verdicts[file] = "a valid task file"
                task_files.append(file)
        except InputError as error:
            verdicts[file] = error
    if task_files:
        try:
            _check_tasks(task_files)
        except InputError as error:
            verdicts |= dict.fromkeys(task_files, error)
    return verdicts


def _kind(document: Document) -> type:
    """Return the format that knows most of a file's keys; it will refuse a misspelt one."""
    if not isinstance(document.data, dict) or not document.data:
        raise InputError("expected keys such as 'schemas:' or 'tasks:'", document.origin())
    data = {key.lower(): value for key, value in document.data.items()}
    if isinstance(data.get("schemas"), dict) or read_mux(document):
        return TaskFile
    if isinstance(data.get("places"), list) and data.keys() <= FearsFile.model_fields.keys():
        return FearsFile
    formats: tuple[type[Model], ...] = (Scenario, TaskFile, MapFile, Robot, PadProfile, WeightsFile)
    return max(formats, key=lambda model: len(data.keys() & model.model_fields.keys()))


def _check_scenario(document: Document) -> str:
    site = Site.load(document.path)
    members = site.members()
    # On a real robot, which has no use for `start`, the map's origin may well be a wall.
    if site.scenario.tasks or any("start" in m.scenario.model_fields_set for m in members):
        site.check_start()
    # Robots of one profile would be refused for the same reasons.
    for member in {member.scenario.robot: member for member in members}.values():
        _pilot(member)
    team = f", for a team of {len(members)}" if site.team else ""
    return f"a valid scenario{team}"


def _check_map(document: Document) -> str:
    floor = load_map(document.path)
    return f"a valid map, with {floor.free.sum() * floor.resolution**2:.0f} square metres free"


def _check_robot(document: Document) -> str:
    document.validate(Robot)
    return "a valid robot profile"


def _check_weights(document: Document) -> str:
    from heed.teaching.course import Course

    count = len(Course.load(document.path).lessons)
    return f"valid weights, with {count} lesson{'s' * (count != 1)}"


def _check_fears(document: Document) -> str:
    count = len(read_fears(document.path))
    return f"valid fears, of {count} place{'s' * (count != 1)}"


def _check_curiosity(file: Path) -> str:
    """Whether it fits a robot and a map is checked when it is loaded for them."""
    from heed.curiosity.store import read_knowledge

    known = read_knowledge(file)
    return f"valid curiosity, with {', '.join(known.learned) or 'nothing learned'}"


def _check_pad(document: Document) -> str:
    document.validate(PadProfile)
    return "a valid pad profile"


def _check_tasks(files: Sequence[Path]) -> None:
    """With no scenario to name them, any place and any object will do."""
    from heed.executive.executive import Executive
    from heed.executive.library import Library

    pilot = _pilot(Site.load(shipped("scenarios")["blank"]))
    library = Library(files, shipped=shipped("tasks").values())
    Executive(library, pilot.world.settings.executive, replace(pilot.vocabulary(), names={}))


def _pilot(site: Site) -> "Pilot":
    from heed.jobs import InlineJobs
    from heed.pilot import Pilot
    from heed.settings import Settings

    return Pilot(site, Settings(), InlineJobs())


_CHECKS: dict[type, Callable[[Document], str]] = {
    Scenario: _check_scenario,
    MapFile: _check_map,
    Robot: _check_robot,
    PadProfile: _check_pad,
    WeightsFile: _check_weights,
    FearsFile: _check_fears,
}
