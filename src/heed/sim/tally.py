"""How the scenario's tasks stand for the whole team, and how often each was really carried out."""

import math
from collections import Counter
from collections.abc import Sequence

from heed.executive.syntax import parse_call
from heed.leisure import KINDS
from heed.pilot import Pilot
from heed.sim.arena import Cube
from heed.sim.frame import TeamReport
from heed.sim.physics import SLACK
from heed.sim.player import Player
from heed.site import Site
from heed.team.claims.ledger import is_added


class Tally:
    """A task is done when any robot has done it, and otherwise ends when all have given it up.

    A robot that is killed has no say, unless it will start afresh within the time limit. What it
    carries is out of its teammates' reach.
    """

    def __init__(self, site: Site, players: Sequence[Player]) -> None:
        self._players, self._physics = players, players[0].physics
        self._jobs, self._limit = site.scenario.tasks, site.scenario.time_limit
        self._done: dict[int, TeamReport] = {}
        self._finishes: set[tuple[int, str, int]] = set()
        """Of a task, by a robot itself, in one of its lives."""
        self._fetched = {
            i: self._physics.gripper.called(call.arguments[0], self._physics.arena.cubes)
            for i, call in enumerate(parse_call(job.task) for job in self._jobs)
            if call.name == "fetch" and len(call.arguments) == 1
        }
        """The objects that would do for each fetch."""

    @property
    def out_of_time(self) -> bool:
        return self._physics.time + SLACK >= self._limit

    @property
    def all_ended(self) -> bool:
        if len(self._players) == 1 and self._players[0].alive:
            return self._players[0].agent.pilot.jobs_done
        able = self._able()
        return not any(
            any(_may_yet_do(player, i) for player in able) and not self._stranded(i, able)
            for i in range(len(self._jobs))
            if i not in self._done
        )

    def note(self, player: Player) -> None:
        """Hear that some task of a robot has just ended. The first to finish one has done it."""
        for i, reason in _finished(player.agent.pilot).items():
            self._done.setdefault(i, TeamReport(self._jobs[i].task, "done", reason, player.name))
            self._finishes.add((i, player.name, player.life))

    def tasks(self) -> tuple[TeamReport, ...]:
        return tuple(self._done.get(i) or self._undone(i) for i in range(len(self._jobs)))

    def carried_out(self) -> tuple[int, ...]:
        finishes = Counter(i for i, _, _ in self._finishes)
        brought = sum((p.physics.gripper.brought_home for p in self._players), Counter[Cube]())
        return tuple(
            sum(brought[cube] for cube in self._fetched[i]) if i in self._fetched else finishes[i]
            for i in range(len(self._jobs))
        )

    def _able(self) -> list[Player]:
        return [player for player in self._players if player.alive or self._returns(player)]

    def _returns(self, player: Player) -> bool:
        now = self._physics.time
        return not any(
            fault.kind == "killed" and fault.at <= now and (fault.until or math.inf) >= self._limit
            for fault in player.site.scenario.faults
        )

    def _stranded(self, i: int, able: Sequence[Player]) -> str:
        """Return why a fetch cannot be done, if killed robots hold all that would do for it."""
        cubes = self._fetched.get(i)
        if not cubes or len(able) == len(self._players):
            return ""
        dead = (player for player in self._players if player not in able)
        holders = {cube: player.name for player in dead for cube in player.physics.gripper.load}
        if not holders.keys() >= set(cubes):
            return ""
        return f"{holders[cubes[0]]} was killed while it carried {cubes[0].name}"

    def _undone(self, i: int) -> TeamReport:
        task, able = self._jobs[i].task, self._able()
        if not able:
            who = "every robot" if len(self._players) > 1 else "the robot"
            return TeamReport(task, "failed", f"{who} was killed", "")
        if reason := self._stranded(i, able):
            return TeamReport(task, "failed", reason, "")
        player = next((player for player in able if _may_yet_do(player, i)), able[0])
        report = player.agent.pilot.report()[i]
        if report.status != "running" or not self.out_of_time:
            return TeamReport(*report, "")
        if task in KINDS:
            return TeamReport(task, "done", "it went on until the time limit", player.name)
        return TeamReport(task, "running", f"the time limit of {self._limit:g} s was reached", "")


def _finished(pilot: Pilot) -> dict[int, str]:
    """Return the tasks that a robot has finished itself, with the remark on each."""
    if not pilot.team.active:
        return {i: task.reason for i, task in enumerate(pilot.report()) if task.status == "done"}
    # The team's task stays open until the next cycle, in which the robot tells the others.
    own = ((task.key, task.own) for task in pilot.team.claims.tasks if not is_added(task.key))
    return {int(key): task.reason for key, task in own if task.status == "done"}


def _may_yet_do(player: Player, i: int) -> bool:
    pilot = player.agent.pilot
    task, status, _ = pilot.report()[i]
    return not player.alive or status == "running" or (status == "stopped" and task in pilot.coming)
