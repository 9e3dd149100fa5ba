import codecs

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from heed import InputError
from heed.errors import LONGEST_CAUSE
from heed.files.document import Document
from heed.scenario import Scenario

CLEAN = "robot: burger\nplaces:\n  küche: [1, 2]\ntasks:\n  - goto(küche)\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        ("\n\n---\n" + CLEAN.replace("\n", "  \n\n") + "---\n").encode(),
        CLEAN.replace("robot", "Robot").replace("tasks", "TASKS").encode(),
        (CLEAN + "walkers:\n").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, saved):
    path = write("site.yaml", CLEAN)
    clean = Document(path).validate(Scenario)
    path.write_bytes(saved)
    assert Document(path).validate(Scenario) == clean


def test_scalars_mean_what_people_expect(write):
    text = "a: [6e1, -.5, 010, on, no, 1:30, 2027-01-02, TRUE, ~, '7']\n"
    text += "12: &x {b: 1}\nc: {<<: *x, d: 2}"
    assert Document(write("a.yaml", text)).data == {
        "a": [60.0, -0.5, 10, "on", "no", "1:30", "2027-01-02", True, None, "7"],
        "12": {"b": 1},
        "c": {"b": 1, "d": 2},
    }


words = st.text("abé :#-[", min_size=1, max_size=6)
trees = st.recursive(
    words | st.integers(-9, 9) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(trees, st.booleans())
def test_whatever_pyyaml_writes_is_read_back(write, data, flow):
    assert Document(write("a.yaml", yaml.dump(data, default_flow_style=flow))).data == data


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a: " + b"[" * 40 + b"]" * 40, "limit of 32 levels"),
        (b"a: " + b"[" * 100_000, "limit of 32 levels|nesting depth"),
        (BOMB.encode(), "limit of 500,000 values"),
        (b"#" * 5_000_000, "limit of 4,000,000 bytes"),
        (b"a: &a [*a]", "no finished &a"),
        (b"a: 1\n---\nb: 2", ":2: .*second YAML document"),
        ("a: 1\nb: küche".encode("latin-1"), ":2: .*Save it as UTF-8"),
        (b"start: [1, 2\nrobot: burger", "begins on line 1"),
        (b"robot: burger\nRobot: waffle", ":2: duplicate key 'Robot'"),
        (b"robot: burger\nstart: [1, nan]", ":2: start.1.: should be"),
        (b"robot: burger\nstart: [1]", r":2: start: expected \[x, y\] or \[x, y, yaw\]"),
        (b"objects:\n  red:\n    at: [1]", r":3: 'objects.red.at\[1\]' is missing"),
        (b"time_limit:", "time_limit: the value is missing"),
        ("a:\xa01\nb: 2".encode(), "no-break space"),
        (b"time_limit: 1,5", "expected a number, got '1,5'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Document(tmp_path / "a.yaml").validate(Scenario)


def test_a_refusal_quotes_only_the_ends_of_a_very_long_text(write):
    path = write("a.yaml", f"robot: burger\n? {'k' * 100_000}\n: 1")
    with pytest.raises(InputError, match=r":2: unknown key 'k+…k+'\. Choose from") as refusal:
        Document(path).validate(Scenario)
    assert len(refusal.value.cause) <= LONGEST_CAUSE


def test_a_list_is_validated_no_further_than_its_first_wrong_item():
    with pytest.raises(ValidationError) as refusal:
        Scenario.model_validate({"tasks": [[]] * 100, "body": {"parts": [[]] * 100}})
    assert refusal.value.error_count() == 2
