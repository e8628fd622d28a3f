"""The hook facts, from a small reference in our own words and from the real docs."""

import re
import subprocess
import tarfile
from functools import cache
from itertools import pairwise

import pytest
from msgspec.structs import replace

from tests.checking import bundled_facts
from tests.corpus import SHARED, needs_corpus, pages, site_of
from tests.hooks.judging import hook_alarms
from verifier.facts.extract import extract
from verifier.facts.families.hooks import FAMILIES
from verifier.rules.hooks.examples import project, when
from verifier.upstream.html import to_markdown

# The shapes that the page had in November 2026.
REFERENCE = """# Hooks

| Moment | Name |
| - | - |
| Ahead of a call | `PreToolUse` |
| After a call | `PostToolUse` |
| At the end | `Stop` |
| Other | Other |

## Matching

| Name | Tested against | Such as |
| :- | :- | :- |
| `PreToolUse`, `PostToolUse` | tool name | `Bash` |
| `PreModelSwitch` | full name of the next model, see [below](#x) | `.*opus.*` |
| `PreSkillShellCommand` | tool that would run it | `Bash`, `PowerShell` |
| `StopFailure` | kind of error | `rate_limit`, `no_funds` |
| `Stop` | no matcher support | always fires |

Matching `StopFailure` on `no_funds` requires Claude Code v2.1.267 or later, not `rate_limit`.

## Handlers

| Field | Required | Meaning |
| :- | :- | :- |
| `type` | yes | `"command"`, `"prompt"`, or `"agent"` |
| `if` | no | A rule. Only evaluated on `PreToolUse`, `PostToolUse`, and `PreSkillShellCommand`. Else dead |
| `timeout` | no | Seconds. Defaults: 600 for `command`; 30 for `prompt`. It drops to 20 on \
[`PreModelSwitch`](#x), and to 5 on [`Stop`](#y) |

#### How `if` sees a command

| Pattern | Command | Runs? |
| :- | :- | :- |
| `Bash(git *)` | `git log` | yes |

#### Command hooks

| Field | Required | Meaning |
| :- | :- | :- |
| `command` | yes | What to run |
| `onFailure` | no | What follows a crash: `"continue"` or `"block"`. Requires v2.1.295 or later |

`PostToolUse` supports `command` and `prompt` hooks but not `agent` hooks.
`Stop` supports only `command` hooks, and [Prompt hooks](#p) says why `prompt` is out.

## Events

### StopFailure

> [!NOTE]
>
> | Field | Meaning |
> | :- | :- |
> | `error` | One of `rate_limit`, `overloaded`, or `no_funds`. See `details` |
"""


def facts_in(texts):
    return extract(site_of(texts), FAMILIES).by_family["hooks"]


def values_in(texts):
    return {key: fact.value for key, fact in facts_in(texts).items()}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        (
            "hooks.events",
            ["PostToolUse", "PreModelSwitch", "PreSkillShellCommand", "PreToolUse", "Stop", "StopFailure"],
        ),
        ("hooks.handler_types", ["command", "prompt", "agent"]),
        ("hooks.handler.command.fields", ["command", "if", "onFailure", "timeout", "type"]),
        ("hooks.handler.prompt.timeout", 30),
        ("hooks.field.onFailure.values", ["block", "continue"]),
        ("hooks.field.if.events", ["PostToolUse", "PreSkillShellCommand", "PreToolUse"]),
        ("hooks.event.PreModelSwitch.timeout", 20),
        ("hooks.event.Stop.timeout", 5),
        ("hooks.event.PostToolUse.handler_types", ["command", "prompt"]),
        ("hooks.event.Stop.handler_types", ["command"]),
        ("hooks.matcher.PreModelSwitch.on", "model name"),
        ("hooks.matcher.PreSkillShellCommand.on", "tool name"),
        ("hooks.matcher.Stop.on", "nothing"),
        ("hooks.matcher.StopFailure.values", ["no_funds", "overloaded", "rate_limit"]),
        ("since.hooks.no_funds", "2.1.267"),
        ("since.hooks.rate_limit", None),
        ("hooks.handler.agent.fields", None),
    ],
)
def test_the_newer_shapes_extract(key, value):
    assert values_in({"hooks": REFERENCE}).get(key) == value


def test_an_event_that_only_the_guide_lists_is_a_note():
    guide = "# Guide\n\n| Event | When |\n| - | - |\n| `SubagentStop` | Late |\n| `Stop` | Later |\n"
    found = extract(site_of({"hooks": REFERENCE, "hooks-guide": guide}), FAMILIES)
    assert "SubagentStop" not in found.by_family["hooks"]["hooks.events"].value
    assert found.notes == ["hooks-guide lists `SubagentStop` among the hook events; the reference does not"]


