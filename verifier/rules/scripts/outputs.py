"""Fields of a hook's JSON that are in the wrong place, have a wrong value or do nothing."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts import output_shape as shape
from verifier.rules.scripts.examples import printing
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import UNKNOWN, is_known, options
from verifier.rules.scripts.output_shape import NESTED, SPECIFIC, TOP, VERDICT, Field
from verifier.rules.scripts.subjects import OTHER_AGENT, hooks
from verifier.text import closest, listed, version_key

_CONTEXT = '{hookSpecificOutput: {hookEventName: "%s", additionalContext: "main is frozen"}}'
_DECIDED = '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "%s"}}'
_OLD_DECISIONS = {"approve": "allow", "block": "deny"}
# A field that counts only where its neighbour has one of these values.
_DEPENDS_ON: dict[tuple[tuple[str, ...], str], tuple[str, tuple[object, ...]]] = {
    (TOP, "stopReason"): ("continue", (False,)),
    (VERDICT, "message"): ("behavior", ("deny",)),
    (VERDICT, "interrupt"): ("behavior", ("deny",)),
    (VERDICT, "updatedInput"): ("behavior", ("allow",)),
    (VERDICT, "updatedPermissions"): ("behavior", ("allow",)),
}


def _fields(hook: Hook) -> list[Field]:
    """Nothing is judged where the docs' fields are unknown, or where stdout is no JSON to Claude Code."""
    is_path = hook.all_have("output_fields", "worktreePath")
    return list(shape.fields(hook)) if hook.facts.names("hooks.output.common") and not is_path else []


def _evidence(hook: Hook) -> str:
    keys = (f"hooks.event.{event}.output_fields" for event in hook.events)
    return next(filter(hook.facts.get, keys), "hooks.output.common")


