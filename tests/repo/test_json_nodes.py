import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.repo.json_nodes import ELIDED, parse_json
from verifier.repo.nodes import MAX_DEPTH

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=4),
    max_leaves=12,
)


@given(values, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_every_node_stands_where_its_text_is(value, indent, escaped):
    text = json.dumps(value, indent=indent, ensure_ascii=escaped)
    root = parse_json(text).root
    assert root.plain() == value
    for node in root.walk():
        assert json.loads(text[node.start : node.end]) == node.plain()
        for name, member in node.members.items():
            assert json.loads(text[member.key.start : member.key.end]) == name


@given(st.text('{}[]",:./*#\\ \n\tae1…é'), st.booleans())
def test_any_text_gives_a_value_or_a_flaw(text, fragment):
    parsed = parse_json(text, fragment=fragment)
    assert parsed.root is not None or parsed.flaws or fragment


@pytest.mark.parametrize(
    ("text", "value", "flaws"),
    [
        ('{"a": 1,}', {"a": 1}, ["trailing comma"]),
        ('{"a": "//x" // why\n}', {"a": "//x"}, ["comment"]),
        ('"a": {"b": [1]}', {"a": {"b": [1]}}, []),
        ('{"a": ..., "b": {...}}', {"a": ELIDED, "b": {}}, ["ellipsis", "ellipsis"]),
        ('{"a": 1}\n{"b": 2}', [{"a": 1}, {"b": 2}], []),
    ],
)
def test_examples_may_bend_the_syntax(text, value, flaws):
    parsed = parse_json(text, fragment=True)
    assert (parsed.root.plain(), [flaw.kind for flaw in parsed.flaws]) == (value, flaws)


def test_a_repeated_key_keeps_the_lost_value():
    assert parse_json('{"a": 1, "a": 2}').root.get("a").replaces.value == 1


@pytest.mark.parametrize("depth", [MAX_DEPTH + 2, 100_000])
def test_deep_nesting_is_refused(depth):
    assert [flaw.kind for flaw in parse_json("[" * depth + "]" * depth).flaws] == ["limit"]
