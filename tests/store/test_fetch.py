import datetime
import json
import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from msgspec.structs import replace

from tests.fake_site import FakeSite, page, table
from verifier import environment
from verifier.facts import assemble
from verifier.facts.bundled import bundled
from verifier.refresh import refresh
from verifier.store.at_hand import at_hand, open_timeline


def values(facts):
    return {key: fact.value for key, fact in facts.facts.items()}


def guide():
    """A weaker page that an extractor would fall back on."""
    rows = [
        [f"`{name}`", "Some time"] for name in ("PreToolUse", "PostToolUse", "Notification", "Stop", "Lunch")
    ]
    return page("Hooks guide", table(["Event", "When"], rows), "`SubagentStop` is left to the reference.")


def test_only_the_process_that_fetched_has_live_facts(site):
    result = refresh()
    assert (result.verified, result.problems, result.changes) == (True, [], [])
    assert result.snapshot.facts.docs.source == "live"
    kept = at_hand()
    assert (kept.facts.docs.source, kept.facts.docs.origin) == ("stored", site.url)
    assert kept.facts.facts == result.snapshot.facts.facts
    assert kept.pages() == result.snapshot.pages() == site.pages()


def test_a_first_fetch_does_not_claim_to_have_compared(site, verifier):
    out = verifier("fetch")[1]
    assert "first snapshot" in out and "No fact changed" not in out
    assert "first snapshot" not in verifier("fetch")[1]


@pytest.mark.parametrize("command", [["run"], ["hook", "pre-commit"]])
def test_an_unreadable_family_is_named_once_as_check_names_it(site, verifier, command, tmp_path, monkeypatch):
    (tmp_path / "repository").mkdir()
    (tmp_path / "repository/README.md").write_text("Hello\n")
    monkeypatch.chdir(tmp_path / "repository")
    monkeypatch.setattr("verifier.cli.hook.REFRESH_AFTER_DAYS", -1000)
    verifier("fetch")
    site.responses["hooks"] = httpx.Response(404)
    fetching = json.loads(verifier(*command, "--format", "json")[1])["unverified"]
    assert len(fetching) == 1 and "hooks" in fetching[0]
    assert fetching == json.loads(verifier("check", "--format", "json")[1])["unverified"]


def test_fetch_prints_changed_facts_and_not_changed_wording(site, verifier):
    verifier("fetch")
    site.env["MCP_TIMEOUT"] = "The same thing in other words"
    site.tools.reverse()
    assert "No fact changed." in verifier("fetch")[1]
    site.events.append("BeforeLunch")
    site.aliases["sonnet"] = "Sonnet 5"
    code, out, err = verifier("fetch")
    assert (code, err) == (0, "")
    assert out.splitlines()[1:] == [
        "2 facts changed:",
        "  hooks.events  +BeforeLunch",
        "  models.alias.sonnet  Sonnet 4.6 -> Sonnet 5",
    ]


def test_a_store_is_one_history_whatever_the_port():
    site = FakeSite()
    with site.served():
        refresh()
    site.handler_types.append("agent")
    with site.served():
        assert [change.key for change in refresh().changes] == ["hooks.handler_types"]


def test_with_no_network_nothing_is_created_or_verified(verifier):
    code, out, err = verifier("fetch")
    assert code == 3 and "bundled" in out and "llms.txt" in err
    assert list(Path(os.environ["VERIFIER_DB"]).parent.iterdir()) == []


