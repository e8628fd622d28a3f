import datetime
import json
import os
import tempfile
from pathlib import Path

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import verifier as api
from tests.checking import bundled_facts
from tests.claims.helpers import annotated
from tests.fake_site import page
from tests.git import git
from verifier.claims import renew
from verifier.errors import CannotVerify, UsageError
from verifier.facts.model import Snapshot
from verifier.repo.tree import Tree
from verifier.settings import Settings

pytestmark = pytest.mark.usefixtures("clock")

EVENT = "hooks.events has Stop"
QUOTE = 'hooks#limits says "outlives its timeout"'
DATED = "; verified 2026-07-10 v2.1.200"
RECEIPTS = Path("claims/receipts.jsonl")
FIRST_FORMAT = (Path(__file__).parent / "fixtures" / "receipts-format-1.jsonl").read_bytes()


@pytest.fixture
def states(verifier):
    def check():
        claims = json.loads(verifier("check", "--format", "json")[1])["claims"]
        return [(claim["verdict"], claim["freshness"]) for claim in claims]

    return check


@pytest.fixture
def empty_store(tmp_path_factory, monkeypatch):
    return lambda: monkeypatch.setenv("VERIFIER_DB", str(tmp_path_factory.mktemp("fresh") / "verifier.db"))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_only_claims_that_hold_are_dated_and_a_second_run_changes_nothing(
    repo, site, verifier, states, clock
):
    repo({"a.md": annotated(EVENT, QUOTE, "hooks.events has Lunch")})
    code, out, _ = verifier("stamp")
    assert (code, "Dated 2 of 3 claims" in out, "`Lunch`" in out) == (1, True, True)
    assert Path("a.md").read_text() == annotated(EVENT + DATED, QUOTE + DATED, "hooks.events has Lunch")
    assert states() == [("holds", "fresh"), ("holds", "fresh"), ("contradicted", "unverified")]
    before = contents()
    clock("2026-07-25")
    verifier("stamp")
    assert contents() == before
    verifier("stamp", "--all")
    assert Path("a.md").read_text().count("2026-07-25") == RECEIPTS.read_text().count("\n") == 2


def test_a_moved_quote_is_unknown_while_its_new_page_cannot_be_read(repo, site, verifier):
    site.extra["tips"] = page("Tips", "A purple walrus guards every sandbox.")
    repo({"a.md": annotated('hooks says "purple walrus guards"')})
    assert verifier("stamp")[0] == 0
    site.responses["tips"] = httpx.Response(404)
    code, out, _ = verifier("stamp", "--all", "--format", "json")
    assert (code, [claim["verdict"] for claim in json.loads(out)["claims"]]) == (3, ["unknown"])


def test_a_claim_ages_and_is_renewed(repo, site, verifier, states, clock):
    repo({"a.md": annotated(EVENT, f"{QUOTE}; max-age 1y")})
    assert verifier("stamp")[0] == 0
    clock("2026-08-10")
    assert states()[0] == ("holds", "due")
    clock("2026-10-09")
    assert states() == [("holds", "stale"), ("holds", "due")]
    assert verifier("stamp")[0] == verifier("check", "--strict")[0] == 0


def test_a_short_limit_is_renewed_before_it_runs_out(repo, site, verifier, clock):
    repo({"a.md": annotated(f"{EVENT}; max-age 1w")})
    verifier("stamp")
    clock("2026-07-16")
    verifier("stamp")
    assert "2026-07-16" in Path("a.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "freshness"),
    [
        ("2026-07-10", "2026-07-11", "unproven"),
        ("v2.1.200", "v2.1.201", "unproven"),
        ("`Stop`", "`Notification`", "unproven"),
        ("`Stop`, `PreToolUse`", "`PreToolUse` and `Stop`", "fresh"),
        ("<!--", "# Moved\n\n<!--", "fresh"),
        (" -->", "; owner @me -->", "fresh"),
    ],
)
def test_a_receipt_binds_the_claim_and_its_date_but_not_its_place(
    repo, site, verifier, states, old, new, freshness
):
    repo({"a.md": annotated("hooks.events has @below") + "`Stop`, `PreToolUse`\n"})
    verifier("stamp")
    Path("b.md").write_text(Path("a.md").read_text().replace(old, new))
    Path("a.md").unlink()
    assert states() == [("holds", freshness)]


