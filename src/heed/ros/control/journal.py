"""Keeps the executive's tasks in a file, and decides which of them a new executive takes up."""

import hashlib
import os
import time
from pathlib import Path
from typing import Literal, TypeAlias

from heed.executive.terms import TRUE
from heed.files.atomic import write_atomically
from heed.files.model import Model
from heed.pilot import Pilot, PilotState

Restore: TypeAlias = Literal["auto", "paused", "running", "never"]
DRIFT = 5.0
"""s between saves of signals that change but do not flip, to spare a robot's SD card."""


class Entry(Model):
    run_id: str
    closed: bool
    """Whether the executive was asked to end, rather than died."""
    state: PilotState
    left: PilotState | None = None
    """An earlier run's tasks that were not restored, until this run has some of its own."""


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
        self._written_at = 0.0
        self._left: PilotState | None = None
        self._blocked = False

    def restore(self, how: Restore) -> list[str]:
        """Give the pilot the saved tasks, if it should have them. Return what to tell the user."""
        try:
            entry = Entry.model_validate_json(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValueError):
            return [self._set_aside()]
        respawned = bool(self._run_id) and entry.run_id == self._run_id
        how = self._automatic(entry) if how == "auto" else how
        state = entry.state if respawned else entry.left or entry.state
        names = ", ".join(saved.task for saved in state.tasks)
        self._left = entry.left if respawned else None
        if how == "never":
            self._left = state if names else self._left
            if respawned:
                self._pilot.restore_signals(state)
            # The file stays as it is until there is something new to save.
            self._written = self._entry(closed=False)
            offer = f"the last run left {names} unfinished; restore:=paused takes such tasks up"
            return [offer] if names else []
        refusals = self._pilot.restore(state, paused=how == "paused")
        notes = [f"could not restore {refusal}" for refusal in refusals]
        if restored := ", ".join(saved.task for saved in self._pilot.state().tasks):
            sequel = ", paused; `heed resume` goes on" if how == "paused" else " after a restart"
            notes.append(f"restored {restored}{sequel}")
        elif state.started:
            notes.append("the scenario's tasks have been run; restore:=never runs them again")
        return notes

    def save(self, *, closed: bool = False) -> None:
        """Write the pilot's state if it has changed."""
        entry = self._entry(closed=closed)
        if self._blocked or entry == self._written:
            return
        recent = not closed and time.monotonic() - self._written_at < DRIFT
        if recent and self._written and _gist(entry) == _gist(self._written):
            return
        if closed and self._written and entry.state == self._written.state == PilotState():
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, entry.model_dump_json(), durable=False)
        except OSError as error:
            self.fault = f"cannot save the tasks in {self._path}: {error.strerror}"
        else:
            self._written, self._written_at, self.fault = entry, time.monotonic(), ""

    def _entry(self, *, closed: bool) -> Entry:
        state = self._pilot.state()
        self._left = None if state.tasks else self._left
        return Entry.model_construct(
            run_id=self._run_id, closed=closed, state=state, left=self._left
        )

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


def _gist(entry: Entry) -> PilotState:
    """Return the state with each signal as true or false."""
    truths = {name: value > TRUE for name, value in entry.state.signals.items()}
    return entry.state.model_copy(update={"signals": truths})
