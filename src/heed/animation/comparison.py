"""A picture of one scenario and seed, driven without and with what was taught."""

import io
from collections.abc import Mapping
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from heed.animation import map_panel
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
    Canvas,
    Rgb,
)
from heed.animation.map_panel import MapPanel
from heed.errors import InputError
from heed.executive.decision import Decision
from heed.executive.memory import ROOT
from heed.executive.syntax import parse_call
from heed.executive.weights import Weights
from heed.files.atomic import write_atomically
from heed.files.document import Document
from heed.files.outputs import check_writable, writing
from heed.geometry import Point
from heed.maps import MapFile
from heed.settings import Settings
from heed.sim.simulation import Simulation
from heed.site import Site
from heed.teaching.course import Course
from heed.teaching.words import changes, extent

MARGIN, GUTTER, LINE, BAR = 24, 32, 24, 24
WIDTH = 2 * (MARGIN + map_panel.WIDTH) + GUTTER
PANEL_HEIGHT = 34 + map_panel.HEIGHT + 100
MOST_LINES = 4


class Leg(NamedTuple):
    """A stretch of a run in which one task or behaviour had the wheels."""

    task: str
    start: float
    end: float
    path: list[Point]


class _Run:
    def __init__(self, simulation: Simulation) -> None:
        self.map = MapPanel(simulation)
        self.objects = dict(simulation.physics.objects)
        self.picked: dict[str, None] = {}
        self.legs: list[Leg] = []
        cycles = []
        # One task would colour the whole path alike, so its behaviours are shown instead.
        driver = _task if len(simulation.site.scenario.tasks) > 1 else _winner
        while not simulation.done:
            frame = simulation.step()
            self.picked |= dict.fromkeys(frame.holding)
            cycles.append((driver(frame.cycle.decision), frame.time, frame.pose))
        for task, same in groupby(cycles, lambda each: each[0]):
            _, times, poses = zip(*same, strict=True)
            self.legs.append(Leg(task, times[0], times[-1], [pose.position for pose in poses]))
        self.result = simulation.result()

    def draw(self, panel: Canvas, title: str, colours: Mapping[str, Rgb], longest: float) -> None:
        panel.text((0, 14), title, INK, 18, bold=True)
        outcome = f"{'Success' if self.result.success else 'No success'}: {self.result.figures}"
        panel.text((panel.width, 15), outcome, MUTED, align="right", room=panel.width - 110)
        labels = {name: f"{i}. {name}" for i, name in enumerate(self.picked, 1)}
        paths = [(leg.path, colours[leg.task]) for leg in self.legs]
        floor = panel.part(0, 34, map_panel.WIDTH, map_panel.HEIGHT)
        self.map.draw_journey(floor, paths, self.objects, labels)
        top, scale = 34 + map_panel.HEIGHT + 12, panel.width / longest
        for task, start, end, _ in self.legs:
            left, width = round(start * scale), max(round((end - start) * scale), 1)
            panel.fill(left, top, width, BAR, colours[task])
            if width > 8 * len(task):
                ink = INK if np.dot(colours[task], (0.3, 0.6, 0.1)) > 140 else PAPER
                panel.text((left + 6, top + BAR / 2), task, ink, 13, room=width - 10)
        step = next(s * 10**p for p in range(9) for s in (1, 2, 5) if 8 * s * 10**p >= longest)
        for second in range(0, int(0.97 * longest) + 1, step):
            panel.fill(round(second * scale), top + BAR + 2, 1, 4, MUTED)
            panel.text((second * scale, top + BAR + 16), f"{second} s", MUTED, 13, align="centre")


def before_and_after(
    scenario: str | Path, weights: str | Path, picture: str | Path, *, seed: int = 0
) -> None:
    """Simulate a scenario with the written and with the taught weights, and draw both as a PNG."""
    site, course, picture = Site.load(scenario), Course.load(weights), Path(picture)
    _check_target(picture, site)
    untaught, taught = (Simulation(site, Settings(), seed, each) for each in (None, course))
    library = taught.agent.pilot.executive.library
    said = [each.text for each in changes(Weights(), course.weights, course.takeovers, library)]
    if len(said) > MOST_LINES:
        said[MOST_LINES - 1 :] = [f"and {len(said) - MOST_LINES + 1} smaller changes"]
    said = said or ["nothing that is large enough to notice"]
    runs = {"Before": _Run(untaught), "After": _Run(taught)}

    top = 74 + LINE * len(said)
    page = Canvas(np.full((top + PANEL_HEIGHT, WIDTH, 3), PAPER, np.uint8))
    title = f"Learned from {extent(course.takeovers)}" if course.takeovers else "Learned"
    page.text((MARGIN, 30), title, INK, 22, bold=True)
    source = f"{site.document.path.name}, seed {seed}, simulated"
    page.text((WIDTH - MARGIN, 32), source, MUTED, align="right", room=map_panel.WIDTH)
    for number, line in enumerate(said):
        page.text((MARGIN, 64 + LINE * number), line, *((MUTED, 15) if number else (INK, 18)))
    page.fill(MARGIN, top - 10, WIDTH - 2 * MARGIN, 1, FAINT)
    colours = _colours(list(runs.values()))
    longest = max(1.0, *(run.result.time for run in runs.values()))
    for column, (name, run) in enumerate(runs.items()):
        left = MARGIN + column * (map_panel.WIDTH + GUTTER)
        run.draw(page.part(left, top, map_panel.WIDTH, PANEL_HEIGHT), name, colours, longest)
    _legend(page.part(MARGIN, page.height - 40, WIDTH - 2 * MARGIN, LINE), colours)
    Image.fromarray(page.pixels).save(png := io.BytesIO(), "PNG")
    with writing(picture):
        write_atomically(picture, png.getvalue(), durable=False)


def _legend(row: Canvas, colours: Mapping[str, Rgb]) -> None:
    x = row.text((0, LINE / 2), "At the wheels:", MUTED) + 14
    for name, colour in colours.items():
        if name and x < row.width - 80:
            row.fill(x, 6, 12, 12, colour)
            x += 36 + row.text((x + 17, LINE / 2), name, room=min(row.width - x - 20, 240))


def _check_target(picture: Path, site: Site) -> None:
    if picture.suffix.lower() != ".png":
        raise InputError(f"the picture is a PNG, so '{picture}' should end in .png")
    check_writable(picture)
    for written in filter(None, (site.scenario.map, site.scenario.keepout)):
        floor = Document(site.document.beside(written))
        if floor.beside(floor.validate(MapFile).image).resolve() == picture.resolve():
            raise InputError(f"'{picture}' is the scenario's map. Choose another name.")


def _winner(decision: Decision) -> str:
    return decision.winners.get("forward") or decision.winners.get("turn", "")


def _task(decision: Decision) -> str:
    """Return the task above the winner, or the step that tasks share; "" if nothing won."""
    node = _winner(decision)
    edges = [edge for edge in decision.edges if edge.open]
    while len(parents := {e.parent for e in edges if e.child == node}) == 1 and ROOT not in parents:
        (node,) = parents
    return node


def _colours(runs: list[_Run]) -> dict[str, Rgb]:
    """Give a task its object's colour, where no other task has that."""
    colours, spare = {"": FAINT}, cycle((MUTED, ORANGE, GREEN, BLUE, PURPLE, INK, SKY))
    for task in (leg.task for run in runs for leg in run.legs):
        if task not in colours:
            paints = (runs[0].map.paints.get(name) for name in parse_call(task).arguments)
            free = [p for p in paints if p and p not in (PAPER, *colours.values())]
            colours[task] = free[0] if free else next(spare)
    return colours
