import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.claims.helpers import annotated, claims_in, judged
from verifier.claims.model import Annotation, Malformed, Statement

CLAIM = "hooks.events has Stop, Setup"
STATEMENT = Statement("hooks.events", "has", ("Stop", "Setup"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"<!-- docs-claim: {CLAIM} -->"),
        ("a.md", f"It's \"here.<!--docs-claim: {CLAIM}--> And on."),
        ("a.md", "<!-- docs-claim: hooks.events\n  has Stop,\n  Setup\n-->"),
        ("a.md", f"<!--\ndocs-claim: {CLAIM}\nWhy we rely on it.\n-->"),
        ("a.md", f"<!-- see below; docs-claim: {CLAIM} -->"),
        ("a.md", f"> - item\n>   <!-- docs-claim: {CLAIM} -->"),
        ("a.md", f"| a |\n|-|\n| `b` <!-- docs-claim: {CLAIM} --> |"),
        ("a.md", f"[//]: # (docs-claim: {CLAIM})"),
        ("a.md", f"---\n# docs-claim: {CLAIM}\nname: x\n---\n"),
        ("a.mdx", f"{{/* docs-claim: {CLAIM} */}}"),
        ("a.txt", f"    # docs-claim: {CLAIM}\n"),
        ("a.rst", f".. docs-claim: {CLAIM}\n"),
        ("a.sh", f"echo \"it's\" $# 'a'  # docs-claim: {CLAIM}\nexit"),
        ("a.sh", "# docs-claim: hooks.events has Stop,\n#   Setup\n# More."),
        ("a.py", f'"""Gate.\n\ndocs-claim: {CLAIM}\n"""'),
        ("a.py", f'"""docs-claim: {CLAIM}"""'),
        ("a.ts", f"/**\n * docs-claim: {CLAIM}\n * @param x\n */"),
        ("a.ts", f"run(); /* docs-claim: {CLAIM}*/ stop();"),
        ("a.rs", f"fn f<'a>(x: &str) {{}} // docs-claim: {CLAIM}"),
        ("a.lua", f"-- docs-claim: {CLAIM}"),
        ("a.ini", f"; docs-claim: {CLAIM}"),
        ("a.ps1", f"<# docs-claim: {CLAIM} #>"),
        ("a.yml", f"note: 'docs-claim: {CLAIM}'"),
        ("a.yml", f"docs-claim: {CLAIM}"),
        ("a.yml", f'docs-claim: "{CLAIM}"'),
        ("a.yml", f"note: docs-claim: {CLAIM}"),
        ("a.toml", f'note = "docs-claim: {CLAIM}"'),
        ("a.toml", f'docs-claim = "{CLAIM}"'),
        ("a.json", f'{{"a": "#", "$comment": "docs-claim: {CLAIM}", "b": 1}}'),
        ("a.json", f'{{"docs-claim": "{CLAIM}"}}'),
        ("a.json", f'{{"a": "{"x" * 5000}", "//": "docs-claim: {CLAIM}"}}'),
        ("a.jsonc", f'{{"a": 1 // docs-claim: {CLAIM}\n}}'),
        ("CHANGELOG.md", f"<!-- docs-claim: {CLAIM} -->"),
    ],
    ids=lambda value: value[:40],
)
def test_an_annotation_is_found_in_any_comment_syntax(path, text):
    assert [getattr(claim, "statement", claim) for claim in claims_in(text, path)] == [STATEMENT]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"```\n<!-- docs-claim: {CLAIM} -->\n```"),
        ("a.md", f"Text.\n\n    <!-- docs-claim: {CLAIM} -->\n"),
        ("a.md", f"Write `<!-- docs-claim: {CLAIM} -->` there."),
        ("a.md", f"Write ``# docs-claim: {CLAIM}, `x` `` there."),
        ("a.md", "Each docs-claim: comment is checked.\n\n## docs-claim annotations"),
        ("a.py", f'TEMPLATE = "<!-- docs-claim: {CLAIM} -->"'),
        ("a.py", "# Reads `docs-claim:` comments."),
        ("a.json", '{"description": "Checks docs-claim: comments"}'),
    ],
)
def test_an_example_or_a_mention_is_no_claim(path, text):
    assert claims_in(text, path) == []


def test_options():
    (claim,) = claims_in(annotated(f"{CLAIM}; owner @a @b; verified 2026-08-02 v2.1.220; max-age 2w"))
    assert (claim.owner, claim.verified, claim.version, claim.max_age_days) == (
        "@a @b",
        "2026-08-02",
        "2.1.220",
        14,
    )


def test_a_quote_in_a_json_string_is_unescaped():
    text = json.dumps({"//": 'docs-claim: hooks says "a; "b" — c"; owner me'})
    (claim,) = claims_in(text, "a.json")
    assert claim.statement.values == ('a; "b" — c',)
    assert text[claim.slot.end :] == '; owner me"}'


