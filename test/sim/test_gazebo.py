from xml.etree import ElementTree

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from heed.executive.effects import Request
from heed.geometry import Pose, Velocity
from heed.settings.sim import SimSettings
from heed.shipped import shipped
from heed.sim.gazebo.carrier import ARRIVED, DECK, Body, Carrier
from heed.sim.gazebo.world import blocks, write_world
from heed.site import Site


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=8)))
def test_blocks_cover_each_solid_cell_once_and_no_other(cells):
    covered = np.zeros(cells.shape, int)
    for bottom, left, top, right in blocks(cells):
        covered[bottom:top, left:right] += 1
    assert (covered == cells).all()


@pytest.mark.parametrize("scenario", ["cottage", "demo"])
def test_the_walls_stand_where_the_map_has_them(scenario, tmp_path):
    site = Site.load(scenario)
    write_world(site, tmp_path)
    floor = site.map
    cells = np.argwhere(np.ones_like(floor.free))[:, ::-1]
    centres = (cells + 0.5) * floor.resolution + floor.origin
    solid = np.zeros(len(centres), bool)
    for wall in ElementTree.parse(tmp_path / "world.sdf").iterfind(".//collision[@name]"):
        if wall.get("name").startswith("wall"):
            middle, size = (
                np.array(wall.findtext(tag).split()[:2], float) for tag in ("pose", ".//size")
            )
            solid |= (np.abs(centres - middle) < size / 2).all(axis=1)
    assert (solid == ~floor.free.ravel()).all()


@pytest.mark.parametrize("robot", shipped("robots"))
def test_the_camera_is_bridged_to_where_the_profile_has_it(robot, tmp_path):
    site = Site.load("cottage", robot=robot)
    write_world(site, tmp_path)
    camera = ElementTree.parse(tmp_path / "world.sdf").find(".//sensor[@type='camera']")
    assert (camera is None) == (site.robot.camera is None)
    if site.robot.camera:
        entries = yaml.safe_load((tmp_path / "bridge.yaml").read_text())
        names = {entry["gz_topic_name"]: entry["ros_topic_name"] for entry in entries}
        assert names["/" + camera.findtext("topic")] == site.robot.camera.topic


def test_a_pick_succeeds_only_once_the_object_is_on_the_deck():
    robot = Pose(1.0, 1.0, 0.5)
    objects = {"red": Body(Pose(1.3, 1.2, 2.0), 0.05), "blue": Body(Pose(2.0, 1.0), 0.05)}
    carrier = Carrier(Site.load("cottage"), SimSettings(), objects)
    carrier.serve([Request(1, "pick", {"object": "red"})], [])
    for _ in range(50):  # Gazebo does not move it
        assert not carrier.step(0.1, robot, Velocity(), objects)[1]
    outcomes = []
    for _ in range(50):
        velocities, outcomes = carrier.step(0.1, robot, Velocity(), objects)
        if outcomes:
            break
        (pose, z), (dx, dy, dz) = objects["red"], 0.1 * velocities["red"]
        objects["red"] = Body(pose.then(Pose(dx, dy)), z + dz)
        assert not velocities["blue"].any()
    assert [outcome.succeeded for outcome in outcomes] == [True]
    pose, z = objects["red"]
    assert (pose.x, pose.y, z) == pytest.approx((1.0, 1.0, DECK), abs=ARRIVED)
