import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from heed.geometry import Pose
from heed.perception.cameras import intrinsics_of, resized
from heed.perception.images import decode
from heed.perception.markers import MarkerReader
from heed.perception.vision import Vision
from heed.readings import Image
from heed.robot import load_robot
from heed.scenario import COLOURS
from heed.settings import Settings
from heed.sim.physics import Physics
from heed.site import Briefing, Site

ROBOT = load_robot("waffle_pi")
RED = np.full((2, 4, 3), (200, 30, 30), np.uint8)


def vision():
    briefing = Briefing(ROBOT, None, None, {}, 1, COLOURS, "4x4_50", {})
    return Vision(ROBOT.camera, briefing, Settings().perception)


def picture(top, bottom, left, right):
    pixels = np.full((480, 640, 3), 150, np.uint8)
    pixels[top:bottom, left:right] = RED[0, 0]
    return Image(0, "rgb8", pixels.ravel(), 640, 480, 1920)


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("rgb8", [[200, 30, 30] * 4] * 2),
        ("bgr8", [[30, 30, 200] * 4] * 2),
        ("rgba8", [[200, 30, 30, 255] * 4] * 2),
        ("bgra8", [[30, 30, 200, 255] * 4] * 2),
        ("nv12", [[85] * 4] * 2 + [[103, 203] * 2]),
        ("nv21", [[85] * 4] * 2 + [[203, 103] * 2]),
        *((name, [[85, 103, 85, 203] * 2] * 2) for name in ("yuyv", "yuv422_yuy2")),
        *((name, [[103, 85, 203, 85] * 2] * 2) for name in ("uyvy", "yuv422")),
    ],
)
@pytest.mark.parametrize("padding", [0, 5])
def test_every_encoding_gives_the_same_pixels(encoding, rows, padding):
    data = np.pad(np.array(rows, np.uint8), ((0, 0), (0, padding)))
    pixels = decode(Image(0, encoding, data.ravel(), 4, 2, data.shape[1]))
    assert np.abs(pixels.astype(int) - RED).max() <= 3


def test_an_nv21_image_of_middling_bytes_is_grey():
    pixels = decode(Image(0, "nv21", np.full(12, 128, np.uint8), 4, 2, 4))
    assert pixels.shape == (2, 4, 3)
    assert np.abs(pixels.astype(int) - 128).max() <= 3


@pytest.mark.parametrize("encoding", ["compressed", "rgb8", "bayer_rggb8"])
def test_an_unreadable_image_is_skipped_with_a_reason(encoding):
    eyes = vision()
    assert eyes.look(0, Image(0, encoding, RED.ravel(), 64, 48), Pose(), ["red"]) is None
    assert encoding in eyes.fault


def test_detectors_run_at_their_own_capped_rates():
    eyes, runs = vision(), []
    for now in np.arange(200) / 20:
        if due := eyes.due(now, {"red": 20, "blue": 1, "green": 0}):
            runs += eyes.look(now, picture(0, 0, 0, 0), Pose(), due).reach
    assert [runs.count(name) for name in ("red", "blue", "green")] == [50, 10, 0]
    assert eyes.due(0, {"red": 1}) == ["red"]


@pytest.mark.parametrize(
    "box", [(0, 280, 200, 300), (100, 150, 300, 350), (241, 270, 100, 500), (300, 480, 0, 640)]
)
def test_a_door_a_poster_a_skirting_board_and_a_carpet_are_not_objects(box):
    assert not vision().look(0, picture(*box), Pose(), ["red"]).sightings


@pytest.mark.parametrize("box", [(241, 294, 294, 312), (241, 294, 0, 30), (250, 480, 150, 490)])
def test_an_object_is_found_half_hidden_cut_off_or_very_near(box):
    assert len(vision().look(0, picture(*box), Pose(), ["red"]).sightings) == 1


@pytest.mark.parametrize("robot", ["waffle_pi", "waffle", "turtlebot4"])
@pytest.mark.parametrize(("kind", "detector"), [("colour: red", "red"), ("marker: 7", "marker 7")])
def test_a_simulated_object_within_a_view_is_found_within_its_error(write, robot, kind, detector):
    cv2.imwrite(str(write("hall.png", "")), np.full((120, 120), 254, np.uint8))
    keys = (
        "resolution: 0.1, origin: [-6, -6, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.2"
    )
    write("hall.yaml", f"{{image: hall.png, {keys}}}")
    text = (
        f"{{map: hall.yaml, robot: {robot}, tasks: wait, objects: {{box: {{at: [0, 0], {kind}}}}}}}"
    )
    site = Site.load(write("site.yaml", text))
    camera, mount = Physics(site, Settings().sim, 0).camera, site.robot.camera
    eyes = Vision(mount, site.briefing(), Settings().perception)
    view = eyes.look(0, camera.image(0, Pose(-1)), Pose(-1), [detector])
    low, high = (view.near, -view.fov / 2, 0), (view.reach[detector], view.fov / 2, math.tau)
    found = []
    for distance, bearing, yaw in np.random.default_rng(1).uniform(low, high, (60, 3)):
        box = Pose(mount.x, mount.y, bearing).then(Pose(distance, 0, yaw))
        body = box.inverse()
        sightings = eyes.look(0, camera.image(0, body), body, [detector]).sightings
        found.append(
            len(sightings) == 1 and math.hypot(*sightings[0].position) < sightings[0].error
        )
    assert np.mean(found) >= 0.95


@pytest.mark.parametrize(
    ("photo", "codes", "asked", "seen"),
    [
        ("aruco_robot_two_tags.png", "5x5_1000", [245, 246], [245, 246]),
        ("aruco_robot_403.jpg", "5x5_1000", [403], [403]),
        ("aruco_six_markers.jpg", "6x6_250", [7, 23, 203], [23, 203]),
        ("cat_no_face.png", "4x4_50", range(50), []),
    ],
)
def test_only_the_asked_markers_are_read_from_photos(field_data, photo, codes, asked, seen):
    pixels = decode(Image(0, "compressed", np.fromfile(field_data / "images" / photo, np.uint8)))
    lens = resized(intrinsics_of(ROBOT.camera), pixels.shape[1], pixels.shape[0])
    found = MarkerReader(codes, asked).find(pixels, lens)
    assert {side.detector for side in found} == {f"marker {marker}" for marker in seen}


def test_the_zeros_of_an_uncalibrated_camera_are_ignored():
    eyes = vision()
    eyes.calibrate(replace(intrinsics_of(ROBOT.camera), fx=0, fy=0, cx=0, cy=0))
    assert eyes.look(0, picture(0, 0, 0, 0), Pose(), ["red"]).fov == pytest.approx(1.085)
