"""Whether a value map that is trained without labels ranks people above all else in new rooms.

For each seed, a simulated robot strolls among five walkers and eight pieces of furniture in one
room, with `look` and `watch`, and the whole stack runs. The map is then shown single frames, with
the sensor's noise, from random poses in new rooms: other sizes, paints, furniture, objects and
people, who walk or stand. Half of the furniture's paints are ones that somebody wears.

A cell is a person's if people cover half of it, and background if they cover none; the truth is
used for nothing else. The AUC is over the pooled cells of all frames. Bare walls and floors are
easy, so it is also given for the frames with people alone, and against furniture alone. Three maps
have learned nothing: random weights, the strength of edges, and the mean of the truth over the
scored frames, which knows where in a picture people tend to be.
"""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.stats import mannwhitneyu

from bench import maps
from heed.arrays import ByteArray, FloatArray
from heed.curiosity.gaze.gaze import Gaze
from heed.curiosity.gaze.memory import Memory
from heed.curiosity.gaze.value_map import CELLS, ValueMap, edges_of
from heed.curiosity.pictures import thumbnail_of
from heed.geometry import Pose, Velocity
from heed.settings import Settings
from heed.sim.camera import Camera
from heed.sim.physics import Physics
from heed.sim.simulation import Simulation
from heed.site import Site

TARGET = 0.9
ROOMS, FRAMES, UNTRAINED = 12, 12, 10
SETTINGS = Settings().changed({"sim.image_width": 320})
RESOLUTION = 0.1
MINGLE = """
schemas:
  mingle: {steps: [stroll, watch, look]}
  stroll:
    repeat: true
    sequence:
      - {task: goto(a), for: 30, else: skip}
      - {task: goto(b), for: 30, else: skip}
      - {task: goto(c), for: 30, else: skip}
      - {task: goto(home), for: 30, else: skip}
"""


class Still(NamedTuple):
    thumbnail: ByteArray
    people: FloatArray
    furniture: FloatArray
    """The share of each cell that they cover."""


def room(random: np.random.Generator, walkers: int, keys: dict[str, Any]) -> Site:
    size = random.integers(55, 85, 2)
    middle = size * RESOLUTION / 2

    def spot(clear: float = 1.0) -> list[float]:
        while math.dist(at := random.uniform(0.5, 2 * middle - 0.5), middle) < clear:
            pass
        return list(at.tolist())

    with TemporaryDirectory() as folder:
        scenario = {
            "map": maps.write_map(Path(folder), np.ones(size[::-1], bool), RESOLUTION),
            "start": [*middle.tolist(), random.uniform(-math.pi, math.pi)],
            "obstacles": [{"at": spot(), "radius": random.uniform(0.12, 0.35)} for _ in range(8)],
            "places": {name: spot() for name in "abc"},
            "objects": {name: {"at": spot()} for name in ("red", "green", "blue", "yellow")},
            "walkers": [
                {"path": [spot(), spot(), spot()], "speed": random.uniform(0.4, 1), "pause": [0, 6]}
                for _ in range(walkers)
            ],
        }
        return maps.make_site(**scenario | keys)


def train(seed: int, seconds: float) -> Gaze:
    with TemporaryDirectory() as folder:
        (schemas := Path(folder, "mingle.yaml")).write_text(MINGLE)
        keys = {"schemas": schemas, "tasks": ["mingle"], "time_limit": seconds}
        sim = Simulation(room(np.random.default_rng([seed, 0]), 5, keys), SETTINGS, seed)
    sim.run()
    gaze = sim.agent.curiosity.faculties["gaze"]
    assert isinstance(gaze, Gaze)
    return gaze


