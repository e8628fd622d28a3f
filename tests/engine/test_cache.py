import datetime
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.checking import bundled_facts
from tests.fake_site import FakeSite
from tests.samples import DEAD_MATCHER, GOOD, SETTINGS, guide, hooks
from verifier.engine import batch, cache
from verifier.engine.check import Options, check_paths
from verifier.engine.scan import Scanner
from verifier.facts.model import Snapshot

GUARD = hooks(command='"$CLAUDE_PROJECT_DIR"/guard.sh')
SKILL = "---\nname: sql\ndescription: SQL style.\n%s---\n"
VERSIONS = {
    SETTINGS: [GUARD, GOOD, hooks("bash"), hooks(event="Setup", matcher="init"), None],
    "guard.sh": ['echo "blocked" >&2\nexit 1\n', 'echo "blocked" >&2\nexit 2\n', None],
    "README.md": [guide(DEAD_MATCHER), "Claude Code reads `CLAUDE_CODE_MY_FLAG` to turn it on.\n", None],
    "tool.py": [None, "import os\nos.environ['CLAUDE_CODE_MY_FLAG']\n"],
    "stamp.md": ["Verified against the Claude Code docs on 2026-08-20.\n", None],
    "claim.md": ["<!-- docs-claim: hooks.handler_types has @types.json#/types -->\n"],
    "types.json": ['{"types": ["command"]}', '{"types": ["message"]}', None],
    "CLAUDE.md": ["See @docs/style.md\n"],
    "docs/style.md": ["Style.\n", None],
    ".claude/agents/a.md": ["---\nname: a\ndescription: Reviews.\nskills: [sql]\n---\n"],
    ".claude/skills/sql/SKILL.md": [SKILL % "", SKILL % "disable-model-invocation: true\n", None],
    "verifier.toml": ["", "target = '2.0.0'", "[rules]\nclaim-unverified = 'off'", "exclude = ['*.md']"],
}
changes = st.one_of(
    st.sampled_from([(path, text) for path, texts in VERSIONS.items() for text in texts]),
    st.tuples(st.just("days"), st.sampled_from([0, 40, 100])),
    st.tuples(st.just("lose"), st.sampled_from(["", "Setup", "PreToolUse"])),
)


def put(root, path, text):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).unlink(missing_ok=True) if text is None else (root / path).write_text(text)


def report(root, days=0, lose="", **options):
    facts = bundled_facts()
    events = facts.facts["hooks.events"]
    events = replace(events, value=[name for name in events.value if name != lose])
    facts = replace(facts, facts=facts.facts | {"hooks.events": events})
    today = facts.docs.date + datetime.timedelta(days=days)
    return check_paths([root], Snapshot(facts), Options(today=today, origin=facts.docs.origin, **options))


def settle():
    """A file written within the last tick of the clock is never cached."""
    time.sleep(cache.FINE_TICK_NS / 1e9 + 0.005)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(changes, st.booleans()), min_size=3, max_size=8))
def test_a_cached_run_gives_the_report_of_a_cold_one(steps):
    with tempfile.TemporaryDirectory() as folder:
        root, state = Path(folder), {}
        for path, texts in VERSIONS.items():
            put(root, path, texts[0])
        settle()
        report(root)
        for (what, value), waits in steps:
            put(root, what, value) if what in VERSIONS else state.update({what: value})
            if waits:
                settle()
            assert report(root, **state) == report(root, **state, use_cache=False)


@pytest.fixture
def scanned(monkeypatch):
    paths, scan = [], Scanner.scan
    monkeypatch.setattr(Scanner, "scan", lambda self, path: paths.append(path) or scan(self, path))
    return paths


def test_only_the_edited_file_is_read_again(repo, scanned):
    root = repo({f"{name}.md": guide(GOOD) for name in "abcde"})
    settle()
    report(root)
    scanned.clear()
    repo({"c.md": guide(DEAD_MATCHER)})
    assert [finding.path for finding in report(root).findings] == ["c.md"]
    assert scanned == ["c.md"]


def test_a_second_fetch_of_the_same_docs_keeps_the_results(repo, scanned, verifier):
    repo({f"{name}.md": "Notes.\n" for name in "abcd"})
    settle()
    with FakeSite().served():
        verifier("run")
        first = len(scanned)
        verifier("run")
    assert (first, len(scanned)) == (4, 4)


def test_a_damaged_cache_is_passed_over(repo):
    root = repo({f"{name}.md": guide(DEAD_MATCHER) for name in "abcde"})
    settle()
    expected = report(root)
    [stored] = (cache.environment.cache_folder() / "results").iterdir()
    stored.write_bytes(stored.read_bytes()[:200])
    assert report(root) == expected


def test_several_processes_give_the_report_of_one(repo, monkeypatch):
    monkeypatch.setattr(batch, "FILES_PER_WORKER", 2)
    root = repo({path: texts[0] for path, texts in VERSIONS.items() if texts[0]})
    alone = report(root, use_cache=False)
    assert alone.findings and alone.claims
    assert report(root, use_cache=False, workers=3) == alone
