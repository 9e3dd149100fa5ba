import pickle
from dataclasses import replace

import numpy as np
import pytest

from floors import floor, simulate, two_rooms
from heed.errors import InputError
from heed.geometry import Pose, Velocity
from heed.perception.percepts import Percepts, Sweep
from heed.world.seeding import seeded

BEAMS = np.radians(np.arange(360) + 0.5)
RING = np.column_stack((np.cos(BEAMS), np.sin(BEAMS)))
NOTHING = np.empty((0, 2))
HERE = Pose(1.5, 1.5)


@pytest.fixture
def world(tmp_path):
    def world(plan=None, **keys):
        return simulate(
            tmp_path, plan or two_rooms(), [1, 1, 0], [5, 0.5], **keys
        ).agent.pilot.world

    return world


def show(world, hits=NOTHING, misses=NOTHING, *, pose=HERE, times=1, velocity=Velocity()):  # noqa: B008
    for _ in range(times):
        now, sweep = world.now + 0.1, Sweep(pose, (0, 0), hits, misses)
        world.update(now, Percepts(now, pose, pose, velocity, sweep))


def state(world, point):
    cell = world.grid.cell(point)
    return (
        "occupied" if world.grid.occupied[cell] else "free" if world.grid.free[cell] else "unknown"
    )


def test_a_sweep_frees_what_it_crosses_and_says_nothing_of_what_lies_behind(world):
    world = world(knows_map=False)
    show(world, 1.02 * RING)
    assert [state(world, (x, 1.51)) for x in (2, 2.52, 3)] == ["free", "occupied", "unknown"]
    assert world.grid.sees((1.5, 1.5), (2.52, 1.5))
    assert not world.grid.sees((1.5, 1.5), (3, 1.5))


def test_an_obstacle_that_goes_is_cleared_but_a_wall_of_the_map_stays(world):
    world = world()
    show(world, 0.52 * RING, times=9)
    assert state(world, (2.02, 1.51)) == "occupied"
    show(world, misses=3 * RING, times=6)
    assert (state(world, (2.02, 1.51)), state(world, (3, 0.5))) == ("free", "occupied")


def test_an_obstacle_out_of_sight_can_be_forgotten_by_its_age(world):
    world = world()
    show(world, 0.52 * RING, times=9)
    world.grid.forget_older(world.now - 1)
    assert state(world, (2.02, 1.51)) == "occupied"
    world.grid.forget_older(world.now + 1)
    assert state(world, (2.02, 1.51)) == "free"


def test_a_wall_seen_from_a_slightly_wrong_pose_does_not_thicken(world):
    world = world()
    show(world, np.array([(1.39, y) for y in np.arange(-1, -0.5, 0.01)]), times=9)
    assert world.grid.changes == 0


def test_the_grid_grows_and_keeps_what_it_knew(world):
    world = world(knows_map=False)
    show(world, 1.02 * RING)
    show(world, 1.02 * RING, pose=Pose(-30, -20))
    assert state(world, (2.52, 1.51)) == state(world, (-28.98, -19.99)) == "occupied"


def test_a_pose_that_is_absurdly_far_away_does_not_grow_the_grid(world):
    world = world()
    show(world, RING, pose=Pose(1e5, 1e5))
    assert world.grid.free.shape == (60, 120)


@pytest.mark.parametrize("resolution", [0.02, 0.03, 0.05, 0.1])
def test_the_thinnest_wall_survives_any_resolution(resolution):
    seed = seeded(floor(6, 3, [(3, 0, 3 + resolution, 3)], resolution=resolution), None)
    assert seed.walls[:, seed.cell((3.01, 0))[1]].all()
    assert seed.free[seed.cell((2.92, 1))]
    assert seed.free[seed.cell((3.12, 1))]


def test_a_mask_with_another_origin_and_resolution_lands_where_it_says():
    mask = replace(floor(2, 2, [(0, 0, 1, 1)], rim=False, resolution=0.1), origin=(-0.5, 1.0))
    seed = seeded(floor(6, 3), mask)
    assert seed.keepout.sum() == 400
    assert seed.keepout[seed.cell((0.45, 1.95))]
    assert not seed.keepout[seed.cell((0.55, 1.95))]


