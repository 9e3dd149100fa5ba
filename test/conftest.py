import os
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

NO_DATA = "the public field data is not in ../shared/data"
NO_BROWSER = "no Chromium or Chrome is on the PATH. Try: sudo apt install chromium"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")

settings.register_profile("heed", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("heed")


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
    """A laptop's tab. The test fails on any error in it, or if it asks for more than a file."""
    page, faults = browser.new_page(viewport={"width": 1440, "height": 900}), []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith("file:"), refuse)
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    page.close()
    assert faults == []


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