def test_a_local_copy_proves_nothing_for_another_origin(repo, site, verifier, states, monkeypatch):
    repo({"a.md": annotated(EVENT)})
    verifier("stamp")
    monkeypatch.setenv("VERIFIER_DOCS_URL", "http://localhost:9/docs/")
    assert states() == [("holds", "fresh")]
    monkeypatch.setenv("VERIFIER_DOCS_URL", "https://docs.example/docs")
    assert states() == [("holds", "unproven")]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda site: site.responses.update({"llms.txt": httpx.Response(403)}) or setattr(site, "down", True),
        lambda site: site.headers.update(Age="2592000"),
        lambda site: site.responses.update(hooks=httpx.Response(200, html="<!doctype html><p>Error</p>")),
        lambda site: site.releases.pop(0),
    ],
    ids=["down", "old cache", "unreadable", "older docs"],
)
def test_nothing_is_written_without_current_evidence(repo, site, verifier, clock, spoil):
    repo({"a.md": annotated(EVENT, QUOTE)})
    verifier("stamp")
    clock("2026-12-01")
    before = contents()
    spoil(site)
    assert verifier("stamp")[0] == 3
    assert contents() == before


def test_receipts_tell_a_fresh_machine_that_the_docs_are_older(repo, site, verifier, empty_store):
    repo({"a.md": annotated(EVENT)})
    verifier("stamp")
    empty_store()
    site.releases.pop(0)
    code, _, err = verifier("stamp", "--all")
    assert (code, "older than the v2.1.200" in err) == (3, True)
    code, out, _ = verifier("stamp", "--all", "--exit-zero", "--format", "json")
    assert (code, json.loads(out)["stamped"]) == (0, [])


def test_a_fresh_machine_judges_every_claim_from_receipts(repo, site, verifier, states, clock, empty_store):
    clock("2026-09-01")
    site.release("2.1.300", "Added `NEW_SWITCH` environment variable")
    site.env["NEW_SWITCH"] = "A switch (default: 4)"
    repo({"a.md": annotated(EVENT, QUOTE, "env.NEW_SWITCH.default is 4", "env.names has NEW_SWITCH")})
    assert verifier("stamp")[0] == 0
    empty_store()
    assert states() == [*[("holds", "fresh")] * 3, ("unknown", "fresh")]


def test_stored_docs_cannot_renew(tmp_path):
    with pytest.raises(CannotVerify):
        renew.plan_renewals([], Tree(tmp_path), Settings(), Snapshot(bundled_facts()), everything=True)


def test_other_files_keep_their_receipts_until_pruned(repo, site, verifier, states, clock):
    repo({"a.md": annotated(EVENT), "b.md": annotated(EVENT), "c.md": annotated(QUOTE)})
    verifier("stamp")
    clock("2026-08-20")
    Path("c.md").unlink()
    verifier("stamp", "a.md")
    assert states() == [("holds", "fresh"), ("holds", "due")]
    assert len(RECEIPTS.read_text().splitlines()) == 3
    verifier("stamp", "--prune")
    assert len(RECEIPTS.read_text().splitlines()) == 1


def test_a_failed_write_leaves_no_date_without_its_receipt(repo, site, verifier, states, clock, monkeypatch):
    repo({"a.md": annotated(EVENT), "b.md": annotated(QUOTE)})
    verifier("stamp")
    clock("2026-08-20")
    write_edits = renew.write_edits

    def fail_on_b(tree, source, edits):
        if source.path == "b.md":
            raise UsageError("the disk is full")
        write_edits(tree, source, edits)

    monkeypatch.setattr(renew, "write_edits", fail_on_b)
    assert verifier("stamp")[0] == 2
    assert states() == [("holds", "fresh"), ("holds", "due")]


def test_mode_and_links_stay_and_a_dry_run_writes_nothing(repo, site, verifier):
    repo({"hook.sh": f"#!/bin/sh\n# docs-claim: {EVENT}\n"})
    os.chmod("hook.sh", 0o750)
    os.symlink("hook.sh", "link.sh")
    before = contents()
    assert len(json.loads(verifier("stamp", "--dry-run", "--format", "json")[1])["stamped"]) == 1
    assert contents() == before
    assert verifier("stamp")[0] == 0
    assert (os.stat("hook.sh").st_mode & 0o777, os.path.islink("link.sh")) == (0o750, True)
    assert Path("hook.sh").read_text().endswith(f"{EVENT}{DATED}\n")


@pytest.mark.parametrize(
    "saved",
    [
        FIRST_FORMAT,
        b"\xef\xbb\xbf" + FIRST_FORMAT.replace(b"\n", b"\r\n"),
        FIRST_FORMAT + b"\n" + FIRST_FORMAT,
    ],
    ids=["as written", "BOM and CRLF", "union merge"],
)
def test_receipts_of_the_first_format_open(repo, states, clock, monkeypatch, saved):
    clock("2026-09-02")
    monkeypatch.setenv("VERIFIER_DOCS_URL", "https://docs.example/docs")
    date = "; verified 2026-09-01 v2.1.250"
    repo({"a.md": annotated(QUOTE + date, f"hooks.events has Stop, Setup{date}"), RECEIPTS: saved})
    assert states() == [("holds", "fresh")] * 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b'{"format":2}', "newer verifier"), (b"<<<<<<< HEAD", "merge conflict"), (b"[1]", "not a receipt")],
)
def test_receipts_that_cannot_be_read_are_refused_and_kept(repo, site, verifier, line, cause):
    repo({"a.md": annotated(EVENT), RECEIPTS: FIRST_FORMAT + line})
    before = contents()
    for command in ("check", "stamp"):
        code, _, err = verifier(command)
        assert (code, "receipts.jsonl:3" in err, cause in err) == (2, True, True)
    assert contents() == before


