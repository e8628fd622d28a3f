"""Fields of a hook's JSON that are in the wrong place or have a wrong value."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts import output_shape as shape
from verifier.rules.scripts.examples import printing
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import UNKNOWN, Either, options
from verifier.rules.scripts.output_shape import NESTED, SPECIFIC, TOP, VERDICT, Field
from verifier.rules.scripts.subjects import hooks
from verifier.text import closest, listed

_CONTEXT = '{hookSpecificOutput: {hookEventName: "%s", additionalContext: "main is frozen"}}'
_DECIDED = '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "%s"}}'
_OLD_DECISIONS = {"approve": "allow", "block": "deny"}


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
    fields = shape.fields(hook)
    present = {(field.level, field.name) for field in fields}
    for field in fields:
        level = shape.proper_level(field, hook)
        if level is None or (level, field.name) in present or field.is_reason:
            continue
        inside = f"inside `{'.'.join(level)}`"
        where, destination = (inside, inside) if level else ("at the top level", "to the top level")
        message = f"`{field.name}` counts only {where}, so Claude Code ignores it here"
        help = f"move it {destination}" + (", beside `hookEventName`" if level == NESTED else "")
        yield hook.problem(field.write.at, field.name, message, help, shape.evidence(hook))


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
    fields = shape.fields(hook)
    events = {*(hook.events or facts.names("hooks.events")), *hook.union("answers_as")}
    # One script may answer several events, of which this repository wires up only some.
    answered = {each for field in fields if field.name == "hookEventName" for each in field.words}
    for field in fields:
        if (*field.level, field.name) == NESTED and (hook.is_whole or field.write.at != hook.span):
            for inner in options(field.value):
                if isinstance(inner, dict) and inner and not inner.keys() & {"hookEventName", UNKNOWN}:
                    message = f"`{SPECIFIC}` lacks `hookEventName`, so Claude Code rejects the whole output"
                    yield hook.problem(
                        field.write.at, SPECIFIC, message, f"add {wanted}", "script-event-name"
                    )
        elif field.level == NESTED and field.name == "hookEventName" and answered.isdisjoint(events):
            for name in field.words if hook.is_whole or closest(str(field.value), events) else ():
                what = f"this hook runs on {hook.named}, not" if hook.events else "there is no event"
                message = f"{what} `{name}`, so Claude Code rejects the whole output"
                yield hook.problem(
                    field.write.at, name, message, f"write {wanted}", "script-event-name", by_absence=True
                )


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
    for field in shape.fields(hook):
        if shape.proper_level(field, hook) is not None:
            continue
        if field.level == TOP and field.name == "decision":
            yield from _decision(field, hook)
        elif (*field.level, field.name) == VERDICT and shape.has_verdict_object(hook) and field.words:
            message = "this `decision` must be an object, so Claude Code rejects the whole output"
            help = 'write `"decision": {"behavior": "allow"}`, or `"deny"`'
            yield hook.problem(field.write.at, "decision", message, help, shape.evidence(hook))
        elif field.level == TOP and field.name == "continue" and field.words:
            message = "`continue` is a string here, so Claude Code rejects the whole output"
            yield hook.problem(
                field.write.at, "continue", message, "leave out the quotes", "hooks.output.common"
            )
        elif field.level == VERDICT or (field.level == NESTED and field.name in hook.union("output_fields")):
            yield from _outside_its_values(field, hook) if field.name != "decision" else ()


def _outside_its_values(field: Field, hook: Hook, help: str = "") -> Iterator[Problem]:
    key = f"hooks.output.{field.name}.values"
    values = hook.facts.names(key)
    for word in field.words if values else ():
        if word not in values and not (field.level == TOP and word in _OLD_DECISIONS):
            message = f"`{field.name}` cannot be `{word}`, so Claude Code rejects the output and goes ahead"
            help = help or f"write {listed(sorted(values), 'or')}"
            severity: Severity | None = "warning" if isinstance(field.value, Either) else None
            yield hook.problem(field.write.at, word, message, help, key, severity, by_absence=True)


def _decision(field: Field, hook: Hook) -> Iterator[Problem]:
    at, words = field.write.at, field.words
    is_permission = hook.all_have("output_fields", "permissionDecision")
    if not hook.names_other_agent:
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
