import pytest

from bagged import write_bag
from heed.bags.reading.bag import Bag
from heed.bags.reading.topics import ROLES, find
from heed.errors import InputError

TYPES = {name: role.types[0] for name, role in ROLES.items()} | {
    "twist": "geometry_msgs/msg/Twist",
    "jpeg": "sensor_msgs/msg/CompressedImage",
    "other": "std_msgs/msg/String",
}
TWO = "scan:/a/scan odom:/a/odom tf:/a/tf odom:/b/odom twist:/b/cmd_vel tf:/tf map:/map"


@pytest.fixture
def found(tmp_path):
    """Find topics in a bag of `kind:name`s, and return their names by role."""

    def found(holds, namespace=None, **chosen):
        pairs = (each.split(":") for each in holds.split())
        messages = [(name, 0, (TYPES[kind], b"")) for kind, name in pairs]
        topics = find(Bag(write_bag(tmp_path / "bag", messages)), namespace, chosen)
        named = {role: getattr(topics, role) for role in ROLES} | {"heed": topics.heed("decision")}
        return {role: topic.name for role, topic in named.items() if topic}

    return found


@pytest.mark.parametrize(
    ("holds", "expected"),
    [
        (
            "scan:/x/lidar odom:/wheels twist:/go",
            {"scan": "/x/lidar", "odom": "/wheels", "command": "/go"},
        ),
        ("twist:/cmd_vel_nav twist:/cmd_vel command:/heed/cmd_vel", {"command": "/cmd_vel"}),
        ("twist:/cmd_vel command:/cmd_vel", {"command": "/cmd_vel"}),
        ("odom:/odometry/filtered odom:/odom", {"odom": "/odom"}),
        ("scan:/scan_filtered scan:/scan", {"scan": "/scan"}),
        ("scan:scan map:/local_costmap/costmap", {"scan": "scan"}),
        ("other:/r/heed/decision scan:/scan", {"heed": "/r/heed/decision", "scan": "/scan"}),
        (
            "scan:/scan twist:/cmd_vel odom:/drive/odom twist:/drive/cmd_vel",
            {"scan": "/scan", "odom": "/drive/odom", "command": "/cmd_vel"},
        ),
        (
            "image:/cam/color/image_raw jpeg:/cam/color/image_raw/compressed image:/cam/depth/image"
            " camera_info:/cam/depth/camera_info camera_info:/cam/color/camera_info",
            {"image": "/cam/color/image_raw", "camera_info": "/cam/color/camera_info"},
        ),
    ],
)
def test_what_is_no_real_choice_is_settled(found, holds, expected):
    assert found(holds) == expected


@pytest.mark.parametrize(
    ("holds", "question"),
    [
        (TWO, "2 robots: /a, /b. Choose one, as in --namespace /a"),
        ("scan:/scan odom:/odom scan:/b/scan odom:/b/odom", "2 robots: /, /b"),
        ("odom:/odom scan:/front/scan scan:/rear/scan", "--topic scan=/front/scan"),
        ("scan:/scan scan:/scan_rear", "/scan, /scan_rear"),
        ("image:/left/image_raw image:/right/image_raw", "--topic image=none"),
        ("other:/chatter tf:/tf", r"no robot topics.*/chatter \(std_msgs/msg/String, 1\)"),
        ("", "the bag is empty"),
    ],
)
def test_a_real_choice_is_asked_and_a_bag_without_a_robot_is_refused(found, holds, question):
    with pytest.raises(InputError, match=question):
        found(holds)


@pytest.mark.parametrize("choice", [{"namespace": "b/"}, {"odom": "/b/odom"}])
def test_a_robot_gets_the_shared_map_and_nothing_of_another_robot(found, choice):
    expected = {"odom": "/b/odom", "command": "/b/cmd_vel", "tf": "/tf", "map": "/map"}
    assert found(TWO, **choice) == expected


def test_a_topic_is_chosen_by_name_or_done_without(found):
    holds = "scan:/r/front scan:/r/rear image:/r/left image:/r/right"
    assert found(holds, "r", scan="rear", image="none") == {"scan": "/r/rear"}


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"namespace": "aa"}, "no topics in the namespace 'aa'"),
        ({"scan": "/a/scn"}, "Did you mean '/a/scan'"),
        ({"scan": "/a/odom"}, "has no sensor_msgs/msg/LaserScan of that name"),
        ({"scans": "/a/scan"}, "Did you mean 'scan'"),
    ],
)
def test_a_wrong_choice_is_refused(found, choice, words):
    with pytest.raises(InputError, match=words):
        found(TWO, **choice)