FORMS = st.sampled_from(
    [
        ("a.md", "é <!-- docs-claim: {} --> 😀"),
        ("a.md", "<!--\n  docs-claim: {}\n-->"),
        ("a.sh", "x=1  # docs-claim: {}  "),
        ("a.ts", "/* docs-claim: {}*/"),
        ("a.json", '{{"\\u00e9": "docs-claim: {}"}}'),
    ]
)
OLD_DATES = st.sampled_from(["", "; verified 2020-01-01", "; verified 2020-01 v1.0.0"])


@settings(max_examples=40)
@given(
    FORMS,
    OLD_DATES,
    st.sampled_from(["", "; owner @a"]),
    st.lists(st.sampled_from(["\n", "\r\n"]), min_size=1, max_size=3),
    st.sampled_from(["", "\ufeff"]),
)
def test_stamping_changes_only_the_date_and_the_version(form, old_date, option, line_ends, bom):
    (path, template), docs = (
        form,
        replace(bundled_facts().docs, source="live", date=datetime.date(2026, 7, 10)),
    )
    live = Snapshot(replace(bundled_facts(), docs=docs))

    def saved(date):
        return (bom + "".join(template.format(EVENT + date + option) + end for end in line_ends)).encode()

    with tempfile.TemporaryDirectory() as folder:
        tree, file = Tree(Path(folder)), Path(folder, path)
        file.write_bytes(saved(old_date))
        files = renew.annotated([tree.read(path)], tree, live.facts)
        renewals = renew.plan_renewals(files, tree, Settings(), live, everything=False)
        renew.write_renewals(renewals, tree, Settings(), live.facts, prune=False)
        assert file.read_bytes() == saved(f"; verified 2026-07-10 v{docs.cli_version}")


def test_two_first_runs_at_once_keep_each_others_receipts(repo):
    repo({"a.md": annotated(EVENT), "b.md": annotated("hooks.events has Setup")})
    live = Snapshot(replace(bundled_facts(), docs=replace(bundled_facts().docs, source="live")))

    def planned(path):
        tree = Tree(Path.cwd())
        files = renew.annotated([tree.read(path)], tree, live.facts)
        return renew.plan_renewals(files, tree, Settings(), live, everything=False), tree

    for renewals, tree in [planned("a.md"), planned("b.md")]:
        renew.write_renewals(renewals, tree, Settings(), live.facts, prune=False)
    claims = [json.loads(line)["claim"] for line in RECEIPTS.read_text().splitlines()]
    assert claims == ["hooks.events has Setup", EVENT]


def test_saved_reports_and_dashboards_make_no_claims(repo, site, verifier):
    repo({"a.md": annotated(EVENT)})
    saved = {"report.json": "json", "report.txt": "text", "notes.txt": "github", "report.md": "markdown"}
    for name, form in saved.items():
        verifier("run", "--format", form, "--output", name)
    verifier("dashboard", "site")
    before = contents()
    assert "Dated 1 of 1 claim" in verifier("stamp")[1]
    assert {path for path, data in contents().items() if data != before.get(path)} == {Path("a.md"), RECEIPTS}
    verifier("run"), verifier("dashboard", "site")
    report = json.loads(verifier("check", "--format", "json")[1])
    assert ([claim["path"] for claim in report["claims"]], report["findings"]) == (["a.md"], [])


def test_a_branch_that_drops_the_receipts_fails_the_gate(repo, site, verifier):
    root = repo({"a.md": annotated(EVENT)})
    verifier("stamp")
    git(root, "init"), git(root, "add", "."), git(root, "commit", "-m", "start")
    RECEIPTS.unlink()
    code, out, _ = verifier("check", "--changed-since", "HEAD")
    assert (code, "claim-unproven" in out) == (1, True)


def test_with_the_site_down_json_says_that_nothing_was_dated(repo, verifier):
    repo({"a.md": annotated(EVENT)})
    code, out, _ = verifier("stamp", "--format", "json")
    assert (code, json.loads(out)["stamped"], len(json.loads(out)["unverified"])) == (3, [], 1)
    assert verifier("stamp", "--exit-zero")[0] == verifier("fetch", "--exit-zero")[0] == 0


def test_the_api_fetches_when_asked(repo, site):
    repo({"a.md": annotated(EVENT)})
    assert (api.check().docs.source, api.check(fetch=True).docs.source) == ("bundled", "live")
