"""Plans a way to a point. `plan` is a job: a pure function of a snapshot.

A metre of way costs 1 + TIGHTNESS·(shortfall / berth)², where the shortfall is how much less than
the berth is left beside the body. So a way keeps its berth where there is room, and takes a narrow
gap only to save a detour.
"""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from heed.arrays import FloatArray
from heed.geometry import Point
from heed.navigation.lattice import BLUR, SQUEEZE, Field
from heed.navigation.route import Route, resampled, straightened
from heed.navigation.snapshot import CELL, MAX_CELLS, Snapshot, cells_of, centres_of, clearance_from

TIGHTNESS = 8.0
"""What a metre with nothing to spare costs beyond its length."""
UNKNOWN_COST = {False: 1.1, True: 3.0}
"""The factor on unknown cells, without a map and with one."""
PINCHED_COST = 10.0
"""The added cost of a metre through a gap that may just be too narrow, by the lidar's grid."""
BLOCKED_COST = 300.0
"""The cost of a metre through things that the map lacks, when nothing else leads to the goal."""
MISS_COST = 100.0
"""The cost of ending a metre from the goal; high, so that the far side of a wall will not do."""
LEEWAY = 0.4
"""m beyond the stand-off within which a waiting robot stays where it is."""
ELBOW_ROOM = 0.35
"""m around a start that is too near something, within which it may be as near again."""
FIRST_MARGIN = 2.5
"""m around the start and the goal that are searched first."""


@dataclass(frozen=True)
class Query:
    start: Point
    goal: Point
    within: float
    radius: float
    berth: float
    stand_off: float
    """m short of a blockage at which to wait."""


@dataclass(frozen=True)
class NoWay:
    reason: str


class _Through(Enum):
    """What a search may cross."""

    KNOWN = auto()
    UNKNOWN = auto()
    OBSTACLES = auto()


@dataclass(frozen=True, eq=False)
class _Way:
    points: FloatArray
    cost: float
    terrain: "_Terrain"


def plan(snapshot: Snapshot, query: Query) -> Route | NoWay:
    """Return a route to the goal or, if things block every way, to where the robot should wait.

    With a map, a known way is taken or waited for, and unknown space is the last resort.
    """
    rows, columns = snapshot.free.shape
    width, height = (abs(a - b) / CELL for a, b in zip(query.start, query.goal, strict=True))
    if max(rows, height) * max(columns, width) > MAX_CELLS:
        return NoWay("it is too far away to plan for")
    if snapshot.around(query.start, query.start, 0).keepout.all():
        return _leave_keepout(snapshot, query)
    spot = snapshot.around(query.goal, query.goal, query.within + query.radius + 2 * CELL)
    for solid, where in ((spot.walls, "a wall"), (spot.walls | spot.keepout, "a keep-out zone")):
        near = _distances(spot, query.goal) <= query.within
        if not (clearance_from(solid)[near] >= query.radius + SQUEEZE).any():
            return NoWay(f"it is inside or too close to {where}")

    order = [_Through.KNOWN, _Through.OBSTACLES, _Through.UNKNOWN]
    for through in order if snapshot.mapped else [_Through.UNKNOWN, _Through.OBSTACLES]:
        if way := _search(snapshot, query, through):
            blocked = way.terrain.blocked[cells_of(way.points, way.terrain.window.origin)]
            if blocked.any():
                return _wait_for(way, int(blocked.argmax()))
            return way.terrain.route(way.points, arrives=True)
    return NoWay("no way that is wide enough leads there")


