import threading

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fake_site import FakeSite, page
from verifier.errors import CannotVerify
from verifier.refresh import refresh
from verifier.upstream.completeness import reject_truncated
from verifier.upstream.copy import PLATFORM_SLUGS, Copy
from verifier.upstream.fetch import fetch_copy
from verifier.upstream.index import listed_pages, slug_at
from verifier.upstream.pages import Page
from verifier.upstream.vetting import reject_impostors

BASE = "https://docs.example/docs"


class Unobserved:
    def arrived(self, page, done, total):
        pass

    def use_idle_time(self):
        return False


def fetch(url, platform=None, likely=(), seconds=30):
    return fetch_copy(url, platform or url, known=(), likely=likely, seconds=seconds, observer=Unobserved())


def copy_of(texts):
    return Copy(BASE, {slug: Page(slug, "", text) for slug, text in texts.items()})


def test_nested_indexes_are_followed_in_english_only():
    indexes = {
        "/llms.txt": f"""## Start
- [Overview [new]]({BASE}/en/overview.md): The start (really).
  - [Setup](https://code.claude.com/docs/en/setup.md)
- [Elsewhere](https://other.example/docs/en/other.md)
- [French]({BASE}/_llms/fr.md)
- [Chinese]({BASE}/_llms/zh-hant.txt)
- [English]({BASE}/_llms/en.txt)
""",
        "/_llms/en.txt": "- [SDK](/docs/_llms/en/sdk.md)\n- [Again](/docs/_llms/en.txt)",
        "/_llms/en/sdk.md": "- [Hooks](/docs/en/sdk/hooks.md#top)\n- [Out](/docs/en/../../secret.md)",
    }
    found = listed_pages(BASE, lambda url: indexes[url.removeprefix(BASE)])
    assert found == {"overview": "Overview [new]", "setup": "Setup", "sdk/hooks": "Hooks"}


@given(st.lists(st.sampled_from(["/", "..", ".", "en", "a", "?", "#", "@", ":", "%2e", "\\", ".md"])))
def test_no_link_leads_out_of_the_docs(parts):
    if slug := slug_at(f"{BASE}/en/{''.join(parts)}", BASE):
        assert str(httpx.URL(f"{BASE}/en/{slug}.md")).startswith(f"{BASE}/en/")


def test_an_index_with_no_pages_is_refused():
    with FakeSite().mocked() as site, pytest.raises(CannotVerify, match="lists no pages"):
        site.responses["llms.txt"] = httpx.Response(200, html="<html>Sign in to this network</html>")
        fetch(site.url)


def test_a_short_index_is_made_up_for_by_links_and_by_likely_pages():
    with FakeSite().mocked() as site:
        site.unlisted = set(site.pages()) - {"overview"}
        assert fetch(site.url, likely=["settings", "gone"]).pages.keys() == {"overview", "hooks", "settings"}


def test_the_model_pages_come_from_the_platform():
    with FakeSite().served() as site, FakeSite().served() as platform:
        platform.extra = dict.fromkeys(PLATFORM_SLUGS, "---\ntitle: Models\n---\n\nA list.")
        copy = fetch(site.url, platform.url)
    assert {slug for slug, page in copy.pages.items() if platform.url in page.url} == set(PLATFORM_SLUGS)
    assert platform.hits.total() == 2


def test_eight_requests_run_at_once_and_no_more():
    together, slots, crowded = threading.Barrier(8, timeout=20), threading.Semaphore(8), []

    def wait_for_seven_more():
        if not slots.acquire(blocking=False):
            crowded.append(True)
        together.wait()
        slots.release()

    with FakeSite().served() as site:
        site.extra = {f"page-{number}": page(f"Page {number}") for number in range(24)}
        site.responses = dict.fromkeys(site.extra, wait_for_seven_more)
        assert (fetch(site.url).failed, crowded) == ({}, [])


def test_credentials_in_the_address_are_sent_but_never_kept(monkeypatch, respx_mock):
    route = respx_mock.get(f"{BASE}/llms.txt").respond(403)
    monkeypatch.setenv("VERIFIER_DOCS_URL", BASE.replace("//", "//someone:hunter2@"))
    assert "hunter2" not in refresh().problems[0]
    assert route.calls.last.request.headers["Authorization"] == "Basic c29tZW9uZTpodW50ZXIy"


def test_pages_may_share_a_title_or_differ_from_the_index():
    copy = copy_of({"start": page("Quickstart", "One."), "sdk/start": page("Quickstart", "Two.")})
    reject_impostors(copy, {"start": "Quickstart", "sdk/start": "SDK quickstart"})
    assert copy.failed == {}


LINKS = page("Guide", *(f"See [this](/en/hooks#part-{number})." for number in range(12)))
PARTS = [f"## Part {number}\n\nWords." for number in range(12)]


@pytest.mark.parametrize(
    ("texts", "is_cut"),
    [
        ({"hooks": page("Hooks", *PARTS)}, False),
        ({"hooks": page("Hooks", *PARTS).rstrip()}, False),
        ({"hooks": page("Hooks", *PARTS).replace("Part", "Renamed")}, False),
        ({"hooks": page("Hooks", "All has moved."), "events": page("Events", *PARTS)}, False),
        ({"hooks": page("Hooks", PARTS[0])}, True),
        ({"hooks": page("Hooks", *PARTS[:4]).rstrip()}, True),
        ({"hooks": page("Hooks", *PARTS[:4], "## Part 4")}, True),
        ({"hooks": page("Hooks", *PARTS, "```json\n{")}, True),
    ],
)
def test_a_cut_is_told_from_an_edit_with_no_earlier_version(texts, is_cut):
    copy = copy_of({"guide": LINKS, "other": page("Other")} | texts)
    reject_truncated(copy, {})
    assert list(copy.failed) == ["hooks"] * is_cut
