import pytest

from tests.facts.reference.reading import read, table, under


def variables(*rows, before="", **others):
    listed = table("Variable | Purpose", "`MCP_TIMEOUT` | A wait", "`DISABLE_TELEMETRY` | Stay quiet", *rows)
    return read({"env-vars": before + listed, **others})


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("A wait (default: 120,000, or 2 minutes)", {"default": "120000"}),
        ("A wait. Default `50`.", {"default": "50"}),
        ("A wait. Defaults to 20 on Linux and 60 on WSL", {}),
        ("A wait (default: 10 minutes)", {}),
        (
            "Values: `a`, `b` (default), or `c`. Set it to `auto` or `none` to let go",
            {"values": ["a", "b", "c", "auto", "none"]},
        ),
        ("Values: `a`, `b`, or a number", {}),
        ("Set to any non-empty value to stop it", {"any_value_enables": True}),
        ("Stops it. Ignored in [project and local settings](x)", {"ignored_in": ["project", "local"]}),
        (
            "Removed in v1.2.3 and now idle. Previously a cap (default: 9)",
            {"status": "removed", "removed_in": "1.2.3"},
        ),
        (r"\[DEPRECATED] A name", {"status": "deprecated"}),
        ("**Deprecated**: Use `NEW_NAME` instead", {"status": "deprecated", "replacement": "NEW_NAME"}),
        (
            "{/* max-version: 1.0.0 */}Deprecated in favor of `NEW_NAME`",
            {"status": "deprecated", "replacement": "NEW_NAME"},
        ),
        ("Removed or refused once a lock is on", {}),
        ("Counts only with the deprecated `OTHER_NAME`", {}),
    ],
)
def test_what_a_row_says(description, expected):
    assert under("env.THE_NAME", variables(f"`THE_NAME` | {description}")) == {"status": "current"} | expected


def test_a_list_in_a_callout_names_the_variables_that_zero_turns_on():
    note = "> [!NOTE]\n>\n> With these, any non-empty value counts:\n>\n"
    note += "> * `DISABLE_TELEMETRY`\n>\n> Not `MCP_TIMEOUT`.\n"
    values = variables(before=note)
    assert values["env.DISABLE_TELEMETRY.any_value_enables"]
    assert "env.MCP_TIMEOUT.any_value_enables" not in values


def test_nested_bullets_name_the_variables_that_a_repository_cannot_set():
    keys = """* **Scope**: the `env` block

* Project and local settings can't set these. Try `OTHER_WAY`:

  * Folders: `A_DIR` and the `XDG_*` family.
  * Telemetry:

    * `A_EXPORTER`

    Values that turn it off still apply.
  * [`A_TOKEN`](x), which signs in.

  Before v1.0.0, `OLD_DIR` too.
* `A_SOCKET` is ignored from every file.
"""
    ignored = {
        key.split(".")[1]: value for key, value in variables(keys=keys).items() if key.endswith(".ignored_in")
    }
    assert ignored == {
        "A_DIR": ["project", "local"],
        "A_EXPORTER": ["project", "local"],
        "A_TOKEN": ["project", "local"],
        "A_SOCKET": ["user", "project", "local", "managed"],
    }


def test_names_outside_the_table_are_only_mentioned_and_denied_ones_not_at_all():
    guide = "Set `GUIDE_PORT=1`. There is no `MADE_UP` variable, and `NOT_REAL` doesn't exist."
    values = variables("`NEW_NAME` | Stops it. The older name `OLD_NAME` is also accepted", guide=guide)
    assert values["env.names"] == ["DISABLE_TELEMETRY", "MCP_TIMEOUT", "NEW_NAME"]
    assert set(values["env.mentioned"]) == {*values["env.names"], "GUIDE_PORT", "OLD_NAME"}
    assert values["env.aliases"] == {"OLD_NAME": "NEW_NAME"}