def stills(seed: int, rooms: int = ROOMS) -> Iterator[Still]:
    random = np.random.default_rng([seed, 1])
    for _ in range(rooms):
        physics = Physics(room(random, 3, {}), SETTINGS.sim, int(random.integers(2**32)))
        camera, arena = physics.camera, physics.arena
        assert camera
        far_corner = np.array(arena.map.free.shape[::-1]) * RESOLUTION
        for _ in range(FRAMES):
            physics.advance(Velocity(), 1.0)
            while True:
                x, y = random.uniform(0, far_corner)
                pose = Pose(x, y, random.uniform(-math.pi, math.pi))
                at = pose.position
                if min(arena.fixed_gaps(at, 0).solid, arena.walker_gap(at, 0)) > 0.5:
                    break
            image = camera.image(0, pose)
            picture = image.data.reshape(image.height, image.width, 3)[..., ::-1]
            people = _cover(camera, pose, camera.decor.figures, replace)
            furniture = _cover(camera, pose, camera.decor.furniture, lambda c, **k: c._replace(**k))
            yield Still(thumbnail_of(picture), people, furniture)


def _cover(camera: Camera, pose: Pose, things: list[Any], change: Callable[..., Any]) -> FloatArray:
    """Return the share of each cell that changes when the things are painted another colour."""
    own, pictures = list(things), []
    for grey in (0, 200):
        things[:] = [change(thing, paints=[(grey,) * 3] * len(thing.paints)) for thing in own]
        pictures.append(camera.render(pose)[..., 0])
    things[:] = own
    changed = (pictures[0] != pictures[1]).astype(np.float32)
    return np.asarray(cv2.resize(changed, CELLS, interpolation=cv2.INTER_AREA))


def auc(values: FloatArray, frames: list[Still], *, furniture_only: bool = False) -> float:
    people = np.array([frame.people for frame in frames])
    others = people == 0
    if furniture_only:
        others &= np.array([frame.furniture for frame in frames]) >= 0.5
    ours, theirs = values[people >= 0.5], values[others]
    return float(mannwhitneyu(ours, theirs).statistic / len(ours) / len(theirs))


def values_of(value_map: ValueMap, frames: list[Still]) -> FloatArray:
    return np.array([value_map.choose(frame.thumbnail).values for frame in frames])


def run(case: tuple[int, float]) -> list[float]:
    seed, seconds = case
    cv2.setNumThreads(1)
    gaze, frames = train(seed, seconds), list(stills(seed))
    began = time.process_time()
    values = values_of(gaze.value_map, frames)
    cost = (time.process_time() - began) / len(frames)
    random = np.random.default_rng([seed, 2])
    naive = [ValueMap(Memory(random), random) for _ in range(UNTRAINED)]
    untrained = [auc(values_of(each, frames), frames) for each in naive]
    edges = [edges_of(frame.thumbnail).max(axis=0) for frame in frames]
    strength = np.array([cv2.resize(e, CELLS, interpolation=cv2.INTER_AREA) for e in edges])
    peopled = [frame for frame in frames if frame.people.max() >= 0.5]
    places = np.mean([frame.people for frame in frames], axis=0)
    print(
        f"seed {seed}: AUC {auc(values, frames):.3f},"
        f" in frames with people {auc(values_of(gaze.value_map, peopled), peopled):.3f},"
        f" against furniture {auc(values, frames, furniture_only=True):.3f};"
        f" edges {auc(strength, frames):.3f},"
        f" place {auc(np.broadcast_to(places, values.shape), frames):.3f};"
        f" left to learn {gaze.left_to_learn:.2f}; {1000 * cost:.2f} ms a thumbnail",
        flush=True,
    )
    return [auc(values, frames), *untrained]


def main() -> None:
    parser = maps.seeded_parser(__doc__, runs=6)
    parser.add_argument("--seconds", type=float, default=400, help="of simulated training")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.runs)
    scores = np.array(maps.run_all(run, [(s, options.seconds) for s in seeds], options.workers))
    for name, aucs, target in (
        ("trained", scores[:, 0], f"{TARGET} or more"),
        ("untrained", scores[:, 1:], f"below {TARGET}"),
    ):
        print(
            f"{name}: mean AUC {aucs.mean():.3f}, from {aucs.min():.3f} to {aucs.max():.3f}"
            f" over {aucs.size} maps (target: {target})"
        )


if __name__ == "__main__":
    main()
