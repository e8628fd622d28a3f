"""The three levels of a hook's JSON, and which fields belong on each."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import UNKNOWN, Path, Write, options

SPECIFIC = "hookSpecificOutput"
TOP: Path = ()
NESTED: Path = (SPECIFIC,)
VERDICT: Path = (SPECIFIC, "decision")
DECISION_FIELDS = frozenset({"decision", "reason"})


class Field(Struct, frozen=True):
    write: Write
    level: Path
    name: str
    value: object
    beside: dict[str, object]  # the object that holds it

    @property
    def words(self) -> list[str]:
        """Its values, less those that are unknown or stand for a choice, as `allow|deny` does."""
        return [each for each in options(self.value) if isinstance(each, str) and each.isidentifier()]

    @property
    def is_reason(self) -> bool:
        """It only explains a decision beside it, so a fault that both share is reported for that one."""
        decision = "decision" if self.name == "reason" else self.name.removesuffix("Reason")
        return decision != self.name and decision in self.beside


def fields(hook: Hook) -> list[Field]:
    """Empty where the docs' fields are unknown, or where stdout is no JSON to Claude Code."""
    if not hook.facts.names("hooks.output.common") or hook.prints_a_path:
        return []
    return [field for write, printed in hook.objects for field in _members(write, TOP, printed)]


def evidence(hook: Hook) -> str:
    keys = (f"hooks.event.{event}.output_fields" for event in hook.events)
    return next(filter(hook.facts.get, keys), "hooks.output.common")


def _members(write: Write, level: Path, members: dict[str, object]) -> Iterator[Field]:
    for name, value in members.items():
        if name != UNKNOWN:
            yield Field(write, level, name, value, members)
        for inner in options(value) if (*level, name) in (NESTED, VERDICT) else ():
            if isinstance(inner, dict):
                yield from _members(write, (*level, name), inner)


def top_level_fields(hook: Hook) -> frozenset[str]:
    return hook.facts.names("hooks.output.common") | DECISION_FIELDS | {SPECIFIC}


def has_verdict_object(hook: Hook) -> bool:
    """Whether each of its events decides through a `decision` object under `hookSpecificOutput`."""
    return hook.all_have("output_fields", "decision")


def proper_level(field: Field, hook: Hook) -> Path | None:
    """The level on which a field would work, where that is not its own."""
    nested = hook.union("output_fields")
    if field.level != VERDICT and has_verdict_object(hook):
        if field.name in ("behavior", "updatedInput", "updatedPermissions", "interrupt"):
            return VERDICT
        if field.level == TOP and field.name == "decision":
            return NESTED
    if field.level == TOP and field.name in nested - top_level_fields(hook) - {"hookEventName"}:
        is_plain_word = field.name.islower()  # such as `action`, which any JSON may have
        return NESTED if hook.events or not is_plain_word else None
    if field.level == NESTED and field.name in top_level_fields(hook) - nested:
        is_for_permission = field.name in DECISION_FIELDS and "permissionDecision" in nested and hook.events
        return None if is_for_permission or (has_verdict_object(hook) and field.name == "reason") else TOP
    return None
