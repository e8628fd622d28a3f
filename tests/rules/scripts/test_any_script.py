"""Whatever a script holds, reading it ends, and without an exception."""

import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.checking import alarms_in
from verifier.rules.scripts.examples import script
from verifier.rules.scripts.jq import read_filter
from verifier.rules.scripts.model import Input
from verifier.rules.scripts.reading import read_command, read_script
from verifier.rules.scripts.trace import Trace, Wiring

SAMPLES = re.findall(
    r"(?ms)^=== [^\n]* (\w+)\n(.*?)(?=^===|\Z)",
    "".join(p.read_text() for p in Path(__file__).parent.glob("*.txt")),
)
LANGUAGES = {"sh": "shell", "inline": "shell", "py": "python", "js": "javascript"}
JQ = r'. .a " "\( \ ( ) [ ] { } : , | // if then end $a as +'.split()  # noqa: SIM905


@seed(5)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(sorted(SAMPLES)),
    st.integers(0, 400),
    st.integers(0, 12),
    st.text("é\r\n$(){}<>|&;'\"\\ 0", max_size=2),
)
def test_a_damaged_script_is_read_within_its_bounds(sample, start, length, inserted):
    kind, text = sample
    start %= len(text)
    text = text[:start] + inserted + text[start + length :]
    read = read_script(LANGUAGES[kind], text, 0, Wiring())
    assert all(0 <= each.at.start <= len(text) for each in (*read.writes, *read.exits, *read.reads))


@seed(5)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(JQ), max_size=12))
def test_a_jq_filter_reads_only_fields_that_it_names(tokens):
    trace = Trace(Wiring())
    read_filter(trace, " ".join(tokens), Input(), {})
    assert all(name in " ".join(tokens) for read in trace.script.reads for name in read.path)


@pytest.mark.parametrize(
    "text",
    [
        "f() { f; f; f; f; f; f; f; f; }; f",
        "echo " + "$(" * 3000 + ")" * 3000,
        "a=xx\n" + 'a="$a$a"\n' * 200,
        "jq '" + "(" * 5000 + "'",
        "echo '" + '{"a":' * 5000 + "'",
    ],
    ids=["recursion", "nesting", "doubling", "deep filter", "deep JSON"],
)
def test_a_script_built_to_explode_is_given_up(text):
    assert alarms_in(script("Stop", text)) == []


def test_a_plain_command_is_split_as_the_parser_would():
    for line in ['python3 "$CLAUDE_PROJECT_DIR"/a/b.py --fast', "'./my tools/a.sh'", "npm run lint"]:
        assert read_command(line, None).runs == read_script("shell", line, 0, Wiring()).runs


@pytest.mark.parametrize("piece", ["a | ", "[a]("])
def test_a_long_run_of_errors_is_given_up_on(piece):
    assert read_script("shell", piece * 45_000, 0, Wiring()).runs == []
