"""The real docs: every layout, the newer format, and changes of layout that may yet come."""

import re
import tarfile

import pytest

from tests.corpus import SHARED, needs_corpus, pages
from tests.facts.reference.reading import read, real
from verifier.upstream import html

pytestmark = needs_corpus

SETS = ("env.names", "settings.keys", "tools.names", "cli.flags", "commands.names", "models.aliases")
REFERENCES = (
    "env-vars",
    "settings-reference",
    "tools-reference",
    "cli-reference",
    "commands",
    "model-config",
    "permissions",
    "changelog",
)


def differences(found, expected):
    pairs = {key: (found.get(key), expected.get(key)) for key in found | expected}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def test_the_newest_copy():
    values = real()
    assert [len(values[key]) for key in SETS] == [339, 210, 44, 85, 128, 9]
    expected = {
        "version.latest": "2.1.240",
        "models.alias.sonnet": "Sonnet 5",
        "models.id.claude-opus-4-1-20250805.status": "removed",
        "env.BASH_DEFAULT_TIMEOUT_MS.default": "120000",
        "env.CLAUDE_CODE_CONNECT_TIMEOUT_MS.removed_in": "2.1.186",
        "settings.effortLevel.values": ["low", "medium", "high", "xhigh"],
        "settings.statusLine.required": ["type", "command"],
        "settings.autoMode.scope": ["user", "managed"],
        "settings.strictPluginOnlyCustomization.type": "boolean or array",
        "settings.theme.values": None,
        "tools.aliases": {
            "BashOutput": "TaskOutput",
            "KillBash": "TaskStop",
            "KillShell": "TaskStop",
            "Task": "Agent",
        },
        "since.sandbox.network.deniedDomains": "2.1.113",
        "since.CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION": None,
        "since.--tools": None,
        "notes": [],
    }
    assert {key: values.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("date", "key", "has", "lacks"),
    [
        ("2025-07-10", "settings.keys", "permissions.allow", "allow"),
        ("2025-10-08", "tools.names", "MultiEdit", "LS"),
        ("2025-11-03", "settings.keys", "sandbox.network.allowLocalBinding", "network.allowLocalBinding"),
        ("2025-12-28", "settings.keys", "attribution.commit", "commit"),
        ("2026-01-25", "tools.names", "Task", "TodoWrite"),
        ("2026-02-01", "env.names", "CLAUDE_CODE_HIDE_ACCOUNT_INFO", "CLAUDE_ENV_FILE"),
        ("2026-03-14", "env.names", "DISABLE_BUG_COMMAND", "CLAUDE_CODE_HIDE_ACCOUNT_INFO"),
        ("2026-04-11", "models.aliases", "best", "fable"),
        ("2026-05-20", "settings.keys", "worktree.baseRef", "baseRef"),
        ("2026-07-15", "cli.flags", "--enable-auto-mode", "--agent-teams"),
        ("2026-08-03", "tools.names", "Agent", "TeamCreate"),
    ],
)
def test_each_layout(date, key, has, lacks):
    values = real(date)
    assert has in values[key]
    assert lacks not in values[key]
    assert all(len(values[key]) > 10 for key in SETS[:5])


def test_the_newer_format_changes_nothing():
    assert differences(read(pages(november=True)), real()) == {}


def renamed(texts):
    """New addresses, titles, headings and column names. The headings that are names stay."""
    for slug in REFERENCES:
        text = re.sub(r"(?m)^(#+) [A-Z].*", r"\1 Something else", texts.pop(slug))
        texts[f"moved/{slug[::-1]}"] = re.sub(
            r"(?m)^\|.*\n(?=\| :?-)", lambda row: re.sub(r"\| ([A-Z])", r"| New \1", row[0]), text
        )


def reordered(texts):
    def flipped(row):
        return "|".join(reversed(re.split(r"(?<!\\)\|", row[0])))

    for slug in (*REFERENCES, "about-claude/model-deprecations"):
        texts[slug] = re.sub(r"(?m)^\|.*\|$", flipped, texts[slug])


def split(texts):
    """The last third of each long table, and the later sections of the settings, move to new pages."""
    for slug in REFERENCES[:5]:
        longest = max(re.findall(r"(?m)(?:^\|.*\n)+", texts[slug]), key=lambda table: table.count("\n"))
        rows = longest.splitlines(keepends=True)
        cut = len(rows) * 2 // 3
        texts[slug] = texts[slug].replace(longest, "".join(rows[:cut]))
        texts[f"more-{slug}"] = "# More\n\n" + "".join(rows[:2] + rows[cut:])
    texts["settings-reference"], heading, rest = texts["settings-reference"].partition(
        "\n## Plugins and skills\n"
    )
    texts["plugin-keys"] = heading + rest


@pytest.mark.parametrize("change", [renamed, reordered, split])
def test_a_change_of_layout_changes_nothing(change):
    texts = dict(pages())
    change(texts)
    assert differences(read(texts), real()) == {}


def test_a_short_table_of_a_guide_does_not_stand_in_for_a_missing_reference():
    values = read({slug: text for slug, text in pages().items() if slug not in REFERENCES})
    assert [key for key in ("env.names", "settings.keys", "version.latest") if key in values] == []


def test_html_gives_what_markdown_gives():
    texts = dict(pages("2025-10-08"))
    with tarfile.open(SHARED / "corpus" / "samples.tar.xz") as samples:
        for slug in ("settings", "cli-reference", "model-config", "sub-agents", "hooks"):
            name = next(name for name in samples.getnames() if name.endswith(f"2025-10-08/{slug}.html"))
            texts[slug] = html.to_markdown(samples.extractfile(name).read().decode())
    assert differences(read(texts), real("2025-10-08")) == {}
