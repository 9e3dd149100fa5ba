"""Bags from robots that never ran Heed."""

import math
from array import array

import numpy as np
import pytest

from heed import InputError, Replay
from heed.bags.inquiry import Inquiry
from heed.bags.recording.writer import Recording
from heed.geometry import Pose, Velocity
from heed.messages import drivers
from heed.messages.types import STORED, serialise
from heed.readings import Odometry, Scan

REAL = [
    *("tb3_real_02_cmd_spike", "tb3_real_03_yaw_wrap", "tb3_real_07_parked", "tb3_gazebo_01"),
    *("tb3_real_08_no_metadata", "tb3_real_09_loop_no_scan", "nav2_zstd_mcap"),
]


def drive(path, *, time=lambda t: t, stamp=lambda t: t, ahead=2.0, latched=(), seconds=6):
    """Record a drive at 0.2 m/s, with something that stays some way along the scan's zero."""
    ranges = np.full(360, 2.0)
    ranges[:10] = ranges[-10:] = ahead
    with Recording(path) as bag:

        def write(topic, t, message):
            bag.write(topic, message.__msgtype__, round(time(t) * 1e9), serialise(message))

        for topic, message in latched:
            write(topic, 0, message)
        write("/cmd_vel", 0, STORED.Twist(linear=STORED.Vector3(x=0.2)))
        for i in range(20 * seconds):
            t = i / 20
            odometry = Odometry(stamp(t), Pose(0.2 * t), Velocity(0.2))
            write("/odom", t, drivers.odometry_message(STORED, odometry))
            if i % 4 == 0:
                scan = Scan(stamp(t), 0, math.tau / 360, 0.12, 3.5, ranges)
                write("/scan", t, drivers.scan_message(STORED, scan))
    return path


def static(parent, child, pose):
    edge = drivers.transform_message(STORED, 0, parent, child, pose)
    return "/tf_static", STORED.TFMessage(transforms=[edge])


@pytest.mark.parametrize(
    "clocks",
    [
        {"stamp": lambda t: 100 + t if t < 3 else t - 3},
        {"stamp": lambda t: 0},
        {"time": lambda t: 1.7e9 + 4 * t},
        {"time": lambda t: 1.7e9 + t / 5},
    ],
    ids=["stamps go back (C29)", "no stamps", "a slow simulator", "a fast simulator"],
)
def test_the_shadow_ticks_on_and_no_sensor_goes_stale_whatever_the_clocks_do(tmp_path, clocks):
    replay = Replay(drive(tmp_path / "bag", **clocks), "burger")
    table = replay.arrays()
    assert len(table["time"]) == pytest.approx(120, abs=5)
    assert (np.diff(table["time"]) >= 0).all()
    assert table["time"][-1] == pytest.approx(replay.duration, rel=0.03)
    assert table["command.forward"][10:] == pytest.approx(0.2)


def test_a_clock_that_leaps_by_years_costs_no_more_than_a_short_silence(tmp_path):
    bag = drive(tmp_path / "bag", time=lambda t: t if t < 3 else 1.7e9 + t)
    table = Replay(bag, "burger").arrays()
    assert len(table["time"]) < 250
    assert table["command.forward"][-1] == pytest.approx(0.2)


def test_the_guard_judges_the_recorded_commands_for_the_assumed_robot(tmp_path):
    replay = Replay(drive(tmp_path / "bag", ahead=0.25))
    table, summary = replay.arrays(), replay.summary
    assert (table["recorded.forward"] == 0.2).all()
    assert table["command.forward"].max() < 0.2
    assert summary.findings.guard["obstacle"].seconds > 5
    assert "waffle_pi is assumed" in summary.warnings[0]


def test_an_unnamed_robots_lidar_is_mounted_as_its_tf_says(tmp_path):
    backwards = static(drivers.BODY, drivers.LIDAR, Pose(yaw=math.pi))
    bag = drive(tmp_path / "bag", ahead=0.4, latched=[backwards])
    hits = next(s.percepts.sweep.hits for s in Replay(bag) if s.percepts.sweep)
    assert hits[np.hypot(*hits.T).argmin()][0] == pytest.approx(-0.4, abs=0.01)


