"""Keeps the executive's tasks in a file, and decides which of them a new executive takes up."""

import hashlib
import os
import time
from pathlib import Path
from typing import Literal, TypeAlias

from heed.files.atomic import write_atomically
from heed.files.model import Model
from heed.pilot import Pilot, PilotState

Restore: TypeAlias = Literal["auto", "paused", "running", "never"]


class Entry(Model):
    run_id: str
    closed: bool
    """Whether the executive was asked to end, rather than died."""
    state: PilotState


def journal_name(scenario: str) -> str:
    """Return the name of the file for a scenario's absolute path."""
    return f"tasks-{hashlib.sha256(os.fsencode(scenario)).hexdigest()[:12]}.json"


class Journal:
    def __init__(self, path: Path, pilot: Pilot, run_id: str) -> None:
        """`run_id` is the same for the executives of one launch, and empty outside any."""
        self.fault = ""
        """Why the tasks are not being saved; empty if they are."""
        self._path = path
        self._pilot = pilot
        self._run_id = run_id
        self._written: Entry | None = None
        self._blocked = False

    def restore(self, how: Restore) -> list[str]:
        """Give the pilot the saved tasks, if it should have them. Return what to tell the user."""
        try:
            entry = Entry.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError):
            return [self._set_aside()]
        how = self._automatic(entry) if how == "auto" else how
        names = ", ".join(saved.task for saved in entry.state.tasks)
        if how == "never":
            # The file stays as it is until there is something new to save.
            self._written = self._entry(closed=False)
            offer = f"the last run left {names} unfinished; restore:=paused takes such tasks up"
            return [offer] if names else []
        refusals = self._pilot.restore(entry.state, paused=how == "paused")
        notes = [f"could not restore {refusal}" for refusal in refusals]
        if restored := ", ".join(saved.task for saved in self._pilot.state().tasks):
            sequel = ", paused; `heed resume` goes on" if how == "paused" else " after a restart"
            notes.append(f"restored {restored}{sequel}")
        elif entry.state.started:
            notes.append("the scenario's tasks have been run; restore:=never runs them again")
        return notes

    def save(self, *, closed: bool = False) -> None:
        """Write the pilot's state if it has changed."""
        entry = self._entry(closed=closed)
        if self._blocked or entry == self._written:
            return
        if closed and self._written and entry.state == self._written.state == PilotState():
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, entry.model_dump_json(), durable=False)
        except OSError as error:
            self.fault = f"cannot save the tasks in {self._path}: {error.strerror}"
        else:
            self._written, self.fault = entry, ""

    def _entry(self, *, closed: bool) -> Entry:
        return Entry.model_construct(run_id=self._run_id, closed=closed, state=self._pilot.state())

    def _automatic(self, entry: Entry) -> Restore:
        if self._run_id:
            return "running" if entry.run_id == self._run_id else "never"
        return "never" if entry.closed else "paused"

    def _set_aside(self) -> str:
        aside = self._path.with_suffix(f".damaged-{time.time_ns()}")
        try:
            self._path.rename(aside)
        except OSError as error:
            self._blocked = True
            self.fault = f"no tasks are saved until {self._path} is removed: {error.strerror}"
            aside = self._path
        return f"the saved tasks cannot be read, so none is restored. The file is kept as {aside}"
