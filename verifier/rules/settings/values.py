"""Values that the schema of the settings rejects: a wrong type, a value outside its set, a missing member."""

import json
from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.source import Edit
from verifier.rules.observed import Fault, consequence
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, is_placeholder, known_entries, project, rewriting
from verifier.rules.settings.json_faults import wakes_when_loaded
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.rules.wording import article
from verifier.text import closest, listed, pattern, shortened

_JSON_LITERAL = {"boolean": pattern(r"true|false"), "number": pattern(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")}


def _written(entry: Entry) -> str:
    return shortened(entry.settings.document.text[entry.node.start : entry.node.end], 60)


def _rejected(entry: Entry, fault: Fault) -> str:
    """The end of a message. The loss of a whole file was seen for some keys, and the docs say it of all."""
    if entry.settings.scope == "managed":
        return "Claude Code drops the key, or falls back to its strictest value"
    if entry.key.startswith("permissions.") and not entry.name:
        return "Claude Code skips it"
    is_in_list = not all(each.name for each in (entry, *entry.ancestors()))
    if (fault == "wrong setting type" and not is_in_list) or entry.key == "permissions.defaultMode":
        return consequence(fault, "settings")
    return "Claude Code does not use it, and may reject the whole file"


@rule(
    "setting-wrong-type",
    "error",
    on=known_entries,
    bad=project(cleanupPeriodDays="30"),
    good=project(cleanupPeriodDays=30),
)
def wrong_type(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting's value has the wrong type.

    One such value, even `"30"` for `30`, makes Claude Code reject the whole settings file: its hooks stop
    running and its deny rules stop blocking. Numbers and Booleans under `env` are fine.
    """
    expected, found = entry.said("type", "").split(" or "), entry.node.type_name
    is_coerced = entry.key == "env.*" and found in ("number", "boolean", "null")
    if expected == [""] or found in expected or is_coerced or is_placeholder(entry.node, entry.settings):
        return
    values = entry.said("values")
    wanted = listed(map(json.dumps, values), "or") if values else " or ".join(map(article, expected))
    mended = None if values else _mended(entry, expected)
    wakes = wakes_when_loaded(entry.settings.document)
    members = entry.said("members") or (
        entry.parent.said("members") if entry.parent and not entry.name else None
    )
    effect = _rejected(entry, "wrong setting type")
    yield Problem(
        entry.node,
        f"{entry.subject} must be {wanted}, not {article(found)}: {effect}",
        f"write `{shortened(mended)}`"
        if mended
        else f"write {wanted}{f' with {listed(members)}' if members else ''}",
        entry.cited("type"),
        fix=Fix([Edit(entry.node.start, entry.node.end, mended)], wakes) if mended else None,
    )


def _mended(entry: Entry, expected: list[str]) -> str | None:
    """The JSON that was evidently meant by a string."""
    text = entry.node.string
    if text is None:
        return None
    if any(name in expected and literal.fullmatch(text) for name, literal in _JSON_LITERAL.items()):
        return text
    is_one_item = "array" in expected and entry.said("*.type", "string") == "string" and "," not in text
    # Elsewhere a space may part the items, as in a command line.
    is_one_item = is_one_item and (" " not in text or entry.key.startswith("permissions."))
    return f"[{json.dumps(text, ensure_ascii=False)}]" if is_one_item and text else None


@rule(
    "setting-wrong-value",
    "error",
    on=known_entries,
    bad=project(permissions={"defaultMode": "accept-edits"}),
    good=project(permissions={"defaultMode": "acceptEdits"}),
)
def wrong_value(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting's value is not one of those that it accepts, or is out of range.

    The setting does not apply. For `permissions.defaultMode`, Claude Code was seen to reject the whole
    settings file, hooks and deny rules included.
    """
    values, text = entry.said("values"), entry.text
    if values and text is not None and not any(_is_instance(text, value) for value in values):
        same_word = closest(text, values, cutoff=1)
        yield Problem(
            entry.node,
            f"{entry.subject} cannot be `{_written(entry)}`: {_rejected(entry, 'wrong setting value')}",
            f"write {listed([same_word] if same_word else values, 'or')}",
            entry.cited("values"),
            by_absence=True,
            fix=rewriting(entry.node, same_word, wakes_command=True) if same_word else None,
        )
    if entry.node.type_name == "number" and (allowed := outside_range(entry.node.value, entry.said("range"))):
        message = f"{entry.subject} cannot be {_written(entry)}: {_rejected(entry, 'wrong setting value')}"
        yield Problem(entry.node, message, f"write a number {allowed}", entry.cited("range"))


def _is_instance(text: str, value: str) -> bool:
    """`value` may be a form, such as `custom:<slug>`."""
    fixed, varies, _ = value.partition("<")
    return text.startswith(fixed) if varies else text == value


def outside_range(number: float, bounds: list[int] | None) -> str:
    """The range in words, if `number` is outside it."""
    if not bounds:
        return ""
    least, most = bounds
    if most is None:
        return f"of at least {least}" if number < least else ""
    return "" if least <= number <= most else f"from {least} to {most}"


@rule(
    "setting-missing-member",
    "error",
    on=known_entries,
    bad=project(statusLine={"command": "git branch --show-current"}),
    good=project(statusLine={"type": "command", "command": "git branch --show-current"}),
)
def missing_member(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """An object in the settings lacks a member that it must have.

    The setting does not apply, and Claude Code may reject the whole file. In an example, which may show
    only the members under discussion, this is reported only where the rest is there.
    """
    described = entry if entry.name or not entry.parent else entry.parent
    if entry.node.type_name != "object" or "object" not in entry.said("type", "object"):
        return
    present, members = entry.node.members, described.said("members", [])
    misspelt = {closest(name, members) for name in list(present)[:20] if name not in members}
    required = described.said("required", [])
    missing = [name for name in required if name not in present and name not in misspelt]
    if missing and not (entry.settings.is_example and _is_excerpt(entry, missing, required)):
        yield Problem(
            entry.node.name_span,
            f"{entry.subject} lacks {listed(missing)}: {_rejected(entry, 'wrong setting value')}",
            f"add {listed(_member_example(described, name) for name in missing)}",
            f"settings.{described.key}.required",
        )
    if described.said("one_key") and len(chosen := [name for name in members if name in present]) > 1:
        message = f"{entry.subject} must have exactly one key, so this one is invalid"
        yield Problem(
            entry.node.name_span,
            message,
            f"write one item each for {listed(chosen)}",
            described.cited("one_key"),
        )


def _is_excerpt(entry: Entry, missing: list[str], required: list[str]) -> bool:
    written = entry.settings.document.text[entry.node.start : entry.node.end]
    has_only_optional = missing == required and entry.node.members.keys() <= set(entry.said("members", []))
    return has_only_optional or "..." in written or "…" in written


def _member_example(entry: Entry, name: str) -> str:
    values = entry.said(f"{name}.values", [])
    return f'"{name}": "{values[0]}"' if len(values) == 1 else name


@rule(
    "settings-not-an-object",
    "error",
    on=settings_in,
    bad={".claude/settings.json": '[{"model": "sonnet"}]\n'},
    good={".claude/settings.json": '{"model": "sonnet"}\n'},
)
def not_an_object(settings: Settings, facts: Facts) -> Iterator[Problem]:
    """A settings file holds something other than one JSON object.

    Claude Code rejects the file as a whole.
    """
    root = settings.root
    if root.type_name != "object":
        message = f"a settings file must be an object, not {article(root.type_name)}, so it is rejected"
        yield Problem(root.name_span, message, "put the settings between `{` and `}`", "settings-rejected")
