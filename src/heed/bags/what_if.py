"""What a shadow is to run with: whatever made the bag, and the user's changes to that."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from heed.errors import InputError
from heed.messages.about import About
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

    def applied(self, about: About | None, folder: Path) -> tuple[Site, Settings]:
        """Return the changed site and settings. The bag's own files are unpacked in `folder`."""
        if about and not self.scenario:
            site = about.site(folder)
            site = replace(site, robot=load_robot(self.robot)) if self.robot else site
        else:
            site = Site.load(self.scenario or "blank", robot=self.robot)
            if about and not (self.robot or "robot" in site.scenario.model_fields_set):
                site = replace(site, robot=about.robot)
        for path in map(Path, self.schemas):
            if not path.is_file():
                raise InputError(f"the task file '{path}' does not exist")
        site = replace(site, schemas=(*self._kept(site.schemas), *map(Path, self.schemas)))
        if self.tasks:
            site = without_tasks(site)
        return site, (about.settings if about else Settings()).changed(self.settings)

    def _kept(self, files: Sequence[Path]) -> list[Path]:
        """Leave out the task files of which the user gives a new version, by the same name."""
        names = {Path(path).name for path in self.schemas}
        # The files from a bag are numbered as they are unpacked.
        return [f for f in files if names.isdisjoint((f.name, re.sub(r"^\d+-", "", f.name)))]


def without_tasks(site: Site) -> Site:
    return replace(site, scenario=site.scenario.model_copy(update={"tasks": ()}))
