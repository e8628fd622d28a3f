"""A handler's type and fields."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.nodes import Node
from verifier.rules import observed
from verifier.rules.hooks import edits
from verifier.rules.hooks.examples import command, project, settings, when
from verifier.rules.hooks.subjects import Group, Handler, groups, handlers, is_elided
from verifier.rules.hooks.wording import code, is_abridged, is_placeholder, outcome
from verifier.rules.rule import Problem, rule
from verifier.rules.wording import article, did_you_mean
from verifier.text import closest, listed

# People label hooks with these. They are ignored, as their authors expect.
_LABELS = frozenset({"description", "name", "id", "title", "label", "note", "notes", "version"})


def _rejected(handler: Handler) -> str:
    return outcome(handler.config, observed.hook_fault(handler.event), "the hook never runs")


def _is_label(name: str) -> bool:
    return name in _LABELS or observed.is_comment_key(name) or name in ("...", "…")


def _types_with(field: str, facts: Facts) -> list[str]:
    types = facts.value("hooks.handler_types", [])
    return [name for name in types if field in facts.names(f"hooks.handler.{name}.fields")]


@rule(
    "hook-unknown-type",
    "error",
    on=handlers,
    bad=project("Stop", None, {"type": "message", "message": "Done"}),
    good=project("Stop", None),
)
def unknown_type(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler's `type` is not one that Claude Code has.

    The types are a closed set. To show a message, run a command that prints a JSON `systemMessage`.
    """
    node, known = handler.node.get("type"), facts.value("hooks.handler_types", [])
    if node is None or not known or node.string in known or is_placeholder(handler.config, node.string):
        return
    if handler.config.is_example and "|" in (node.string or ""):
        return  # a choice that is left to the reader
    respelled = closest(node.string or "", known, cutoff=1)
    written = code(node.string) if node.string else article(node.type_name)
    yield Problem(
        node,
        f"{written} is not a handler type, so {_rejected(handler)}",
        f"write `{respelled}`" if respelled else f"use {listed(known, 'or')}",
        "hooks.handler_types",
        by_absence=not respelled,
        fix=edits.waking(handler.config, edits.rewritten(handler.config, node, respelled))
        if respelled
        else None,
    )


