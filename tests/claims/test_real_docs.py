"""Claims against real dated copies of the docs."""

import datetime
import json
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.claims.helpers import annotated, judged
from tests.corpus import SHARED, docs_site, needs_corpus, pages, site_of
from verifier.environment import DEFAULT_DOCS_URL
from verifier.facts.assemble import assemble
from verifier.facts.changes import changes_between
from verifier.facts.model import Snapshot, raw

pytestmark = needs_corpus

FACT_PAGES = (
    "hooks", "hooks-guide", "settings", "settings-reference", "env-vars", "tools-reference", "skills",
    "sub-agents", "cli-reference", "model-config", "permissions", "permission-modes", "changelog", "commands",
    "overview",
)  # fmt: skip
UNDER_P = (
    'hooks#emit-terminal-notifications says "with the -p flag and in the Agent SDK, it ignores the field"'
)
LASTING = [
    "hooks.handler_types is command, http, mcp_tool, prompt, agent",
    "hooks.terminal_sequence.allowlist is OSC 0, OSC 1, OSC 2, OSC 9, OSC 99, OSC 777, BEL",
    "since.terminalSequence is 2.1.141",
    "hooks.handler.command.timeout is 600",
    "hooks.handler.prompt.timeout is 30",
    "hooks.event.PreToolUse.can_block is true",
    "hooks.matcher.SessionStart.values has startup, resume, clear, compact",
    "hooks.input.common has session_id, transcript_path, cwd",
    "env.BASH_DEFAULT_TIMEOUT_MS.default is 120000",
    "env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP.default is 8",
    "settings.keys lacks sandbox.network.denyExternal",
    "hooks.handler_types lacks message",
    *(f"hooks.events has {name}" for name in ("PreToolUse", "Stop", "Setup", "FileChanged", "PostToolBatch")),
    *(f"tools.names has {name}" for name in ("Bash", "Edit", "Agent", "WebFetch", "Monitor")),
    *(f"settings.keys has {name}" for name in ("model", "permissions.deny", "sandbox.enabled", "statusLine")),
    *(f"env.names has {name}" for name in ("MCP_TIMEOUT", "ANTHROPIC_MODEL", "DISABLE_TELEMETRY")),
    *(f"cli.flags has {name}" for name in ("--add-dir", "--resume", "--print", "--bare", "--mcp-config")),
    *(f"skills.fields has {name}" for name in ("description", "allowed-tools", "context", "paths")),
    *(f"agents.fields has {name}" for name in ("tools", "model", "maxTurns", "isolation")),
    *(f"models.aliases has {name}" for name in ("sonnet", "opus", "opusplan", "best")),
    *(f"commands.names has {name}" for name in ("/compact", "/hooks", "/init")),
    'hooks#emit-terminal-notifications says "works inside tmux"',
    'hooks#emit-terminal-notifications says "is rejected and the field is ignored"',
    'hooks#matcher-patterns says "JavaScript regular expression"',
    'hooks says "stdout must contain only the JSON object"',
    'env-vars says "ends the turn anyway (default: 8)"',
    'sub-agents says "cd commands do not persist between Bash or PowerShell tool calls"',
]


@cache
def snapshot(date, november=False):
    texts = pages(date, november)
    site = site_of({slug: texts[slug] for slug in FACT_PAGES if slug in texts})
    return Snapshot(
        assemble(site, datetime.date.fromisoformat(date), "imported", DEFAULT_DOCS_URL), lambda: texts
    )


@contextmanager
def serving(date, monkeypatch, fault=None):
    with docs_site().serve(
        {slug: text for slug, text in pages(date).items() if slug in FACT_PAGES}, fault=fault
    ) as site:
        monkeypatch.setenv("VERIFIER_DOCS_URL", site.url)
        yield


