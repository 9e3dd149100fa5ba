import numpy as np

from heed.bags.reading.bag import Bag
from heed.messages.standpoints import feared_message, read_feared, read_standpoint
from heed.messages.types import STORED
from heed.sim.simulation import Simulation


def test_a_simulations_bag_shows_its_tasks_route_and_objects_a_few_times_a_second(tmp_path):
    with Simulation.load("lesson", record=tmp_path / "bag") as sim:
        for _ in range(40):
            sim.step()
    with Bag(tmp_path / "bag") as bag:
        shown = [read_standpoint(each.decode()) for each in bag.read(["/heed/standpoint"])]
    last = shown[-1]
    assert 5 <= len(shown) <= 8
    assert [(task.name, task.step) for task in last.tasks] == [
        ("fetch(red)", "approach(red)"),
        ("fetch(blue)", "approach(blue)"),
    ]
    assert np.allclose(last.objects["blue"], (5.4, 2.6), atol=0.1)
    assert np.hypot(*(last.route[-1] - last.objects["red"])) < 1


def test_feared_places_come_back_even_if_there_are_none():
    for places in (np.empty((0, 3)), np.array([[1.0, 2.0, 0.5], [-3.0, 4.0, 0.25]])):
        assert np.array_equal(read_feared(feared_message(STORED, places)), places)
