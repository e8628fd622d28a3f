"""What changed between two sets of facts. Wording, links and the order of a set are not changes."""

from typing import Any

from verifier.facts.model import Change, Facts


def changes_between(old: Facts, new: Facts) -> list[Change]:
    pairs = ((key, old.value(key), new.value(key)) for key in sorted(old.facts.keys() | new.facts.keys()))
    return [Change(new.docs.date, key, was, now) for key, was, now in pairs if not _same(was, now)]


def added_and_removed(change: Change) -> tuple[list[Any], list[Any]] | None:
    """For a set that is there before and after; otherwise None."""
    if not (isinstance(change.old, list) and isinstance(change.new, list)):
        return None
    return _without(change.new, change.old), _without(change.old, change.new)


def _without(members: list[Any], others: list[Any]) -> list[Any]:
    known = set(map(repr, others))  # a member need not be hashable
    return [member for member in members if repr(member) not in known]


def _same(old: Any, new: Any) -> bool:
    if old == new:
        return True
    return isinstance(old, list) and isinstance(new, list) and set(map(repr, old)) == set(map(repr, new))
