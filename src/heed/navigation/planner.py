"""Plans a way to a point. `plan` is a job: a pure function of a snapshot."""

import math
from dataclasses import dataclass, replace

import numpy as np

from heed.geometry import Point
from heed.navigation.lattice import SQUEEZE
from heed.navigation.route import Route
from heed.navigation.snapshot import CELL, MAX_CELLS, Snapshot, cells_of, centres_of, clearance_from
from heed.navigation.terrain import ELBOW_ROOM, Query, Terrain, Through, Way
from heed.navigation.traffic import Lane, lane_at

MISS_COST = 100.0
"""The cost of ending a metre from the goal; high, so that the far side of a wall will not do."""
LEEWAY = 0.4
"""m beyond the stand-off within which a waiting robot stays where it is."""
LANE = 0.4
"""m from the middle of a person's lane that the body keeps clear of, to let them by."""
SLACK = 0.15
"""m less that will do for a robot that is there, so that it stays put and ready."""
HEELS = 0.3
"""m short of the blocked point up to which a person who walks away is followed."""
KEENNESS = 0.7
"""m worth driving to wait a metre nearer to the blockage. Below 1, so that the robot stays put."""
LOYALTY = 1.0
"""m that another spot to wait at has to save."""
FIRST_MARGIN, FAR_MARGIN = 2.5, 7.0
"""m around the start and the goal that are searched first, and for a gap beside a blockage."""


@dataclass(frozen=True)
class NoWay:
    reason: str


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
        near = spot.distances(query.goal) <= query.within
        if not (clearance_from(solid)[near] >= query.radius + SQUEEZE).any():
            return NoWay(f"it is inside or too close to {where}")

    order = [Through.KNOWN, Through.OBSTACLES, Through.UNKNOWN]
    for through in order if snapshot.mapped else [Through.UNKNOWN, Through.OBSTACLES]:
        if way := _search(snapshot, query, through):
            blocked = way.terrain.blocked[cells_of(way.points, way.terrain.window.origin)]
            if blocked.any():
                return _wait_for(way, int(blocked.argmax()))
            return way.terrain.route(way.points, arrives=True)
    return NoWay("no way that is wide enough leads there")


def _search(snapshot: Snapshot, query: Query, through: Through) -> Way | None:
    """Search ever larger windows, until no way that leaves the window could be much cheaper."""
    everything = _everything(snapshot, query)
    margin, straight = FIRST_MARGIN + query.within, math.dist(query.start, query.goal)
    while True:
        cells = math.prod(
            (abs(a - b) + 2 * margin) / CELL for a, b in zip(query.start, query.goal, strict=True)
        )
        last = cells > everything.free.size / 2
        window = everything if last else snapshot.around(query.start, query.goal, margin)
        terrain = Terrain(window, query, through)
        misses = window.distances(query.goal)
        ends = (misses <= query.within) & np.isfinite(terrain.costs)
        joined = terrain.joins(ends)
        if joined:
            way = terrain.cheapest(
                np.where(ends, MISS_COST * (misses - misses[ends].min()), np.inf)
            )
            # A way through obstacles is dear in any window, and only says where to wait.
            waits = through is Through.OBSTACLES and snapshot.mapped and margin > FAR_MARGIN
            if last or waits or (way and way.cost <= 1.1 * math.hypot(straight, 2 * margin)):
                return way
        elif last or joined is False:
            return None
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


def _wait_for(way: Way, blocked: int) -> Route:
    """Return a route to a spot from which to watch a way's blocked point: aside, on or back."""
    terrain, blockage = way.terrain, tuple(way.points[blocked])
    terrain.costs[terrain.blocked] = np.inf
    distances = np.linalg.norm(way.points[: blocked + 1] - blockage, axis=1)
    points, stand_off = way.points[:1], terrain.query.stand_off
    lane = lane_at(blockage, terrain.query.footfalls)
    if lane and not lane.leads_to(terrain.query.start):
        points = way.points[: max(np.count_nonzero(distances > HEELS), 1)]
    elif lane and (aside := _aside(terrain, lane, blockage)):
        points = aside.points
    elif distances.max() > stand_off + 1.5 * LEEWAY:
        points = way.points[: np.flatnonzero(distances >= stand_off + LEEWAY / 2)[-1] + 1]
    elif distances[0] < stand_off:
        clear = terrain.window.distances(blockage) >= stand_off + LEEWAY
        if back := terrain.cheapest(np.where(clear, 0, np.inf)):
            points = back.points
    route = terrain.route(points, arrives=False)
    length = np.linalg.norm(np.diff(way.points, axis=0), axis=1).sum()
    return replace(route, blockage=blockage, beyond=length - route.remaining)


def _aside(terrain: Terrain, lane: Lane, blockage: Point) -> Way | None:
    """Return the way out of a person's lane, to a spot from which to slip in behind them."""
    window, start = terrain.window, np.array([terrain.query.start])
    if lane.offsets(start)[0] > LANE - SLACK + terrain.query.radius:
        return Way(start, 0.0, terrain)
    rows, columns = np.nonzero(window.free)
    beside = lane.offsets(centres_of(rows, columns, window.origin)) > LANE + terrain.query.radius
    penalty = np.full(window.free.shape, np.inf)
    penalty[rows[beside], columns[beside]] = 0
    penalty += KEENNESS * window.distances(blockage) + terrain.costs  # not hard against a wall
    if terrain.query.spot is not None:  # or it would turn from one side to the other and back
        penalty += np.minimum(window.distances(terrain.query.spot), LOYALTY)
    return terrain.cheapest(penalty)


def _leave_keepout(snapshot: Snapshot, query: Query) -> Route | NoWay:
    """Return the shortest way out of the keep-out zone in which the robot stands."""
    window = _everything(snapshot, query)
    outside = clearance_from(window.keepout) >= query.radius + query.berth
    window.keepout[:] = False
    way = Terrain(window, query, Through.UNKNOWN).cheapest(np.where(outside, 0, np.inf))
    if way is None:
        return NoWay("the robot is shut in a keep-out zone")
    return way.terrain.route(way.points, arrives=False)
