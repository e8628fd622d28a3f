"""Fields of a hook's JSON that do nothing on its event."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts import output_shape as shape
from verifier.rules.scripts.examples import printing
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import UNKNOWN, is_known
from verifier.rules.scripts.output_shape import TOP, VERDICT, Field
from verifier.rules.scripts.subjects import hooks
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed

# A field that counts only where its neighbour has this value.
_DEPENDS_ON: dict[tuple[tuple[str, ...], str], tuple[str, object]] = {
    (TOP, "stopReason"): ("continue", False),
    (VERDICT, "message"): ("behavior", "deny"),
    (VERDICT, "interrupt"): ("behavior", "deny"),
    (VERDICT, "updatedInput"): ("behavior", "allow"),
    (VERDICT, "updatedPermissions"): ("behavior", "allow"),
}
_IN_BACKGROUND = "async"  # an answer that only the SDK's pages describe

Why = tuple[str, str, str]  # the message, the help and the evidence


def _cancelled(field: Field, hook: Hook) -> Why | None:
    """A field that its neighbour makes pointless."""
    name, beside = field.name, field.beside
    needed, wanted = _DEPENDS_ON.get((field.level, name), ("", None))
    if (
        needed
        and field.value
        and UNKNOWN not in beside
        and is_known(given := beside.get(needed))
        and given != wanted
    ):
        message = f"`{name}` counts only when `{needed}` is `{str(wanted).lower()}`"
        return message, "remove it, or set that", shape.evidence(hook)
    if beside.get("permissionDecision") == "defer" and name in ("updatedInput", "additionalContext"):
        return f"`{name}` is ignored beside `defer`", "remove it", shape.evidence(hook)
    return None


def _not_taken(field: Field, hook: Hook) -> Why | None:
    name, facts = field.name, hook.facts
    known = shape.top_level_fields(hook) if field.level == TOP else hook.union("output_fields")
    if field.level == VERDICT or name == "hookEventName" or name in known:
        return None
    takers = [e for e in sorted(facts.names("hooks.events")) if name in hook.union("output_fields", (e,))]
    if takers and not name.islower():
        message = f"{hook.named} does not take `{name}`, so it has no effect"
        own = f"; here, use {listed(sorted(known), 'or')}" if field.level != TOP and known else ""
        return message, f"it works for {listed(takers, 'or', most=6)}{own}", shape.evidence(hook)
    meant = closest(name, known | hook.union("output_fields"), cutoff=0.85)
    if meant or (_is_whole_answer(field, hook) if field.level == TOP else hook.is_whole):
        others = sorted(known - {"hookEventName"})
        help = did_you_mean(meant, f"use {listed(others, 'or')}" if others else "remove it")
        return (
            f"Claude Code has no output field `{name[:60]}` here, so it has no effect",
            help,
            shape.evidence(hook),
        )
    return None


def _is_whole_answer(field: Field, hook: Hook) -> bool:
    """Whether it opens an object in which nothing counts, on an event that does not take that as text."""
    every = hook.union("output_fields", hook.facts.names("hooks.events")) | shape.top_level_fields(hook)
    is_context = not hook.facts.names("hooks.output.stdout_events").isdisjoint(hook.events)
    is_idle = field.beside.keys().isdisjoint((every | {UNKNOWN, _IN_BACKGROUND}) - {"reason"})
    has_subcommands = any(variable.name == "1" for variable in hook.script.variables)
    is_first = field.name == next(iter(field.beside))
    return is_idle and is_first and bool(hook.events) and not (is_context or has_subcommands)


def _discarded(field: Field, hook: Hook) -> Why | None:
    if field.level != TOP or not hook.events:
        return None
    name, deciders = field.name, hook.facts.names("hooks.output.decision_events")
    is_default = field.value is True or field.value == ""
    if not is_default and hook.all_have("discards", name):
        help = "remove it" if name == "continue" else "notify with `terminalSequence`, or from another event"
        return f"{hook.named} discards `{name}`", help, f"hooks.event.{hook.events[0]}.discards"
    can_decide = not deciders.isdisjoint(hook.events) or "permissionDecision" in hook.union("output_fields")
    if name == "decision" and "block" in field.words and deciders and not can_decide:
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
    fields = shape.fields(hook)
    names = {field.name for field in fields}
    answered = {each for field in fields if field.name == "hookEventName" for each in field.words}
    for field in fields:
        # `hook-output-event-name` reports an answer to another event.
        is_misdirected = field.level != TOP and not answered <= set(hook.events or answered)
        is_doubled = closest(field.name, names - {field.name}, cutoff=0.99)  # two spellings, for two agents
        if is_misdirected or is_doubled or shape.proper_level(field, hook) is not None:
            continue
        if field.is_reason:
            continue
        if why := _cancelled(field, hook) or _discarded(field, hook) or _not_taken(field, hook):
            yield hook.problem(field.write.at, field.name, *why, by_absence=True)
