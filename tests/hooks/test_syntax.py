from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from regress import Regex, RegressError

from verifier.rules.hooks import patterns
from verifier.rules.permission_syntax import PermissionRule, matches_wildcards, parse_rule, split_rules

REGEXES = st.lists(
    st.sampled_from([*"ab_.|()*+?^$ /", "[a ]", r"\.", r"\s", r"\w", "(?:", "(?!", "(?=", "{0,2}"]),
    max_size=8,
).map("".join)
NAMES = ["a", "b", "ab", "ba", "a_b", "aa", "bb_"]


def matches(source):
    return {name for name in NAMES if Regex(source).find(name) is not None}


@given(REGEXES)
def test_what_is_read_from_a_regex_is_what_the_engine_does(source):
    parts = patterns.branches(source)
    assert "|".join(parts) == source
    try:
        whole = matches(source)
    except RegressError:
        return
    assert whole == set().union(*map(matches, parts))
    assert not (whole and patterns.foreign_character(source))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Bash", PermissionRule("Bash")),
        ("Bash()", PermissionRule("Bash", "")),
        ("Bash(echo $(date))", PermissionRule("Bash", "echo $(date)")),
        ("mcp__my-db__*", PermissionRule("mcp__my-db__*")),
        ("Bash(git *", None),
        ("Bash (git *)", None),
        ("", None),
    ],
)
def test_a_rule_runs_from_the_first_parenthesis_to_the_last(text, rule):
    assert parse_rule(text) == rule


def test_a_list_is_split_only_outside_parentheses():
    assert split_rules("Read, Bash(a, b|c) Edit") == [(0, "Read"), (6, "Bash(a, b|c)"), (19, "Edit")]


@given(st.text("Ba(), |*\n"))
def test_each_part_stands_at_its_offset_and_a_rule_prints_as_it_was_written(text):
    for offset, part in split_rules(text):
        assert text[offset:].startswith(part)
        assert str(parse_rule(part) or part) == part


@given(st.text("ab*", max_size=7), st.text("ab*", max_size=7))
def test_wildcards_match_as_in_a_shell(glob, text):
    assert matches_wildcards(glob, text) == fnmatchcase(text, glob)
