import datetime

import httpx
import pytest

from tests.fake_site import FakeSite, page
from verifier.facts import assemble
from verifier.facts.families.reference import tools
from verifier.facts.family import Family
from verifier.facts.model import Fact
from verifier.refresh import refresh
from verifier.store import backfill, facts_file, timeline
from verifier.store.at_hand import at_hand, open_timeline


@pytest.fixture
def past(mirror):
    """Three days, on each of which a handler type came."""
    site = FakeSite()
    site.handler_types = []
    site.env["MCP_LIMIT"] = "A limit. Requires Claude Code v2.1.150 or later."
    for day, name in enumerate(FakeSite().handler_types, 1):
        site.handler_types.append(name)
        folder = mirror(f"2026-07-0{day}T12:00", site.pages())
    return folder


@pytest.fixture
def upgrade(monkeypatch):
    """Installs an extractor that reads one more fact from the same pages."""

    def count(site):
        names = dict(tools.extract(site))["tools.names"]
        yield "tools.count", Fact(len(names.value), names.url)

    def install():
        monkeypatch.setattr(assemble, "FAMILIES", [*assemble.FAMILIES, Family("tools", count)])
        for module in (timeline, facts_file):
            monkeypatch.setattr(module, "fingerprint", lambda: "upgraded")

    return install


def test_history_lists_each_change_with_its_day(past, verifier):
    assert verifier("import", past)[1] == "Imported 3 snapshots, from 2026-07-01 to 2026-07-03.\n"
    assert verifier("history", "hooks.handler_types")[1].splitlines() == [
        "hooks.handler_types: 2 changes from 2026-07-01 to 2026-07-03",
        "  at first    command",
        "  2026-07-02  +http",
        "  2026-07-03  +prompt",
    ]
    assert "already had 3 days" in verifier("import", past)[1]


def test_diff_and_as_of_name_snapshots_by_day(past, verifier, as_json):
    verifier("import", past)
    (change,) = as_json("diff", "2026-07-01", "2026-07-20")["changes"]
    assert (change["key"], change["added"], change["removed"]) == (
        "hooks.handler_types",
        ["http", "prompt"],
        [],
    )
    assert as_json("diff", "latest", "previous")["changes"][0]["removed"] == ["prompt"]
    found = as_json("facts", "hooks.handler_types", "--as-of", "2026-07-02")
    assert found["docs"]["source"] == "imported"
    assert found["facts"]["hooks.handler_types"]["value"] == ["command", "http"]
    assert [change.date.day for change in at_hand(datetime.date(2026, 7, 2)).facts.changes] == [2]


def test_the_bundled_facts_win_over_older_imports(past, verifier):
    verifier("import", past)
    assert at_hand().facts.docs.source == "bundled"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["facts", "--as-of", "2020-01-01"], "the first is of 2026-07-01"),
        (["diff", "yesterday", "latest"], "`yesterday` names no snapshot"),
        (["history", "hooks.handler_tpyes"], "did you mean `hooks.handler_types`?"),
        (["import", "/"], "cannot read / as a git mirror"),
    ],
)
def test_mistakes_are_explained(past, verifier, arguments, message):
    verifier("import", past)
    code, _, err = verifier(*arguments)
    assert code == 2 and message in err


def test_history_needs_a_store(verifier):
    code, _, err = verifier("history", "hooks.events")
    assert code == 2 and "verifier fetch" in err


@pytest.mark.parametrize("order", [("import", "fetch"), ("fetch", "import")])
def test_import_and_fetch_give_the_same_in_either_order(past, site, verifier, order):
    site.handler_types.append("agent")
    for command in order:
        assert verifier(command, *[past] * (command == "import"))[0] == 0
    facts = at_hand().facts
    assert (facts.docs.source, facts.history_from) == ("stored", datetime.date(2026, 7, 1))
    assert facts.value("since.MCP_LIMIT") == "2.1.150"
    added = [change.new[-1] for change in facts.changes if change.key == "hooks.handler_types"]
    assert added == ["http", "prompt", "agent"]


def test_importing_newer_docs_leaves_an_earlier_fetch_readable(mirror, site, verifier):
    later = FakeSite()
    later.release("2.1.300")
    later.events += [f"Before{meal}" for meal in ("Lunch", "Tea", "Dinner", "Supper", "Snack", "Brunch")]
    verifier("fetch")
    verifier("import", mirror("2026-07-01T12:00", later.pages()))
    facts = at_hand().facts
    assert (facts.unreadable, facts.value("hooks.events")) == ({}, sorted(site.events))


def test_a_bad_mirror_run_removes_nothing(mirror, as_json):
    site = FakeSite()
    mirror("2026-07-01T12:00", site.pages())
    mirror("2026-07-02T12:00", {"pricing": page("Pricing", "Plans.")})
    site.events.append("BeforeLunch")
    mirror("2026-07-03T09:00", site.pages())
    mirror("2026-07-03T12:00", {"hooks": site.pages()["hooks"]})
    for day in (4, 5):
        mirror(
            f"2026-07-0{day}T12:00", {slug: text for slug, text in site.pages().items() if slug != "hooks"}
        )
    result = as_json("import", mirror("2026-07-06T12:00", site.pages()))
    assert list(result["skipped"]) == ["2026-07-02"]
    changes = as_json("history", "*")["changes"]
    assert [(change["date"], change["added"]) for change in changes] == [("2026-07-03", ["BeforeLunch"])]
    assert at_hand(datetime.date(2026, 7, 5)).facts.kept_from == {"hooks": datetime.date(2026, 7, 3)}


def test_a_long_history_is_read_in_parallel_to_the_same_result(past, as_json, monkeypatch):
    monkeypatch.setattr(backfill, "_DAYS_PER_TASK", 1)
    assert len(as_json("import", past)["added"]) == 3
    assert [change["added"] for change in as_json("history", "*")["changes"]] == [["http"], ["prompt"]]


def test_a_mirror_may_keep_pages_by_language(mirror, verifier):
    pages = {f"en/{slug}": text for slug, text in FakeSite().pages().items()} | {"fr/hooks": "# Crochets\n"}
    verifier("import", mirror("2026-07-01T12:00", pages))
    assert at_hand(datetime.date(2026, 7, 1)).pages() == FakeSite().pages()


def test_an_upgrade_is_never_drift(past, site, verifier, as_json, upgrade):
    verifier("import", past)
    recorded = refresh().snapshot.facts.changes
    upgrade()
    facts = at_hand().facts
    assert (facts.value("tools.count"), facts.changes) == (7, recorded)
    assert facts.value("since.MCP_LIMIT") == "2.1.150"
    assert [entry.reader == "upgraded" for entry in open_timeline().entries()] == [False, False, False, True]
    assert refresh().changes == []
    site.tools.append("Juggle")
    refresh()
    history = as_json("history", "tools.count")
    assert (history["first"], [change["new"] for change in history["changes"]]) == ({"tools.count": 7}, [8])


def test_an_upgrade_while_a_family_is_unreadable_is_no_drift_either(site, upgrade):
    refresh()
    refresh()
    site.responses["tools-reference"] = httpx.Response(500)
    refresh()
    upgrade()
    assert at_hand().facts.value("tools.count") == 7
    site.responses.clear()
    assert refresh().changes == []
