import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from heed import InputError
from heed.executive.circuit import CircuitBuilder
from heed.executive.syntax import argument_for, parse_call, parse_condition
from heed.executive.terms import Call, text_of

NAMES = ["a", "b", "c"]
operands = st.sampled_from([*NAMES, "0", "0.5", "1", "-2", "6e1"])
comparisons = st.builds(
    "{} {} {}".format, operands, st.sampled_from(["<", "<=", ">", ">=", "==", "!="]), operands
)
conditions = st.recursive(
    comparisons,
    lambda inner: (
        st.builds("not {}".format, inner)
        | st.builds("({})".format, inner)
        | st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    ),
)
values = st.lists(st.sampled_from([0, 0.5, 1, -2, 60, np.inf]), min_size=3, max_size=3)


def truths(texts, numbers):
    builder = CircuitBuilder(lambda signal: NAMES.index(signal.name))
    literals = [builder.add(parse_condition(text)) for text in texts]
    return builder.build().evaluate(np.array(numbers, dtype=float))[literals].tolist()


@given(st.lists(conditions, min_size=1, max_size=5), values)
def test_conditions_mean_what_they_do_in_python(texts, numbers):
    expected = [eval(text, dict(zip(NAMES, numbers, strict=True))) for text in texts]
    assert truths(texts, numbers) == expected
    assert truths([str(parse_condition(text)) for text in texts], numbers) == expected


def test_a_bare_signal_is_true_above_a_half():
    texts = ["a", "b", "NOT a And b", "0.2 < a < b", "0.2 < b < a", "true", "False"]
    assert truths(texts, [0.5, 0.51, 0]) == [False, True, True, True, False, True, False]


@pytest.mark.parametrize(
    "name", ["küche", "台所", "रसोई", "living-room", "2nd_floor", "need.energy"]
)
def test_names_may_hold_any_letters(name):
    assert parse_call(f"{name}( {name} ,x)") == Call(name, (name, "x"))


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=30))
def test_any_text_can_be_an_argument(text):
    assert text_of(parse_call(f"say({argument_for(text)})").arguments[0]) == text


@given(st.text("ab ()<>=!,\"'\\.1e-&", max_size=12))
def test_any_text_is_parsed_or_refused(text):
    try:
        condition = parse_condition(text)
    except InputError as error:
        assert "expected" in str(error)  # noqa: PT017
    else:
        assert parse_condition(str(condition)) == condition


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a && b", "Write 'and'"),
        ("a = 1", "Write '=='"),
        ("a and", "found the end"),
        ("at(living room)", "goes in quotes"),
        ('said("hello)', "closing quote"),
        ("__import__('os').system('ls')", "expected 'and', 'or' or the end"),
        ("(" * 100 + "a" + ")" * 100, "limit of 32"),
        ("a or " * 9000 + "a", "limit of 10,000"),
    ],
)
def test_a_bad_condition_is_refused_with_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_condition(text)
