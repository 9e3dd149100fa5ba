from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import settings

settings.register_profile("heed", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("heed")


@pytest.fixture(scope="session")
def field_data():
    """The folder of public bags, maps and images, which lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public field data is not in ../shared/data")
    return folder


@pytest.fixture
def write(tmp_path):
    """Write text, without its common indentation, to a file in a scratch folder."""

    def write(name, text):
        path = tmp_path / name
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write
