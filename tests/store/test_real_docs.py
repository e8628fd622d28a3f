import os
import shutil

import pytest

from tests.corpus import docs_site, needs_corpus, pages
from verifier.facts.changes import changes_between
from verifier.refresh import refresh
from verifier.store.at_hand import at_hand

pytestmark = needs_corpus

EARLY = "2025-10-08"  # a small copy, and the one that the corpus has HTML for


@pytest.fixture
def fetch(monkeypatch):
    def run(texts, fault=None):
        with docs_site().serve(texts, fault=fault) as site:
            monkeypatch.setenv("VERIFIER_DOCS_URL", site.url)
            return refresh()

    return run


@pytest.mark.parametrize(
    "fault",
    ["down", "stale-cache", "html-error", "soft-404", "wrong-page", "cut-short", "dropped", "bad-gzip"],
)
def test_no_fault_changes_a_fact_or_passes(fetch, fault):
    hooks_and_more = pages("2025-10-20")
    good = fetch(hooks_and_more)
    assert good.problems == []
    assert fetch(hooks_and_more, fault).problems
    assert changes_between(good.snapshot.facts, at_hand().facts) == []


@pytest.mark.parametrize("fault", ["flaky", "rate-limit", "short-index"])
def test_some_faults_still_end_in_a_whole_snapshot(fetch, fault):
    result = fetch(pages(EARLY), fault)
    assert result.problems == [] and result.snapshot.facts.unread_pages == {}
    assert {"hooks", "settings", "slash-commands"} <= result.snapshot.pages().keys()


def test_html_gives_the_facts_of_the_markdown(fetch):
    five = ("cli-reference", "hooks", "model-config", "settings", "sub-agents")
    texts = {slug: pages(EARLY)[slug] for slug in five}
    from_markdown = fetch(texts).snapshot.facts
    shutil.rmtree(os.path.dirname(os.environ["VERIFIER_DB"]))
    from_html = fetch(texts, "html-only")
    assert from_html.problems == [] and len(from_markdown.facts) > 150
    assert changes_between(from_markdown, from_html.snapshot.facts) == []


def test_a_cut_first_fetch_says_what_the_bundled_facts_say(fetch):
    before = at_hand().facts
    result = fetch(pages(november=True), "cut-short")
    facts = result.snapshot.facts
    assert "hooks" in facts.unreadable and changes_between(before, facts) == []
    assert facts.pages["plugins-reference"].moved_to == "plugins/manifest-reference"
