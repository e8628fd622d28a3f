import datetime

import pytest
from msgspec.structs import replace

from tests.checking import bundled_facts
from tests.claims.helpers import annotated, judged
from verifier.facts.model import Change, Snapshot, raw

HOOKS = """# Hooks

## Limits

<Note>
  A hook may block **8 times** in a row. It [works inside](/en/x) `tmux`
  and “screen”.
</Note>

| Field | Meaning |
|-|-|
| `if` | Names are separated by `\\|` only |

## Output

The field is no longer read by subagents.
"""
PAGES = {
    "hooks": HOOKS,
    "guide": "# Guide\n\nA hook may block 5 times in a row. "
    "Keep every script short and quick. Scripts don’t time out.\n",
    "changelog": "# Changelog\n\n* Added purple spinners to the prompt\n",
}


def snapshot_with(**changed):
    return Snapshot(replace(bundled_facts(), **changed), lambda: PAGES)


def verdict_of(claim, snapshot=None):
    return judged(annotated(claim), snapshot)[0][0].verdict


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("hooks.handler_types is agent, prompt, `mcp_tool`, http and command", "holds"),
        ("hooks.handler_types is command, http", "contradicted"),
        ("hooks.events has Stop", "holds"),
        ("hooks.events has stop", "contradicted"),
        ("settings.keys lacks sandbox.network.denyExternal", "holds"),
        ("settings.keys lacks nothing.real, model", "contradicted"),
        ("since.terminalSequence is v2.1.141", "holds"),
        ("since.terminalSequence is 2.1.14", "contradicted"),
        ("models.alias.sonnet is Sonnet 5", "holds"),
        ("hooks.handler.command.timeout is 600.0", "holds"),
        ("hooks.event.Stop.can_block is true", "holds"),
        ('hooks.matcher.separators is ",", |', "holds"),
        ("tools.aliases has Task=Agent", "holds"),
        ("tools.aliases has Task=Bash", "contradicted"),
        ("skills.required is []", "holds"),
    ],
)
def test_facts(claim, verdict):
    assert verdict_of(claim) == verdict


def test_a_contradicted_set_names_what_is_missing_and_what_is_extra():
    _, (finding,) = judged(annotated("hooks.handler_types is command, http, prompt, message"))
    assert finding.message.endswith("missing `mcp_tool` and `agent`; extra `message`")
    assert (finding.fact, finding.by_absence) == ("hooks.handler_types", False)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ('hooks#limits says "it works inside tmux and "screen""', "holds"),
        ('hooks#limits says "8 times in a row. It works"', "holds"),
        ('hooks#output says "may block 8 times"', "holds"),
        ('https://code.claude.com/docs/en/hooks.md#gone says "works inside `tmux`"', "holds"),
        ('hooks says "keep every script short"', "holds"),
        ('hooks says "names are separated by | only"', "holds"),
        ('hooks says "names are separated by , only"', "changed"),
        ('hooks#limits says "may block 80 times"', "changed"),
        ('hooks#limits says "may block 5 times in a row"', "changed"),
        ('hooks says "scripts do not time out"', "holds"),
        ('hooks says "read by subagents"', "changed"),
        ('hooks says "no longer read by subagents"', "holds"),
        ('hooks says "keep every script short and very quick"', "changed"),
        ('hooks says "orks inside"', "changed"),
        ('hooks says "added purple spinners"', "contradicted"),
        ('changelog says "added purple spinners"', "holds"),
    ],
)
def test_quotes(claim, verdict):
    assert verdict_of(claim, snapshot_with()) == verdict


def test_a_near_match_shows_both_wordings():
    _, (finding,) = judged(annotated('hooks says "may block 9 times"'), snapshot_with())
    assert (finding.rule, finding.severity) == ("claim-changed", "error")
    assert "may block 9 times" in finding.message
    assert finding.evidence.quote == "A hook may block 8 times in a row."
    assert finding.evidence.url.endswith("/en/hooks#limits")


def test_a_misspelt_page_gets_a_suggestion():
    _, (finding,) = judged(annotated('hoks says "nothing like this"'), snapshot_with())
    assert (finding.rule, finding.help) == ("claim-invalid", "did you mean `hooks`?")


@pytest.mark.parametrize(
    ("claim", "changed"),
    [
        ("hooks.events has Stop", {"unreadable": {"hooks": "cut short"}}),
        ("hooks.events has Nothing", {"unreadable": {"hooks": "cut short"}}),
        ("hooks.events has Stop", {"unread_pages": {"hooks": "404"}}),
        ('hooks says "keep every script short"', {"unread_pages": {"hooks": "404"}}),
        ("hooks.events has Stop", {"facts": {}}),
    ],
)
def test_could_not_check_is_neither_a_pass_nor_a_contradiction(claim, changed):
    (result,), (finding,) = judged(annotated(claim), snapshot_with(**changed))
    assert (result.verdict, finding.rule, finding.severity) == ("unknown", "claim-unknown", "warning")


def test_docs_older_than_the_stamp_cannot_contradict(clock):
    clock("2026-10-01")
    assert verdict_of("hooks.events has Later; verified 2026-09-01") == "unknown"
    assert verdict_of("hooks.events has Later; verified 2026-08-22") == "contradicted"
    assert verdict_of("hooks.events has Later; verified 2099-01-01") == "contradicted"


@pytest.mark.parametrize(
    ("claim", "ending"),
    [
        ("is Sonnet 4.6; verified 2026-06-18", "wrong since 2026-07-01"),
        ("is Sonnet 4.6; verified 2026-07-12", "was already wrong on the day of its stamp, 2026-07-12"),
        ("is Sonnet 3", "wrong since at least 2026-01-01"),
    ],
)
def test_history_says_since_when(claim, ending):
    change = Change(datetime.date(2026, 7, 1), "models.alias.sonnet", "Sonnet 4.6", "Sonnet 5")
    snapshot = snapshot_with(history_from=datetime.date(2026, 1, 1), raw_changes=raw([change]))
    assert judged(annotated(f"models.alias.sonnet {claim}"), snapshot)[1][0].message.endswith(ending)


def test_ids_are_unique_and_survive_a_move_and_a_new_date():
    def ids(text):
        return [result.id for result in judged(text)[0]]

    claim, stamp = "hooks.events has Stop", "\nVerified against Claude Code {}.\n"
    before = ids(annotated(claim, claim) + stamp.format("2.1.200 on July 5, 2026"))
    after = ids(
        "\n" + annotated(f"{claim}; verified 2026-08-01", claim) + stamp.format("2.1.220 on August 2, 2026")
    )
    assert before == after
    assert len(set(before)) == 3
