import math

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from heed.emotion.fear_lookout import Lookout
from heed.geometry import Pose, Velocity
from heed.perception.perception import Perception
from heed.perception.percepts import Sweep
from heed.readings import Odometry, Readings, Scan
from heed.robot import load_robot
from heed.settings.perception import PerceptionSettings
from heed.site import Briefing


def readings(bag):
    with AnyReader([bag], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
        links = [link for link in reader.connections if link.topic in ("/scan", "/odom")]
        for link, arrival, data in reader.messages(links):
            m = reader.deserialize(data, link.msgtype)
            stamp = m.header.stamp.sec + m.header.stamp.nanosec / 1e9
            if link.topic == "/scan":
                scan = Scan(
                    stamp, m.angle_min, m.angle_increment, m.range_min, m.range_max, m.ranges
                )
                yield arrival / 1e9, Readings(scan=scan)
            else:
                at, facing, twist = m.pose.pose.position, m.pose.pose.orientation, m.twist.twist
                pose = Pose(at.x, at.y, 2 * math.atan2(facing.z, facing.w))
                velocity = Velocity(twist.linear.x, twist.angular.z)
                yield arrival / 1e9, Readings(odometry=Odometry(stamp, pose, velocity))


def sweeps(bag):
    briefing = Briefing(load_robot("burger"), None, None, {}, 1, {}, "4x4_50", {})
    perception = Perception(briefing, PerceptionSettings())
    for now, reading in readings(bag):
        if (percepts := perception.step(now, reading, {})) and percepts.sweep:
            yield now, percepts.sweep


def test_a_thing_that_flickers_neither_startles_nor_keeps_a_fear_alive():
    lookout, rays = Lookout(), np.exp(1j * np.radians(np.arange(360)))
    for look in range(20):
        ranges = np.where((np.arange(360) < 15) & (look % 4 > 1), 1.0, 3.0)
        hits = (ranges * rays).view(float).reshape(-1, 2)
        assert lookout.look(0.4 * look, Sweep(Pose(), (0, 0), hits, hits[:0])) is None
        assert lookout.is_calm(0.4 * look)


@pytest.mark.parametrize("bag", ["tb3_gazebo_01", "tb3_real_02_cmd_spike", "tb3_real_06"])
def test_the_noise_of_a_recorded_drive_does_not_startle(field_data, bag):
    lookout = Lookout()
    glimpses = [lookout.look(now, sweep) for now, sweep in sweeps(field_data / "bags" / bag)]
    assert len(glimpses) > 50
    assert not any(glimpses)
