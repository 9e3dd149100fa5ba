import re
import subprocess
import sys
from pathlib import Path

import pytest

from heed.checking import check_files
from heed.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|yaml)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda p: p.name)
def test_the_snippets_of_a_page_work(page, tmp_path):
    """A block whose first line is a file's name is saved as that; other Python blocks are run."""
    scripts = []
    for language, text in blocks(page):
        if named := re.match(r"# (\w+\.(py|yaml))\n", text):
            (tmp_path / named[1]).write_text(text)
        elif language == "python":
            scripts.append(text)
    for file in tmp_path.glob("*.yaml"):
        assert isinstance(verdict := check_files([file])[file], str), verdict
    for script in scripts:
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_settings_page_lists_every_setting():
    rows = [
        f"| `{name}` | {'' if field.default is None else field.default} | {field.description} |"
        for name, field in Settings.catalogue()
    ]
    listed = re.findall(r"^\| `.*", (ROOT / "docs" / "settings.md").read_text(), re.MULTILINE)
    assert listed == rows, "the table should read:\n" + "\n".join(rows)
