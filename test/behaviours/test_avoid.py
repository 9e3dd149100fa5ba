import math
from itertools import groupby

import yaml

from floors import floor, frames, simulate, two_rooms
from heed.shipped import shipped


def reigns(run):
    """Return each winner in turn, with the seconds for which it held the wheels."""
    winners = [frame.winners["forward"] for frame in run if frame.winners]
    return [(name, len(list(same)) / 20) for name, same in groupby(winners)]


def test_walls_and_doors_do_not_call_for_avoidance(tmp_path):
    run = frames(simulate(tmp_path, two_rooms(0.65), [1, 0.7, 0], [5, 0.7]))
    assert [name for name, _ in reigns(run)] == ["drive(there)"]


def test_it_takes_over_for_an_oncoming_person_and_hands_back_once(tmp_path):
    walker = {"path": [[5.5, 2], [0.5, 2]]}
    sim = simulate(tmp_path, floor(6, 4), [1, 2, 0], [5, 2], walkers=[walker])
    turns = reigns(frames(sim))
    assert sim.result().success
    assert [name for name, _ in turns[:3]] == ["drive(there)", "avoid_obstacles", "drive(there)"]
    assert min(seconds for _, seconds in turns[:-1]) > 0.5


def test_a_larger_weight_gives_a_wider_berth(tmp_path):
    def berth(weight):
        schema = yaml.safe_load(shipped("tasks")["avoiding"].read_text())["schemas"]
        schema["avoid_obstacles"]["stimuli"]["obstacle_nearness"] = weight
        (tmp_path / "wary.yaml").write_text(yaml.safe_dump({"schemas": schema}))
        extras = {"obstacles": [{"at": [3, 1.9]}], "schemas": ["wary.yaml"]}
        sim = simulate(tmp_path, floor(6, 4), [1, 2, 0], [5, 2], **extras)
        run = frames(sim)
        assert sim.result().success
        return min(math.dist(frame.pose[:2], (3, 1.9)) for frame in run) - 0.15 - 0.22

    assert 0.08 < berth(1) < berth(5) - 0.05


def test_on_its_own_it_goes_nowhere(tmp_path):
    sim = simulate(tmp_path, floor(3, 3), [0.4, 1, 3], [2, 2], tasks=["avoid_obstacles"])
    assert all(frame.command == (0, 0) for frame in frames(sim, until=2))


def test_a_person_who_paces_in_the_door_does_not_hold_the_robot_for_ever(tmp_path):
    walker = {"path": [[2.75, 1.3], [2.75, 1.7]]}
    result = simulate(tmp_path, two_rooms(), [1, 0.7, 0], [5, 0.7], walkers=[walker]).run()
    assert (result.tasks[0].status, result.collisions) == ("failed", 0)