class _Terrain:
    """The cost of each cell of a window, for one query."""

    def __init__(self, window: Snapshot, query: Query, through: _Through) -> None:
        self.window, self.query = window, query
        solid = window.keepout | window.occupied
        unknown = ~(window.free | window.occupied)
        if window.mapped and through is not _Through.UNKNOWN:
            solid |= unknown
        clearance = clearance_from(solid)
        self.costs = self._costs(clearance)
        self.costs[unknown] *= UNKNOWN_COST[window.mapped]
        self.blocked = np.zeros_like(solid)
        if through is _Through.OBSTACLES:
            lasting = clearance_from(window.keepout | window.walls | (unknown & window.mapped))
            pinched = self._costs(np.minimum(clearance + BLUR, lasting)) + PINCHED_COST
            self.costs = np.minimum(self.costs, pinched)
            self.blocked = np.isinf(self.costs)
            self.costs = np.minimum(self.costs, self._costs(lasting) + BLOCKED_COST)

    def _costs(self, clearance: FloatArray) -> FloatArray:
        query = self.query
        shortfall = np.maximum(1 - (clearance - query.radius) / query.berth, 0)
        costs: FloatArray = 1 + TIGHTNESS * shortfall * shortfall
        fits = clearance >= query.radius + SQUEEZE
        row, column = self.window.cell(query.start)
        if not fits[row, column]:
            reach = round(ELBOW_ROOM / CELL)
            near = np.s_[row - reach : row + reach + 1, column - reach : column + reach + 1]
            fits[near] |= clearance[near] >= clearance[row, column]
        costs[~fits] = np.inf
        return costs

    def cheapest(self, penalty: FloatArray) -> _Way | None:
        """Return the way with the least sum of its cost and the penalty on its last cell."""
        field = Field(self.costs, self.window.cell(self.query.start))
        totals = field.totals() + penalty
        row, column = divmod(int(totals.argmin()), totals.shape[1])
        if math.isinf(totals[row, column]):
            return None
        rows, columns = field.way_to(row, column)
        rows[-1], columns[-1] = row, column
        points = centres_of(rows, columns, self.window.origin)
        return _Way(
            np.vstack((self.query.start, points[1:-1], points[-1])), totals[row, column], self
        )

    def route(self, points: FloatArray, *, arrives: bool) -> Route:
        points = resampled(straightened(points, self.costs, self.window.origin))
        clearance = clearance_from(self.window.occupied)[cells_of(points, self.window.origin)]
        return Route(points, clearance, arrives)


def _search(snapshot: Snapshot, query: Query, through: _Through) -> _Way | None:
    """Search ever larger windows, until no way that leaves the window could be much cheaper."""
    everything = _everything(snapshot, query)
    margin, straight = FIRST_MARGIN + query.within, math.dist(query.start, query.goal)
    while True:
        cells = math.prod(
            (abs(a - b) + 2 * margin) / CELL for a, b in zip(query.start, query.goal, strict=True)
        )
        last = cells > everything.free.size / 2
        window = everything if last else snapshot.around(query.start, query.goal, margin)
        terrain = _Terrain(window, query, through)
        misses = _distances(window, query.goal)
        misses[(misses > query.within) | np.isinf(terrain.costs)] = np.inf
        if math.isinf(least := misses.min()):
            return None
        way = terrain.cheapest(MISS_COST * (misses - least))
        if last or (way and way.cost <= 1.1 * math.hypot(straight, 2 * margin)):
            return way
        margin *= 3


def _everything(snapshot: Snapshot, query: Query) -> Snapshot:
    """Return all that is known, the start and the goal, with room to drive round them."""
    known = snapshot.free | snapshot.occupied | snapshot.keepout
    start, goal = snapshot.cell(query.start), snapshot.cell(query.goal)
    rows, columns = (
        [*np.flatnonzero(known.any(axis=1 - axis))[[0, -1]], start[axis], goal[axis]]
        for axis in (0, 1)
    )
    room = math.ceil((2 * query.radius + query.berth + ELBOW_ROOM) / CELL)
    return snapshot.box(
        (min(rows) - room, min(columns) - room), (max(rows) + room, max(columns) + room)
    )


def _wait_for(way: _Way, blocked: int) -> Route:
    """Return a route to a spot from which to watch the blocked point of a way: on, or back."""
    terrain, blockage = way.terrain, tuple(way.points[blocked])
    terrain.costs[terrain.blocked] = np.inf
    distances = np.linalg.norm(way.points[: blocked + 1] - blockage, axis=1)
    points, stand_off = way.points[:1], terrain.query.stand_off
    if distances.max() > stand_off + 1.5 * LEEWAY:
        points = way.points[: np.flatnonzero(distances >= stand_off + LEEWAY / 2)[-1] + 1]
    elif distances[0] < stand_off:
        clear = _distances(terrain.window, blockage) >= stand_off + LEEWAY
        if back := terrain.cheapest(np.where(clear, 0, np.inf)):
            points = back.points
    return terrain.route(points, arrives=False)


def _leave_keepout(snapshot: Snapshot, query: Query) -> Route | NoWay:
    """Return the shortest way out of the keep-out zone in which the robot stands."""
    window = _everything(snapshot, query)
    outside = clearance_from(window.keepout) >= query.radius + query.berth
    window.keepout[:] = False
    way = _Terrain(window, query, _Through.UNKNOWN).cheapest(np.where(outside, 0, np.inf))
    if way is None:
        return NoWay("the robot is shut in a keep-out zone")
    return way.terrain.route(way.points, arrives=False)


def _distances(window: Snapshot, point: Point) -> FloatArray:
    """Return the distance from a point to each cell's centre."""
    y, x = (
        (np.arange(size, dtype=np.float32) + 0.5) * CELL + float(window.origin[i] - point[i])
        for size, i in zip(window.free.shape, (1, 0), strict=True)
    )
    distances: FloatArray = np.sqrt(y[:, None] ** 2 + x**2)
    return distances