def test_july_replayed(repo, verifier, clock, monkeypatch):
    """A maintainer moved the dates twice while the default model was a generation out of date."""
    repo({"a.md": annotated("models.alias.sonnet is Sonnet 4.6")})
    file, receipts = Path("a.md"), Path("claims/receipts.jsonl")
    clock("2026-06-18")
    with serving("2026-06-18", monkeypatch):
        assert verifier("stamp")[0] == 0
    in_june = file.read_text(), receipts.read_text()
    assert "verified 2026-06-18 v2.1." in in_june[0]

    clock("2026-07-12")
    with serving("2026-07-12", monkeypatch):
        code, out, _ = verifier("stamp", "--all")
    assert (code, "`Sonnet 5`" in out, "wrong since 2026-07-12" in out) == (1, True, True)
    assert (file.read_text(), receipts.read_text()) == in_june

    file.write_text(typed := in_june[0].replace("2026-06-18", "2026-07-12"))
    (claim,) = json.loads(verifier("check", "--as-of", "2026-07-12", "--format", "json")[1])["claims"]
    assert (claim["verdict"], claim["freshness"]) == ("contradicted", "unproven")
    assert "already wrong on the day of its stamp" in claim["reason"]

    with serving("2026-07-12", monkeypatch, fault="down"):
        assert verifier("stamp")[0] == 3
    assert (file.read_text(), receipts.read_text()) == (typed, in_june[1])


def test_both_stamps_of_a_real_file_get_a_reading_list(real_repos):
    facts, june = snapshot("2026-08-22").facts, snapshot("2026-06-18").facts
    changes = [replace(change, date=datetime.date(2026, 7, 6)) for change in changes_between(june, facts)]
    text = (real_repos / "dotfiles-fixed" / "GOTCHAS.md").read_text("utf-8")
    (august, april), _ = judged(text, Snapshot(replace(facts, raw_changes=raw(changes))))
    assert (august.line, august.age_days, august.releases_behind, august.freshness) == (4, 20, 19, "due")
    assert (april.line, april.verified, april.freshness) == (5, "2026-04", "stale")
    assert "no longer available" in august.reading_list[0].text
    assert any("`Sonnet 4.6` to `Sonnet 5`" in reading.text for reading in april.reading_list)


@pytest.mark.parametrize(
    ("article", "above", "claim", "verdict"),
    [
        ("hooks-never-fired", "The same gap hid", LASTING[0], "holds"),
        ("terminal-sequence", "terminalSequence requires", "since.terminalSequence is 2.1.141", "holds"),
        (
            "terminal-sequence",
            "v2.1.143, released",
            "env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP.default is 8",
            "holds",
        ),
        (
            "terminal-sequence",
            "The field accepts",
            "hooks.terminal_sequence.allowlist is OSC 0, OSC 9, OSC 777, BEL",
            "contradicted",
        ),
        ("terminal-sequence", "If you run Claude Code in CI", UNDER_P, "holds"),
    ],
)
def test_the_articles_sort_into_true_and_false(article, above, claim, verdict):
    text = (
        (SHARED / "articles" / f"{article}.txt").read_text("utf-8").replace(above, annotated(claim) + above)
    )
    results, _ = judged(text, snapshot("2026-08-22"))
    assert [result.verdict for result in results if not result.self_reported] == [verdict]


@pytest.mark.parametrize(("date", "fails"), [("2026-08-10", True), ("2026-08-12", False)])
def test_a_quote_holds_only_once_the_docs_have_it(date, fails):
    (result,), _ = judged(annotated(UNDER_P), Snapshot(snapshot("2026-08-22").facts, lambda: pages(date)))
    assert result.verdict in (("contradicted", "changed") if fails else ("holds",))


@pytest.mark.parametrize("copy", [("2026-05-20",), ("2026-06-18",), ("2026-08-22",), ("2026-08-22", True)])
def test_claims_whose_meaning_did_not_change_raise_no_alarm(copy):
    results, _ = judged(annotated(*LASTING), snapshot(*copy))
    assert len(results) >= 50
    assert [(result.text, result.reason) for result in results if result.verdict != "holds"] == []
