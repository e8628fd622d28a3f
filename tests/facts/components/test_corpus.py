"""The real docs: old layouts, the newer format, and changes of layout that may yet come."""

import tarfile

import pytest

from tests.corpus import SHARED, needs_corpus, pages, site_of
from tests.facts.components.reading import picked, read, real
from verifier.facts.citations import components, find_citations
from verifier.upstream import html

pytestmark = needs_corpus

REFERENCES = (
    "skills",
    "sub-agents",
    "memory",
    "output-styles",
    "plugins-reference",
    "plugin-marketplaces",
    "mcp",
    "claude-directory",
)


def test_the_newest_copy():
    values = real()
    sets = (
        "skills",
        "agents",
        "rules",
        "output_styles",
        "plugins",
        "marketplace",
        "marketplace.entry",
        "mcp",
    )
    assert [len(values[f"{prefix}.fields"]) for prefix in sets] == [20, 16, 1, 4, 25, 11, 30, 10]
    expected = {
        "skills.field.user-invocable.default": True,
        "skills.field.agent.needs": "context: fork",
        "agents.field.memory.values": ["local", "project", "user"],
        "agents.ignored_in_plugins": ["hooks", "mcpServers", "permissionMode"],
        "plugins.field.author.type": "object",
        "marketplace.source.git-subdir.required": ["path", "url"],
        "mcp.transports": ["http", "sse", "stdio", "ws"],
        "mcp.field.timeout.minimum": 1000,
        "memory.import_hops": 4,
    }
    assert picked(values, expected) == expected


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        (
            "2025-07-10",
            {"skills.fields": None, "agents.fields": None, "mcp.transports": ["http", "sse", "stdio"]},
        ),
        ("2025-12-28", {"marketplace.entry.required": ["name", "source"], "rules.fields": ["paths"]}),
        (
            "2026-08-02",
            {"since.agents.permissionMode.manual": "2.1.200", "since.skills.background": "2.1.218"},
        ),
    ],
)
def test_older_layouts(date, expected):
    assert picked(real(date), expected) == expected


def test_the_newer_format_gives_the_same_values():
    assert read(pages(november=True)) == real()


def test_html_gives_the_same_values():
    with tarfile.open(SHARED / "corpus" / "samples.tar.xz") as archive:
        name = next(name for name in archive.getnames() if name.endswith("sub-agents.html"))
        converted = html.to_markdown(archive.extractfile(name).read().decode())
    values = read({"sub-agents": converted})
    assert values["agents.fields"] == ["description", "model", "name", "tools"]
    assert values == read({"sub-agents": pages("2025-10-08")["sub-agents"]})


def test_renamed_pages_change_nothing():
    assert (
        read({f"guide/{slug}-page" if slug in REFERENCES else slug: text for slug, text in pages().items()})
        == real()
    )


def test_renamed_and_reversed_columns_change_nothing():
    def turned(line):
        if not line.startswith("| "):
            return line
        cells = line.replace("\\|", "\0").strip().strip("|").split("|")
        row = "|" + "|".join(reversed(cells)).replace("\0", "\\|") + "|"
        for old, new in (("Field", "Key"), ("Required", "Needed?"), ("Description", "Use"), ("Type", "Kind")):
            row = row.replace(f"| {old}  ", f"| {new}  ")
        return row

    changed = {slug: "\n".join(map(turned, pages()[slug].split("\n"))) for slug in REFERENCES}
    assert read(pages() | changed) == real()


@pytest.mark.parametrize(
    ("slug", "heading"),
    [
        ("skills", "## Configure skills"),
        ("sub-agents", "### Control subagent capabilities"),
        ("plugins-reference", "## Plugin manifest schema"),
        ("plugin-marketplaces", "## Plugin entries"),
        ("plugin-marketplaces", "## Plugin sources"),
        ("mcp", "## Authenticate with remote MCP servers"),
    ],
)
def test_a_split_page_changes_nothing(slug, heading):
    first, _, second = pages()[slug].partition(f"\n{heading}\n")
    assert second
    assert read(pages() | {slug: first, f"{slug}-more": f"# More\n\n{heading}\n{second}"}) == real()


def test_each_citation_finds_its_sentence():
    found = find_citations(site_of(pages()), "")
    unquoted = [name for name in components.CITATIONS if not found[name].quote]
    assert unquoted == ["agents.denied_whole"]  # the docs said this only later
