import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.repo.yaml_nodes import front_matter_span, parse_yaml

VALUES = st.lists(
    st.sampled_from([*"ab1 :#\"'[]{},-*&|>\t\\é.\n", "\n  ", "\n- ", "true", "\U0001f600", "\u2028", "\x07"]),
    max_size=8,
).map("".join)
FLAT = st.sampled_from(["a b", "12", '"a: b"', '["a", "b, c"]', '\n  - "a"\n  - "*"'])
WRITTEN = st.one_of(FLAT, VALUES, st.tuples(FLAT, VALUES).map("".join))
ENTRIES = st.lists(
    st.tuples(st.sampled_from(["name", "a-b", "True", "x_1"]), WRITTEN), min_size=1, max_size=3
)


def text_of(entries):
    return "".join(f"{name}: {value}\n" for name, value in entries).replace(": \n", ":\n")


def layout(parsed):
    members = parsed.root.members if parsed.root else {}
    return [
        (name, node.plain(), node.key, [each.start for each in node.walk()]) for name, node in members.items()
    ]


@given(ENTRIES)
def test_the_short_cut_for_flat_lines_agrees_with_the_parser(entries):
    text = text_of(entries)
    # A comment keeps the same entries from the short cut.
    quick, parsed = parse_yaml(text, 7), parse_yaml("#\n" + text, 5)
    assert [flaw.kind for flaw in quick.flaws] == [flaw.kind for flaw in parsed.flaws]
    assert layout(quick) == layout(parsed)


@given(ENTRIES)
def test_every_place_lies_inside_the_text(entries):
    text = text_of(entries)
    parsed = parse_yaml(text, 4)
    for place in [*(parsed.root.walk() if parsed.root else ()), *(flaw.span for flaw in parsed.flaws)]:
        assert 4 <= place.start <= place.end <= 4 + len(text)


@pytest.mark.parametrize("value", ["[tag] [format]", "Use it for: notes", "**/*.ts", "@team", "`a` b", "%d"])
def test_a_value_on_one_line_that_needed_quotes_is_text(value):
    text = f"é: 1\nhint: {value}\ntools: [Read]\n"
    parsed = parse_yaml(text)
    assert (parsed.flaws, parsed.root.plain()) == ([], {"é": 1, "hint": value, "tools": ["Read"]})
    hint = parsed.root.members["hint"]
    assert text[hint.start : hint.end] == value


@pytest.mark.parametrize("bad", ["hint: a: b\n  more", "paths:\n  - *.ts", 'hint: "a "b" c"', "stray line"])
def test_what_claude_code_cannot_read_is_a_flaw_and_the_rest_is_kept(bad):
    parsed = parse_yaml(f"name: a\n{bad}\nmodel: opus\n")
    assert [flaw.kind for flaw in parsed.flaws] == ["syntax"]
    assert (parsed.root.string_at("name"), parsed.root.string_at("model")) == ("a", "opus")


def test_aliases_that_multiply_hit_the_limit():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert parse_yaml("\n".join(["a0: &a0 [1]", *levels])).flaws[0].kind == "limit"


@pytest.mark.parametrize(
    ("text", "inside"),
    [("---\na: 1\n---\n", "a: 1\n"), ("---\n---", ""), ("---\na: 1\n", None), ("\n---\na: 1\n---\n", None)],
)
def test_front_matter_opens_on_the_first_line_and_closes(text, inside):
    span = front_matter_span(text)
    assert (span and text[span.start : span.end]) == inside
