import asyncio
import datetime
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pytest
from bs4 import BeautifulSoup

from tests.service.support import SONNET, required, service
from verifier.service.dashboard import listing
from verifier.service.dashboard.access import Access
from verifier.service.dashboard.board import Boards
from verifier.service.dashboard.web import application
from verifier.store.database import open_database

TOKEN = "a-token-for-these-tests"
MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def fleet(repo, site, verifier, wait):
    """Two nights, between which `sonnet` moved."""
    root = repo(
        {
            "one/models.md": SONNET,
            "one/old.md": "Verified against the Claude Code docs on 2026-01-10.\n",
            "two/due.md": "Verified against the Claude Code docs on 2026-07-20.\n",
            "two/events.md": "<!-- docs-claim: hooks.events has Stop; owner @hooks -->\n",
        }
    )
    verifier("run", "one", "two")
    wait(days=1)
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run", "one", "two")
    return root


class InProcess(httpx.BaseTransport):
    def __init__(self, app):
        self._transport = httpx.ASGITransport(app)

    def handle_request(self, request):
        async def answer():
            response = await self._transport.handle_async_request(request)
            body = b"".join([chunk async for chunk in response.stream])
            return httpx.Response(response.status_code, headers=response.headers, content=body)

        return asyncio.run(answer())


def client(**access):
    app = application(Boards(open_database()), Access(**access), datetime.timedelta(hours=50))
    return httpx.Client(transport=InProcess(app), base_url="http://localhost")


def page(path):
    return BeautifulSoup(client().get(path).text, "html.parser")


def files_in(path):
    return [cell.text.split(":")[0] for cell in page(path).select("[data-rows] td small")]


def test_stamps_are_counted_apart_from_claims(fleet):
    claims, stamps = page("/").select(".tally tbody tr")
    assert [cell.text for cell in claims.select("td")] == ["0", "0", "0", "1", "1"]
    assert [cell.text for cell in stamps.select("td")] == ["0", "1", "1", "0", "0"]
    assert "Self-reported" in stamps.th.text


@pytest.mark.parametrize(
    ("query", "files"),
    [
        ("", ["one/models.md", "one/old.md", "two/due.md", "two/events.md"]),
        ("repository=two&sort=-file", ["two/events.md", "two/due.md"]),
        ("owner=@models", ["one/models.md"]),
        ("kind=self-reported&sort=age", ["two/due.md", "one/old.md"]),
        ("state=stale&sort=__class__&page=-1", ["one/old.md"]),
        ("q=STOP+two&page=99999999999999", ["two/events.md"]),
        ("state=nonsense", []),
    ],
)
def test_claims_are_filtered_and_sorted(fleet, query, files):
    assert files_in(f"/claims?{query}") == files


def test_a_long_list_is_paged_and_keeps_its_filter(fleet, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 1)
    assert files_in("/claims" + page("/claims?repository=two").select_one("[rel=next]")["href"]) == [
        "two/events.md"
    ]


def test_a_change_leads_to_the_claims_that_it_touched(fleet):
    [change] = page("/changes?touching=a+claim").select("[data-rows] li")
    assert (change.select_one("del").text, change.ins.text) == ("Sonnet 4.6", "Sonnet 5")
    claim = page(change.select_one("small a")["href"])
    assert claim.pre.text == SONNET.strip()
    assert [state.text for state in claim.select(".entries .state")] == ["contradicted", "unverified"]
    assert "lost Sonnet 4.6 and gained Sonnet 5" in claim.text
    [entry] = ElementTree.fromstring(client().get("/feed.xml").content).findall("{*}entry")
    assert "one/models.md" in "".join(entry.itertext())


def test_a_has_claim_is_touched_only_by_its_own_members(fleet, site, verifier, wait):
    (fleet / "two/events.md").write_text("<!-- docs-claim: hooks.events lacks PreCompact -->\n")
    for event in ("Setup", "PreCompact"):
        wait(days=1), site.events.append(event), verifier("run", "one", "two")
    entries = page("/changes?q=hooks.events").select("[data-rows] li")
    assert [[link.text for link in entry.select("small a")] for entry in entries] == [["two/events.md:1"], []]


def test_a_repositorys_text_stays_text(repo, site, verifier):
    claim = f"# docs-claim: models.alias.sonnet is {MARKUP}\x1b; owner {MARKUP}\n"
    root = repo({f"{MARKUP}/{MARKUP}.sh": SONNET + claim, f"{MARKUP}/\x01.md": SONNET})
    verifier("run", MARKUP)
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run", MARKUP), verifier("dashboard", "out")
    texts = [file.read_text() for file in root.glob("out/**/*.html")]
    texts.append(client().get("/claims", params={"q": MARKUP, "owner": MARKUP, "sort": MARKUP}).text)
    assert sum("&lt;img" in text for text in texts) >= 6
    assert not any(BeautifulSoup(text, "html.parser").select("[onerror]") for text in texts)
    ElementTree.parse(root / "out/feed.xml")
    assert r"onerror=\"alert(1)\"" in client().get("/metrics").text


def test_health_fails_once_the_last_fetch_is_old(fleet, site, verifier, wait):
    assert client().get("/healthz").status_code == 200
    wait(hours=51)
    site.responses["llms.txt"] = site.respond("nothing")
    verifier("run", "one")
    assert client().get("/healthz").status_code == 503
    assert "could not verify" in page("/").select_one(".notice").text
    assert "verifier_last_run_verified 0\n" in client().get("/metrics").text


