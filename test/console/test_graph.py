"""The graph of working memory, alone in a browser, on made-up frames shaped like fetches."""

from itertools import combinations
from pathlib import Path

import pytest

import heed.pages

STATIC = Path(heed.pages.__file__).parent / "static"
SITE = "http://127.0.0.1"
"""Every request to it is answered from the files, so none leaves the browser."""
HOST = """<!doctype html><meta charset="utf-8">
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="console/graph.css">
<div id="graph" style="width: 560px; height: 480px; background: var(--card)"></div>
<script type="module">
  import { History } from "./history.js";
  import { GraphView } from "./console/graph.js";
  Object.assign(window, { picks: [], keys: [], labels: [] });
  window.view = new GraphView(document.getElementById("graph"), { history: new History() });
  view.addEventListener("pick", (event) => picks.push(event.detail.node));
  addEventListener("keydown", (event) => keys.push(event.key));

  // Note the box of each text in the last drawing, on the screen.
  const { fillText, transform } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    transform(...matrix) {
      labels = [];
      transform.apply(this, matrix);
    },
    fillText(text, x, y) {
      const [size, { a, e, f }] = [this.measureText(text), this.getTransform()];
      const across = [x - size.actualBoundingBoxLeft, x + size.actualBoundingBoxRight];
      const down = [y - size.actualBoundingBoxAscent, y + size.actualBoundingBoxDescent];
      const pixels = a * parseFloat(this.font.match(/[\\d.]+px/));
      labels.push({ text, pixels, x: across.map((v) => a * v + e), y: down.map((v) => a * v + f) });
      fillText.call(this, text, x, y);
    },
  });
</script>"""
WHEELS = ["forward", "turn"]
NEAR = [("stimuli", "nearness(X)", 0.3), ("stimuli", "comes_next(X)", 0.5)]
FETCH = {
    "fetch(X)": ([], [], ["+take(X)", "stand_by", "goto(home)", "drop(X)"]),
    "take(X)": ([], [], ["+reach(X)", "pick(X)", "stand_by", "await_room"]),
    "goto(home)": ([], [], ["drive(home)", "avoid_obstacles"]),
    "drop(X)": (WHEELS, [], []),
    "reach(X)": ([], NEAR, ["search(X)", "+approach(X)", "+avoid_obstacles"]),
    "pick(X)": (WHEELS, NEAR, []),
    "await_room": ([], [], ["stand_by", "no_room"]),
    "drive(home)": (WHEELS, [], []),
    "search(X)": (WHEELS, [], []),
    "approach(X)": (WHEELS, [], []),
    "avoid_obstacles": (WHEELS, [("inhibitors", "clear_way", 1.0)], []),
    "stand_by": ([], [], []),
    "no_room": ([], [], []),
}
"""Each schema's claims, inputs and steps, of which those with a + are open."""


def fetching(things, winner=0, taught=1.0):
    """Return a frame in which one thing is approached, and its task's weight has been taught."""
    nodes = {"alive": {"claims": [], "inputs": []}}
    steps = {("alive", f"fetch({thing})"): True for thing in things}
    for schema, (claims, inputs, children) in FETCH.items():
        for thing in things:
            name = schema.replace("X", thing)
            inputs_here = [
                {"kind": kind, "signal": signal.replace("X", thing), "weight": w, "written": w}
                for kind, signal, w in inputs
            ]
            nodes[name] = {"claims": claims, "inputs": inputs_here}
            steps |= {(name, c.lstrip("+").replace("X", thing)): c[0] == "+" for c in children}
    index = {name: i for i, name in enumerate(nodes)}
    released = {"alive"} | {child for (_, child), is_open in steps.items() if is_open}
    edges = [
        {
            "parent": index[parent],
            "child": index[child],
            "weight": taught if child == f"fetch({things[winner]})" else 1.0,
            "written": 1.0,
            "when": None if is_open else "holding(it)",
        }
        for (parent, child), is_open in steps.items()
    ]
    return {
        "graph": {"nodes": [{"name": n, **about} for n, about in nodes.items()], "edges": edges},
        "activations": [(n in released) * (1 + 0.6 * (f"({things[winner]})" in n)) for n in nodes],
        "rates": [(name in released) * 12.5 for name in nodes],
        "open": list(steps.values()),
        "winners": dict.fromkeys(WHEELS, f"approach({things[winner]})"),
        "signals": {"clear_way": 1.0} | {s: 0.5 for t in things for s in [f"nearness({t})"]},
    }


def cups(count):
    return [f"cup{i}" for i in range(count)]


@pytest.fixture
def graph(page):
    def answer(route):
        if name := route.request.url.removeprefix(f"{SITE}/"):
            route.fulfill(path=STATIC / name)
        else:
            route.fulfill(body=HOST, content_type="text/html")

    page.route(f"{SITE}/**", answer)
    page.set_viewport_size({"width": 560, "height": 480})
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{SITE}/")
    return page


def show(page, frame):
    """Show a frame, if there is one, and return the labels as soon as they are drawn."""
    script = """async (frame) => {
      if (frame) view.show(frame);
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      return labels;
    }"""
    return page.evaluate(script, frame)


