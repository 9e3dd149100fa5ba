"""A bag in the browser."""

import subprocess
import sys

from playwright.sync_api import expect

from heed import Simulation

SHOWS = """(lines) => JSON.stringify(lines) ===
    JSON.stringify([...document.querySelectorAll("#why p")].map((line) => line.textContent))"""


def heed_explain(bag, time):
    command = [sys.executable, "-m", "heed", "explain", str(bag), "--at", str(time)]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return said.splitlines()[2:]


def test_scrubbing_a_bag_shows_each_times_winner_and_explanation(page, console, tmp_path):
    sim = Simulation.load("lesson", record=(bag := tmp_path / "bag"))
    frames = [sim.step() for _ in range(400)]
    sim.close()
    page.goto(console(bag))
    axis = page.get_by_role("slider", name="Time")
    expect(axis).to_have_attribute("aria-valuemax", "19.95", timeout=30_000)
    expect(page.get_by_role("button", name="Emergency stop")).to_be_hidden()

    box, seen = axis.bounding_box(), []
    page.mouse.move(box["x"] + box["width"] / 2, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.95, 0.1):
        page.mouse.move(box["x"] + share * box["width"], middle, steps=5)
        time = float(axis.get_attribute("aria-valuenow"))
        winner = [frame for frame in frames if frame.time <= time + 1e-6][-1].winners["forward"]
        lines = heed_explain(bag, time)
        expect(page.locator("#wheels")).to_contain_text(winner)
        page.wait_for_function(SHOWS, arg=lines)
        seen.append((winner, lines))
    winners, explanations = zip(*seen, strict=True)
    assert winners[0] != winners[1]
    assert explanations[0] != explanations[1]
