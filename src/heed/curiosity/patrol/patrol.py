"""The faculty: it watches for changes, and tells `wander` where to look for more."""

import logging
import math
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Executor, Future

import numpy as np

from heed.curiosity.faculty import Experience, Faculty, Learned, fruit_of
from heed.curiosity.loop import Loop
from heed.curiosity.patrol.outing import Outing
from heed.curiosity.patrol.policy import Goal, Outlook, Rounds
from heed.curiosity.patrol.rates import KEPT
from heed.curiosity.patrol.regions import Ground, Regions, divide
from heed.curiosity.patrol.scenery import Change, Glimpse, Look, Scenery
from heed.geometry import Point, Pose
from heed.leisure import CURIOUS
from heed.site import Briefing
from heed.world.seeding import known_corners

PERIOD = 1.0
"""s between glimpses."""
WATCHERS = frozenset({CURIOUS, "wander", "watch_for_changes"})
"""The nodes under which changes are looked for. Without them the faculty rests."""
DRIVERS = ("roam", "avoid_obstacles")
"""The leaves of `wander`."""
NEWS = 3.0
"""s for which `patrol.changed` holds."""
SHUN_FOR = 300.0
"""s for which a goal that was not reached is left alone."""
REDIVIDE, REDIVIDE_MAPPED = 8.0, 240.0
"""s at least between divisions of a floor that has grown or changed, with no map and with one."""
FAMILIAR = 0.7
"""The share of its first returns that a recalled model has to expect, if no map vouches for it."""
STRANGE = (
    "the patrol starts afresh: it has no map, and this is not where it learned the site. "
    "Give it a map, or start the robot in the same place each time."
)


class Patrol(Faculty):
    def __init__(self, briefing: Briefing, jobs: Executor) -> None:
        self._briefing, self._jobs = briefing, jobs
        self._found = 0
        self._outing: Outing | None = None
        self._clock, self._time, self._news_until = PERIOD, math.nan, 0.0
        self._begin()

    def step(self, experience: Experience) -> Mapping[str, float]:
        percepts = experience.percepts
        elapsed = percepts.time - self._time
        if percepts.sweep is None or 0 <= elapsed < 0.95 * PERIOD:
            return {}
        self._time = percepts.time
        self._clock += elapsed if elapsed > 0 else 0.0
        located = experience.signals.get("health.pose", 1.0) > 0.5
        if located and not WATCHERS.isdisjoint(experience.activations):
            self._watch(Look(percepts.sweep, self._clock))
        else:
            self._glimpse = Glimpse()
        if "wander" not in experience.activations:
            self._outing = None
        elif located:
            self._steer(percepts.pose, driving=experience.winners.get("forward") in DRIVERS)
        return self._signals()

    def learned(self) -> Learned:
        rows = [(change.clock, *change.position, change.appeared) for change in self.changes]
        own = {"clock": np.array(self._clock), "changes": np.array(rows, float).reshape(-1, 4)}
        return own | self._scenery.sheet.learned()

    def recall(self, learned: Learned) -> None:
        self._begin()
        try:
            self._scenery.sheet.recall(learned)
            rows = learned["changes"].astype(float).reshape(-1, 4)[-KEPT:]
            clock = float(learned["clock"].item())
        except KeyError as error:
            raise ValueError(f"its model of the site lacks {error}") from None
        if not (0 < clock < math.inf and np.isfinite(rows).all() and all(rows[:, 0] <= clock)):
            raise ValueError("its model of the site is damaged")
        self.changes += [Change(when, (x, y), bool(came)) for when, x, y, came in rows.tolist()]
        self._rounds.reinforce(None, Glimpse(tuple(self.changes)))
        self._clock, self._on_trial = clock, self._briefing.map is None

    def _begin(self) -> None:
        self.changes: deque[Change] = deque(maxlen=KEPT)
        """The newest that were found, in this run or a recalled one; the oldest first."""
        self._scenery, self._rounds = Scenery(self._briefing.robot), Rounds(self._briefing.robot)
        self._loop: Loop[Outlook, Goal | None, Look, Glimpse] = Loop(self._scenery, self._rounds)
        self._glimpse = Glimpse()
        self._regions: Regions | None = None
        self._dividing: Future[Regions] | None = None
        self._divided, self._outdated, self._on_trial = -math.inf, True, False
        self._outing = None
        self._shunned: dict[Point, float] = {}

    def _watch(self, look: Look) -> None:
        self._glimpse = self._loop.close(self._outing.goal if self._outing else None, look)
        if self._on_trial and self._glimpse.familiar < FAMILIAR:
            logging.getLogger("heed").warning(STRANGE)
            self._begin()
            return
        changes = self._glimpse.changes
        self._on_trial = False
        self._outdated |= bool(changes or self._glimpse.discovered)
        if changes:
            self.changes += changes
            self._found, self._news_until = self._found + len(changes), self._clock + NEWS

    def _steer(self, pose: Pose, *, driving: bool) -> None:
        sheet = self._scenery.sheet
        if outing := self._outing:
            if outing.arrived(pose):
                # What does not show from here is hidden, and must not draw the robot for ever.
                sheet["checked"][sheet.cells(outing.goal.view)] = self._clock
            elif not driving:
                self._outing = None  # another task has the wheels, and may go anywhere
                return
            elif outing.hopeless(pose, 0.0 if self._glimpse.unsettled else PERIOD):
                self._shunned[outing.goal.position] = self._clock + SHUN_FOR
                self._divided = -math.inf if self._outdated else self._divided
            else:
                return
        self._outing = None
        if driving and (regions := self._divide()):
            self._shunned = {
                at: until for at, until in self._shunned.items() if until > self._clock
            }
            checked = sheet["checked"][sheet.cells(regions.spots)]
            goal = self._loop.choose(Outlook(regions, pose, self._clock, checked, [*self._shunned]))
            self._outing = Outing(goal, pose) if goal else None

    def _divide(self) -> Regions | None:
        """Return the newest regions, and ask for newer ones if they are due."""
        briefing, scenery = self._briefing, self._scenery
        settled = briefing.map and self._regions
        due = self._clock - self._divided >= (REDIVIDE_MAPPED if settled else REDIVIDE)
        if due and self._outdated and self._dividing is None:
            sheet = scenery.sheet
            for corner in known_corners(briefing.map) if briefing.map else ():
                sheet.window(corner, 1)
            layers = sheet["belief"].copy(), sheet["latest"].copy()
            ground = Ground(briefing.map, briefing.keepout, sheet.origin, *layers)
            self._dividing = self._jobs.submit(divide, ground, briefing.robot.radius, scenery.sight)
            self._divided, self._outdated = self._clock, False
        if self._dividing is not None and self._dividing.done():
            regions, self._dividing = fruit_of(self._dividing), None
            if regions is None:
                self._outdated = True
            else:
                self._regions = regions
        return self._regions

    def _signals(self) -> dict[str, float]:
        signals = {
            "curiosity.site": self._rounds.expected(self._clock),
            "patrol.changes": float(self._found),
            "patrol.changed": float(self._clock < self._news_until),
            "patrol.unsure": float(self._glimpse.unsettled),
            "patrol.going": float(bool(self._outing) and not self._glimpse.unsettled),
        }
        if self._outing:
            signals["patrol.goal_x"], signals["patrol.goal_y"] = self._outing.goal.position
        if self._found:
            signals["patrol.change_x"], signals["patrol.change_y"] = self.changes[-1].position
        return signals
