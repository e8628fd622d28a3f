import io
import json
from pathlib import Path

import pytest

TYPES = "`command`, `http`, `mcp_tool`, `prompt` or `agent`"


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        (f"A handler's type is {TYPES}.", "hooks.handler_types is @below"),
        (
            "The real handler types are command, http, mcp_tool, prompt, and agent.",
            "hooks.handler_types is @below",
        ),
        ("terminalSequence requires Claude Code v2.1.141 or later.", "since.terminalSequence is 2.1.141"),
        ("The `sonnet` alias is Sonnet 5.", "models.alias.sonnet is Sonnet 5"),
        ("`BASH_DEFAULT_TIMEOUT_MS` defaults to 120000.", "env.BASH_DEFAULT_TIMEOUT_MS.default is 120000"),
        ("Sonnet means Sonnet 5.", "models.alias.sonnet is Sonnet 5"),
        ("`BASH_DEFAULT_TIMEOUT_MS` lifts the 120000 ms.", "env.BASH_DEFAULT_TIMEOUT_MS.default is 120000"),
        ("We hook `PreToolUse` and `Stop`.", "hooks.events has @below"),
        (
            "There is no `sandbox.network.denyExternal` setting.",
            "settings.keys lacks sandbox.network.denyExternal",
        ),
    ],
)
def test_the_first_proposal_is_written_and_holds(repo, verifier, line, claim):
    repo({"a.md": f"# Notes\n\n{line}\n"})
    assert verifier("pin", "a.md:3", "--yes")[0] == 0
    assert Path("a.md").read_text() == f"# Notes\n\n<!-- docs-claim: {claim} -->\n{line}\n"
    assert json.loads(verifier("check", "--format", "json")[1])["claims"][0]["verdict"] == "holds"


@pytest.mark.parametrize(
    ("path", "before", "line", "after"),
    [
        (
            "a.md",
            "- x\r\n- Use `--add-dir`.\r\n- y\r\n",
            2,
            "- x\r\n- Use `--add-dir`. <!-- {} -->\r\n- y\r\n",
        ),
        (
            "a.md",
            "> Well. Use\n> `--add-dir`, `x`.\n",
            2,
            "> <!-- {} -->\n> Well. Use\n> `--add-dir`, `x`.\n",
        ),
        ("a.md", "```sh\nclaude --add-dir x\n```\n", 2, "<!-- {} -->\n```sh\nclaude --add-dir x\n```\n"),
        ("a.sh", "  claude \\\n    --add-dir x\n", 2, "  # {}\n  claude \\\n    --add-dir x\n"),
        ("a.ts", 'run("--add-dir", "x");\n', 1, '// {}\nrun("--add-dir", "x");\n'),
    ],
)
def test_where_the_annotation_goes(repo, verifier, path, before, line, after):
    repo({path: before})
    verifier("pin", f"{path}:{line}", "-y")
    assert Path(path).read_bytes().decode() == after.format("docs-claim: cli.flags has --add-dir")


def test_a_list_or_table_is_pinned_as_a_whole(repo, verifier):
    names = ("command", "http", "mcp_tool", "prompt", "agent")
    items, rows = "".join(f"- `{name}`: x\n" for name in names), "".join(f"| `{name}` |\n" for name in names)
    repo({"a.md": f"Handlers:\n\n{items}", "b.md": f"| Type |\n|-|\n{rows}"})
    verifier("pin", "a.md:3", "-y")
    verifier("pin", "b.md:1", "-y")
    annotation = "<!-- docs-claim: hooks.handler_types is @below -->\n"
    assert Path("a.md").read_text() == f"Handlers:\n\n{annotation}{items}"
    assert Path("b.md").read_text().startswith(annotation)


def test_a_wrong_line_is_never_pinned_to_what_the_docs_say(repo, verifier):
    repo({"a.md": (text := "The `sonnet` alias is Sonnet 4.6.\n")})
    code, out, _ = verifier("pin", "a.md:1", "--yes")
    assert (code, "contradicted" in out, Path("a.md").read_text()) == (1, True, text)
    verifier("pin", "a.md:1", "--choose", "1")
    assert "models.alias.sonnet is Sonnet 4.6" in Path("a.md").read_text()


def test_a_passage_is_proposed_after_a_fetch(repo, site, verifier):
    repo({"a.md": "A hook that outlives the timeout is stopped.\n"})
    assert verifier("pin", "a.md:1", "--yes")[0] == 1
    verifier("fetch")
    assert verifier("pin", "a.md:1", "--yes")[0] == verifier("stamp")[0] == 0
    assert 'hooks#limits says "A hook that outlives' in Path("a.md").read_text()


def test_a_loose_passage_needs_a_reader(repo, site, verifier):
    repo({"a.md": "A hook that outlives its timeout is retried twice, silently.\n"})
    verifier("fetch")
    code, out, _ = verifier("pin", "a.md:1", "--yes")
    assert (code, "only resembles" in out) == (1, True)


@pytest.mark.parametrize(("answer", "is_written"), [("y\n", True), ("1\n", True), ("\n", False), ("", False)])
def test_nothing_is_written_unless_accepted(repo, verifier, monkeypatch, answer, is_written):
    repo({"a.md": "Use `--add-dir`.\n"})
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    assert verifier("pin", "a.md:1")[0] == 0
    assert ("docs-claim" in Path("a.md").read_text()) == is_written


def test_pinning_twice_writes_once(repo, verifier):
    repo({"a.md": "Use `--add-dir`.\n"})
    verifier("pin", "a.md:1", "-y")
    verifier("pin", "a.md:2", "-y")
    assert Path("a.md").read_text().count("docs-claim") == 1


@pytest.mark.parametrize("location", ["a.md", "a.md:0", "a.md:2", "a.md:99", "b.md:1", ".:1", "a.json:1"])
def test_a_bad_location_is_a_usage_error(repo, verifier, location):
    repo({"a.md": "Text.\n\nText.\n", "a.json": '{"flag": "--add-dir"}'})
    assert verifier("pin", location, "-y")[0] == 2