@rule(
    "hook-type-unsupported",
    "error",
    on=handlers,
    bad=project("SessionStart", None, {"type": "prompt", "prompt": "List the open work."}),
    good=project("SessionStart", None),
)
def type_unsupported(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """The event does not run handlers of this type.

    Not every event supports every type: most that only observe take no `prompt` or `agent` handler.
    """
    key = f"hooks.event.{handler.event}.handler_types"
    allowed, node = facts.value(key), handler.node.get("type")
    if not node or not allowed or handler.type in allowed:
        return
    # Of a type that no event lists yet, the docs have not said where it runs.
    if any(
        handler.type in facts.names(f"hooks.event.{event}.handler_types")
        for event in facts.names("hooks.events")
    ):
        message = f"`{handler.event}` does not support `{handler.type}` handlers, so this one never runs"
        yield Problem(node, message, f"use {listed(allowed, 'or')}", key)


@rule(
    "hook-missing-field",
    "error",
    on=handlers,
    bad=project("Stop", None, {"type": "command", "args": ["make", "lint"]}),
    good=project("Stop", None, {"type": "command", "command": "make", "args": ["lint"]}),
)
def missing_field(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler lacks a field that its type requires.

    Every handler needs a `type`, and each type needs what it runs: a command, a URL, a tool or a prompt.
    """
    node = handler.node
    if is_abridged(handler.config, node):
        return
    if "type" not in node.members:
        if not handler.group.is_flat and facts.names("hooks.handler_types"):
            owners = (_types_with(field, facts) for field in node.members)
            fitting = [types[0] for types in owners if len(types) == 1]
            help = f'add `"type": "{fitting[0]}"`' if fitting else "add a `type`"
            if "hooks" in node.members:
                help = "this is a matcher group: move it up, directly under the event"
            at = next(iter(node.members.values()), node).name_span
            yield Problem(
                at, f"the handler has no `type`, so {_rejected(handler)}", help, "hooks.handler_types"
            )
        return
    key = f"hooks.handler.{handler.type}.required"
    if missing := sorted(facts.names(key) - node.members.keys()):
        message = f"the `{handler.type}` handler has no {listed(missing, 'or')}, so {_rejected(handler)}"
        unknown = [
            name for name in node.members if name not in facts.names(f"hooks.handler.{handler.type}.fields")
        ]
        stray = [name for name in unknown if not _is_label(name) and name != "matcher"]
        help = f"write `{missing[0]}` in place of {code(stray[0])}" if stray else f"add {listed(missing)}"
        yield Problem(node.members["type"], message, help, key)


def _value_fault(name: str, node: Node, facts: Facts) -> str:
    wanted, values = facts.value(f"hooks.field.{name}.type"), facts.value(f"hooks.field.{name}.values")
    if wanted and node.type_name != wanted:
        return f"is {article(node.type_name)}, not {article(wanted)}"
    if values and node.value not in values:
        return f"is {code(str(node.value))}, not {listed(values, 'or')}"
    if wanted == "array" and (odd := next((item for item in node.items if item.string is None), None)):
        return f"holds {article(odd.type_name)}, where only strings may stand"
    if name == "timeout" and wanted and node.value <= 0:
        return "is not above zero"
    return ""


@rule(
    "hook-field-value",
    "error",
    on=handlers,
    bad=project("Stop", None, command(timeout="30")),
    good=project("Stop", None, command(timeout=30)),
)
def field_value(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler's field has a value of the wrong type, or one that it does not accept.

    Claude Code converts nothing: a timeout in quotes fails validation, which can cost the whole file.
    """
    known = facts.names(f"hooks.handler.{handler.type}.fields")
    for name, node in handler.node.members.items():
        is_stand_in = is_elided(node) or is_placeholder(handler.config, node.string)
        if name in known and not is_stand_in and (fault := _value_fault(name, node, facts)):
            key = next(filter(facts.value, (f"hooks.field.{name}.values", f"hooks.field.{name}.type")))
            wanted = facts.value(key)
            help = f"write {listed(wanted, 'or') if isinstance(wanted, list) else article(wanted)}"
            if name == "timeout":
                help = "write a positive number of seconds, without quotes"
            elif wanted == "array":
                help = "write a list of strings"
            elif name == "if":
                help = "write one rule as a string, and give each further rule its own handler"
            is_unlisted = isinstance(wanted, list) and node.string is not None
            yield Problem(
                node, f"`{name}` {fault}, so {_rejected(handler)}", help, key, by_absence=is_unlisted
            )


@rule(
    "hook-unknown-field",
    "warning",
    on=handlers,
    bad=project("PreToolUse", "Bash", command(blocking=True)),
    good=project("PreToolUse", "Bash"),
)
def unknown_field(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler has a field that its type does not have.

    Claude Code ignores it without a word, so the hook runs as if it were not there. Labels such as
    `description` and comment keys are left alone.
    """
    key = f"hooks.handler.{handler.type}.fields"
    known, members = facts.names(key), handler.node.members
    if not known or facts.names(f"hooks.handler.{handler.type}.required") - members.keys():
        return
    for name, node in members.items():
        if name in known or _is_label(name) or (name == "matcher" and handler.group.is_flat):
            continue
        owners = _types_with(name, facts)
        if name == "matcher":
            help = "move it up to the matcher group, or filter this handler with `if`"
        elif name in ("enabled", "disabled"):
            help = "the hook runs all the same: to turn one hook off, remove it"
        elif owners:
            help = f"remove it: only {listed(owners)} handlers have it"
        else:
            meant = closest(name, known)
            help = did_you_mean(meant, f"remove it; the fields are {listed(sorted(known))}")
        message = f"`{handler.type}` handlers have no {code(name)} field, so Claude Code ignores it"
        is_harmless = node.value is False and bool(owners)
        severity: Severity | None = "note" if is_harmless else None
        yield Problem(node.name_span, message, help, key, severity=severity, by_absence=not owners)


@rule(
    "hook-field-on-group",
    "warning",
    on=groups,
    bad=settings({"PreToolUse": [{"matcher": "Bash", "if": "Bash(git *)", "hooks": [command()]}]}),
    good=project("PreToolUse", "Bash", when("Bash(git *)")),
)
def field_on_group(group: Group, facts: Facts) -> Iterator[Problem]:
    """A matcher group has a field other than `matcher` and `hooks`.

    Claude Code ignores it. An `if` or a `timeout` there filters and limits nothing: it belongs on each
    handler.
    """
    if "hooks" not in group.node.members or not facts.names("hooks.handler.command.fields"):
        return
    for name, node in group.node.members.items():
        if name in ("matcher", "hooks") or _is_label(name):
            continue
        is_misplaced = bool(_types_with(name, facts))
        meant = closest(name, ["matcher"])
        if node.string in facts.names("hooks.events"):
            help = f"remove it, and put the group in the list of `hooks.{node.string}`"
        elif is_misplaced:
            help = "move it into each handler of the `hooks` list"
        else:
            help = "did you mean `matcher`?" if meant else "remove it; a group has only `matcher` and `hooks`"
        effect = ", and the hook runs unfiltered" if name == "if" or meant else ""
        message = f"Claude Code ignores {code(name)} on a matcher group{effect}"
        yield Problem(node.name_span, message, help, "hook-group-fields", by_absence=not is_misplaced)