@pytest.mark.parametrize("placed", [True, False])
def test_the_bags_map_is_used_only_if_tf_places_the_robot_on_it(tmp_path, placed):
    info = STORED.MapMetaData(resolution=0.1, width=60, height=60)
    grid = STORED.OccupancyGrid(info=info, data=array("b", bytes(3600)))
    latched = [("/map", grid), *[static("map", "odom", Pose(2, 3))] * placed]
    replay = Replay(drive(tmp_path / "bag", latched=latched), "burger")
    assert replay.arrays()["y"][-1] == (3 if placed else 0)
    assert (replay.floor is not None) == placed
    assert any("map is not used" in note for note in replay.summary.warnings) != placed


def test_a_late_moment_is_explained_after_a_short_run_up_that_knows_what_was_latched(tmp_path):
    bag = drive(tmp_path / "bag", latched=[static("map", "odom", Pose(2, 3))], seconds=40)
    scenes = list(Replay(bag, "burger").since(35))
    assert (scenes[0].time, len(scenes)) == pytest.approx((35, 100), rel=0.03)
    assert (scenes[-1].pose.y, scenes[-1].command.forward) == pytest.approx((3, 0.2))
    answer = Inquiry(bag, tasks=["wait"]).answers(39)[""]
    assert answer.time == pytest.approx(39, abs=0.06)
    assert answer.explanation.cycle < 420
    assert any("began at 19 s" in warning for warning in answer.warnings)
    assert any("waffle_pi is assumed" in warning for warning in answer.warnings)


def test_a_shadows_timers_run_although_the_robot_does_not_obey(tmp_path, write):
    tasks = write("t.yaml", "schemas: {later: {sequence: [{task: wait, for: 2}, explore]}}")
    replay = Replay(drive(tmp_path / "bag"), "burger", tasks=["later"], schemas=[tasks])
    assert replay.summary.findings.driving["wait"].seconds == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("name", REAL)
def test_a_real_bag_gives_scenes_whose_commands_keep_to_the_limits(field_data, name):
    """C07: the first two have odometry that spikes, and the first has commands that do."""
    replay = Replay(field_data / "bags" / name, "burger")
    scenes = list(replay)
    assert len(scenes) > 15 * replay.duration
    assert max(abs(scene.command.turn) for scene in scenes) <= 2.84
    assert max(abs(s.percepts.velocity.turn) for s in scenes if s.percepts) < 6
    assert replay.summary.agreement is None
    assert replay.summary.agrees()


def test_a_parked_robot_does_not_frustrate_a_shadow_that_wants_to_drive(field_data, write):
    scenario = write("lab.yaml", "{robot: burger, places: {door: [1.5, 0]}, tasks: [goto(door)]}")
    table = Replay(field_data / "bags/tb3_real_07_parked", scenario=scenario).arrays()
    assert table["winner.forward"][-1] == "drive(door)"
    assert table["value.forward"][-1] > 0
    assert np.nanmax(table["signal.emotion.frustration"]) == 0


def test_markers_are_seen_in_a_ros_1_bag_of_images_alone(field_data, write):
    scenario = write("s.yaml", "{markers: 5x5_1000, objects: {a: {marker: 103}, b: {marker: 5}}}")
    summary = Replay(field_data / "bags/ros1_aruco", scenario=scenario).summary
    assert [name for name in summary.findings.sightings if "marker" in name] == ["marker 103"]
    assert (summary.scans, summary.distance, summary.min_range) == (0, None, None)


@pytest.mark.parametrize("name", ["empty", "no_robot_topics", "split_mcap"])
def test_a_bag_without_a_robot_is_refused(field_data, name):
    with pytest.raises(InputError, match=r"empty|no robot topics"):
        Replay(field_data / "bags" / name)
