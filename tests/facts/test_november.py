"""Shapes that the pages had in November 2026, in our own words: the facts, and the verdicts that follow."""

import json

import pytest
from msgspec.structs import replace

from tests.checking import alarms_in, bundled_facts
from tests.corpus import site_of
from tests.facts.reference.reading import table
from verifier.facts.extract import extract

EVENTS = "# Hooks\n" + table(
    "Event | When", *(f"`{name}` | x" for name in ("PreToolUse", "PostToolUse", "Stop"))
)
COMMON = "\n## Input\n" + table("Field | Meaning", "`session_id` | x", "`hook_event_name` | x")


def facts_in(**pages):
    found = extract(site_of({slug.replace("_", "-"): text for slug, text in pages.items()}))
    return {key: fact for family in found.by_family.values() for key, fact in family.items()}


def hook_values(text):
    return {key: fact.value for key, fact in facts_in(hooks=f"{EVENTS}{COMMON}\n## Events\n\n{text}").items()}


def fenced(value):
    return f"\n```json\n{json.dumps(value)}\n```\n\n"


def key(name, scope="`Any file`", kind="Boolean"):
    return f"\n### `{name}`\n\nDoes a thing.\n\n* **Scope**: {scope}\n* **Type**: {kind}\n"


def alarms(settings, read, **options):
    """On project settings, with what was read laid over the bundled facts."""
    known = bundled_facts()
    merged = known.facts | read
    for names in {"settings.keys", "env.names"} & read.keys():
        merged[names] = replace(read[names], value=known.value(names) + read[names].value)
    return alarms_in({".claude/settings.json": json.dumps(settings)}, replace(known, facts=merged), **options)


def variables(*rows, **pages):
    return facts_in(
        env_vars="# Variables\n" + table("Variable | Purpose", "`MCP_TIMEOUT` | x", *rows), **pages
    )


def test_input_without_an_example_comes_from_a_table_or_from_another_event():
    values = hook_values(
        "### PreToolUse\n\nPreToolUse hooks receive these:\n"
        + table("Field | Meaning", "`tool_name` | x", "`tool_input.command` | x")
        + "\nFor a remote tool, the input also carries `origin`, which has a `name`.\n\n"
        "### PostToolUse\n\nPostToolUse hooks receive the same fields as [PreToolUse](#x), only later.\n"
    )
    for event in ("PreToolUse", "PostToolUse"):
        assert values[f"hooks.event.{event}.input_fields"] == ["origin", "tool_input", "tool_name"]


def test_outcomes_and_discarded_fields_are_no_output_fields():
    values = hook_values(
        "### Stop\n\n#### Stop output\n"
        + table(
            "To | Print | Result", 'Agree | `"action": "yes"` | `yes`', 'Refuse | `"action": "no"` | `no`'
        )
        + fenced({"hookSpecificOutput": {"hookEventName": "Stop", "action": "yes"}})
        + "Claude Code discards `hookSpecificOutput.note` here.\n"
    )
    assert values["hooks.event.Stop.output_fields"] == ["action", "hookEventName"]


def test_a_verdict_that_denies_nothing_is_ignored():
    values = hook_values(
        table("Field | Meaning", '`type` | `"command"` or `"prompt"`')
        + "\n* `Stop`: `ok: false` doesn't deny anything\n* `PreToolUse`: `ok: false` ends it\n"
    )
    assert values["hooks.verdict_ignored_events"] == ["Stop"]


def test_plain_stdout_is_heard_on_every_event_of_its_list():
    values = hook_values(
        "Here stdout has a reader:\n\n* **`PreToolUse` and `PostToolUse`**: stdout joins the context\n"
        "* **`Stop`**: it steers the summary\n"
    )
    assert values["hooks.output.stdout_events"] == ["PostToolUse", "PreToolUse", "Stop"]


def test_an_event_may_not_read_exit_2_and_may_answer_under_another_name():
    rows = ("`PreToolUse` | Blocks it", "`PostToolUse` | Shows stderr", "`Stop` | Not read as a verdict")
    values = hook_values(
        "### Exit code 2 by event\n"
        + table("Event | Effect", *rows)
        + "\n### Stop\n\nTo share a script, leave `hookEventName` as `PreToolUse`.\n"
    )
    assert values["hooks.event.Stop.exit_2"] == "ignored"
    assert values["hooks.event.Stop.answers_as"] == ["PreToolUse"]


def test_a_requirement_may_name_its_event_and_one_for_a_single_event_dates_no_field():
    values = hook_values(
        "### Stop\n\nRuns last.\n\nStop requires Claude Code v2.1.7 or later.\n"
        + table("Field | Meaning", "`session_id` | On this event, the parent's. Requires v2.1.9 or later")
    )
    assert {key: value for key, value in values.items() if key.startswith("since.")} == {
        "since.Stop": "2.1.7"
    }


def test_wrappers_come_from_their_list_and_not_from_a_link_to_it():
    page = (
        "# Permissions\n\nFor a wrapper such as `watch`, or `find`, see [Exec wrappers and `find`](#x).\n\n"
        "* **Exec wrappers**: such as `watch`, `nice`, and `flock`\n"
    )
    assert facts_in(permissions=page)["permission_rules.exec_wrappers"].value == ["flock", "nice", "watch"]


