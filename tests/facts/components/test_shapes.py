"""Pages in our own words, shaped like those that the site has served since October 2026."""

from tests.facts.components.reading import picked, read
from tests.facts.reference.reading import table

MANIFEST = (
    "# Manifest\n\n## Fields\n\nThese are its keys. `name` is the only required key.\n"
    + table(
        "Field | Type | Description",
        "[`name`](#name) | String | Identifier, required. Written in kebab-case",
        "`author` | Object | `name`, which is required, and optionally `email`",
        "`homepage` | String | Where its manual is",
        "`keywords` | Array of strings | Words to find it by",
        "`dependencies` | Array of strings or objects | What it needs",
        "`defaultEnabled` | Boolean | Whether it starts on. Defaults to `true`",
        "`commands` | Path, array of paths, or object | Its commands",
        "`hooks` | Path, object, or array of either | Its hooks",
        "`experimental.monitors` | Path, or inline array | Its monitors",
        "`settings` | Object | Defaults. Only `agent` and `subagentStatusLine` take effect",
    )
    + "\n## Forms\n\n### `commands`\n"
    + table("Field | Type | Description", "`source` | string | A file", "`content` | string | A text")
    + "\n### `monitors`\n"
    + table(
        "Field | Required | Description",
        "`name` | Yes | Its id",
        "`command` | Yes | What it runs",
        "`description` | Yes | What it watches",
        "`when` | No | When it starts",
    )
)
MARKETPLACE = (
    "# Marketplace\n\n### Reserved names\n\n"
    "* **Official marketplace names**: `first`, and `second`. Reserved unless it is `github`.\n"
    "* **Community marketplace names**: `third`. Reserved likewise.\n\n"
    "## Top level\n\nAll of its keys. `name`, `owner`, and `plugins` are required.\n"
    + table(
        "Field | Type | Description",
        "`name` | string | Its id: letters, `.`, `_`, and `-`",
        "`owner` | object | Who keeps it. `name` is required; `email` is optional",
        "`plugins` | array | Its entries",
        "`metadata.description`, `metadata.version` | string | Older places",
    )
    + "\n## Entries\n\n`name` and `source` are required.\n\nEntries take more fields.\n"
    + table(
        "Field | Type | Description",
        "`name` | string | Its id",
        "`source` | string or object | Where it comes from",
        "`strict` | boolean | Default `true`. Which file rules",
        "`headers` | object | Sent along. Requires Claude Code v2.1.238 or later",
    )
    + "\n## Marketplace sources\n"
    + table(
        "Type | Fields",
        "`url` | `url`, `headers`",
        "`github` | `repo`, `path`",
        "`npm` | `package`",
        "`directory` | `path`",
    )
    + "\n## Plugin sources\n"
    + table(
        "Type | Fields | Notes",
        "Relative path | the string itself | A folder",
        "`github` | `repo`, `ref`, `sha` | A repository",
        "`url` | `url`, `ref`, `sha` | Any repository",
        "`npm` | `package`, `version` | A package. Requires Claude Code v2.0.1 or later",
    )
)
AGENTS = (
    "# Subagents\n\n## Built-in subagents\n\n> [tab] Explore\n>\n> Reads.\n\n"
    "> [tab] General-purpose\n>\n> Works.\n\n> [tab] Other\n>\n"
    "> | Agent | Model | When |\n> | :- | :- | :- |\n> | web-fetch | Haiku | To read a page |\n\n"
    "## Configure\n\n> [!NOTE]\n>\n> plugin subagents don't support `hooks` or `permissionMode`.\n\n"
    "### Frontmatter reference\n"
    + table(
        "Field | Required | Description",
        "`name` | Yes | An id, such as `a` or `b`",
        "`description` | Yes | When to use it",
        "`tools` | No | What it may use",
        "`model` | No | Which to use: `sonnet`, `opus`, or `inherit`",
        "`permissionMode` | No | Its mode: `default`, `plan`, or `manual` as an alias for `default`",
        "`maxTurns` | No | Maximum number of turns. The marking requires Claude Code v2.1.246 or later",
        "`omitClaudeMd` | No | Set to `true` to leave it out. Requires Claude Code v2.1.271 or later",
        "`initialPrompt` | No | Sent first. Ignored for [plugin subagents](#scope)",
    )
)
MCP = """# MCP

Only an SDK can register a `"type": "sdk"` server. Set `url` and `command` as needed.

```json
{"mcpServers": {"a": {"type": "http", "url": "https://example.com", "shownOnly": true}}}
```

> [tab] Local
>
> ```bash
> claude mcp add-json b '{"type":"stdio","command":"b"}'
> ```

* **Reserved names**: Claude Code reserves the names of its built-in servers, including `workspace`.
"""


