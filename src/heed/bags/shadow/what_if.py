"""What a shadow is to run with: whatever made the bag, and the user's changes to that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from heed.bags.shadow.trust import unvouched
from heed.errors import InputError, Origin
from heed.messages.about import LONGEST_NAME, About
from heed.robot import load_robot
from heed.settings import Settings
from heed.site import Site


@dataclass(frozen=True)
class WhatIf:
    robot: str | None = None
    scenario: str | Path | None = None
    tasks: Sequence[str] = ()
    schemas: Sequence[str | Path] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        """Whether it changes what exact replay takes from the recording."""
        return bool(self.scenario or self.tasks or self.schemas or self.settings)

    def applied(self, about: About | None, folder: Path, member: str = "") -> tuple[Site, Settings]:
        """Return the changed site and settings. The bag's own files are unpacked in `folder`.

        Of a team's site, it is that of the robot called `member`.
        """
        theirs = None if self.scenario else about
        if theirs:
            site = theirs.site(folder, member)
            site = replace(site, robot=load_robot(self.robot)) if self.robot else site
        else:
            site = Site.load(self.scenario or "blank", robot=self.robot)
            site = site.member(member) if member in site.team else site
            if about and not (self.robot or "robot" in site.scenario.model_fields_set):
                site = replace(site, robot=about.robot)
        for path in map(Path, self.schemas):
            if not path.is_file():
                raise InputError(f"the task file '{path}' does not exist")
        site = replace(site, schemas=(*self._kept(site.schemas), *map(Path, self.schemas)))
        if theirs and (entry := unvouched(site, folder, site)):
            cause = f"Heed does not run '{entry.schema.behaviour}' on the word of a bag."
            raise InputError(cause, entry.origin("behaviour"))
        if self.tasks:
            site = without_tasks(site)
        return site, (about.settings if about else Settings()).changed(self.settings)

    def _kept(self, files: Sequence[Path]) -> list[Path]:
        """Leave out the task files of which the user gives a new version, by the same name."""
        names = {Path(path).name[-LONGEST_NAME:] for path in self.schemas}
        return [f for f in files if names.isdisjoint((f.name[-LONGEST_NAME:], _recorded_name(f)))]


def without_tasks(site: Site) -> Site:
    return replace(site, scenario=site.scenario.model_copy(update={"tasks": ()}))


@contextmanager
def blaming(bag: Path, folder: Path) -> Iterator[None]:
    """Let an error in a file that was unpacked into `folder` name the bag that it came from."""
    try:
        yield
    except InputError as error:
        if not error.origin or error.origin.file.parent != folder:
            raise
        where = error.origin._replace(file=Path(_recorded_name(error.origin.file)))
        hint = f"Give your own {where.file} with --schemas, or your own --scenario."
        raise InputError(f"in its {where}: {error.cause} {hint}", Origin(bag)) from None


def _recorded_name(file: Path) -> str:
    """A bag's files are numbered as they are unpacked."""
    return re.sub(r"^\d+-", "", file.name)