def test_an_alias_means_the_only_current_model_of_its_family():
    aliases = table("Alias | Meaning", "`haiku` | Quick", "`opus` | Deep")
    states = table(
        "Model | State",
        "claude-haiku-4-5 | Active",
        "claude-haiku-3 | Retired",
        "claude-opus-5 | Active",
        "claude-opus-4-8 | Active",
    )
    read = facts_in(model_config=aliases, deprecations=states)
    assert {key: fact.value for key, fact in read.items() if key.startswith("models.alias.")} == {
        "models.alias.haiku": "Haiku 4.5"
    }


@pytest.mark.parametrize(
    ("scope", "kind", "good", "bad"),
    [
        ("`User or managed`. A `false` in a repository file still turns it off.", "Boolean", False, True),
        ("`User or managed`. A `false` counts from any file, as usual.", "Boolean", False, True),
        ("`Any file`. Claude Code ignores a `true` from project or local settings.", "Boolean", False, True),
        ('`Any file`. Claude Code honors `"far"` from the same sources as `gate`.', "string", "near", "far"),
        ("`Any file`", "string, an absolute path or one that begins with `~/`", "~/trees", "trees"),
        ("`Any file`", "number of tokens, at least `100`. More is capped", 9000, 99),
        ("`Any file`", "number of columns, minimum `40`. Others are ignored", 40, 39),
    ],
)
def test_a_setting_is_judged_by_its_section(scope, kind, good, bad):
    read = facts_in(settings_reference=key("glow", scope, kind) + key("gate", "`User or managed`"))
    assert alarms({"glow": good}, read) == []
    assert len(alarms({"glow": bad}, read)) == 1


def test_a_value_counts_in_a_target_from_before_it_lost_its_files():
    scope = "`Any file`. `far` doesn't take effect from project or local settings. "
    scope += "Before v2.1.200, `far` took effect from any file."
    read = facts_in(settings_reference=key("glow", scope, "string"))
    assert alarms({"glow": "far"}, read, target="2.1.199") == []
    assert alarms({"glow": "far"}, read, target="2.1.200") == ["setting-ignored-in-scope"]


@pytest.mark.parametrize(
    ("said", "good", "bad"),
    [
        ("Values: `low` or `high`. Set it to `auto` or `unset` to send none", "unset", "top"),
        ("Set `5m` or `1h`, the only values there are", "1h", "2h"),
        ("Takes comma-separated waits from `1` to `900`. Takes plain digits only; no more", "60,900", None),
        ("Refills an hour. Takes plain digits only; others count as unset", "0", None),
        ("Takes plain digits only; `0` keeps the default", "3", "0"),
        ("Logs it. Ignored in [project and local settings](x), apart from the off values there", "off", "1"),
        ("Starts it. Claude Code [ignores `1` in project and local settings](x)", "0", "1"),
        ("Logs it; a value in project or local settings doesn't turn it on", "0", "1"),
        ("Trims it. Export it, since a settings `env` block can't turn it on", None, "1"),
    ],
)
def test_a_variable_is_judged_by_its_row(said, good, bad):
    read = variables(f"`CLAUDE_CODE_GLOW` | {said}")
    assert good is None or alarms({"env": {"CLAUDE_CODE_GLOW": good}}, read) == []
    assert bad is None or len(alarms({"env": {"CLAUDE_CODE_GLOW": bad}}, read)) == 1


def test_the_list_of_ignored_variables_holds_from_its_last_release():
    listed = (
        "\n#### Ignored in `env`\n\n* Project and local settings can't set these:\n\n  * `A_DIR`\n\n"
        "  Before v2.1.90 they could. Some stayed until v2.1.200.\n"
        "* Set `A_MODE` from user settings, and not from managed, project, or local settings.\n"
    )
    read = variables(settings_reference=key("env", kind="object mapping names to string values") + listed)
    assert read["env.A_MODE.ignored_in"].value == ["project", "local", "managed"]
    assert alarms({"env": {"A_DIR": "/a"}}, read, target="2.1.199") == []
    assert alarms({"env": {"A_DIR": "/a"}}, read) == ["setting-ignored-in-scope"]


def test_stated_behaviour_survives_an_imperative_and_a_row_for_a_whole_family():
    rows = [["Fable models", "`low`, `max`"], ["Opus 5", "`low`, `max`"], ["Haiku 5", "`low`"]]
    pages = {
        "hooks": "# Hooks\n\nExit with code 2 to block the call.\n",
        "model-config": "# Models\n\n| Model | Levels |\n|-|-|\n"
        + "".join(f"| {a} | {b} |\n" for a, b in rows),
    }
    found = extract(site_of(pages)).by_family["behaviour"]
    assert found["behaviour.blocking_exit_code"].value == 2
    assert found["behaviour.effort_models.max"].value == ["Opus 5"]


def test_a_hook_may_fail_closed_and_answer_under_another_events_name():
    def settings(command, **more):
        return json.dumps(
            {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": command} | more]}]}}
        )

    guard = "echo Blocked >&2; exit 1"
    assert "hook-guard-exit-status" in alarms_in({"hooks.json": settings(guard)})
    assert "hook-guard-exit-status" not in alarms_in({"hooks.json": settings(guard, onFailure="block")})
    reply = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "Mind the tests."}}
    files, facts = {"hooks.json": settings(f"echo '{json.dumps(reply)}'")}, bundled_facts()
    assert alarms_in(files) == ["hook-output-event-name"]
    other_name = {
        "hooks.event.PreToolUse.answers_as": replace(facts.get("hooks.events"), value=["PostToolUse"])
    }
    assert alarms_in(files, replace(facts, facts=facts.facts | other_name)) == []