def test_flags_lose_their_arguments_and_subcommands_keep_their_aliases():
    page = table(
        "Command | Description",
        "`claude` | Start it",
        "`claude update` | Get the newest",
        "`claude mcp login <name>` | Sign in. Alias: `claude auth`",
    )
    page += table(
        "Example | Flag | Description",
        "`claude -p` | `--print`, `-p` | Answer and exit",
        r"`claude --model a` | `--model <a\|b>` | Pick a model (options: `a`, `b`)",
        "`claude --model b` | `--old` | Deprecated alias for `--model`, for now",
    )
    values = read(
        {
            "cli-reference": page,
            "guide": "Run `claude mcp add --scope user -- npx --yes x`, or `git --amend`.",
        }
    )
    assert values["cli.flags"] == ["--model", "--old", "--print", "-p"]
    assert values["cli.flag.--model.values"] == ["a", "b"]
    assert values["cli.flag.--old.replacement"] == "--model"
    assert values["cli.subcommands"] == ["auth", "mcp", "update"]
    assert set(values["cli.mentioned_flags"]) - set(values["cli.flags"]) == {"--scope"}


def test_commands_include_their_aliases():
    page = table(
        "Command | Purpose",
        "`/clear [name]` | Start over. Aliases: `/reset`, `/new`",
        "`/help` | Removed. See `/docs`",
    )
    values = read({"commands": page})
    assert values["commands.names"] == ["/clear", "/help", "/new", "/reset"]
    assert values["commands./help.status"] == "removed"


def test_tools_may_be_bold_or_lower_case_and_a_rename_is_an_alias():
    page = table(
        "Tool | Description",
        "**Bash** | Runs it",
        "`Read` | Reads it",
        "`pick_one` | Picks",
        "`Helper` | Helps",
    )
    page += table("Rule | Applies to", "`Bash(ls)` | Bash", "`Other` | Read")
    values = read(
        {
            "tools-reference": page,
            "guide": "The Aide tool was renamed to Helper. The old name works as an alias.",
        }
    )
    assert values["tools.names"] == ["Bash", "Helper", "Read", "pick_one"]
    assert values["tools.aliases"] == {"Aide": "Helper"}


def test_an_alias_resolves_by_the_provider_table_then_prose_then_its_row():
    page = "## Aliases\n" + table(
        "Alias | Does",
        "**`sonnet`** | Uses Sonnet 1",
        "**`opus`** | Uses the newest",
        "**`haiku`** | Uses Haiku 2.5 for speed",
    )
    page += table("Provider | `sonnet`", "Elsewhere | Sonnet 2", "Anthropic API | Sonnet 3.5")
    page += "\nBefore v1.0.0, `opus` resolves to Opus 1. "
    page += "The `opus` alias resolves to Opus 2 behind a gateway and to Opus 3 everywhere else.\n"
    page += "\nOpus 3 requires Claude Code v1.2.0 or later. "
    page += "Fast mode on Opus 2 requires v1.3.0 or later. Use v1.4.0 or later with Haiku 2.5.\n"
    values = read({"model-config": page})
    assert under("models.alias", values) == {"sonnet": "Sonnet 3.5", "opus": "Opus 3", "haiku": "Haiku 2.5"}
    assert under("since", values) == {"Opus 3": "1.2.0", "Haiku 2.5": "1.4.0"}


def test_model_ids_have_a_state_a_date_and_a_successor():
    states = table(
        "Name | State | Deprecated | Retirement",
        "claude-opus-9-1-20300101 | Active | N/A | Not sooner than May 1, 2032",
        "claude-opus-8 | Deprecated | March 1, 2030 | June 1, 2030",
    )
    history = table(
        "Replacement | Retirement date | Model",
        "`claude-opus-9-1-20300101` | May 2, 2029 | `claude-7-5-haiku-20280101`",
    )
    overview = table(
        "Feature | Opus", "**API ID** | claude-opus-9-1-20300101", "**API alias** | claude-opus-9-1"
    )
    values = read({"states": states + history, "overview": overview})
    assert under("models.id.claude-opus-9-1", values) == {"status": "current", "name": "Opus 9.1"}
    assert under("models.id.claude-opus-8", values) == {
        "status": "deprecated",
        "retires": "2030-06-01",
        "name": "Opus 8",
    }
    assert under("models.id.claude-7-5-haiku-20280101", values) == {
        "status": "removed",
        "retires": "2029-05-02",
        "replacement": "claude-opus-9-1-20300101",
        "name": "Haiku 7.5",
    }


def test_pages_without_the_tables_give_nothing():
    assert read({"empty": "", "other": "# Hello\n" + table("A | B", "`x` | y")}) == {"notes": []}
