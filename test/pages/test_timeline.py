import base64
import io
import json
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from heed.geometry import Pose, Velocity
from heed.maps import Map
from heed.pages import spans
from heed.pages.backdrop import LONGEST_SIDE, WALL, Hits, map_backdrop
from heed.pages.path import MOST_POSES, Path
from heed.pages.spans import Spans
from heed.pages.timeline import SENT, Timeline
from heed.perception.percepts import Sweep
from heed.scene import Scene
from scenes import CYCLE, scene


def fed(scenes):
    timeline = Timeline()
    for each in scenes:
        timeline.add(each)
    return timeline


def lanes(timeline):
    data = json.loads(json.dumps(timeline.data(), allow_nan=False))
    return {lane["key"]: {row["name"]: row for row in lane["rows"]} for lane in data["lanes"]}


def opacity_at(backdrop, x, y):
    image = Image.open(io.BytesIO(base64.b64decode(backdrop["image"].partition(",")[2])))
    column = (x - backdrop["x"]) / backdrop["width"] * image.width
    row = (1 - (y - backdrop["y"]) / backdrop["height"]) * image.height
    return image.convert("RGBA").getpixel((int(column), int(row)))[3]


def test_one_cycle_keeps_its_time_in_an_hour():
    odd = scene(1234.55, "swerve", guard="obstacle", command=Velocity(0.2, 94.0))
    scenes = [odd, scene(1234.6), *(scene(time / 2) for time in range(7200))]
    found = lanes(fed(sorted(scenes, key=lambda each: each.time)))
    for row in found["guard"]["obstacle"], found["wheels"]["swerve"]:
        assert (row["times"], row["stops"]) == ([1234.55], [1234.6])
    assert max(found["turn"][SENT]["high"]) == 94


def test_lanes_and_rows_with_nothing_in_them_are_left_out():
    signals = {"need.energy": 0.4, "need.link": 0.0, "emotion.fear": 0.0, "door": 1.0}
    found = lanes(fed([scene(0.0, signals=signals), scene(CYCLE, signals=signals)]))
    assert list(found) == ["wheels", "activation", "forward", "turn", "need"]
    assert list(found["need"]) == ["energy"]
    assert lanes(Timeline()) == {}


def test_nothing_is_claimed_of_a_silence():
    found = lanes(fed(scene(time) for time in (0.0, 0.05, 9.0, 9.05)))
    assert found["wheels"]["cruise"]["stops"] == [0.1, 9.05]
    assert found["forward"][SENT]["high"] == [0.2, None, 0.2]


def test_numbers_that_are_not_finite_do_no_harm():
    wild = Scene(0.0, pose=Pose(math.nan, 0, 0), command=Velocity(math.inf, math.nan))
    assert lanes(fed([wild]))["forward"][SENT]["high"][0] > 1e29


def test_thousands_of_names_over_ten_hours_take_the_memory_of_a_few_over_six_minutes():
    def memory(scenes):
        tracemalloc.start()
        timeline = fed(scenes)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return held, timeline

    short, _ = memory(scene(time / 2) for time in range(720))
    long, timeline = memory(
        scene(6.0 * i, f"goto({i})", {f"need.n{i}": 1.0}, guard=f"why {i}") for i in range(6000)
    )
    assert long < 1.2 * short
    assert lanes(timeline)["wheels"][spans.OTHERS]["stops"][-1] == timeline.end
    assert {lane["key"] for lane in timeline.data()["lanes"] if lane.get("crowded")} == {
        "activation",
        "need",
    }


@given(st.lists(st.sets(st.sampled_from("abc")), min_size=1, max_size=300))
def test_crowded_spans_still_cover_every_moment_that_a_name_held(holders):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spans, "MOST_SPANS", 12)
        lane = Spans()
        for time, names in enumerate(holders):
            lane.hold(time, names)
    found = lane.lane(0)["rows"]
    rows = {row["name"]: list(zip(row["times"], row["stops"], strict=True)) for row in found}
    assert all(row["total"] == sum(row["name"] in it for it in holders[:-1]) for row in found)
    assert sum(map(len, rows.values())) <= 12
    for time, names in enumerate(holders):
        assert all(any(start <= time <= stop for start, stop in rows[name]) for name in names)
    assert all(name in holders[int(start)] for name in rows for start, _ in rows[name])


def test_a_long_path_is_thinned_evenly_and_keeps_its_ends():
    path, count = Path(), 3 * MOST_POSES
    for i in range(count):
        path.add(i / 10, Pose(i, 0, 0))
    x = path.row(0)["x"]
    assert (x[0], x[-1]) == (0, count - 1)
    assert 0 < np.diff(x).min() <= np.diff(x).max() <= 4


def test_hits_stay_in_place_as_the_robot_outgrows_their_grid():
    hits, seen = Hits(), np.array([[1.0, 0.5], [62.0, 0.0]])
    for x in (100.0, 300.0):
        hits.add(x, Sweep(Pose(x, -50.0, math.pi / 2), (0, 0), seen, seen[:0]))
    backdrop = hits.backdrop()
    assert opacity_at(backdrop, 99.5, -49) == opacity_at(backdrop, 299.5, -49) > 0
    assert opacity_at(backdrop, 200, -49) == 0
    assert backdrop["height"] < 1


def test_a_thin_wall_survives_on_a_map_too_large_to_show_whole():
    occupied = np.zeros((101, 3 * LONGEST_SIDE), bool)
    occupied[70, 1001] = True
    backdrop = map_backdrop(Map(~occupied, occupied, 0.1, (-5.0, 2.0)))
    assert opacity_at(backdrop, 95.15, 9.05) == WALL > opacity_at(backdrop, 95.15, 5.05)


def test_a_span_never_starts_before_its_first_cycle():
    found = lanes(fed([scene(0.95), scene(1.0004, "swerve"), scene(1.05)]))
    assert found["wheels"]["swerve"]["times"] == [1.001]
