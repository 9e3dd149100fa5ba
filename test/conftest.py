import os
import select
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

NO_DATA = "the public field data is not in ../shared/data"
NO_BROWSER = "no Chromium or Chrome is on the PATH. Try: sudo apt install chromium"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NEARBY = ("file:", "http://127.0.0.1:", "http://localhost:")
START_UP = 90
"""s that a console may take to start or to end, on a busy machine."""

settings.register_profile("heed", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("heed")

# A script's background job ignores Ctrl-C, and so would every process that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def field_data():
    """The folder of public bags, maps and images, which lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_DATA)
    return folder


@pytest.fixture
def write(tmp_path):
    """Write text, without its common indentation, to a file in a scratch folder."""

    def write(name, text):
        path = tmp_path / name
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Playwright holds the thread's event loop, so it ends with each module."""
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip(NO_BROWSER)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A laptop's tab. The test fails on any error in it, or if it looks beyond this machine."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(NEARBY), refuse)
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def console(tmp_path):
    """Start `heed console ARGUMENTS`, or another `command`, in `tmp_path`, and give its address.

    At the test's end each of `console.processes` gets Ctrl-C, and has to end cleanly.
    """

    def console(*arguments, command="console", env=None):
        line = [sys.executable, "-m", "heed", command, *map(str, arguments)]
        log = tmp_path / f"console-{len(console.processes)}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(
                [*line, "--port", "0", "--no-browser"],
                cwd=tmp_path,
                env=env,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        console.processes[process] = log
        spoke = select.select([process.stdout], [], [], START_UP)[0]
        url = process.stdout.readline().strip() if spoke else ""
        assert url.startswith("http://"), log.read_text()
        return url

    console.processes = {}
    yield console
    running = [process for process in console.processes if process.poll() is None]
    try:
        for process in running:
            process.send_signal(signal.SIGINT)
        for process in running:
            assert process.wait(START_UP) == 0, console.processes[process].read_text()
    finally:
        for process in console.processes:
            process.kill()
            process.wait()
            process.stdout.close()
    for log in console.processes.values():
        assert "Traceback" not in log.read_text(), log.read_text()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    """CI installs everything, so there only the public field data may be missing."""
    if os.environ.get("HEED_NO_SKIPS") and report.skipped and NO_DATA not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr[2]}"
    return report
