import shutil
from math import inf, nan

import pytest

from bagged import odometry, scan, write_bag
from heed.bags.reading.bag import Bag
from heed.bags.reading.figures import Gap, figures
from heed.bags.reading.topics import find
from heed.errors import InputError

# Messages, duration, scans, distance and nearest return, as the data's manifest has them.
PUBLIC = {
    "tb3_real_02_cmd_spike": (3428, 74.6, 841, 7.28, 0.16),
    "tb3_real_03_yaw_wrap": (2880, 61.9, 657, 2.01, 0.189),
    "tb3_real_04": (2917, 70.5, 749, 3.03, 0.153),
    "tb3_real_06": (2098, 50.9, 540, 1.31, 0.487),
    "tb3_real_07_parked": (1210, 33.0, 351, 0.0, 0.587),
    "tb3_real_08_no_metadata": (2701, 64.8, 689, 1.03, 0.153),
    "tb3_real_09_loop_no_scan": (4208, 114.9, 0, 11.59, None),
    "tb3_gazebo_01": (6788, 21.6, 100, 1.7, 0.126),
    "tb3_gazebo_03_old_format": (5031, 16.2, 78, 1.81, 0.347),
    "nav2_zstd_mcap": (693, 11.5, 0, None, None),
    "ros1_aruco": (16, 0.9, 0, None, None),
}
REFUSED = {
    "empty": "the bag is empty",
    "no_robot_topics": r"no robot topics.*/rosout \(rcl_interfaces/msg/Log, 7\)",
    "split_mcap": r"no robot topics.*AAA \(std_msgs/msg/String, 804\).*HHH",
    "tb4_real_csv": r"no \.mcap, \.db3 or \.bag file",
}


@pytest.fixture
def measure(tmp_path):
    def measure(messages):
        bag = Bag(write_bag(tmp_path / "bag", messages))
        return figures(bag, find(bag))

    return measure


def test_every_public_bag_is_covered(field_data):
    assert {path.name for path in (field_data / "bags").iterdir()} == {*PUBLIC, *REFUSED}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_bag_gives_the_figures_in_its_manifest(field_data, name):
    with Bag(field_data / "bags" / name) as bag:
        got = figures(bag, find(bag))
        messages = sum(1 for _ in bag.read(bag.topics))
    distance, nearest = (
        got.distance and round(got.distance, 2),
        got.min_range and round(got.min_range, 3),
    )
    assert (messages, round(got.duration, 1), got.scans, distance, nearest) == PUBLIC[name]
    assert got.gaps == got.warnings == ()
    assert ["no metadata.yaml" in it for it in bag.warnings] == [True] * ("no_metadata" in name)


@pytest.mark.parametrize("name", REFUSED)
def test_a_public_bag_without_a_robot_is_refused(field_data, name):
    with pytest.raises(InputError, match=REFUSED[name]):
        find(Bag(field_data / "bags" / name))


def test_a_ros1_camera_has_the_fields_of_ros2(field_data):
    bag = Bag(field_data / "bags" / "ros1_aruco" / "aruco_images.bag")
    topics = find(bag)
    assert bag.last_before(topics.camera_info, 1).decode().k[0] > 0
    assert bag.last_before(topics.image, 1).decode().format == "jpg"


def test_a_split_bag_with_one_file_cut_by_a_power_loss_is_read_around_the_cut(field_data, tmp_path):
    source = field_data / "bags" / "split_mcap"
    folder = shutil.copytree(source, tmp_path / "bag", copy_function=shutil.copyfile)
    data = (folder / "wbag_0.mcap").read_bytes()
    (folder / "wbag_0.mcap").write_bytes(data[: len(data) * 3 // 4])
    whole, cut = Bag(source), Bag(folder)
    everything, saved = (
        [(it.topic, it.data) for it in bag.read(bag.topics)] for bag in (whole, cut)
    )
    assert len(everything) == 6074
    # The file's one chunk is whole; the cut took its indexes and the summary.
    assert saved == everything
    assert "wbag_0.mcap is cut off" in cut.warnings[0]


def test_the_nearest_return_is_a_valid_one(measure):
    scans = [
        scan([nan, inf, -inf, 0.05, 0.75, 11]),
        scan([0, -1, 2], low=0),
        scan([]),
        scan([inf], high=inf),
    ]
    got = measure([("/scan", n / 10, each) for n, each in enumerate(scans)])
    assert (got.scans, got.min_range, got.distance) == (4, 0.75, None)


def test_a_false_turn_rate_where_the_heading_wraps_adds_no_distance(measure):
    poses = [odometry(0, 0, yaw=3.13), odometry(0.05, -0.01, yaw=-3.13, turn=-125)]
    got = measure([("/odom", n / 20, pose) for n, pose in enumerate(poses)])
    assert (got.distance, got.warnings) == (pytest.approx(0.01), ())


@pytest.mark.parametrize(
    ("stamps", "places", "warning"),
    [
        ((100.0, 100.1, 0.0, 0.1), (0.3, 0.32, 0, 0.02), "/odom goes back in time at 0.20 s"),
        ((0.0, 0.1, 0.2, 0.3), (5, 5.02, 0, 0.02), "/odom jumps at 0.20 s"),
        ((0.0, 0.1, 0.2, 0.3), (0, 0.02, nan, 0.04), "/odom is not a number at 0.20 s"),
    ],
)
def test_a_loop_a_reset_or_a_nan_in_odometry_is_no_distance(measure, stamps, places, warning):
    got = measure([("/odom", n / 10, odometry(stamps[n], places[n])) for n in range(4)])
    assert got.distance == pytest.approx(0.04)
    assert got.warnings[0].startswith(warning)


def test_silences_are_gaps_but_a_slow_sensors_period_is_not(measure):
    scans = [("/scan", n / 10, scan([1])) for n in (*range(40, 60), *range(80, 150))]
    got = measure([*(("/odom", n, odometry(n, 0)) for n in range(21)), *scans])
    assert got.gaps == (Gap("/scan", 0, 4), Gap("/scan", 5.9, 8), Gap("/scan", 14.9, 20))
