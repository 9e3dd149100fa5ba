"""The faculty that measures the wheels' delay and gain, and how the lidar is mounted.

If the lidar moves by d in the body's frame, it sees itself move by u in the scan's own, where
d = exp(i·yaw) · u, or exp(i·yaw) · conj(u) if it is upside down. Upside down, it also sees every
turn go the other way. Both are kept in the scan's frame, so they outlast a change of the profile.

`calibration.askew` is 1 from when the lidar is found to be mounted otherwise than the profile says,
until it is found to agree.
"""

import cmath
import math
from collections import deque
from collections.abc import Mapping

import numpy as np

from heed.curiosity.body.body import Body
from heed.curiosity.body.motion import Motion
from heed.curiosity.faculty import Experience, Faculty, Learned
from heed.curiosity.portrait import Measures, Mounting
from heed.curiosity.response import COLUMNS, responses
from heed.geometry import Pose
from heed.site import Briefing

ROWS = 3000
"""Of the log: a minute or two of driving."""
SETTLING = 2.0
"""s after the last command to move for which the log goes on."""
KEPT, FEWEST, FEWEST_TURNS = 60, 8, 5
"""Samples of each of turning and of driving. A turn has only its sign to show."""
LEAST_TURN, LEAST_STEP = 0.03, 0.02
"""rad and m in a sample; less is lost in the lidar's noise."""
TIGHTEST = 0.15
"""m, a turn's radius. In a tighter one, an error in the lidar's position would pass for yaw."""
SHARP = 0.015
"""m; a vaguer match, as along a corridor, only repeats the odometry that it began from."""
AGREED, NEAR = 0.75, 0.4
"""The share of the samples that must agree, and within how many rad."""
BEAT = 1.0
"""s between two verdicts on the lidar."""


class Calibration(Faculty):
    """It keeps notes as the robot drives. The wheels' sums are done when `measures` is asked."""

    def __init__(self, briefing: Briefing, body: Body) -> None:
        self._robot, self._body = briefing.robot, body
        self._log: deque[tuple[float, ...]] = deque(maxlen=ROWS)
        self._asked_at = -math.inf
        self._turns: deque[bool] = deque(maxlen=KEPT)
        """Whether the scan saw each turn go the other way."""
        self._steps: deque[tuple[complex, complex]] = deque(maxlen=KEPT)
        """(d, u)"""
        self._measures: Measures | None = None
        self._askew, self._judged_at = False, -math.inf

    def step(self, experience: Experience) -> Mapping[str, float]:
        percepts, command = experience.percepts, experience.command
        if any(command):
            self._asked_at = percepts.time
        if 0 <= percepts.time - self._asked_at <= SETTLING:
            self._log.append((percepts.time, *command, *percepts.odometry))
            self._measures = None
        if (sample := self._body.latest) and sample.seen:
            self._compare(Pose().advanced(sample.odometry, sample.seconds), sample.seen)
        if 0 <= percepts.time - self._judged_at < BEAT:
            return {}
        self._judged_at, profile = percepts.time, self._robot.lidar
        if self._upside_down() not in (None, profile.upside_down):
            self._askew = True  # known sooner than its yaw, which takes straight runs
        elif found := self._mounting():
            self._askew = found.is_turned_from(profile)
        return {"calibration.askew": float(self._askew)}

    def measures(self) -> Measures:
        if self._measures is None:
            forward, turn = responses(np.reshape(self._log, (-1, COLUMNS)), self._robot)
            self._measures = Measures(forward=forward, turn=turn, lidar=self._mounting())
        return self._measures

    def learned(self) -> Learned:
        return {
            "log": np.reshape(self._log, (-1, COLUMNS)),
            "turns": np.array(self._turns, bool),
            "steps": np.array(self._steps, complex).reshape(-1, 2).view(float),
        }

    def recall(self, learned: Learned) -> None:
        shapes = {"log": (COLUMNS,), "turns": (), "steps": (4,)}
        for name, shape in shapes.items():
            rows = learned.get(name, np.array(0.0)).astype(float)
            if not rows.ndim or rows.shape[1:] != shape or not np.isfinite(rows).all():
                raise ValueError(f"the calibration's {name} is missing or damaged")
        self._log = deque(map(tuple, learned["log"].astype(float).tolist()), ROWS)
        self._turns = deque(map(bool, learned["turns"]), KEPT)
        steps = learned["steps"].astype(float).tolist()
        self._steps = deque(((complex(*row[:2]), complex(*row[2:])) for row in steps), KEPT)
        self._measures = None

    def _compare(self, rolled: Pose, seen: Motion) -> None:
        lidar = self._robot.lidar
        if abs(rolled.yaw) > LEAST_TURN and _alike(seen.pose.yaw, rolled.yaw):
            self._turns.append((seen.pose.yaw * rolled.yaw < 0) != lidar.upside_down)
            self._measures = None
        if abs(rolled.x) < max(LEAST_STEP, TIGHTEST * abs(rolled.yaw)):
            return
        origin = complex(lidar.x, lidar.y)
        made, shown = (
            complex(pose.x, pose.y) + origin * (cmath.rect(1, pose.yaw) - 1)
            for pose in (rolled, seen.pose)
        )
        if _alike(shown, made) and seen.covariance[0, 0] + seen.covariance[1, 1] < SHARP**2:
            shown *= cmath.rect(1, -lidar.yaw)
            self._steps.append((made, shown.conjugate() if lidar.upside_down else shown))
            self._measures = None

    def _upside_down(self) -> bool | None:
        against = sum(self._turns) / max(len(self._turns), 1)
        sure = len(self._turns) >= FEWEST_TURNS and max(against, 1 - against) >= AGREED
        return against > 0.5 if sure else None

    def _mounting(self) -> Mounting | None:
        if len(self._steps) < FEWEST:
            return None
        upside_down = self._upside_down()
        made, shown = np.array(self._steps).T
        mirrored = self._robot.lidar.upside_down if upside_down is None else upside_down
        yaws = made * (shown if mirrored else shown.conj())
        agreed = yaws[np.abs(np.angle(yaws / yaws.sum())) < NEAR]
        if len(agreed) < AGREED * len(yaws):
            return None
        scatter = np.angle(agreed / agreed.sum()).std(ddof=1)
        error = scatter / math.sqrt(len(agreed))
        return Mounting(yaw=cmath.phase(agreed.sum()), error=error, upside_down=upside_down)


def _alike(seen: complex, rolled: complex) -> bool:
    """Return whether two motions are of about one size, as they are not in a slip or a push."""
    return abs(abs(seen) - abs(rolled)) < abs(rolled) / 2