def test_a_page_without_events_gives_nothing():
    assert values_in({"hooks": "# Page not found\n"}) == {}


@cache
def today():
    return values_in(pages())


@needs_corpus
def test_the_newer_format_gives_the_same_values():
    assert values_in(pages(november=True)) == today()


@needs_corpus
def test_the_rendered_page_gives_the_values_of_its_markdown():
    with tarfile.open(SHARED / "corpus" / "samples.tar.xz") as archive:
        html = archive.extractfile("html-2025-10-08/hooks.html").read().decode()
    found = values_in({"hooks": to_markdown(html)})
    assert len(found["hooks.events"]) == 9
    assert found == values_in({"hooks": pages("2025-10-08")["hooks"]})


def _columns_reversed_and_renamed(text):
    def turned(table):
        rows = [re.split(r"(?<!\\)\|", line)[1:-1][::-1] for line in table[0].splitlines()]
        rows[0] = [f"Column {index}" for index, _ in enumerate(rows[0])]
        return "".join(f"|{'|'.join(row)}|\n" for row in rows)

    return re.sub(r"(?m)(?:^\|.*\|\n)+", turned, text)


def _split_at(text, heading):
    first, *rest = re.split(rf"(?m)^(?={heading} )", text)
    return {"hooks": first} | {f"automation/part-{i}": f"# Part {i}\n\n{part}" for i, part in enumerate(rest)}


def _headings_renamed(text):
    for old in (
        "Hook events",
        "Hook handler fields",
        "Common fields",
        "Command hook fields",
        "JSON output",
        "Common input fields",
        "Matcher patterns",
        "Exit code 2 behavior per event",
    ):
        text = text.replace(f"# {old}\n", f"# Section {len(old)}\n")
    return text


@needs_corpus
@pytest.mark.parametrize(
    "rearranged",
    [
        lambda text: {"automation/lifecycle": text.replace("# Hooks reference", "# Lifecycle")},
        lambda text: {"hooks": _columns_reversed_and_renamed(text)},
        lambda text: {"hooks": _headings_renamed(text)},
        lambda text: _split_at(text, "##"),
        lambda text: _split_at(text, "###?"),
    ],
)
def test_moving_things_changes_no_value(rearranged):
    others = {slug: text for slug, text in pages().items() if slug != "hooks"}
    assert values_in(others | rearranged(pages()["hooks"])) == today()


NEW_EVENT = project("PreLaunch", "x", when("Bash"), {"type": "prompt", "prompt": "Go?"})
NEW_TYPE = project("SessionStart", None, {"type": "queue", "topic": "builds"})


@needs_corpus
@pytest.mark.parametrize(
    ("before", "addition", "files"),
    [
        ("| `SessionEnd`  ", "| `PreLaunch` | Before a launch |\n", NEW_EVENT),
        ("### SessionEnd\n", "### PreLaunch\n\nRuns first.\n\n", NEW_EVENT),
        ("* `TaskCreated`\n", "* `PreLaunch`\n", NEW_EVENT),
        ("* **[Agent hooks]", '* **Queue hooks** (`type: "queue"`): post a message.\n', NEW_TYPE),
        ('`"prompt"`, or `"agent"`', '`"queue"`, ', NEW_TYPE),
    ],
)
def test_a_name_that_the_docs_gain_in_one_place_passes(before, addition, files):
    grown = facts_in({"hooks": pages()["hooks"].replace(before, addition + before, 1)})
    assert hook_alarms(files)
    assert hook_alarms(files, replace(bundled_facts(), facts=bundled_facts().facts | grown)) == []


@needs_corpus
def test_every_copy_gives_its_events_and_handler_types(tmp_path):
    def git(*arguments):
        return subprocess.run(
            ["git", "-C", tmp_path, *arguments], capture_output=True, encoding="utf-8"
        ).stdout

    git("clone", "--bare", SHARED / "corpus" / "docs.bundle", ".")
    types = []
    for commit in git("rev-list", "--reverse", "HEAD").split():
        if text := git("show", f"{commit}:docs/hooks.md"):
            found = values_in({"hooks": text})
            section = re.search(r"(?ims)^## Hook events$(.*?)^## ", text)[1]
            named = {
                *re.findall(r"(?m)^### (\w+)$", section),
                *re.findall(r"(?m)^\| `([A-Z]\w+)`", text.partition("## Configuration")[0]),
            }
            assert set(found["hooks.events"]) == named
            types.append(set(found["hooks.handler_types"]))
    assert [new ^ old for old, new in pairwise(types) if new != old] == [
        {"prompt"},
        {"agent"},
        {"http"},
        {"mcp_tool"},
    ]
