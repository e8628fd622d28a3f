import json
import os

import pytest

from tests.checking import findings_in, report_on
from tests.samples import DEAD_MATCHER, SETTINGS, guide


def places(files):
    return [(each.rule, each.line, each.column, each.end_column) for each in findings_in(files)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_gives_the_same_result_however_it_was_saved(encoding, newline):
    text = guide(DEAD_MATCHER, "Café.\n\n")
    saved = text.replace("\n", newline).encode(encoding)
    assert (
        places({"my docs/ü.md": saved}) == places({"a.md": text}) == [("matcher-permission-rule", 10, 20, 33)]
    )


def test_columns_count_characters():
    handler = '{"type": "command", "command": "echo 日本🙂"}'
    line = '{"hooks": {"PreToolUse": [{"hooks": [' + handler + '],\t"matcher": "bash"}]}}'
    [finding] = findings_in({SETTINGS: line})
    assert line[finding.column - 1 : finding.end_column - 1] == '"bash"'


def test_an_unreadable_file_is_named_and_the_rest_is_checked():
    report = report_on({"a.md": "text".encode("utf-16"), "tool": b"\x7fELF\0", SETTINGS: DEAD_MATCHER})
    assert [(each.path, each.rule) for each in report.findings] == [
        (SETTINGS, "matcher-permission-rule"),
        ("a.md", "file-unreadable"),
    ]
    assert "UTF-16" in report.findings[1].message


def test_a_linked_file_is_reported_once_and_a_loop_ends(repo, verifier):
    root = repo({"GUIDE.md": guide(DEAD_MATCHER)})
    (root / "CLAUDE.md").symlink_to("GUIDE.md")
    (root / "again").symlink_to(".")
    _, out, _ = verifier("check")
    assert out.count("-->") == 1 and "--> GUIDE.md" in out


@pytest.mark.parametrize("name", ["package.json", "logo.png", ".cursor/hooks.json"])
def test_a_named_file_that_is_not_recognised_is_no_pass(repo, verifier, name):
    repo({name: '{"name": "app"}'})
    code, out, _ = verifier("check", name, "--as-of", "2026-08-22")
    assert code == 3 and f"{name} was not checked" in out


def test_a_missing_path_is_wrong_usage(repo, verifier):
    assert verifier("check", "nowhere") == (2, "", "error: nowhere: no such file or folder\n")


def test_the_users_own_settings_are_not_judged_as_a_projects(repo, verifier, monkeypatch):
    root = repo({SETTINGS: '{"autoMode": {"environment": ["a laptop"]}}'})
    assert "setting-ignored-in-scope" in verifier("check", SETTINGS)[1]
    monkeypatch.setenv("HOME", str(root))
    assert "no findings" in verifier("check", SETTINGS)[1]


def test_an_unreadable_guide_is_no_pass_but_unreadable_data_is():
    assert report_on({"a.md": b"text\0"}).exit_code == 3
    assert report_on({"a.json": b"\0", "a.blend": b"\0"}).exit_code == 0


def test_an_annotation_is_found_in_a_file_of_any_kind():
    claim = "docs-claim: tools.names has Grep"
    report = report_on({"a.vue": f"<!-- {claim} -->\n", ".bashrc": f"# {claim}\n", "b.vue": "<p></p>\n"})
    assert ([each.path for each in report.claims], report.files) == ([".bashrc", "a.vue"], 2)


@pytest.mark.parametrize("named", [b".", b"caf\xe9", b"caf\xe9/\xe9.md"])
def test_a_name_that_is_not_utf8_is_named_as_the_cause(repo, verifier, named):
    repo({os.fsdecode(b"caf\xe9/\xe9.md"): "text"})
    code, out, _ = verifier("check", os.fsdecode(named), "--format", "json")
    assert code == 3 and "its name is not UTF-8" in out


def test_a_minified_line_is_no_stamp_and_hides_none(repo, verifier):
    stamp = "verified against Claude Code 2.1.200"
    repo({"bundle.js": f"// {stamp}\n\n" + f"a(); /* {stamp}. */ " * 200})
    claims = json.loads(verifier("check", "--format", "json")[1])["claims"]
    assert [claim["line"] for claim in claims] == [1]
