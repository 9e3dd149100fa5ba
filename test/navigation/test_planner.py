import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from floors import floor, two_rooms
from heed.maps import load_map
from heed.navigation.lattice import travel_distances
from heed.navigation.planner import NoWay, plan
from heed.navigation.snapshot import cells_of, clearance_from
from heed.navigation.terrain import Query
from heed.world.seeding import seeded

RADIUS, STAND_OFF = 0.22, 0.7


def route(snapshot, start, goal, within=0.1):
    return plan(snapshot, Query(start, goal, within, RADIUS, 0.12, STAND_OFF))


def length(way):
    return np.linalg.norm(np.diff(way.points, axis=0), axis=1).sum()


def with_things(snapshot, *boxes):
    things = floor(*np.multiply(snapshot.free.shape[::-1], 0.05), boxes, rim=False).occupied
    return replace(snapshot, free=snapshot.free & ~things, occupied=snapshot.occupied | things)


def test_a_way_across_open_floor_is_straight_at_any_angle():
    assert length(route(seeded(floor(10, 6), None), (1, 1), (9, 4))) == pytest.approx(
        8.54, abs=0.05
    )


def test_a_way_keeps_its_berth_round_a_corner():
    way = route(seeded(floor(6, 4, [(2.9, 0, 3.1, 2.5)]), None), (1, 1), (5, 1))
    assert RADIUS + 0.07 < way.clearance.min() < RADIUS + 0.16


def test_a_long_way_round_is_found_beyond_the_first_window():
    assert length(route(seeded(floor(30, 30, [(15, 0, 15.1, 28)]), None), (14, 1), (16, 1))) > 54


def test_a_known_way_is_taken_however_short_a_leak_is():
    leaky = floor(8, 12, [(4, 0, 4.1, 11)], unknown=[(4, 0.5, 4.1, 1.5)])
    assert length(route(seeded(leaky, None), (3, 1), (5, 1))) > 20


def test_unknown_space_is_crossed_when_nothing_else_leads_there():
    leaky = floor(8, 12, [(4, 0, 4.1, 12)], unknown=[(4, 0.5, 4.1, 1.5)])
    assert length(route(seeded(leaky, None), (3, 1), (5, 1))) < 2.1


def test_no_way_leaves_a_real_slam_map_through_its_grey(field_data):
    snapshot = seeded(load_map(field_data / "maps/user_slam_01/map.yaml"), None)
    room = np.isfinite(travel_distances(snapshot, (0, 0), RADIUS + 0.1))
    spots = (np.argwhere(room)[::1500, ::-1] + 0.5) * 0.05 + snapshot.origin
    assert len(spots) > 3
    for spot in spots:
        way = route(snapshot, tuple(spots[0]), tuple(spot))
        assert snapshot.free[cells_of(way.points, snapshot.origin)].all()


def test_a_goal_beside_a_thin_wall_is_not_reached_from_behind_it():
    way = route(seeded(two_rooms(), None), (1, 0.4), (3.1, 0.4), within=0.5)
    assert way.points[-1, 0] > 3.05


@pytest.mark.parametrize("x", [0.5, 2.4])
def test_the_robot_waits_well_short_of_a_blocked_door(x):
    blocked = with_things(seeded(two_rooms(), None), (2.9, 1.3, 3.1, 1.7))
    way = route(blocked, (x, 1.5), (5, 1.5))
    assert not way.arrives
    assert np.hypot(*(way.points[-1] - (2.9, 1.5))) == pytest.approx(
        STAND_OFF + RADIUS + 0.3, abs=0.25
    )


def test_a_goal_far_beyond_any_grid_is_refused_at_once():
    snapshot = replace(seeded(floor(3, 3), None), mapped=False)
    assert route(snapshot, (1, 1), (1e6, 1e6)) == NoWay("it is too far away to plan for")


def test_a_plan_can_be_made_in_another_process():
    snapshot = pickle.loads(pickle.dumps(seeded(two_rooms(), None)))
    assert pickle.loads(pickle.dumps(route(snapshot, (1, 1), (5, 1)))).arrives


def test_travel_distances_go_round_walls_and_not_through_narrow_doors():
    wide, narrow = (seeded(two_rooms(door), None) for door in (0.8, 0.3))
    beyond = wide.cell((3.5, 0.5))
    assert travel_distances(wide, (2.5, 0.5), RADIUS)[beyond] == pytest.approx(2.2, abs=0.25)
    assert travel_distances(narrow, (2.5, 0.5), RADIUS)[beyond] == np.inf


@given(st.lists(st.tuples(st.floats(1.2, 4.4), st.floats(0, 3.6)), max_size=14))
def test_the_body_fits_all_along_any_way(corners):
    snapshot = seeded(floor(6, 4, [(x, y, x + 0.4, y + 0.4) for x, y in corners]), None)
    way = route(snapshot, (0.5, 0.5), (5.5, 3.5))
    if isinstance(way, NoWay):
        assert travel_distances(snapshot, (0.5, 0.5), RADIUS)[snapshot.cell((5.5, 3.5))] == np.inf
    else:
        clearance = clearance_from(snapshot.occupied)[cells_of(way.points, snapshot.origin)]
        assert clearance.min() > RADIUS - 0.03