def test_a_map_too_large_for_the_grid_is_refused():
    with pytest.raises(InputError, match="the map spans 500 m by 500 m"):
        seeded(floor(500, 500, resolution=5), None)


def test_the_path_length_goes_round_walls_and_is_infinite_past_a_sealed_one(world):
    for door, expected in ((0.8, pytest.approx(2.2, abs=0.3)), (0, np.inf)):
        seen = world(two_rooms(door))
        show(seen, pose=Pose(2.5, 0.5))
        assert seen.path_length((3.5, 0.5)) == expected


def test_being_at_a_place_has_hysteresis(world):
    world, at = world(), []
    for distance in (0.3, 0.16, 0.1, 0.16, 0.3):
        show(world, pose=Pose(5 - distance, 0.5), velocity=Velocity(0.1, 0))
        at.append("there" in world.places.at)
    assert at == [False, False, True, True, False]


def test_a_map_that_comes_later_seeds_the_grid_and_replaces_the_last(world):
    world = world(knows_map=False)
    show(world, hits=np.array([[0.52, 0.02]]), times=3)
    wall, far = (3.02, 0.2), replace(floor(2, 2), origin=(30.0, 30.0))
    world.grid.chart(two_rooms(), complete=True)
    states = [state(world, point) for point in (wall, (5, 1), (2.03, 1.52))]
    assert (states, world.grid.mapped) == (["occupied", "free", "occupied"], True)
    world.grid.chart(far, complete=False)
    assert [state(world, point) for point in (wall, (31, 31))] == ["free", "free"]
    with pytest.raises(InputError, match="limit"):
        world.grid.chart(replace(far, origin=(1e5, 1e5)), complete=False)


def test_a_snapshot_keeps_what_was_known_when_it_was_taken(world):
    world = world()
    before = world.grid.snapshot()
    show(world, 1.02 * RING, times=3)
    assert state(world, (2.52, 1.51)) == "occupied"
    assert not before.occupied[before.cell((2.52, 1.51))]


def test_a_large_grid_need_not_grow_at_its_maps_edge(world):
    world = world(floor(51, 51))
    shape = world.grid.free.shape
    show(world, 1.02 * RING, pose=Pose(50.5, 0.5))
    assert world.grid.free.shape == shape


def test_a_large_map_is_laid_in_steps_between_which_the_grid_may_grow(world):
    plan = floor(40, 40, [(20, 0, 20.05, 30), (0, 10.95, 15, 11)])
    stepped, whole = world(knows_map=False), world(knows_map=False)
    whole.grid.chart(plan, complete=True)
    walls = []
    for step, _ in enumerate(stepped.grid.charting(plan, complete=True)):
        assert not stepped.grid.mapped
        walls.append(stepped.grid.snapshot().walls.sum())
        for each in (stepped, whole) if step == 3 else ():
            each.grid.feel(np.array([(-9.0, -9.0)]), 0.0)
    assert len(set(walls)) > 2
    got, expected = stepped.grid.snapshot(), whole.grid.snapshot()
    assert (got.origin, got.mapped) == (expected.origin, True)
    assert np.array_equal(got.free, expected.free)
    assert np.array_equal(got.walls, expected.walls)


def test_a_snapshot_is_packed_and_is_its_holders_own(world):
    grid = world(floor(20, 20)).grid
    first, second = grid.snapshot(), grid.snapshot()
    assert len(pickle.dumps(first)) < 0.6 * grid.free.size
    first.occupied[:] = True
    assert np.array_equal(second.occupied, grid.occupied)
    assert pickle.loads(pickle.dumps(first)).occupied.all()


def test_an_obstacle_keeps_its_age_when_the_grid_grows(world):
    world = world()
    show(world, 0.52 * RING, times=9)
    world.grid.feel(np.array([(-30.0, -20.0)]), 0.0)
    world.grid.forget_older(world.now - 0.3)
    assert state(world, (2.02, 1.51)) == "occupied"
