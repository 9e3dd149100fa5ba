"""For the patrol's benchmark: a good fixed round, and a robot that is cheap to drive."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from bench import maps
from heed.arrays import BoolArray, FloatArray
from heed.curiosity.patrol.regions import Ground, divide
from heed.curiosity.patrol.scenery import Scenery
from heed.geometry import Point, Pose, wrap
from heed.robot import Robot
from heed.site import Site
from heed.world.seeding import known_corners

ROOMY = 0.65
"""m of radius that fit where a crate may stand, so that the robot can pass it."""
STEP = 0.1
"""m, roughly, between the points along which the robot glides."""
ARC = 0.6
"""rad of turn that the robot makes in a second without slowing."""
TRIES = 30
"""Random rounds, of which the shortest is kept."""


@cache
def clear_spots(name: str) -> FloatArray:
    """Return the points, with shape (n, 2), that have room for a crate and can be driven to."""
    floor = maps.building(name)
    roomy = distance_transform_edt(np.pad(floor.free, 1))[1:-1, 1:-1] * floor.resolution >= ROOMY
    return maps.centres(floor, np.argwhere((roomy & maps.reachable(name, 0.22))[::3, ::3]) * 3)


def fixed_round(site: Site, start: Point) -> list[Point]:
    """Return a short closed tour, on which every region that can be reached comes into sight."""
    assert site.map is not None
    scenery = Scenery(site.robot)
    for corner in known_corners(site.map):
        scenery.sheet.window(corner, 1)
    blank = scenery.sheet["belief"]
    ground = Ground(site.map, None, scenery.sheet.origin, blank, blank)
    regions = divide(ground, site.robot.radius, scenery.sight)
    metres, parents = csgraph.dijkstra(regions.ways, return_predecessors=True)
    from_start = metres[np.hypot(*(regions.spots - start).T).argmin()]
    wanted = np.isfinite(from_start)
    views = (regions.views.toarray() > 0) & wanted & wanted[:, None]

    @cache
    def seen_between(a: int, b: int) -> BoolArray:
        return views[a] if a == b else views[b] | seen_between(a, int(parents[a, b]))

    def length(tour: list[int]) -> float:
        return float(metres[tour, np.roll(tour, -1)].sum())

    def covers(tour: list[int]) -> bool:
        legs = [seen_between(a, b) for a, b in pairwise([*tour, tour[0]])]
        return bool(np.any(legs, axis=0)[wanted].all())

    def attempt(rng: np.random.Generator) -> list[int]:
        tour, unseen = list[int](), wanted.copy()
        while unseen.any():
            tour.append(int((views[:, unseen].sum(1) * rng.uniform(0.7, 1, len(views))).argmax()))
            unseen &= ~views[tour[-1]]
        tour = _two_opt(tour, metres)
        for stop in rng.permutation(tour).tolist():
            # Drop the viewpoint, or move it to a neighbour, if the tour then still sees all.
            i = tour.index(stop)
            for instead in [[], *([int(n)] for n in np.flatnonzero(metres[stop] < 2.5))]:
                other = tour[:i] + instead + tour[i + 1 :]
                if len(other) > 1 and length(other) <= length(tour) and covers(other):
                    tour = other
                    if not instead:
                        break
        return tour

    tour = min(map(attempt, np.random.default_rng(0).spawn(TRIES)), key=length)
    return [(x, y) for x, y in regions.spots[np.roll(tour, -from_start[tour].argmin())].tolist()]


def _two_opt(tour: list[int], metres: FloatArray) -> list[int]:
    before = None
    while tour != before:
        before = list(tour)
        for i, j in combinations(range(len(tour)), 2):
            a, b, c, d = tour[i], tour[i + 1], tour[j], tour[(j + 1) % len(tour)]
            if metres[a, c] + metres[b, d] < metres[a, b] + metres[c, d] - 1e-9:
                tour[i + 1 : j + 1] = tour[j:i:-1]
    return tour


@cache
def _lattice(name: str, radius: float) -> tuple[FloatArray, csr_array]:
    """Return the points at which the body fits, and the m between neighbours."""
    stride = round(STEP / maps.building(name).resolution)
    fits = maps.reachable(name, radius - maps.SPARE)[::stride, ::stride]
    points = maps.centres(maps.building(name), np.argwhere(fits) * stride)
    tree = KDTree(points)
    ways = csr_array(tree.sparse_distance_matrix(tree, 1.5 * STEP, output_type="coo_matrix"))
    return points, ways


class Glider:
    """Follows the shortest way on the true map, a second at a time. A sharp turn costs time."""

    def __init__(self, name: str, robot: Robot, pose: Pose) -> None:
        self.pose, self.distance = pose, 0.0
        self._robot, (self._points, self._ways) = robot, _lattice(name, robot.radius)
        self._plan: object = None
        self._ahead: list[Point] = []

    @property
    def arrived(self) -> bool:
        return not self._ahead

    def glide(self, goal: Point, discs: Sequence[tuple[Point, float]]) -> None:
        if self._plan != (goal, discs):
            self._plan, self._ahead = (goal, discs), self._way(goal, discs)
        if not self._ahead:
            return
        turn = self.pose.bearing_to(self._ahead[-min(4, len(self._ahead))])
        turn = float(np.clip(turn, -self._robot.max_turn, self._robot.max_turn))
        left = self._robot.max_forward * (1 - (abs(turn) > ARC) * abs(turn) / self._robot.max_turn)
        at = np.array(self.pose.position)
        while self._ahead and left > 0:
            gap = math.dist(at, self._ahead[-1])
            at += (self._ahead[-1] - at) * min(1, left / max(gap, 1e-9))
            self.distance, left = self.distance + min(gap, left), left - gap
            if left >= 0:
                self._ahead.pop()
        self.pose = Pose(*at.tolist(), wrap(self.pose.yaw + turn))

    def _way(self, goal: Point, discs: Sequence[tuple[Point, float]]) -> list[Point]:
        """Return the points on the way, the last first."""
        points, ways = self._points, self._ways.copy()
        spots = points @ (1, 1j)
        barred = np.zeros(len(points), bool)
        for at, radius in discs:
            barred |= np.abs(spots - complex(*at)) < radius + self._robot.radius
        ways.data[barred[ways.indices]] *= 100
        here = np.abs(spots - complex(*self.pose.position)).argmin()
        bound = 1.5 * self.pose.distance_to(goal) + 1
        end = (np.abs(spots - complex(*goal)) + barred).argmin()
        for limit in (bound, np.inf):  # most goals are near
            _, parents = csgraph.dijkstra(ways, indices=here, return_predecessors=True, limit=limit)
            if parents[end] >= 0:
                break
        chain = [end]
        while parents[chain[-1]] >= 0:
            chain.append(parents[chain[-1]])
        return [(x, y) for x, y in points[chain[:-1:3]].tolist()]
