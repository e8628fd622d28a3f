"""Every rule id, with its default severity and its explanation."""

from collections.abc import Iterable
from inspect import cleandoc

from verifier.claims.explanations import CLAIM_RULES
from verifier.engine.own_rules import OWN_RULES
from verifier.errors import UsageError
from verifier.rules.registry import all_rules
from verifier.rules.rule import Explained
from verifier.text import closest


def catalogue() -> dict[str, Explained]:
    entries = [
        *(Explained(id, level, cleandoc(text)) for id, (level, text) in (CLAIM_RULES | OWN_RULES).items()),
        *(Explained(r.id, r.severity, cleandoc(r.explanation), r.bad, r.good) for r in all_rules().values()),
    ]
    return {entry.id: entry for entry in sorted(entries, key=lambda entry: entry.id)}


def require_rules(ids: Iterable[str], prefix: str = "") -> None:
    rules = catalogue()
    for id in ids:
        if id not in rules:
            hint = (
                f"did you mean `{near}`?"
                if (near := closest(id, rules, 0.6))
                else "`verifier explain` lists them"
            )
            raise UsageError(f"{prefix}there is no rule `{id}`; {hint}")