@rule(
    "hook-output-misplaced",
    "error",
    on=hooks,
    bad=printing("UserPromptSubmit", '{additionalContext: "main is frozen"}'),
    good=printing("UserPromptSubmit", _CONTEXT % "UserPromptSubmit"),
)
def misplaced(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A field of a hook's JSON stands on the wrong level.

    An event's own fields go inside `hookSpecificOutput`; `decision`, `systemMessage` and the other
    common ones go beside it. A script that also prints the field in its place, for another agent's sake,
    is left alone.
    """
    fields = _fields(hook)
    present = {(field.level, field.name) for field in fields}
    for field in fields:
        level = shape.proper_level(field, hook)
        if level is None or (level, field.name) in present:
            continue
        if field.name.endswith("Reason") and field.name.removesuffix("Reason") in field.beside:
            continue  # it moves with its decision
        if field.name == "reason" and "decision" in field.beside:
            continue
        where = f"inside `{'.'.join(level)}`" if level else "at the top level"
        message = f"`{field.name}` counts only {where}, so Claude Code ignores it here"
        help = f"move it {where.replace('at', 'to', 1)}" + (
            ", beside `hookEventName`" if level == NESTED else ""
        )
        yield hook.problem(field.write.at, field.name, message, help, _evidence(hook))


@rule(
    "hook-output-event-name",
    "error",
    on=hooks,
    bad=printing("UserPromptSubmit", _CONTEXT % "SessionStart"),
    good=printing("UserPromptSubmit", _CONTEXT % "UserPromptSubmit"),
)
def event_name(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """`hookSpecificOutput` lacks `hookEventName`, or names another event.

    The JSON then fails validation. That is a non-blocking error, so none of its fields takes effect.
    """
    wanted = f'`"hookEventName": "{hook.events[0]}"`' if len(hook.events) == 1 else "the event's own name"
    fields, events = _fields(hook), hook.events or facts.names("hooks.events")
    # One script may answer several events, of which this repository wires up only some.
    answered = {each for field in fields if field.name == "hookEventName" for each in _words(field)}
    for field in fields:
        if (*field.level, field.name) == NESTED and (hook.is_whole or field.write.at != hook.span):
            for inner in options(field.value):
                if isinstance(inner, dict) and inner and not inner.keys() & {"hookEventName", UNKNOWN}:
                    message = f"`{SPECIFIC}` lacks `hookEventName`, so Claude Code rejects the whole output"
                    yield hook.problem(
                        field.write.at, SPECIFIC, message, f"add {wanted}", "script-event-name"
                    )
        elif field.level == NESTED and field.name == "hookEventName" and answered.isdisjoint(events):
            for name in _words(field) if hook.is_whole or closest(str(field.value), events) else ():
                what = f"this hook runs on {hook.named}, not" if hook.events else "there is no event"
                message = f"{what} `{name}`, so Claude Code rejects the whole output"
                yield hook.problem(
                    field.write.at, name, message, f"write {wanted}", "script-event-name", by_absence=True
                )


def _words(field: Field) -> list[str]:
    """Its values, less those that are unknown or stand for a choice, as `allow|deny` does."""
    return [each for each in options(field.value) if isinstance(each, str) and each.isidentifier()]


@rule(
    "hook-output-value",
    "error",
    on=hooks,
    bad=printing("PreToolUse", _DECIDED % "block"),
    good=printing("PreToolUse", _DECIDED % "deny"),
)
def output_value(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A field of a hook's JSON has a value that Claude Code does not accept.

    The JSON then fails validation, and the action goes ahead. `permissionDecision` refuses with `deny`,
    and the top-level `decision` with `block`.
    """
    for field in _fields(hook):
        if shape.proper_level(field, hook) is not None:
            continue
        if field.level == TOP and field.name == "decision":
            yield from _decision(field, hook)
        elif (*field.level, field.name) == VERDICT and shape.has_verdict_object(hook) and _words(field):
            message = "this `decision` must be an object, so Claude Code rejects the whole output"
            help = 'write `"decision": {"behavior": "allow"}`, or `"deny"`'
            yield hook.problem(field.write.at, "decision", message, help, _evidence(hook))
        elif field.level == TOP and field.name == "continue" and _words(field):
            message = "`continue` is a string here, so Claude Code rejects the whole output"
            yield hook.problem(
                field.write.at, "continue", message, "leave out the quotes", "hooks.output.common"
            )
        elif field.level == VERDICT or (field.level == NESTED and field.name in hook.union("output_fields")):
            yield from _outside_its_values(field, hook) if field.name != "decision" else ()


def _outside_its_values(field: Field, hook: Hook, help: str = "") -> Iterator[Problem]:
    key = f"hooks.output.{field.name}.values"
    values = hook.facts.names(key)
    for word in _words(field) if values else ():
        if word not in values and not (field.level == TOP and word in _OLD_DECISIONS):
            message = f"`{field.name}` cannot be `{word}`, so Claude Code rejects the output and goes ahead"
            help = help or f"write {listed(sorted(values), 'or')}"
            yield hook.problem(field.write.at, word, message, help, key, by_absence=True)


def _decision(field: Field, hook: Hook) -> Iterator[Problem]:
    at, words = field.write.at, _words(field)
    is_permission = hook.all_have("output_fields", "permissionDecision")
    if not OTHER_AGENT.search(hook.text.lower()):
        help = f"use `{SPECIFIC}.permissionDecision`" if is_permission else "write `block`, or leave it out"
        yield from _outside_its_values(field, hook, help)
    if is_permission and (old := next((word for word in words if word in _OLD_DECISIONS), None)):
        message = f"a top-level `decision` is deprecated for {hook.named}, though it still works"
        help = f'put `"permissionDecision": "{_OLD_DECISIONS[old]}"` in `{SPECIFIC}`'
        yield hook.problem(at, "decision", message, help, "script-old-decision", "note")
    stops = hook.all_have("input_fields", "stop_hook_active")
    if stops and words == ["block"] and not field.beside.keys() & {"reason", UNKNOWN}:
        message = "this blocks without a `reason`, so Claude is not told why it should go on"
        yield hook.problem(at, "decision", message, "add `reason`", "script-stop-reason", "warning")


def _why_ignored(field: Field, hook: Hook) -> tuple[str, str, str] | None:
    """The message, the help and the evidence."""
    name, facts = field.name, hook.facts
    every_nested = hook.union("output_fields", facts.names("hooks.events"))
    known = shape.top_level_fields(hook) if field.level == TOP else hook.union("output_fields")
    needed, values = _DEPENDS_ON.get((field.level, name), ("", ()))
    has_other = needed and UNKNOWN not in field.beside and is_known(field.beside.get(needed))
    if has_other and field.beside.get(needed) not in values and field.value:
        value = str(values[0]).lower()
        return f"`{name}` counts only when `{needed}` is `{value}`", "remove it, or set that", _evidence(hook)
    if field.level == VERDICT or name == "hookEventName":
        return None
    if name in known:
        return _discarded(field, hook) if field.level == TOP and hook.events else None
    if name in every_nested and not name.islower():
        takers = [e for e in sorted(facts.names("hooks.events")) if name in hook.union("output_fields", (e,))]
        message = f"{hook.named} does not take `{name}`, so it has no effect"
        return message, f"it works for {listed(takers, 'or', most=6)}", _evidence(hook)
    meant = closest(name, known | hook.union("output_fields"), cutoff=0.85)
    is_alone = not field.beside.keys() & (known | every_nested | {UNKNOWN}) - {"hookEventName", "reason"}
    is_context = field.level == TOP and not facts.names("hooks.output.stdout_events").isdisjoint(hook.events)
    if meant or (
        is_alone and name == next(n for n in field.beside if n != "hookEventName") and not is_context
    ):
        help = (
            f"did you mean `{meant}`?" if meant else f"use {listed(sorted(known - {'hookEventName'}), 'or')}"
        )
        return (
            f"Claude Code has no output field `{name[:60]}` here, so it has no effect",
            help,
            _evidence(hook),
        )
    return None


def _discarded(field: Field, hook: Hook) -> tuple[str, str, str] | None:
    name, deciders = field.name, hook.facts.names("hooks.output.decision_events")
    is_default = field.value is True or field.value == ""
    if not is_default and hook.all_have("discards", name):
        help = "remove it" if name == "continue" else "notify with `terminalSequence`, or from another event"
        return f"{hook.named} discards `{name}`", help, f"hooks.event.{hook.events[0]}.discards"
    can_decide = not deciders.isdisjoint(hook.events) or "permissionDecision" in hook.union("output_fields")
    if name == "decision" and "block" in _words(field) and deciders and not can_decide:
        help = (
            "exit 2 instead" if all(hook.each("can_block")) else "move the check to an event that can block"
        )
        return (
            f"{hook.named} takes no `decision`, so nothing is blocked",
            help,
            "hooks.output.decision_events",
        )
    return None


@rule(
    "hook-output-ignored",
    "warning",
    on=hooks,
    bad=printing("SessionEnd", '{systemMessage: "Goodbye"}'),
    good=printing("Stop", '{systemMessage: "Goodbye"}'),
)
def ignored(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A field of a hook's JSON has no effect on its event.

    Each event takes its own fields, some discard `systemMessage` and `continue`, and only some have a
    `decision`.
    """
    fields = _fields(hook)
    names = {field.name for field in fields}
    answered = {each for field in fields if field.name == "hookEventName" for each in _words(field)}
    for field in fields:
        # `hook-output-event-name` reports an answer to another event.
        is_misdirected = field.level != TOP and not answered <= set(hook.events or answered)
        is_doubled = closest(field.name, names - {field.name}, cutoff=0.99)  # two spellings, for two agents
        if is_misdirected or is_doubled or shape.proper_level(field, hook) is not None:
            continue
        if field.name.removesuffix("Reason") in field.beside.keys() - {field.name}:
            continue
        if why := _why_ignored(field, hook):
            yield hook.problem(field.write.at, field.name, *why, by_absence=True)


@rule(
    "hook-script-too-new",
    "error",
    on=hooks,
    bad=printing("Stop", '{terminalSequence: "\\u0007"}'),
    good=printing("Stop", '{systemMessage: "Done"}'),
    target="2.1.140",
)
def too_new(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook uses a field or variable that came after the version given as `--target`."""
    if not (target := hook.document.target):
        return
    script, given = hook.script, facts.names("hooks.env")
    outputs = shape.top_level_fields(hook) | hook.union("output_fields")
    inputs = facts.names("hooks.input.common") | hook.union("input_fields")
    used = [(f.name, f.write.at, "ignores it") for f in _fields(hook) if f.name in outputs]
    used += [
        (r.path[0], r.at, "does not send it")
        for r in script.reads
        if not r.alternatives[1:] and r.path[0] in inputs
    ]
    used += [
        (v.name, v.at, "does not set it") for v in script.variables if not v.has_fallback and v.name in given
    ]
    for name, at, effect in {use[0]: use for use in reversed(used)}.values():
        version = facts.value(f"since.{name}")
        if version and version_key(version) > version_key(target):
            message = f"`{name}` came in {version}, and Claude Code {target} {effect}"
            yield hook.problem(
                at, name, message, f"do without it, or raise the target to {version}", f"since.{name}"
            )
