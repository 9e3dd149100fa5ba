"""The doctor's judgement, on a healthy robot that each test spoils in one way."""

from dataclasses import replace

import pytest

from heed.ros.diagnosis import diagnose
from heed.ros.symptoms import ODOMETRY, SCAN, TF, TWISTS, Endpoint, Graph, Heard, Symptoms

STAMPED, UNSTAMPED = TWISTS
HEED = ("/perception", "/executive", "/guard")


def sends(node, topic, kind="any", **qos):
    return Endpoint(topic, node, kind, True, **qos)


def takes(node, topic, kind="any", **qos):
    return Endpoint(topic, node, kind, False, **qos)


ENDPOINTS = [
    sends("/lidar", "/scan", SCAN),
    sends("/base", "/odom", ODOMETRY, reliable=True),
    sends("/base", "/battery_state", "sensor_msgs/msg/BatteryState"),
    sends("/base", "/tf", TF, reliable=True),
    takes("/base", "/cmd_vel", STAMPED, reliable=True),
    sends("/guard", "/cmd_vel", STAMPED, reliable=True),
    sends("/guard_standby", "/cmd_vel", STAMPED, reliable=True),
    takes("/guard", "/scan", SCAN),
    takes("/guard", "/odom", ODOMETRY),
    takes("/perception", "/scan", SCAN),
    takes("/perception", "/tf", TF),
    takes("/perception", "/battery_state", "sensor_msgs/msg/BatteryState"),
]
HEARD = {
    "scan": Heard(0.1, frame="base_scan"),
    "odom": Heard(0.0, frame="odom"),
    **dict.fromkeys(("heed/percepts", "heed/cmd_vel", "heed/guard_state"), Heard(0.0)),
    "battery_state": Heard(5.0),
}
CLOCK = sends("/gazebo", "/clock")


def wrong(*more, without=lambda end: False, nodes=HEED, heard=(), namespace="/", **facts):
    """Return what is found wrong, as 'level: message remedy' by subject."""
    graph = Graph(namespace, nodes, [end for end in ENDPOINTS if not without(end)] + list(more))
    heard = {part: news for part, news in (HEARD | dict(heard)).items() if news}
    well = Symptoms(graph, heard, watched=6.0, joined=frozenset({"map", "base_scan"}))
    findings = [f for f in diagnose(replace(well, **facts)) if f.level != "ok"]
    assert all(finding.remedy for finding in findings)
    return {f.subject: f"{f.level}: {f.message} {f.remedy}" for f in findings}


def only(found, subject):
    assert list(found) == [subject]
    return found[subject]


def following(*nodes):
    return [takes(node, "/clock") for node in nodes]


def test_healthy_robots_raise_no_alarm():
    assert wrong() == {}
    assert wrong(joined=frozenset()) == {}, "without a map, odometry will do"
    assert wrong(heard={"battery_state": None}) == {}, "a TurtleBot 4 reports it rarely"
    assert wrong(CLOCK, *following(*HEED), heard={"odom": Heard(0, -1e9)}) == {}


@pytest.mark.parametrize("name", ["motivation", "emotion"])
def test_a_node_that_may_be_off_is_missed_only_once_the_executive_has_lost_it(name):
    running = (*HEED, f"/{name}")
    assert wrong(nodes=running) == {}
    assert f"warning: the {name} node is silent" in only(wrong(silent={name}), name)
    assert "2 nodes" in only(wrong(nodes=(*running, f"/{name}")), name)
    assert f"but not on /{name}" in only(wrong(CLOCK, *following(*HEED), nodes=running), "clocks")


@pytest.mark.parametrize("scan", [None, Heard(3.0)])
def test_a_silent_lidar_is_named_with_its_publisher(scan):
    assert "error: /scan is silent: nothing from /lidar" in only(
        wrong(heard={"scan": scan}), "scan"
    )


def test_silent_odometry_is_not_blamed_on_the_nodes_that_wait_for_it():
    only(wrong(heard=dict.fromkeys(("odom", "heed/percepts", "heed/cmd_vel"))), "odom")


def test_a_lidar_under_another_name_or_namespace_is_pointed_out():
    for topic, remedy in (("/laser", "remap scan"), ("/tb1/scan", "namespace:=/tb1")):
        found = wrong(sends("/lidar", topic, SCAN), without=lambda end: end.node == "/lidar")
        assert remedy in only(found, "scan")


def test_remapped_topics_are_followed():
    moved = [end._replace(topic=f"/x{end.topic}") for end in ENDPOINTS]
    assert wrong(*moved, without=lambda end: True) == {}


def test_a_camera_without_a_driver_is_only_a_warning():
    info = takes("/perception", "/camera/camera_info", "sensor_msgs/msg/CameraInfo")
    image = takes("/perception", "/camera/image_raw", "sensor_msgs/msg/Image")
    assert "warning: /camera/image_raw is silent" in only(wrong(info, image), "camera_info")