def test_the_facts_at_hand_load_without_the_heavy_libraries(site):
    refresh()
    program = (
        "import sys; from verifier.store.at_hand import at_hand;"
        "print(at_hand().facts.docs.source, *{'sqlalchemy', 'httpx', 'pyromark'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["stored"]


BAD_PAGES = {
    "server error": lambda site: httpx.Response(500),
    "listed but missing": lambda site: httpx.Response(404),
    "html error": lambda site: httpx.Response(200, html="\n<!DOCTYPE html><html><h1>Oops</h1></html>"),
    "soft 404": lambda site: httpx.Response(200, text="> ## Index\n\n# Page Not Found\n\nSorry.\n"),
    "plain text": lambda site: httpx.Response(200, text="upstream connect error"),
    "empty": lambda site: httpx.Response(200, text=""),
    "another page": lambda site: httpx.Response(200, text=site.pages()["hooks-guide"]),
    "cut short": lambda site: httpx.Response(200, text=site.pages()["hooks"][:-90]),
    "old cache": lambda site: httpx.Response(200, text=site.pages()["hooks"], headers={"Age": "999999"}),
    "off site": lambda site: httpx.Response(302, headers={"Location": "https://elsewhere.example/hooks.md"}),
}


@pytest.mark.parametrize("fault", BAD_PAGES)
def test_a_bad_reference_page_changes_no_fact(site, fault):
    site.extra["hooks-guide"] = guide()
    good = refresh().snapshot.facts
    site.responses["hooks"] = BAD_PAGES[fault](site)
    result = refresh()
    facts = result.snapshot.facts
    assert (list(facts.unreadable), result.changes, len(result.problems)) == (["hooks"], [], 1)
    assert (values(facts), facts.pages) == (values(good), good.pages)
    assert "hooks" not in result.snapshot.pages() and "hooks" not in at_hand().pages()
    site.responses.clear()
    result = refresh()
    assert (result.problems, result.changes) == ([], [])


def test_a_bad_first_fetch_keeps_the_bundled_values_and_its_repair_is_no_change(site):
    site.extra["hooks-guide"] = guide()
    site.responses["hooks"] = httpx.Response(500)
    for _ in range(2):
        facts = refresh().snapshot.facts
        assert facts.value("hooks.events") == bundled().value("hooks.events")
        assert facts.kept_from["hooks"] == bundled().docs.date
    site.responses.clear()
    result = refresh()
    assert (result.problems, result.changes) == ([], [])
    assert result.snapshot.facts.names("hooks.events") == set(site.events)


def test_a_missing_page_that_nothing_depends_on_is_only_a_note(site, verifier):
    site.extra["tips"] = page("Tips", "Set `CLAUDE_CODE_TIPS=1` for a tip a day.")
    site.responses["tips"] = httpx.Response(404)
    code, _, err = verifier("fetch")
    assert code == 0 and "`tips` could not be read" in err
    for responses in ({}, {"tips": httpx.Response(404)}):
        site.responses = responses
        result = refresh()
        assert (result.problems, result.changes) == ([], [])
        assert "CLAUDE_CODE_TIPS" in result.snapshot.facts.value("env.mentioned")


def test_a_page_that_only_names_an_alias_does_not_make_the_tools_unreadable(site):
    site.extra["sdk"] = page("SDK", "The `View` tool was renamed to `Read`, and the old name is an alias.")
    assert refresh().snapshot.facts.value("tools.aliases") == {"View": "Read"}
    site.responses["sdk"] = httpx.Response(404)
    result = refresh()
    assert (result.problems, result.changes) == ([], [])
    assert result.snapshot.facts.value("tools.aliases") == {"View": "Read"}


def test_a_large_removal_waits_until_it_is_accepted(site, verifier):
    site.env |= {f"CLAUDE_CODE_OPTION_{number}": "An option" for number in range(20)}
    verifier("fetch")
    site.env = FakeSite().env | {"ZED": "Last"}
    site.events.append("BeforeLunch")
    for _ in range(2):
        code, _, err = verifier("fetch")
        assert code == 3 and "would lose 20 of its 25 names" in err and "--accept" in err
        assert len(at_hand().facts.names("env.names")) == 25
    assert "BeforeLunch" in at_hand().facts.names("hooks.events")
    assert verifier("fetch", "--accept")[0] == verifier("fetch")[0] == 0
    assert len(at_hand().facts.names("env.names")) == 6


def test_a_small_removal_is_a_change(site):
    refresh()
    site.handler_types.remove("http")
    result = refresh()
    assert (result.problems, [change.new for change in result.changes]) == ([], [["command", "prompt"]])


@pytest.mark.parametrize("kind", ["old cache", "older release", "another site"])
def test_a_copy_that_proves_nothing_is_not_stored(site, kind):
    refresh()
    site.events.append("BeforeLunch")
    if kind == "old cache":
        site.headers["Age"] = str(30 * 86400)
    elif kind == "older release":
        del site.releases[0]
    else:
        site.extra = {slug: page(slug, "Prices and plans.") for slug in site.pages()}
    result = refresh()
    assert not result.verified and result.problems and result.snapshot.facts.docs.source == "stored"
    assert len(open_timeline().entries()) == 1


def test_an_extractor_that_breaks_costs_only_its_family(site, monkeypatch):
    good = refresh().snapshot.facts
    broken = [replace(f, extract=lambda _: [][0]) if f.name == "tools" else f for f in assemble.FAMILIES]
    monkeypatch.setattr(assemble, "FAMILIES", broken)
    facts = refresh(accept=True).snapshot.facts
    assert list(facts.unreadable) == ["tools"] and "IndexError" in facts.unreadable["tools"]
    assert values(facts) == values(good)


def test_a_snapshot_dated_by_a_wrong_clock_does_not_hide_later_ones(site, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(environment, "now", lambda: datetime.datetime(2999, 1, 1, tzinfo=datetime.UTC))
        refresh()
    assert "clock" in refresh().problems[0]
    assert refresh(accept=True).verified and at_hand().facts.docs.date == environment.today()
    assert [entry.date for entry in open_timeline().entries()] == [environment.today()] * 2


def test_older_docs_can_be_accepted(site):
    refresh()
    del site.releases[0]
    assert refresh(accept=True).verified and refresh().verified


def test_a_version_requirement_outlives_its_sentence(site):
    site.env["MCP_LIMIT"] = "A limit. Requires Claude Code v2.1.150 or later."
    refresh()
    site.env["MCP_LIMIT"] = "A limit."
    result = refresh()
    assert (result.snapshot.facts.value("since.MCP_LIMIT"), result.changes) == ("2.1.150", [])
    site.env["MCP_LIMIT"] = "A limit. Requires Claude Code v2.1.151 or later."
    assert [change.new for change in refresh().changes] == ["2.1.151"]


def test_a_page_that_leaves_the_index_is_still_asked_for(site):
    refresh()
    site.unlisted = set(site.pages()) - {"changelog"}
    assert refresh().snapshot.pages() == site.pages()


@pytest.mark.parametrize("redirects", [True, False])
def test_a_renamed_page_is_recorded_as_moved(site, redirects):
    refresh()
    text = site.pages()["hooks"]
    site.extra = {"hooks": None, "reference/hooks": text}
    moved = httpx.Response(308, headers={"Location": "/docs/en/reference/hooks.md"})
    site.responses["hooks"] = moved if redirects else httpx.Response(200, text=text)
    for _ in range(2):
        result = refresh()
        assert (result.problems, result.changes) == ([], [])
        assert result.snapshot.facts.pages["hooks"].moved_to == "reference/hooks"


def test_page_text_cannot_write_control_codes_to_the_terminal(site, verifier):
    site.env["MCP_TIMEOUT"] = "A wait\x1b]0;title\x07 (default: `5\x1b[2J`)"
    verifier("fetch")
    out = verifier("facts", "env.MCP_TIMEOUT")[1]
    assert "A wait" in out and "\x1b" not in out and "\x07" not in out


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("VERIFIER_DOCS_URL", "code.claude.com/docs"),
        ("VERIFIER_DOCS_URL", "http://127.0.0.1:port/docs"),
        ("VERIFIER_FETCH_SECONDS", "soon"),
        ("SSL_CERT_FILE", "/no/such/file.pem"),
    ],
)
def test_a_bad_variable_is_named(verifier, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    code, _, err = verifier("fetch")
    assert code == 2 and name in err
