"""The map: the truth, with what the robot has mapped, searched, sensed and driven laid over it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import cv2
import numpy as np
from numpy.typing import ArrayLike

from heed.animation.canvas import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PAPER,
    PURPLE,
    SKY,
    TINT,
    VERMILION,
    Canvas,
    Rgb,
)
from heed.animation.trail import Trail
from heed.arrays import BoolArray, ByteArray, FloatArray
from heed.emotion.expression import FEARED, FEARED_RADIUS, feared_opacity
from heed.geometry import Point, Pose
from heed.scenario import OBJECT_SIZE, Obstacle
from heed.sim.frame import Frame
from heed.sim.paint import rgb
from heed.sim.simulation import Simulation

WIDTH, HEIGHT = 580, 430
MIDDLE: FloatArray = np.array([WIDTH - 1, HEIGHT - 1]) / 2
LEGEND_HEIGHT = 80
SOLID, WALL, UNMAPPED = (204, 208, 214), (70, 78, 90), (234, 234, 234)
ARROW_SPACING = 70
"""Pixels of path between two arrows."""
TEAM_COLOURS = BLUE, GREEN, VERMILION, SKY, (150, 140, 20), (120, 80, 170)
"""Of the robots in turn. Each has its name beside it too."""
CONE = 0.9
"""m; the length of the lines that show the camera's field of view."""


@dataclass(frozen=True)
class MapShot:
    time: float
    pose: Pose
    walkers: tuple[Point, ...]
    obstacles: tuple[Obstacle, ...]
    objects: dict[str, Point]
    found: frozenset[str]
    holding: tuple[str, ...]
    hits: FloatArray
    """The lidar's returns, where the robot believes them to be."""
    layers: ByteArray
    """For each pixel, whether it is mapped and whether it is searched, as packed bits."""
    feared: FloatArray
    """Shape (n, 3): x, y and strength."""
    others: Mapping[str, tuple[Pose, tuple[str, ...]]]
    """The first robot's teammates, each with what it holds."""