@pytest.mark.parametrize(
    ("claim", "hint"),
    [
        ("", "KEY is VALUE"),
        ("hooks.events contains Stop", "`has`"),
        ("hooks.events has", "@below"),
        ("hooks.event has Stop", "`hooks.events`"),
        ("hooks#stop has Stop", "says"),
        ("hooks.events has Stop; max_age 3d", "max-age 30d"),
        ("hooks.events has Stop; max-age soon", "max-age 30d"),
        ("hooks.events has Stop; owner a; owner b", "keep one"),
        ("hooks.events has Stop; verified 2026-02-30", "verifier stamp"),
        ("hooks.events lacks A verified 2026-08-02", "`;`"),
        ("hooks.events lacks Stop Setup", "commas"),
        ("version.latest has 2", "version.latest is"),
        ("hooks says no quotes", '"WORDS"'),
        ("hooks.events is @bellow", "`@below`"),
        ("hooks.events is @below", "directly above"),
        ("hooks.events is @../../etc/passwd#/", "root"),
    ],
)
def test_a_malformed_annotation_is_an_error_with_a_suggestion(claim, hint):
    results, (finding,) = judged(annotated(claim))
    assert (finding.rule, finding.severity, results[0].verdict) == ("claim-invalid", "error", "unknown")
    assert hint in finding.help


@pytest.mark.parametrize("marker", ["doc-claim:", "docs-claims:", "Docs-Claim:", "docs-claim"])
def test_a_misspelt_marker_is_not_skipped(marker):
    (claim,) = claims_in(f"<!-- {marker} {CLAIM} -->")
    assert claim.help == "write `docs-claim:`"


@pytest.mark.parametrize(
    "below",
    [
        "- `a`: uses `x`\n  - `nested`\n- **`b`** (new), `c` — two\n\nAfter `y`.",
        "\n1. a - first\n\n2. **b**: second\n3. c",
        "- a\n- b\n- c\n\n<!-- another list -->\n- d",
        "The kinds are:\n\n* a\n* b\n* c",
        "| # | Name | Use |\n|-|-|-|\n| 1 | `a` | `x` |\n| 2 | [`b`](u), `c` | |",
        "A `kind` is one of `a`, `b` (the default),\nor `c`. There is no `d`.",
        "<!-- docs-claim: other has x -->\nThe kinds are a, b and c. More follows.",
        "## Kinds\n\n`a` runs, `b` waits, `c` stops.",
        '```json\n{"kinds": ["a", "b", "c"]}\n```',
    ],
)
def test_below_in_markdown(below):
    assert claims_in(annotated("k is @below") + below)[0].statement.values == ("a", "b", "c")


@pytest.mark.parametrize(
    ("path", "below"),
    [
        ("a.py", 'KINDS: list[str] = [\n    "a",  # "x"\n    "b",\n    "c",\n]\nOTHER = ["y"]'),
        ("a.sh", "KINDS=(a b c)"),
        ("a.yml", "kinds:\n  - a\n  - 'b'\n  - c\nother:\n  - y"),
    ],
)
def test_below_in_code(path, below):
    assert claims_in(f"# docs-claim: k is @below\n{below}", path)[0].statement.values == ("a", "b", "c")


@pytest.mark.parametrize(
    ("pointer", "values"),
    [
        ("/properties", ("a", "b/c")),
        ("/properties/b~1c/enum", ("x", "1")),
        ("/properties/b~1c/enum/0", ("x",)),
    ],
)
def test_values_from_a_json_file(repo, pointer, values):
    root = repo({"schemas/s.json": '{"properties": {"a": {}, "b/c": {"enum": ["x", 1]}}}'})
    for path, name in [("docs/a.md", "schemas/s.json"), ("schemas/a.md", "s.json")]:
        assert claims_in(annotated(f"k is @{name}#{pointer}"), path, root)[0].statement.values == values


def test_a_wrong_pointer_gets_a_suggestion(repo):
    root = repo({"s.json": '{"properties": {}}'})
    assert "`properties`" in claims_in(annotated("k is @s.json#/propertys"), root=root)[0].help


PIECES = st.sampled_from([
    "docs-claim:", " ", "\n", "\n\n", "<!--", "-->", "# ", "//", "/*", "*/", '"', "'", "`", "\\", ";", ",",
    "hooks.events", "hooks", " is ", " has ", " says ", "@below", "@a#/", "verified 2026-08-02", "\\u00e9",
    "- ", "| ", "---", "```", "max-age ", "é", "[", "]", "=", "Stop", "\\ud83d", "docs-claim: k is @below",
])  # fmt: skip


@given(
    st.lists(PIECES, max_size=25).map("".join), st.sampled_from(["a.md", "a.json", "a.yml", "a.sh", "a.txt"])
)
def test_any_text_gives_claims_that_stand_in_it(text, path):
    for claim in claims_in(text, path):
        assert isinstance(claim, Malformed) or 0 <= claim.slot.start <= claim.slot.end <= len(text)
        assert claim.place.excerpt[claim.place.column - 1 :].startswith("docs-claim")


@given(st.lists(st.text("abXY/-_.,[]é", min_size=1, max_size=8), min_size=1, max_size=5))
def test_a_written_statement_reads_back(values):
    statement = Statement("some.key", "has", tuple(values))
    (claim,) = claims_in(f"# docs-claim: {statement.written}\n", "a.sh")
    assert isinstance(claim, Annotation)
    assert claim.statement == statement