def drawn(page):
    return show(page, None)


def texts(labels):
    return [label["text"] for label in labels]


def node(page, name):
    return page.locator(f'[aria-label^="{name}, "]')


def overlapping(labels):
    return [
        (a["text"], b["text"])
        for a, b in combinations(labels, 2)
        if all(a[axis][0] < b[axis][1] and b[axis][0] < a[axis][1] for axis in "yx")
    ]


def test_a_click_or_enter_picks_a_node_and_the_arrows_go_no_further_than_the_graph(graph):
    show(graph, fetching(["red", "blue"]))
    graph.get_by_role("button", name="approach(red), holds wheels").click()
    for key in ["ArrowLeft", "Enter", "ArrowLeft", "ArrowLeft", "ArrowDown", "Enter"]:
        graph.keyboard.press(key)
    assert graph.evaluate("picks") == ["approach(red)", "reach(red)", "fetch(blue)"]
    assert graph.evaluate("[view.selected, keys]") == ["fetch(blue)", ["Enter", "Enter"]]


def test_a_drag_pans_and_picks_nothing_and_fit_goes_back(graph):
    show(graph, fetching(["red"]))
    before = node(graph, "take(red)").bounding_box()
    graph.mouse.move(before["x"] + 9, before["y"] + 9)
    graph.mouse.down()
    graph.mouse.move(before["x"] + 69, before["y"] + 9, steps=2)
    graph.mouse.up()
    drawn(graph)
    assert node(graph, "take(red)").bounding_box()["x"] == pytest.approx(before["x"] + 60, abs=1)
    assert graph.evaluate("picks") == []
    graph.get_by_role("button", name="Fit the graph").click()
    drawn(graph)
    assert node(graph, "take(red)").bounding_box() == before


def test_nothing_moves_when_the_winner_or_a_weight_changes_and_teaching_is_marked(graph):
    places = "[...document.querySelectorAll('.targets button')].map((b) => b.style.cssText)"
    assert not any("▲" in text for text in texts(show(graph, fetching(["red", "blue"]))))
    before = graph.evaluate(places)
    assert "▲1.75" in texts(show(graph, fetching(["red", "blue"], winner=1, taught=1.75)))
    assert graph.evaluate(places) == before


def test_a_long_name_is_cut_and_is_whole_and_text_in_its_tip_with_the_condition(graph):
    name = "<img src=x> on the shelf by the door"
    labels = show(graph, fetching([name]))
    assert overlapping(labels) == []
    node(graph, f"drop({name})").hover()
    drawn(graph)
    tip = graph.get_by_role("tooltip").inner_text()
    assert f"drop({name}) dormant" in tip
    assert "when holding(it)" in tip


def test_two_hundred_nodes_fold_behind_counts_that_open_and_follow_the_winner(graph):
    labels = show(graph, fetching(cups(25), winner=20))
    assert "approach(cup20)" in texts(labels)
    assert min(label["pixels"] for label in labels) >= 8
    assert overlapping(labels) == []
    assert node(graph, "take(cup21)").count() == 0
    graph.get_by_role("button", name="more under fetch(cup21)").click()
    assert "take(cup21)" in texts(drawn(graph))
    graph.get_by_role("button", name="Fold fetch(cup21)").click()
    assert "take(cup21)" not in texts(drawn(graph))
    assert "approach(cup3)" in texts(show(graph, fetching(cups(25), winner=3)))


def test_no_labels_overlap_when_two_hundred_nodes_are_unfolded(graph):
    graph.evaluate("document.getElementById('graph').style.height = '5000px'")
    frame = fetching(cups(28))
    show(graph, frame)
    graph.get_by_role("button", name="Unfold all 203").click()
    labels = drawn(graph)
    assert {each["name"] for each in frame["graph"]["nodes"]} <= set(texts(labels))
    assert overlapping(labels) == []


def test_two_thousand_nodes_unfold_with_the_winner_in_view(graph):
    show(graph, fetching(cups(285), winner=200))
    graph.get_by_text("Unfold all 2002").click()
    assert any(text.endswith("cup200)") for text in texts(drawn(graph)))
    assert 0 < node(graph, "approach(cup200)").bounding_box()["y"] < 480


def test_two_fingers_zoom(graph):
    show(graph, fetching(["red"]))
    before = node(graph, "take(red)").bounding_box()["width"]
    screen = graph.context.new_cdp_session(graph)
    for kind, xs in [("touchStart", [200, 300]), ("touchMove", [200, 400]), ("touchEnd", [])]:
        points = [{"x": x, "y": 240, "id": i} for i, x in enumerate(xs)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    drawn(graph)
    assert node(graph, "take(red)").bounding_box()["width"] == pytest.approx(2 * before, rel=0.02)


def test_a_taught_weight_counts_up_to_its_new_value(graph):
    show(graph, fetching(["red"]))
    graph.emulate_media(reduced_motion="no-preference")
    (tag,) = [text for text in texts(show(graph, fetching(["red"], taught=3))) if "▲" in text]
    assert 1 < float(tag[1:]) < 3
    graph.wait_for_function("labels.some((label) => label.text === '▲3')")