def test_a_missing_a_hung_and_a_doubled_node_are_told_apart():
    silent = {"heed/cmd_vel": None}
    assert "not running" in only(wrong(nodes=HEED[::2], heard=silent), "executive")
    assert "hangs" in only(wrong(heard=silent), "executive")
    assert "2 nodes" in only(wrong(nodes=(*HEED, "/guard")), "guard")


def test_an_emergency_stop_is_named_with_its_release():
    assert "heed estop --release" in only(wrong(stopped=True), "guard")


def test_a_lost_joypad_is_named_with_the_way_to_go_on():
    assert "heed hand-back" in only(wrong(overridden=True, reason="no command"), "guard")
    assert not wrong(overridden=True)


def test_a_base_of_the_other_type_is_told_which_argument_to_set():
    base = takes("/base", "/cmd_vel", UNSTAMPED)
    found = wrong(base, without=lambda end: end.node == "/base" and not end.publishes)
    assert "error: type mismatch" in only(found, "/cmd_vel with /base")
    assert "stamped:=false" in found["/cmd_vel with /base"]


@pytest.mark.parametrize(("policy", "word"), [("reliable", "best-effort"), ("latched", "volatile")])
def test_a_publisher_that_offers_too_little_is_a_qos_mismatch(policy, word):
    ends = sends("/arm", "/heed/outcomes"), takes("/executive", "/heed/outcomes", **{policy: True})
    assert f"error: QoS mismatch: /arm is {word}" in only(wrong(*ends), "/heed/outcomes with /arm")
    assert wrong(*ends, takes("/executive", "/heed/outcomes")) == {}, "a second subscription hears"


def test_mismatches_between_strangers_are_not_heeds_business():
    assert wrong(takes("/rviz", "/scan", SCAN, reliable=True)) == {}


def test_a_second_publisher_on_cmd_vel_is_named():
    found = wrong(sends("/docking_server", "/cmd_vel", STAMPED, reliable=True))
    assert "also published by /docking_server" in only(found, "cmd_vel")


def test_a_recorder_is_not_taken_for_a_base():
    recorder = takes("/rosbag2_recorder", "/cmd_vel", STAMPED)
    found = wrong(recorder, without=lambda end: end.node == "/base" and not end.publishes)
    assert "no base" in only(found, "cmd_vel")


def test_no_localisation_is_traced_to_its_cause():
    waiting = {"heard": dict.fromkeys(("heed/percepts", "heed/cmd_vel"))}
    assert "error: no localisation" in only(
        wrong(joined=frozenset({"base_scan"}), **waiting), "localisation"
    )
    assert "'base_scan' is missing" in only(wrong(joined=frozenset(), **waiting), "localisation")
    found = wrong(
        sends("/base", "/tb1/tf", TF),
        without=lambda end: end.topic == "/tf" and end.publishes,
        joined=frozenset(),
        **waiting,
    )
    assert "tf:=namespaced" in only(found, "localisation")


def test_clocks_that_disagree_are_named_with_the_gap():
    assert "/odom are 10.0 s behind" in only(wrong(heard={"odom": Heard(0, -10.0)}), "clocks")
    assert wrong(heard={"odom": Heard(0, -0.3)}) == {}


def test_sim_time_on_one_side_only_is_named():
    simulated = {"odom": Heard(0, -1e9)}
    assert "use_sim_time:=true" in only(wrong(CLOCK, heard=simulated), "clocks")
    assert "nobody publishes /clock" in only(wrong(*following(*HEED)), "clocks")
    found = wrong(CLOCK, *following(*HEED), nodes=(*HEED, "/amcl"))
    assert "but not on /amcl" in only(found, "clocks")


def test_a_paused_simulator_is_one_finding():
    heard = dict.fromkeys(HEARD) | {"heed/guard_state": Heard(0, frozen=True)}
    assert "stands still" in only(wrong(CLOCK, *following(*HEED), heard=heard), "clocks")


def test_an_empty_namespace_points_to_the_robot_or_to_the_domain():
    assert "--namespace /," in only(wrong(namespace="/tb2"), "namespace")
    assert "ROS_DOMAIN_ID" in only(wrong(nodes=(), without=lambda end: True), "namespace")


def test_unheard_teammates_and_ignored_bulletins_are_named():
    assert wrong(teammates={"bo": True}) == {}
    found = wrong(teammates={"bo": True, "cy": False})
    assert only(found, "team").startswith("warning: nothing is heard from cy ")
    found = wrong(teammates={"bo": True}, complaints=["two robots are called 'bo'"])
    assert "two robots are called 'bo'" in only(found, "bulletins")
