"""Numbers out of any message, and values into any, with no graph."""

import math

import pytest
from geometry_msgs.msg import PoseArray
from irobot_create_msgs.msg import InterfaceButtons, LightringLeds
from nav2_msgs.action import NavigateToPose
from nav_msgs.msg import Odometry
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Joy
from std_msgs.msg import Byte, Float32, Int8
from trajectory_msgs.msg import JointTrajectory

from heed.errors import InputError
from heed.geometry import Pose
from heed.ros.inbox import Inbox
from heed.ros.messages.filling import Filler
from heed.ros.messages.paths import interface, number_reader
from heed.site import Place

PLACES = {"door": Place(1, 3), "101": Place(2, 0, math.pi)}


def filled(kind, **values):
    message = Filler(PLACES, "map", Pose(1, 1, 0)).message(kind, values)
    return deserialize_message(serialize_message(message), kind)


def test_numbers_are_read_by_dotted_and_indexed_paths():
    pad = Joy(axes=[0.25, -1.0], buttons=[0, 1])
    assert [number_reader(Joy, p)(pad) for p in ("axes[0]", "axes.1", "buttons[-1]")] == [
        0.25,
        -1,
        1,
    ]
    assert math.isnan(number_reader(Joy, "buttons[2]")(pad))
    assert number_reader(Byte, "data")(Byte(data=b"\x07")) == 7


@pytest.mark.parametrize(
    ("kind", "path", "words"),
    [
        (InterfaceButtons, "button_1.pressed", "Did you mean 'is_pressed'?"),
        (InterfaceButtons, "button_1", "Add one of: header, is_pressed"),
        (Joy, "axes", "as in 'axes[0]'"),
        (Joy, "axes.x", "put an index"),
        (Joy, "axes[0].x", "end it before 'x'"),
        (Joy, "header.frame_id", "is text"),
        (Joy, "axes[", "expected a field"),
        (Odometry, "pose.covariance[36]", "a list of 36"),
    ],
)
def test_a_path_that_leads_to_no_number_is_explained(kind, path, words):
    with pytest.raises(InputError) as refusal:
        number_reader(kind, path)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("nav2_msgs/action/NavigateToPos", "Did you mean 'NavigateToPose'"),
        ("nav3_msgs/action/Go", "no package 'nav3_msgs'"),
        ("std_srvs/srv/Trigger", "package/action/Name"),
    ],
)
def test_an_unknown_type_is_explained(name, words):
    with pytest.raises(InputError, match=words):
        interface(name, "action")


def test_values_take_the_types_of_their_fields():
    point = {"positions": [1, 2.5], "time_from_start": 1.5}
    path = filled(JointTrajectory, joint_names=["lift", 7], points=[point])
    assert (path.joint_names, list(path.points[0].positions)) == (["lift", "7"], [1.0, 2.5])
    assert path.points[0].time_from_start.nanosec == 500_000_000
    ring = filled(LightringLeds, leds=[{"red": 255.0}] * 6, override_system=1)
    assert (ring.leds[5].red, ring.override_system) == (255, True)


def test_a_place_with_no_yaw_is_faced_as_it_lies_from_the_robot():
    door, room = filled(PoseArray, poses=["door", 101]).poses
    assert door.orientation.z == pytest.approx(math.sin(math.pi / 4))
    assert (room.position.x, room.orientation.z) == (2, 1)


@pytest.mark.parametrize(
    ("kind", "values", "words"),
    [
        (Int8, {"data": 128}, "a whole number from -128 to 127"),
        (Int8, {"data": 1.5}, "a whole number"),
        (Float32, {"data": 1e39}, "a number"),
        (Float32, {"data": "far"}, "a number"),
        (LightringLeds, {"leds": [{}]}, "a list of 6"),
        (NavigateToPose.Goal, {"pose": {"header": 3}}, "'pose.header' takes the fields of"),
        (NavigateToPose.Goal, {"behavior_tree": None}, "takes text"),
    ],
)
def test_a_value_that_does_not_fit_its_field_is_refused(kind, values, words):
    with pytest.raises(InputError, match=words):
        filled(kind, **values)


@pytest.mark.parametrize("rest", [0.0, 1.0])
def test_a_flip_that_is_undone_within_a_cycle_is_shown_for_one(rest):
    inbox = Inbox()
    inbox.put("button", rest)
    inbox.take()
    news = [inbox.put("button", value) for value in (rest, 1 - rest, rest, rest)]
    assert news == [False, True, False, False]
    assert [inbox.take() for _ in range(3)] == [{"button": 1 - rest}, {"button": rest}, {}]
