import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage

from heed import Executive
from heed.executive.effects import Outcome, Request
from heed.geometry import Pose, Velocity, wrap
from heed.messages import drivers, effects, sensors
from heed.messages.decisions import decision_message
from heed.messages.fields import read_stamp, read_values, stamp_message
from heed.messages.percepts import percepts_message, read_percepts
from heed.perception.percepts import Percepts, Sighting, Sweep, View
from heed.readings import Image, Intrinsics, Odometry, Scan
from heed.ros.messages.types import ROS


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


@given(st.floats(0, 2e9))
def test_a_stamp_keeps_its_time(seconds):
    assert read_stamp(sent(stamp_message(ROS, seconds))) == pytest.approx(
        seconds, rel=1e-15, abs=1e-9
    )


def test_a_scan_keeps_its_gaps():
    scan = Scan(1.5, -1.0, 0.5, 0.125, 3.5, np.array([0, math.nan, 1.25, math.inf]))
    back = sensors.read_scan(sent(drivers.scan_message(ROS, scan)))
    np.testing.assert_array_equal(back.ranges, scan.ranges)
    assert replace(back, ranges=None) == replace(scan, ranges=None)


@given(st.floats(-math.pi, math.pi))
def test_odometry_keeps_its_heading(yaw):
    odometry = Odometry(2.0, Pose(1, -2, yaw), Velocity(0.2, -1))
    back = sensors.read_odometry(sent(drivers.odometry_message(ROS, odometry)))
    assert (back.pose.position, back.velocity) == ((1, -2), (0.2, -1))
    assert wrap(back.pose.yaw - yaw) == pytest.approx(0, abs=1e-9)


def test_raw_and_compressed_images_keep_their_bytes():
    image = Image(3.0, "rgb8", np.arange(24, dtype=np.uint8), width=4, height=2, step=12)
    raw = sensors.read_image(sent(drivers.image_message(ROS, image)))
    packed = sensors.read_image(sent(CompressedImage(format="jpeg", data=bytes(range(24)))))
    assert replace(raw, data=None) == replace(image, data=None)
    assert packed.encoding == "compressed"
    assert raw.data.tolist() == packed.data.tolist() == list(range(24))


def test_a_lens_is_read_only_if_it_is_calibrated():
    lens = Intrinsics(640, 480, 500.0, 501.0, 320.0, 240.0, (0.1, -0.2, 0.0, 0.0, 0.0))
    assert sensors.read_intrinsics(sent(drivers.intrinsics_message(ROS, 0.0, lens))) == lens
    assert sensors.read_intrinsics(CameraInfo(width=640, height=480)) is None


def test_bare_percepts_stay_bare():
    percepts = Percepts(4.0, Pose(1, 2, 3), Pose(), Velocity(0, 1))
    assert read_percepts(sent(percepts_message(ROS, percepts))) == percepts


def test_full_percepts_survive_in_eight_bytes_a_point():
    hits = np.random.default_rng(0).uniform(-3, 3, (2, 360)).T
    sweep = Sweep(Pose(1, 2, 0.5), (-0.064, 0), hits, np.empty((0, 2)))
    view = View(Pose(1, 2, 0.5), 1.1, 0.2, {"red": 4}, (Sighting("marker 7", (3, 4), 0.1),))
    percepts = Percepts(4.0, Pose(), Pose(), Velocity(), sweep, view, 0.0, frozenset({"bump"}))
    message = percepts_message(ROS, percepts)
    back = read_percepts(sent(message))
    assert replace(back, sweep=None) == replace(percepts, sweep=None)
    assert (back.sweep.pose, back.sweep.origin) == (sweep.pose, sweep.origin)
    assert back.sweep.misses.shape == (0, 2)
    np.testing.assert_allclose(back.sweep.hits, hits, atol=1e-6)
    assert len(serialize_message(message)) < 360 * 8 + 400


def test_effects_keep_their_arguments():
    requests = [Request(2**61, "say", {"text": 'Grüß "dich"', "volume": 0.5})]
    outcome = Outcome(2**61, False, "out of reach")
    assert effects.read_requests(sent(effects.requests_message(ROS, requests, [7]))) == (
        requests,
        [7],
    )
    assert effects.read_outcome(sent(effects.outcome_message(ROS, outcome))) == outcome


def test_a_decision_shows_the_whole_cycle(write):
    executive = Executive.load(write("tasks.yaml", "signals: [door_open]"))
    executive.start("wait", weight=2)
    executive.start("say(hello)")
    decision = executive.step(1.0, {"door_open": 1.0})
    message = sent(decision_message(ROS, decision))
    assert dict(zip(message.resources, message.winners, strict=True)) == decision.winners
    assert read_values(message.activations)["wait"] == 2
    for field in ("values", "activations", "signals", "rates", "detectors"):
        assert read_values(getattr(message, field)) == dict(getattr(decision, field))
    assert [(e.parent, e.child, e.weight, e.open) for e in message.edges] == decision.edges
    assert [proposal.node for proposal in message.proposals] == list(decision.proposals)
    assert effects.read_requests(message.effects) == (list(decision.requests), [])

    answered = executive.step(1.1, outcomes=[Outcome(decision.requests[0].id, False, "hoarse")])
    ended = [*answered.ended, *executive.step(1.2).ended]
    (task,) = sent(decision_message(ROS, replace(answered, ended=ended))).ended
    assert (task.name, task.status) == ("say(hello)", "failed")
    assert "hoarse" in task.reason