class MapPanel:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        self._site = site = simulation.site.members()[0]
        floor = simulation.physics.arena.map
        known = floor.free | floor.occupied
        rows, columns = (np.flatnonzero(known.any(axis)) for axis in (1, 0))
        corners = np.array([[columns[0], rows[0]], [columns[-1] + 1, rows[-1] + 1]])
        low, high = corners * floor.resolution + floor.origin
        self._scale = float(((WIDTH, HEIGHT) / (high - low)).min())
        self._centre = (low + high) / 2
        self._free = self._pixels_of(floor.free, floor.resolution, floor.origin)
        self._ground = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
        (left, bottom), (right, top) = np.rint(self._at([low, high])).astype(int)
        self._ground[max(top, 0) : bottom, max(left, 0) : right] = SOLID
        # Where a pixel spans several cells, a thin wall must not fall between two pixels.
        span = np.ones((math.ceil(1 / (self._scale * floor.resolution)),) * 2, np.uint8)
        walls = cv2.dilate(floor.occupied.astype(np.uint8), span) > 0
        self._ground[self._pixels_of(walls, floor.resolution, floor.origin)] = WALL
        palette = site.scenario.palette
        self.paints = {
            name: rgb(palette[item.colour]) if item.colour else PAPER
            for name, item in site.objects.items()
        }
        self._places = site.briefing().places
        self._searched = np.zeros((HEIGHT, WIDTH), bool)
        self._hits: FloatArray = np.zeros((0, 2))
        self._trails = {n: Trail(it.site.start.position) for n, it in simulation.robots.items()}
        self._colours = dict(zip(simulation.robots, cycle(TEAM_COLOURS)))

    def note(self, frame: Frame) -> None:
        percepts = frame.cycle.percepts
        if percepts and percepts.sweep:
            self._hits = percepts.sweep.pose.apply(percepts.sweep.hits)
        for name, each in self._simulation.frames.items():
            self._trails[name].add(each.time, each.pose.position)

    def shoot(self, frame: Frame) -> MapShot:
        world = self._simulation.agent.pilot.world
        grid = world.grid
        for survey in world.coverage.surveys:
            self._searched |= self._pixels_of(~survey.wanted(grid), grid.resolution, grid.origin)
        mapped = self._pixels_of(grid.free | grid.occupied, grid.resolution, grid.origin)
        return MapShot(
            frame.time,
            frame.pose,
            frame.walkers,
            tuple(self._simulation.physics.arena.obstacles.values()),
            self._simulation.physics.objects,
            frozenset(world.objects.positions),
            frame.holding,
            self._hits,
            np.packbits([mapped, self._searched]),
            self._simulation.agent.emotion.fear.places(),
            {
                n: (it.pose, it.holding)
                for n, it in self._simulation.frames.items()
                if n != frame.robot
            },
        )

    def draw(self, page: Canvas, shot: MapShot) -> None:
        canvas = page.part(0, 0, WIDTH, HEIGHT)
        mapped, searched = np.unpackbits(shot.layers).reshape(2, HEIGHT, WIDTH)
        tones = np.array([UNMAPPED, PAPER, TINT, TINT], np.uint8)
        floor = tones.take(mapped + 2 * searched, axis=0)
        canvas.pixels[:] = self._ground
        cv2.copyTo(floor, self._free.view(np.uint8), canvas.pixels)
        for x, y, strength in shot.feared:
            _feared(canvas, self._at((x, y)), self._size(FEARED_RADIUS), strength)
        self._draw_fixtures(canvas, shot.obstacles)
        robots = {self._site.name: (shot.pose, shot.holding), **shot.others}
        for name, (pose, _) in robots.items():
            trail = [*self._trails[name].until(shot.time), pose.position]
            canvas.line(self._at(trail), self._colours[name])
        for walker, position in zip(self._site.scenario.walkers, shot.walkers, strict=True):
            _walker(canvas, self._at(position), self._size(walker.radius))
        canvas.dots(self._at(shot.hits), ORANGE)
        for name, (pose, holding) in robots.items():
            self._draw_robot(canvas, name, pose, holding)
        for name, position in shot.objects.items():
            x, y = self._at(position)
            _cube(canvas, (x, y), self._size(OBJECT_SIZE), self.paints[name])
            if name in shot.found:
                canvas.disc((x, y), self._size(OBJECT_SIZE) + 6, INK, ring=1)
            canvas.text((x, y - 23), name, INK, 13, align="centre", room=120)
        _legend(page.part(0, HEIGHT, WIDTH, LEGEND_HEIGHT), knows_map=self._site.scenario.knows_map)

    def draw_journey(
        self,
        canvas: Canvas,
        paths: Sequence[tuple[Sequence[Point], Rgb]],
        objects: Mapping[str, Point],
        labels: Mapping[str, str],
    ) -> None:
        """Draw a whole run from its start: its paths, with arrows, and where the objects lay."""
        canvas.pixels[:] = self._ground
        canvas.pixels[self._free] = PAPER
        for walker in self._site.scenario.walkers:
            canvas.line(self._at(walker.path), PURPLE)
            _walker(canvas, self._at(walker.path[0]), self._size(walker.radius))
        for path, colour in paths:
            _route(canvas, self._at(path), colour)
        self._draw_fixtures(canvas, self._site.scenario.obstacles, drop=-23)
        start = self._site.start
        _robot(canvas, self._at(start.position), self._size(self._site.robot.radius), start.yaw)
        for name, position in objects.items():
            x, y = self._at(position)
            _cube(canvas, (x, y), self._size(OBJECT_SIZE), self.paints[name])
            label = labels.get(name, name)
            canvas.text((x, y + 20), label, INK, 15, align="centre", room=140, ground=PAPER)

    def _draw_fixtures(self, canvas: Canvas, obstacles: Sequence[Obstacle], drop: int = 20) -> None:
        for name, place in self._places.items():
            x, y = self._at(place.position)
            canvas.disc((x, y), 2.5, FAINT)
            canvas.text((x, y + drop), name, MUTED, 13, align="centre")
        for obstacle in obstacles:
            _obstacle(canvas, self._at(obstacle.at), self._size(obstacle.radius), low=obstacle.low)
        for screen in self._site.scenario.screens:
            (x, y), size = self._at(screen.at), self._size(screen.radius)
            _obstacle(canvas, (x, y), size, low=False)
            canvas.text((x, y + size + 10), "screen", MUTED, 13, align="centre")

    def _draw_robot(self, canvas: Canvas, name: str, pose: Pose, holding: Sequence[str]) -> None:
        robot, centre = self._simulation.robots[name].site.robot, self._at(pose.position)
        colour, size = self._colours[name], self._size(robot.radius)
        if robot.camera and name == self._site.name:
            x, y = CONE * np.cos(robot.camera.fov / 2), CONE * np.sin(robot.camera.fov / 2)
            canvas.line(self._at(pose.apply(np.array([[x, y], [0, 0], [x, -y]]))), FAINT)
        _robot(canvas, centre, size, pose.yaw, colour)
        for count, held in enumerate(holding):
            _cube(canvas, centre + 4 * count, self._size(OBJECT_SIZE), self.paints[held])
        if name:
            x, y = centre
            canvas.text((x, y - size - 10), name, colour, 13, align="centre", bold=True, room=120)

    def _size(self, metres: float) -> float:
        """Return a length in pixels; on a large map, things are drawn larger than life."""
        return max(metres * self._scale, 5)

    def _at(self, points: ArrayLike) -> FloatArray:
        offsets: FloatArray = np.subtract(points, self._centre) * (self._scale, -self._scale)
        return offsets + MIDDLE

    def _pixels_of(self, cells: BoolArray, resolution: float, origin: Point) -> BoolArray:
        """Return the value of the cell under each pixel."""
        x, y = self._at(np.add(origin, resolution / 2))
        step = self._scale * resolution
        matrix = np.array([[step, 0, x], [0, -step, y]])
        source = np.ascontiguousarray(cells).view(np.uint8)
        pixels = cv2.warpAffine(source, matrix, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST)
        return np.asarray(pixels, bool)