def test_a_manifest_in_one_table_with_types_in_words():
    recap = "# Components\n" + table("Field | Type", "`homepage` | array", "`keywords` | string")
    expected = {
        "plugins.required": ["name"],
        "plugins.field.author.required": ["name"],
        "plugins.field.keywords.type": "array",
        "plugins.field.dependencies.type": "array",
        "plugins.field.defaultEnabled.default": True,
        "plugins.field.commands.type": "string or array or object",
        "plugins.field.hooks.type": "string or array or object",
        "plugins.field.experimental.monitors.type": "string or array",
        "plugins.field.content.type": None,
        "plugins.monitor.required": ["command", "description", "name"],
        "plugins.settings_keys": ["agent", "subagentStatusLine"],
    }
    values = read({"plugins/components": recap, "plugins/manifest-reference": MANIFEST})
    assert picked(values, expected) == expected


def test_a_marketplace_that_names_its_required_fields_in_sentences():
    expected = {
        "marketplace.fields": ["metadata.description", "metadata.version", "name", "owner", "plugins"],
        "marketplace.required": ["name", "owner", "plugins"],
        "marketplace.field.name.values": None,
        "marketplace.field.owner.required": ["name"],
        "marketplace.entry.required": ["name", "source"],
        "marketplace.entry.field.strict.default": True,
        "marketplace.source_types": ["github", "npm", "url"],
        "marketplace.source.github.fields": ["ref", "repo", "sha"],
        "marketplace.source.github.required": ["repo"],
        "marketplace.reserved_names": ["first", "second", "third"],
        "since.marketplace.entry.headers": "2.1.238",
        "since.marketplace.source.npm": "2.0.1",
    }
    assert picked(read({"plugins/marketplace-reference": MARKETPLACE}), expected) == expected


def test_subagents_with_tabs_as_block_quotes():
    expected = {
        "agents.builtin": ["Explore", "general-purpose", "web-fetch"],
        "agents.required": ["description", "name"],
        "agents.ignored_in_plugins": ["hooks", "initialPrompt", "permissionMode"],
        "agents.field.name.values": None,
        "agents.field.model.values": None,
        "agents.field.permissionMode.values": ["default", "manual", "plan"],
        "agents.field.omitClaudeMd.type": "boolean",
        "since.agents.omitClaudeMd": "2.1.271",
        "since.agents.maxTurns": None,
    }
    assert picked(read({"sub-agents": AGENTS}), expected) == expected


def test_a_schema_that_is_split_into_required_and_optional_fields():
    page = (
        "# Subagents\n\n## Fields\n\n### Required fields\n"
        + table("Key | Meaning", "`name` | An id", "`description` | When to use it")
        + "\n### Optional fields\n"
        + table("Key | Meaning", "`tools` | What it may use", "`color` | **Deprecated.** Its colour")
    )
    expected = {
        "agents.fields": ["color", "description", "name", "tools"],
        "agents.required": ["description", "name"],
        "agents.field.color.status": "deprecated",
    }
    assert picked(read({"subagents/reference": page}), expected) == expected


def test_a_name_in_only_an_example_or_a_denial_is_not_documented():
    expected = {
        "mcp.fields": ["command", "type", "url"],
        "mcp.transports": ["http", "stdio"],
        "mcp.reserved_names": ["workspace"],
    }
    assert picked(read({"mcp": MCP}), expected) == expected


def test_rules_with_a_table_of_their_own():
    page = "# Memory\n\nSee `.claude/rules/`.\n\n## Rule frontmatter\n" + table(
        "Field | Required | Description", "`paths` | No | Globs", "`priority` | No | Which goes first"
    )
    assert read({"memory": page})["rules.fields"] == ["paths", "priority"]


def test_pages_that_say_nothing_give_nothing():
    assert read({"skills": "# Skills\n", "mcp": '# MCP\n\n```json\n{"mcpServers": [1]}\n```\n'}) == {}


def test_an_entry_takes_a_manifests_fields_whichever_its_table_repeats():
    manifest = "# Manifest\n\n" + table(
        "Field | Type | Use", "`homepage` | String | A link", "`keywords` | Array | Some tags"
    )
    rows = ["`name` | string | Its id", "`source` | string | Its place", "`strict` | boolean | Who rules"]
    long, short = (
        read({"manifest": manifest, "market": "# Market\n\n" + table("Field | Type | Use", *rows, *more)})
        for more in (["`homepage` | string | A link"], [])
    )
    assert long == short
    assert short["marketplace.entry.fields"] == ["homepage", "keywords", "name", "source", "strict"]


def test_sources_whose_optional_fields_are_named_in_prose():
    page = "# Market\n\n" + table(
        "Type | Fields | Notes",
        "`github` | `repo`, `ref` | A repository",
        "`url` | `url`, `path`, `ref` | A folder of one",
        "`npm` | `package`, `version` | A package",
    )
    page += "\nBoth `ref` and `sha` are optional.\n\n* `mode`: `copy` or `link`\n"
    expected = {
        "marketplace.source.url.required": ["path", "url"],
        "marketplace.source.npm.required": ["package"],
        "marketplace.source.command.field.mode.values": ["copy", "link"],
    }
    assert picked(read({"market": page}), expected) == expected