def test_the_badge_never_passes_what_was_not_verified(repo, site, verifier, wait):
    def badge():
        return ElementTree.fromstring(client().get("/badge.svg").content).get("aria-label").partition(": ")[2]

    repo({"a.md": "Hello\n"})
    assert badge() == "unverified"
    verifier("run")
    assert badge() == "passed 2026-09-01"
    wait(days=3)
    assert badge() == "unverified"


def test_an_empty_store_says_what_to_do():
    assert all("verifier run" in client().get(path).text for path in ("/", "/claims", "/findings"))
    assert [client().get(path).status_code for path in ("/changes", "/facts", "/feed.xml")] == [200] * 3


def test_a_store_that_breaks_is_a_503(fleet):
    reader = client()
    Path(open_database().url.database).write_bytes(b"not a database" * 100)
    assert [reader.get(path).status_code for path in ("/", "/healthz")] == [503, 503]


def test_it_is_read_only_and_has_a_strict_policy():
    assert client().post("/").status_code == 405
    assert [client().get(path).status_code for path in ("/base", "/claims/x", "/a.py")] == [404] * 3
    assert client().get("/").headers["content-security-policy"].startswith("default-src 'none'")


@pytest.mark.parametrize(
    ("access", "host", "status"),
    [
        ({}, "[::1]:8080", 200),
        ({}, "LOCALHOST:1", 200),
        ({}, "other.example", 400),
        ({}, "localhost.other.example", 400),
        ({}, "192.0.2.1", 400),
        ({}, "", 400),
        ({"names": ("Board.example",)}, "board.example:443", 200),
        ({"host": "0.0.0.0", "public": True}, "192.0.2.1:8080", 200),
        ({"host": "0.0.0.0", "public": True}, "other.example", 400),
    ],
)
def test_the_host_header_is_checked(access, host, status):
    assert client(**access).get("/icon.svg", headers={"Host": host}).status_code == status


def test_a_token_guards_all_but_health():
    reader = client(token=TOKEN)
    assert [reader.get(path).status_code for path in ("/", "/metrics", "/facts.json", "/healthz")] == [
        401,
        401,
        401,
        503,
    ]
    assert reader.get("/", auth=("anyone", TOKEN)).status_code == 200
    offers = [f"Bearer {TOKEN}", "Bearer wrong", "Basic !", b"Bearer \xff"]
    assert [reader.get("/", headers={"Authorization": offer}).status_code for offer in offers] == [
        200,
        401,
        401,
        401,
    ]


def test_static_files_link_only_to_each_other(fleet, verifier):
    assert verifier("dashboard", "out")[0] == 0
    for file in fleet.glob("out/**/*.html"):
        assert str(fleet) not in file.read_text()
        for tag in BeautifulSoup(file.read_text(), "html.parser").select("[href], [src]"):
            target = tag.get("href", tag.get("src")).partition("?")[0].partition("#")[0]
            assert (tag.name == "a" and target.startswith("http")) or (file.parent / target).exists()
    assert len(json.loads((fleet / "out/report.json").read_text())["claims"]) == 4


def test_an_export_replaces_only_its_own_files(fleet, repo, verifier):
    repo({"site/index.html": "mine", "out/claims/notes.html": "mine"})
    assert verifier("dashboard", "site")[0] == 2
    assert (fleet / "site/index.html").read_text() == "mine"
    verifier("dashboard", "out"), verifier("run", "--forget", "one", "two"), verifier("dashboard", "out")
    assert [file.name for file in fleet.glob("out/claims/*")] == ["notes.html"]


def test_chromium_drives_the_served_and_the_static_pages(fleet, verifier):
    from playwright.sync_api import expect, sync_playwright

    chromium = required(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium")
    verifier("dashboard", "out")
    with service(fleet / "log", "--no-schedule") as running, sync_playwright() as playwright:
        facts = verifier("check", "one", "--facts", f"{running.url}facts.json", "--format", "json")[1]
        assert "claim-contradicted" in facts
        browser = playwright.chromium.launch(executable_path=chromium)
        for start in (running.url, (fleet / "out/index.html").as_uri()):
            tab, complaints = browser.new_page(), []
            tab.on("console", lambda message, seen=complaints: seen.append(message.text))
            tab.on("pageerror", lambda error, seen=complaints: seen.append(error))
            expect.set_options(timeout=60_000)
            rows = tab.locator("[data-rows] > :visible")
            tab.goto(start)
            for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
                tab.keyboard.press(key)
            expect(rows).to_have_count(4)
            tab.wait_for_load_state()
            tab.get_by_label("Repository").select_option("one")
            tab.get_by_role("button", name="Filter").click()
            expect(rows).to_have_count(2)
            for first in ("models.md", "old.md"):
                tab.get_by_role("link", name="Age / limit").click()
                expect(tab.locator("[aria-sort]")).to_have_count(1)
                expect(rows.first).to_contain_text(first)
            rows.first.get_by_role("link").click()
            expect(tab.get_by_text("This stamp is self-reported")).to_be_visible()

            tab.set_viewport_size({"width": 360, "height": 740})
            for name in ("Overview", "Claims", "Findings", "Changes", "Facts"):
                tab.get_by_label("Pages", exact=True).get_by_text(name).click()
                expect(tab).to_have_title(f"{name} · verifier")
                tab.wait_for_load_state()
                assert tab.evaluate("document.documentElement.scrollWidth") == 360
            tab.get_by_label("Search").fill("alias.sonnet")
            tab.keyboard.press("Enter")
            expect(rows).to_contain_text(["Sonnet 5"])
            expect(rows).to_have_count(1)
            assert complaints == []
        browser.close()
