"""Judge `is`, `has` and `lacks` against the value of a fact."""

import json
from collections.abc import Iterable, Sequence

from verifier.claims.model import InvalidClaim, Statement
from verifier.claims.outcome import Outcome
from verifier.text import listed, pattern, shortened

_NUMBER = pattern(r"-?\d{1,15}(?:[,_]\d{3}){0,5}(?:\.\d{1,9})?")
_VERSION = pattern(r"v\d+\.\d+\.\d+")
_CORRECT = "correct the text and its annotation, then run `verifier stamp`"


def compare(statement: Statement, value: object) -> Outcome:
    key, claimed = statement.subject, statement.values
    if isinstance(value, list | dict):
        return _compare_sets(statement, _members(value, claimed))
    if statement.verb != "is":
        raise InvalidClaim(f"`{key}` is one value, not a set", f"write `{key} is {shown(value)}`")
    if not disagrees(statement, value):
        return Outcome("holds", f"the docs give `{key}` as `{shown(value)}`")
    reason = f"the docs give `{key}` as `{shown(value)}`, not `{shortened(', '.join(claimed))}`"
    return Outcome("contradicted", reason, _CORRECT)


def disagrees(statement: Statement, value: object) -> bool:
    """The verdict alone, with no words spent on it: a claim's history asks this of many values."""
    if not isinstance(value, list | dict):
        return _comparable(", ".join(statement.values)) != _comparable(shown(value))
    claimed, known = set(statement.values) - {"[]"}, set(_members(value, statement.values))
    if statement.verb == "lacks":
        return bool(claimed & known)
    return claimed != known if statement.verb == "is" else not claimed <= known


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def nearest(name: str, known: Iterable[str], cutoff: int = 65) -> str | None:
    """Like `text.closest`, but fast enough for thousands of claims against thousands of names."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(
        name[:200], list(known), scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff
    )
    return best[0] if best else None


def _comparable(text: str) -> object:
    text = text.replace(", ", ",")
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", ""))
    if _VERSION.fullmatch(text):
        return text[1:]
    # Case matters in an identifier, but not in a name such as Sonnet 5.
    return text.casefold() if " " in text or text in ("True", "False") else text


def _members(value: list[object] | dict[str, object], claimed: Sequence[str]) -> list[str]:
    """A map's members are its keys, or `key=value` where the claim is written so."""
    if isinstance(value, dict) and any("=" in name for name in claimed):
        return [f"{key}={shown(member)}" for key, member in value.items()]
    return [member if type(member) is str else shown(member) for member in value]


def _compare_sets(statement: Statement, members: list[str]) -> Outcome:
    key, known = statement.subject, set(members)
    claimed = [name for name in dict.fromkeys(statement.values) if name != "[]"]
    extra = [name for name in claimed if name not in known]
    if (phrase := next((name for name in extra if " " in name), None)) and " " not in "".join(members):
        # Otherwise `lacks a b` would hold for ever.
        raise InvalidClaim(f"`{shortened(phrase)}` is not one name", "put commas between the names")
    if statement.verb == "lacks":
        if present := [name for name in claimed if name in known]:
            return Outcome("contradicted", f"the docs do list {listed(present)} in `{key}`", _CORRECT)
        return Outcome("holds", f"the docs do not list {listed(claimed, 'or')} in `{key}`")
    missing = [name for name in members if name not in claimed] if statement.verb == "is" else []
    if not extra and not missing:
        return Outcome("holds", f"the docs list {listed(claimed, most=6) or 'nothing'} in `{key}`")
    faults = [
        f"{label} {listed(names)}" for label, names in (("missing", missing), ("extra", extra)) if names
    ]
    reason = f"this differs from `{key}` in the docs: {'; '.join(faults)}"
    if statement.verb == "has":
        reason = f"the docs do not list {listed(extra, 'or')} in `{key}`"
    near = nearest(extra[0], members, 85) if len(extra) == 1 else None
    hint = f"did you mean `{near}`? Otherwise {_CORRECT}" if near else _CORRECT
    whole = (f"{label}: {', '.join(names)}" for label, names in (("missing", missing), ("extra", extra)))
    details = tuple(whole) if max(len(missing), len(extra)) > 12 else ()
    return Outcome("contradicted", reason, hint, details=details, by_absence=not missing)
