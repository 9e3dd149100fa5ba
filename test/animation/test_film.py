import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence

from heed.animation import film as filming
from heed.animation import map_panel, memory_panel
from heed.animation.canvas import MUTED
from heed.animation.film import TOP, Film
from heed.emotion.expression import FEARED
from heed.emotion.fear_memory import FearedPlace
from heed.shipped import shipped
from heed.sim.simulation import Simulation
from pair import pair


@pytest.fixture
def load(write):
    def load(more):
        site = f"map: {shipped('maps')['flat']}\nstart: [1, 1]\nobjects: {{red: {{at: [3, 1]}}}}\n"
        return Simulation.load(write("scenario.yaml", site + more))

    return load


def filmed(simulation):
    film = Film(simulation)
    while not simulation.done:
        film.add(simulation.step())
    return film


@pytest.mark.parametrize("robot", ["burger", "waffle", "turtlebot4"])
def test_the_gif_shows_the_pictures_that_were_drawn(load, robot):
    film = filmed(load(f"tasks: [explore]\ntime_limit: 1.5\nknows_map: false\nrobot: {robot}"))
    file = io.BytesIO()
    film.write(file)
    decoded = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(Image.open(file))]
    assert len(decoded) == len(film.shots) == 7
    for index in (0, 6):
        assert np.abs(decoded[index].astype(int) - film.picture(index)).max() < 40


def test_an_obstacle_is_drawn_only_while_it_is_there(load):
    crate = "obstacles: [{at: [2.5, 2], radius: 0.4, from: 0.4, until: 0.9}]"
    film = filmed(load(f"tasks: [wait]\ntime_limit: 1.5\n{crate}"))
    floors = (film.picture(index)[TOP:, : map_panel.WIDTH] for index in (1, 2, 4))
    before, during, after = ((floor == MUTED).all(axis=2).sum() for floor in floors)
    assert max(before, after) + 1000 < during


def test_a_screen_is_drawn(load):
    screens = "", "screens: [{at: [2.5, 2], radius: 0.4}]"
    films = (filmed(load(f"tasks: [wait]\ntime_limit: 0.1\n{each}")) for each in screens)
    floors = (film.picture(0)[TOP:, : map_panel.WIDTH] for film in films)
    without, with_it = ((floor == MUTED).all(axis=2).sum() for floor in floors)
    assert without + 1000 < with_it


def test_a_feared_place_and_the_mood_are_drawn(load):
    simulation = load("tasks: [fetch(red)]\ntime_limit: 3")
    far_off = FearedPlace(-1e3, 1e3, 1.0, "met a drop")
    simulation.agent.emotion.fear.learned = (FearedPlace(1.8, 1.0, 1.0, "met a drop"), far_off)
    film = filmed(simulation)
    index = next(i for i, shot in enumerate(film.shots) if shot.mood.name == "afraid")
    shot, picture = film.shots[index], film.picture(index)
    assert (picture[: filming.TOP] == FEARED).all(axis=2).any()
    film.shots[index] = replace(shot, map=replace(shot.map, feared=np.zeros((0, 3))))
    assert (film.picture(index) != picture).any(axis=2).sum() > 500


def test_filming_does_not_alter_the_run(load):
    plain, watched = (load("tasks: [fetch(red)]\ntime_limit: 6") for _ in range(2))
    filmed(watched)
    assert plain.run() == watched.result()


def test_a_long_run_keeps_few_evenly_spaced_shots(load, monkeypatch):
    monkeypatch.setattr(filming, "MOST_SHOTS", 10)
    times = [shot.time for shot in filmed(load("tasks: [wait]\ntime_limit: 30")).shots]
    assert times == [0, 4, 8, 12, 16, 20, 24, 28, 29.95]


def test_a_seen_object_is_boxed_and_its_pursuer_wins(load):
    shot = filmed(load("tasks: [fetch(red)]\ntime_limit: 3")).shots[-1]
    (box,) = shot.camera.boxes
    assert box.label.startswith("red")
    assert [(row.node, row.won) for row in shot.memory if row.won] == [
        ("approach(red)", ("forward", "turn"))
    ]


def test_the_winner_stays_in_sight_when_working_memory_overflows(load):
    tasks = "[fetch(green), fetch(blue), fetch(yellow), {task: fetch(red), weight: 5}]"
    rows = filmed(load(f"tasks: {tasks}\ntime_limit: 1")).shots[-1].memory
    assert len(rows) > memory_panel.ROWS
    assert any(row.won for row in rows[: memory_panel.ROWS - 1])


def test_every_robot_of_a_team_is_drawn_in_its_colour(tmp_path):
    film = filmed(Simulation.load(pair(tmp_path, "time_limit: 0.2")))
    above_the_legend = film.picture(0)[TOP : TOP + map_panel.HEIGHT, : map_panel.WIDTH]
    for colour in map_panel.TEAM_COLOURS[:2]:
        assert (above_the_legend == colour).all(axis=2).sum() > 20
