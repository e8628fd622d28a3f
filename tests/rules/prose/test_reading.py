from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.checking import bundled_facts, findings_in, report_on
from verifier.facts.model import Fact, PageIndex, raw
from verifier.rules.prose.nouns import nouns_in
from verifier.rules.prose.subjects import SUBJECTS

TITLE = "# Claude Code notes\n\n"


def prose(files, facts=None):
    files = {"README.md": TITLE + files} if isinstance(files, str) else files
    return [finding for finding in findings_in(files, facts) if finding.rule.startswith("prose-")]


def facts_with(**values):
    changed = {key: Fact(value, "https://docs.example/page") for key, value in values.items()}
    return replace(bundled_facts(), facts=bundled_facts().facts | changed)


def test_the_wrong_word_is_underlined_through_markup_and_line_breaks():
    (found,) = prose("> Füllwörter — Claude Code\n> supports **nine** hook events.\n")
    assert found.line == 4
    assert found.excerpt[found.column - 1 : found.end_column - 1] == "nine"


def test_the_facts_decide_and_not_the_code():
    text = "Claude Code has two hook handler types.\n"
    assert prose(text)
    assert not prose(text, facts_with(**{"hooks.handler_types": ["command", "prompt"]}))


def test_with_no_facts_nothing_is_reported():
    empty = replace(bundled_facts(), facts={}, raw_pages=raw({}), raw_vocabulary=raw({}))
    wrong = (Path(__file__).with_name("wrong.cases").read_text("utf-8")).split("=== ")
    assert prose({f"{index}.md": text.partition("\n")[2] for index, text in enumerate(wrong)}, empty) == []


def test_several_strangers_in_one_list_are_one_finding():
    (found,) = prose("The permission modes are `strict`, `loose` and `plan`.\n")
    assert "`strict` and `loose` are not permission modes" in found.message


def test_a_wrong_count_above_its_list_is_one_finding():
    (found,) = prose("Claude Code has two hook types:\n\n- `command`\n- `prompt`\n")
    assert found.rule == "prose-wrong-count"


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("Set `CLAUDE_CODE_BELL=1` to hear Claude Code.\n", {"bin/ring.sh": 'test -n "$CLAUDE_CODE_BELL"\n'}),
        ("Type `/vim` to edit.\n", {".claude/commands/vim.md": "Open the editor.\n"}),
    ],
)
def test_a_name_that_the_repository_has_is_its_own(text, own):
    assert prose(text)
    assert prose({"README.md": TITLE + text} | own) == []


@pytest.mark.parametrize(
    "path", ["CHANGELOG.md", "plans/2026-01-05-hooks.md", ".cursor/notes.md", "notes.py"]
)
def test_records_and_other_files_are_not_read(path):
    assert prose({path: TITLE + "Claude Code has 9 hook events.\n"}) == []


def test_plain_text_is_read():
    assert prose({"notes.txt": "Claude Code has 9 hook events.\n"})


def test_an_annotated_line_is_left_to_its_annotation():
    annotation = "<!-- docs-claim: hooks.handler_types is command, prompt -->"
    assert prose(f"Claude Code has two hook handler types. {annotation}\n") == []


def test_a_stamp_is_contradicted_by_an_error_in_its_section():
    stamp = "Verified against the Claude Code docs on 2026-08-22.\n\n"
    text = f"## Hooks\n\n{stamp}Claude Code has 9 hook events.\n\n## Skills\n\n{stamp}"
    assert [claim.verdict for claim in report_on({"README.md": text}).claims] == ["contradicted", "unknown"]


def test_a_strange_mode_is_an_error_only_where_the_text_is_about_claude_code_itself():
    modes = "The permission modes are `plan` and `yolo`.\n"
    (ours,) = prose(modes)
    (theirs,) = prose({"README.md": f"# pilot\n\nA front end for Claude Code.\n\n## Modes\n\n{modes}"})
    assert (ours.severity, theirs.severity) == ("error", "warning")


def test_a_translation_has_only_its_commands_checked():
    text = "これは説明です。" * 300 + "\n\n`/vim` は削除されました。\n\n```sh\nclaude --project x\n```\n"
    assert [finding.rule for finding in prose(text)] == ["prose-unknown-name"]


def test_a_link_is_followed_through_a_redirect():
    pages = {"old": PageIndex(moved_to="new"), "new": PageIndex(["kept", "renamed-section"])}
    facts = replace(bundled_facts(), raw_pages=raw(pages))
    assert prose("https://code.claude.com/docs/en/old#kept\n", facts) == []
    (found,) = prose("https://code.claude.com/docs/en/old#renamed-sections\n", facts)
    assert found.help == "did you mean https://code.claude.com/docs/en/new#renamed-section?"


def test_a_version_whose_notes_name_the_feature_is_accepted():
    text = "`axScreenReader` was added in v2.1.100.\n"
    notes = {"2.1.181": ["Added `axScreenReader`"]}
    assert [found.severity for found in prose(text)] == ["warning"]
    assert [found.severity for found in prose(text, replace(bundled_facts(), raw_changelog=raw(notes)))] == [
        "error"
    ]
    notes["2.1.100"] = ["Previewed `axScreenReader`"]
    assert prose(text, replace(bundled_facts(), raw_changelog=raw(notes))) == []


FRAGMENTS = [
    "\n", "\n\n", "\n- ", "\n  - ", "\n# ", "\n> ", "\n```\n", "`", "**", ", ", " or ", ": ", ". ", "(", ")",
    '"', " ", "İ", "٣", "²", "$", "=", "\\",
    "|", "\n| a | Default |\n|-|-|\n| ", "Claude Code has ", "9", "1.5", " hook events", "`PreToolUse`",
    "`effort`", " default ", "timeout", " seconds", "claude --model ", "CLAUDE_", "Sonnet 4", " only",
    "There is no ", " exit 1 blocks", "v2.1.5", " added in ", "`/vim`", "`low`",
    "https://code.claude.com/docs/en/hooks#",
]  # fmt: skip


@settings(max_examples=150)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_text_is_read_and_findings_stay_inside_it(text):
    lines = (TITLE + text).split("\n")
    for finding in prose(text):
        assert 1 <= finding.line <= finding.end_line <= len(lines)
        assert finding.column <= len(lines[finding.line - 1]) + 1


@pytest.mark.parametrize("subject", [each for each in SUBJECTS if each.called], ids=lambda each: each.key)
def test_a_subject_is_found_by_its_own_noun(subject):
    noun = subject.noun.replace("`claude`", "CLI")
    assert subject in [found.subject for found in nouns_in(noun) if found.is_full]
