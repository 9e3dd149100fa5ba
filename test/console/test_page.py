import signal

import pytest
from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=document.title=1>"
RENAMING = f"""
    const parse = JSON.parse;
    JSON.parse = (text) => parse(text.replaceAll("search(red)", "{HOSTILE}")
                                     .replaceAll("fetch(red)", "fetch({HOSTILE})"));
"""
"""No task file can spell such a name, but a bag or another robot can send it."""
SLOW = 30_000
"""ms that the page may take on a busy machine."""


@pytest.fixture(autouse=True)
def _patience():
    expect.set_options(timeout=SLOW)
    yield
    expect.set_options(timeout=None)


def visit(page, url):
    page.goto(url)
    expect(page.locator("#tense")).to_contain_text("Live")
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def row(page, name):
    return page.locator("#tasks li", has=page.get_by_role("button", name=name, exact=True))


def shown_time(page):
    return float(page.get_by_role("timer").inner_text().removesuffix(" s"))


def test_a_task_is_refused_started_paused_reweighted_and_stopped(page, console):
    visit(page, console("demo"))
    page.keyboard.press("/")
    page.keyboard.type("fetch(b")
    expect(page.locator("#completions option")).to_have_attribute("value", "fetch(blue)")
    field = page.get_by_label("Task to start")
    field.fill("fetsh(blue)")
    field.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("Did you mean 'fetch")
    field.fill("explore")
    field.press("Enter")
    task = row(page, "explore")
    expect(task).to_have_class("running")
    expect(page.locator("#refusal")).to_be_empty()

    page.get_by_label("Pause explore").click()
    expect(task).to_contain_text("paused")
    page.get_by_label("Resume explore").click()
    expect(task).to_have_class("running")

    weight = page.get_by_label("Weight of explore")
    weight.fill("2.5")
    weight.press("Enter")
    expect(page.locator("#said")).to_contain_text("gave the weight 2.5 to explore")
    weight.fill("-1")
    weight.press("Enter")
    expect(weight).to_have_value("2.5")
    task.get_by_role("button", name="explore", exact=True).click()
    expect(page.locator("#why")).to_contain_text("explore = 2.5")

    page.get_by_label("Stop explore").click()
    expect(task).to_contain_text("stopped")


def test_hostile_names_are_shown_as_text(page, console):
    page.add_init_script(RENAMING)
    visit(page, console("demo"))
    for part in ("#tasks", "#wheels", "#why", "#timeline"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    page.get_by_label("Task to start").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text("<")
    page.get_by_role("button", name="All lanes").click()
    expect(page.locator("[data-lane=activation]")).to_contain_text(HOSTILE)
    assert page.locator("[onerror]").count() == 0
    assert page.title() == "demo · Heed"


def test_the_emergency_stop_works_while_typing_and_takes_two_presses_to_release(page, console):
    visit(page, console("demo"))
    page.get_by_label("Task to start").press_sequentially("expl")
    page.keyboard.press("Escape")
    expect(page.locator("#stopped")).to_be_visible()
    expect(page.locator("#guard")).to_contain_text("emergency stop")

    page.locator("#release").dblclick()
    page.keyboard.press("Escape")
    expect(page.locator("#stopped")).to_be_visible()
    page.get_by_role("button", name="Release…").click()
    page.get_by_role("button", name="Yes, let it move").click()
    expect(page.locator("#stopped")).to_be_hidden()
    page.get_by_role("button", name="Emergency stop").click()
    expect(page.locator("#stopped")).to_be_visible()


def test_dragging_back_holds_the_past_while_the_stop_still_tells_the_present(page, console):
    visit(page, console("demo"))
    axis = page.get_by_role("slider", name="Time")
    expect(axis).to_contain_text("1 s")
    box = axis.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] - 5, box["y"] + 5, steps=3)
    page.mouse.up()
    expect(page.locator("#tense")).to_contain_text("ago")
    expect(page.get_by_role("timer")).to_have_text("0.0 s")
    expect(page.locator("#why-time")).to_have_text("at 0.0 s")
    expect(page.get_by_role("button", name="Stop all")).to_be_disabled()

    other = page.context.browser.new_page()
    visit(other, page.url)
    other.keyboard.press("Escape")
    expect(page.locator("#stopped")).to_be_visible()
    other.close()
    assert shown_time(page) == 0

    page.get_by_role("button", name="Back to live").click()
    expect(page.locator("#tense")).to_contain_text("Live")
    assert shown_time(page) >= 1


def test_a_console_that_hangs_is_not_called_live_and_is_found_again(page, console):
    visit(page, console("demo"))
    [server] = console.processes
    server.send_signal(signal.SIGSTOP)
    try:
        expect(page.locator("#tense")).to_contain_text("Not live")
        expect(page.locator("#fault")).to_contain_text("what you see is old")
    finally:
        server.send_signal(signal.SIGCONT)
    expect(page.locator("#fault")).to_be_hidden()
    expect(page.locator("#tense")).to_contain_text("● Live")


def test_a_page_whose_token_is_no_longer_good_says_so(browser, console):
    page, url = browser.new_page(), console("demo")
    visit(page, url)
    refusal = page.request.head(f"{url}x")
    [server] = console.processes
    server.send_signal(signal.SIGINT)
    assert server.wait(SLOW / 1000) == 0
    expect(page.locator("#fault")).to_contain_text("The connection is lost")
    page.keyboard.press("Escape")
    expect(page.locator("#said")).to_contain_text("Not sent")

    page.route(url, lambda route: route.fulfill(status=refusal.status))
    expect(page.locator("#fault")).to_contain_text("token")
    expect(page.locator("#tense")).to_contain_text("Not live")
    page.close()


def test_all_is_in_sight_on_a_laptop_and_a_tablet_and_the_keys_are_told(page, console):
    visit(page, console("demo"))
    expect(page.locator("#camera-card")).to_be_visible()
    expect(page.locator("#lesson-card")).to_be_hidden()
    for width, height in ((1440, 900), (1180, 820), (820, 1180)):
        page.set_viewport_size({"width": width, "height": height})
        sizes = page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]")
        assert sizes == [width, height]
        expect(page.locator("#estop")).to_be_in_viewport(ratio=1)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Emergency stop")
