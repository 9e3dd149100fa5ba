import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from heed.errors import InputError
from heed.files.editing import with_entry


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "places:\n  b: [3, 4]\n"),
        ("# mine", "# mine\nplaces:\n  b: [3, 4]\n"),
        ("time_limit:   6e1 # s\n# end\n", "time_limit:   6e1 # s\nplaces:\n  b: [3, 4]\n# end\n"),
        ("Places: # none\nrobot: x", "Places: # none\n  b: [3, 4]\nrobot: x"),
        ("places: null\n", "places: {b: [3, 4]}\n"),
        ("places: {}\n", "places: {b: [3, 4]}\n"),
        ("places: { a: [1,2], }\n", "places: { a: [1,2], b: [3, 4], }\n"),
        ("{robot: x}", "{robot: x, places: {b: [3, 4]}}"),
        ("places:\n  b: [1, 2]  # door\n", "places:\n  b: [3, 4]  # door\n"),
        ("places:\n  b:\n  - 1\n  - 2\n# next\n", "places:\n  b: [3, 4]\n# next\n"),
        ("map: |\n  a\nrobot: >\n  x\n", "map: |\n  a\nrobot: >\n  x\nplaces:\n  b: [3, 4]\n"),
        (
            "\ufeff---\r\nplaces:\r\n    é: [1, 2] # é\r\n\r\n# R\r\na: x\r\n",
            "\ufeff---\r\nplaces:\r\n    é: [1, 2] # é\r\n    b: [3, 4]\r\n\r\n# R\r\na: x\r\n",
        ),
    ],
)
def test_only_the_entry_changes(before, after):
    assert with_entry(before, "places", "b", "[3, 4]") == after


@pytest.mark.parametrize(
    "text", ["places: {b: &here [1, 2]}\ndock: *here\n", "dock: &here [1, 2]\nplaces: {b: *here}\n"]
)
def test_an_edit_that_would_change_more_is_refused(text):
    with pytest.raises(InputError, match=r"yourself: b: \[3, 4\]"):
        with_entry(text, "places", "b", "[3, 4]")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("ab1é#:-{*", min_size=1, max_size=4), min_size=1), st.booleans())
def test_any_names_read_back(names, flow):
    text = "places: {}\n" if flow else ""
    for name in names:
        text = with_entry(text, "places", name, "[1, 2]")
    assert list(yaml.load(text, yaml.BaseLoader)["places"]) == list(dict.fromkeys(names))
