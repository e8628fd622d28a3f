"""No page, however broken, makes an extractor fail."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus import site_of
from tests.facts.reference.reading import read
from verifier.facts.page_index import index_pages

SLUGS = (
    "settings-reference",
    "env-vars",
    "tools-reference",
    "cli-reference",
    "commands",
    "model-config",
    "changelog",
)
CELLS = (
    *("`env`", "`MCP_TIMEOUT`", "`Bash`", "`--print`", "`/help`", "`opus`", "`claude update`", "`box.lid`"),
    *(
        "claude-opus-9",
        "Retired",
        "May 1, 2030",
        "API ID",
        "Anthropic API",
        "Opus 9",
        "Managed",
        "",
        "`",
        "``",
    ),
    *("Removed in v1.0.0", "Requires Claude Code v1.0.0 or later", "Values: `a`, `b`", "string, one of:"),
)
LINES = (
    *(
        "",
        "### `env`",
        "### `box`",
        "## 1.0.0",
        "* Added `env` setting",
        "* **Scope**: `",
        "* **Scope**: Managed",
    ),
    *(
        "* **Type**: object with `lid`",
        "* **Type**: string, one of:",
        '  * `"a"`: b',
        "* **Default**: `[`",
        "```",
    ),
    *(
        '```json\n{"box": [{"lid": null}, 1]}\n```',
        "* Project and local settings can't set `A_B`",
        "[a](#)",
        "*",
    ),
)


@st.composite
def tables(draw):
    width = draw(st.integers(1, 3))
    rows = draw(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=4))
    return "\n".join(
        ["", "| A " * width + "|", "| - " * width + "|", *(f"| {' | '.join(row)} |" for row in rows), ""]
    )


@settings(max_examples=300)
@given(st.sampled_from(SLUGS), st.lists(st.sampled_from(LINES) | tables(), max_size=10))
def test_any_page_gives_plain_data(slug, parts):
    texts = {slug: "\n".join(parts)}
    values = read(texts)
    assert json.loads(json.dumps(values)) == values
    assert list(index_pages(site_of(texts))) == [slug]
