import os
from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

NO_DATA = "the public field data is not in ../shared/data"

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