def _robot(
    canvas: Canvas, centre: ArrayLike, radius: float, yaw: float, colour: Rgb = BLUE
) -> None:
    canvas.disc(centre, radius, colour)
    arrow = Pose(yaw=-yaw).apply(np.array([[0.85, 0], [-0.45, 0.5], [-0.15, 0], [-0.45, -0.5]]))
    canvas.polygon(np.add(centre, radius * arrow), PAPER)


def _route(canvas: Canvas, points: FloatArray, colour: Rgb) -> None:
    canvas.line(points, colour, 2)
    along = np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()
    for i in np.flatnonzero(np.diff((along + ARROW_SPACING / 2) // ARROW_SPACING)) + 1:
        (x, y), (right, down) = points[i], points[i + 1] - points[i]
        head = np.array([[7, 0], [-5, 5], [-5, -5]])
        canvas.polygon(Pose(x, y, math.atan2(down, right)).apply(head), colour)


def _walker(canvas: Canvas, centre: ArrayLike, radius: float) -> None:
    canvas.disc(centre, radius, PURPLE)
    canvas.disc(np.add(centre, (0, -0.35 * radius)), 0.2 * radius, PAPER)
    shoulders = np.array([[-0.22, 0.08], [0.22, 0.08], [0.4, 0.55], [-0.4, 0.55]])
    canvas.polygon(np.add(centre, radius * shoulders), PAPER)


def _feared(canvas: Canvas, centre: ArrayLike, radius: float, strength: float) -> None:
    canvas.glaze(centre, radius, FEARED, feared_opacity(strength) / 2)
    x, y = np.asarray(centre)
    canvas.text((x, y), "!", INK, 13, align="centre", bold=True)


def _obstacle(canvas: Canvas, centre: ArrayLike, radius: float, *, low: bool) -> None:
    canvas.disc(centre, radius, MUTED, ring=1 if low else cv2.FILLED)


def _cube(canvas: Canvas, centre: ArrayLike, size: float, paint: Rgb) -> None:
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    canvas.polygon(np.add(centre, corners * size), INK)
    canvas.polygon(np.add(centre, corners * (size - 1.5)), paint)


def _legend(canvas: Canvas, *, knows_map: bool) -> None:
    top, bottom, third = 18, 42, 66
    columns = 12, 112, 256, 420
    _robot(canvas, (columns[0], top), 8, 0.0)
    _walker(canvas, (columns[1], top), 8)
    _obstacle(canvas, (columns[2], top), 7, low=False)
    _cube(canvas, (columns[3], top), 4, PAPER)
    canvas.disc((columns[3], top), 9, INK, ring=1)
    canvas.line([(columns[0] - 8, bottom), (columns[0] + 8, bottom)], BLUE)
    canvas.dots([(columns[1] + x, bottom) for x in range(-7, 9, 5)], ORANGE)
    canvas.fill(columns[2] - 8, bottom - 8, 16, 16, TINT)
    canvas.fill(columns[3] - 8, bottom - 8, 16, 16, WALL if knows_map else UNMAPPED)
    canvas.fill(columns[3] - 6, bottom - 6, 12, 12, SOLID if knows_map else UNMAPPED)
    _feared(canvas, (columns[0], third), 9, 1.0)
    canvas.text((columns[0] + 15, third), "feared place", MUTED, 13)
    last = "wall or furniture" if knows_map else "not yet mapped"
    for y, labels in (
        (top, ("robot", "walker", "unmapped obstacle", "object, once found")),
        (bottom, ("its path", "lidar returns", "searched", last)),
    ):
        for x, label in zip(columns, labels, strict=True):
            canvas.text((x + 15, y), label, MUTED, 13)
