"""The report, in a real browser."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from heed.bags.findings import Findings
from heed.bags.partings import Parting
from heed.bags.reading.figures import Gap
from heed.bags.replay import Replay
from heed.bags.summary import Summary
from heed.emotion.mood import Mood
from heed.maps import Map
from heed.pages.curves import BINS
from heed.pages.report import write_report
from heed.pages.standalone import STATIC
from heed.pages.timeline import LANES, Timeline
from scenes import CYCLE, scene

HOSTILE = "</script><img src=//example.invalid/x onerror=alert(1)><!-- $data \u202e"
SUMMARY = Summary(
    bag="run",
    mode="exact",
    what_if=False,
    duration=0.0,
    scans=600,
    distance=12.5,
    min_range=0.31,
    agreement=1.0,
    shadow_agreement=None,
    decisions=1200,
    dropped=0,
    unreplayable=0,
    noise=None,
    partings=(),
    unlisted=0,
    gaps=(),
    findings=Findings(),
    warnings=(),
)
INKED = """canvas => {
    const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const columns = [...data.keys()].filter(i => i % 4 == 3 && data[i] > 200);
    return [...new Set(columns.map(i => (i >> 2) % width))].map(x => x / width);
}"""


def written(path, scenes, floor=None, **summary):
    timeline = Timeline()
    for each in scenes:
        timeline.add(each)
    write_report(path, timeline, replace(SUMMARY, **{"duration": timeline.end} | summary), floor)
    return path


@pytest.fixture
def show(page, tmp_path):
    def show(scenes, **summary):
        page.goto(written(tmp_path / "report.html", scenes, **summary).as_uri())
        expect(page.locator("body")).to_have_attribute("aria-busy", "false")
        page.evaluate("new Promise(requestAnimationFrame)")

    return show


def half_minute():
    """Half a circle, from (0, −2) by (2, 0) to (0, 2). The winner changes halfway."""
    for cycle in range(601):
        time = cycle * CYCLE
        yield scene(time, "out" if time < 15 else "back", {"need.energy": time / 30})


def row(page, lane, name):
    return page.locator(f'[data-lane="{lane}"] .row').filter(has=page.get_by_title(name))


def cursor(page):
    return float(page.get_by_role("slider").get_attribute("aria-valuenow"))


def test_one_cursor_links_the_timeline_the_values_and_the_map(page, show):
    show(half_minute())
    axis = page.get_by_role("slider")
    axis.click(position={"x": 0.75 * axis.bounding_box()["width"], "y": 5})
    expect(row(page, "need", "energy").locator(".value")).to_have_text("0.75")
    expect(page.locator("#told")).to_contain_text("back")
    expect(page.locator("#told code")).to_contain_text("heed explain run --at 22.")

    robot = page.get_by_role("img")
    was = np.mean(robot.evaluate(INKED))
    box = robot.bounding_box()
    scale = page.locator(".scale")
    metre = scale.bounding_box()["width"] / float(scale.inner_text().split()[0])
    robot.click(position={"x": box["width"] / 2 + metre, "y": box["height"] / 2})
    assert cursor(page) == pytest.approx(15, abs=0.2)
    moved = (np.mean(robot.evaluate(INKED)) - was) * box["width"] / metre
    assert moved == pytest.approx(2 - 2**0.5, abs=0.1)


def test_the_keyboard_steps_seeks_and_zooms(page, show):
    show(half_minute())
    axis = page.get_by_role("slider")
    axis.press(".")
    assert cursor(page) == 15
    for _ in range(3):
        axis.press("+")
    expect(axis.locator("span").first).not_to_have_text("0 s")
    axis.press("ArrowLeft")
    assert cursor(page) == 14.95
    expect(page.locator(".holds")).to_have_text(["out15.0 s"])
    axis.press("End")
    expect(page.locator(".holds")).to_have_text(["back15.0 s"])
    expect(page.locator(".needle")).to_be_visible()


def test_one_cycle_can_be_seen_and_clicked_in_an_hour(page, show):
    odd = [scene(2700.05, "swerve", guard="obstacle"), scene(2700.1)]
    show(sorted([*odd, *(scene(float(t)) for t in range(3601))], key=lambda each: each.time))
    for lane, name in (("wheels", "swerve"), ("guard", "obstacle")):
        canvas = row(page, lane, name).locator("canvas")
        assert canvas.evaluate(INKED) == pytest.approx([0.75, 0.75], abs=0.005)
    canvas.click(position={"x": 0.75 * canvas.bounding_box()["width"] + 3, "y": 8})
    assert cursor(page) == 2700.05
    expect(page.locator("#told")).to_contain_text("swerve")


def test_a_what_if_says_so_and_leads_to_its_partings(page, show):
    partings = tuple(Parting(t, t + 1, ("forward",), "out", "back") for t in (15.0, 20.0))
    show(half_minute(), what_if=True, agreement=0.99999, partings=partings)
    expect(page.locator("#kind")).to_contain_text("What if")
    expect(page.locator("#verdict")).to_contain_text("still follow the recorded path")
    expect(page.locator("#figures")).to_contain_text("99.9 %")
    expect(page.locator("#told code")).to_have_count(0)
    page.get_by_role("button", name="20.00 s").click()
    assert cursor(page) == 20


def test_hostile_names_are_shown_as_text(page, show):
    mood, signals = Mood(HOSTILE, HOSTILE), {f"need.{HOSTILE[:20]}": 1.0}
    show(
        [scene(i * CYCLE, HOSTILE, signals, guard="__proto__", mood=mood) for i in range(9)],
        bag=HOSTILE.replace("/", ""),
        warnings=(HOSTILE,),
        gaps=(Gap(HOSTILE, 0.0, 0.2),),
        partings=(Parting(0.0, 0.1, (HOSTILE,), HOSTILE, HOSTILE),),
    )
    for place in ("#warnings", "#told", ".legend", "#parting-rows", '[data-lane="gaps"]'):
        assert HOSTILE in page.locator(place).text_content()
    assert page.locator("#told code").text_content().startswith("heed explain '<script>")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_many_winners_are_folded_until_asked_for(page, show):
    show(scene(i * CYCLE, f"goto({i // 10})") for i in range(300))
    rows = page.locator('[data-lane="wheels"] .row')
    expect(rows).to_have_count(9)
    rows.last.get_by_role("button").click()
    expect(rows).to_have_count(30)


def test_a_bag_with_no_cycles_still_has_a_report(page, show):
    show([], duration=5.0, mode="shadow", agreement=None, gaps=(Gap("/scan", 1.0, 5.0),))
    expect(page.locator("#kind")).to_contain_text("Shadow")
    expect(page.locator(".lane")).to_have_count(1)
    expect(page.locator("#place")).to_be_hidden()


def test_the_canvases_follow_the_theme(page, show):
    show([scene(i * CYCLE, takeover=True) for i in range(9)])
    canvas = row(page, "takeover", "a person").locator("canvas")
    red = "canvas => canvas.getContext('2d').getImageData(50, 9, 1, 1).data[0]"
    assert canvas.evaluate(red) < 60
    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert canvas.evaluate(red) > 200


def test_the_views_can_be_fed_bit_by_bit_as_modules(page):
    """They are served as files, as a live page would have them, and end up with the same past."""
    page.route("http://localhost/", lambda route: route.fulfill(content_type="text/html", body=""))
    page.route(
        "http://localhost/*.js",
        lambda route: route.fulfill(path=STATIC / route.request.url.rpartition("/")[2]),
    )
    page.goto("http://localhost/")
    timeline, chunks, since = Timeline(), [], 0.0
    for count, each in enumerate(half_minute()):
        timeline.add(replace(each, guard="obstacle" * (count > 400)))
        if count % 75 == 0:
            chunks.append(timeline.data(since))
            since = chunks[-1]["end"]
    by_bits, at_once = page.evaluate(
        """async (runs) => {
            const {History} = await import("./history.js");
            const {TimelineView} = await import("./timeline.js");
            return JSON.parse(runs).map((chunks) => {
                const [history, root] = [new History(), document.createElement("div")];
                const view = new TimelineView(root, history);
                chunks.forEach((chunk) => history.extend(chunk));
                return [0, 3.75, 14.9, 15, 22.5, 30].map((time) => {
                    view.cursor = time;
                    const held = [...root.querySelectorAll(".holds")].map((row) => row.textContent);
                    return [root.textContent, held, history.poseAt(time).x.toFixed(2)];
                });
            });
        }""",
        json.dumps([chunks, [timeline.data()]]),
    )
    assert by_bits == at_once
    assert at_once[-1][1] == ["back15.0 s", "obstacle9.9 s"]


def test_ten_hours_of_noise_on_a_large_map_stay_under_ten_megabytes(tmp_path):
    """Every curve there is room for changes in every bin, and the map does not compress."""
    rng = np.random.default_rng(0)
    nodes = [f"node({i})" for i in range(LANES["activation"].curves)]
    felt = [f"{key}.{i}" for key in ("need", "emotion") for i in range(LANES[key].curves)]

    def noise(names):
        return dict(zip(names, rng.random(len(names)).tolist(), strict=True))

    times = np.linspace(0, 38_000, BINS).tolist()
    scenes = (scene(t, nodes[int(t) % 7], noise(felt), noise(nodes)) for t in times)
    cells = rng.integers(3, size=(1984, 1984))
    floor = Map(cells == 0, cells == 1, 0.05, (-50.0, -50.0))
    assert written(tmp_path / "report.html", scenes, floor).stat().st_size < 10e6


def test_dragging_scrubs_the_strips_and_pans_a_zoomed_axis(page, show):
    def drag(target, start, stop):
        box = target.bounding_box()
        page.mouse.move(box["x"] + start * box["width"], box["y"] + 9)
        page.mouse.down()
        page.mouse.move(box["x"] + stop * box["width"], box["y"] + 9, steps=3)
        page.mouse.up()

    show(half_minute())
    strip = row(page, "need", "energy").locator("canvas")
    drag(strip, 0.1, 0.5)
    assert cursor(page) == pytest.approx(15, abs=0.1)
    page.get_by_role("button", name="Zoom in").click()
    drag(page.get_by_role("slider"), 0.6, 0.4)
    drag(strip, 0.5, 0.5)
    assert cursor(page) == pytest.approx(18, abs=0.1)


def test_a_real_bag_is_drawn_on_its_scans(page, tmp_path, field_data):
    replay, timeline = Replay(field_data / "bags" / "tb3_real_02_cmd_spike"), Timeline()
    for each in replay:
        timeline.add(each)
    write_report(tmp_path / "report.html", timeline, replay.summary, replay.floor)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#figures")).to_contain_text("7.28 m")
    expect(page.locator("#ground")).to_have_text("on what the lidar saw")
    page.get_by_role("button", name="speed limit").click()
    assert cursor(page) == pytest.approx(44.2, abs=0.15)
