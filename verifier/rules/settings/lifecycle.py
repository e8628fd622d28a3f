"""Removed and deprecated names. Settings and environment variables are described alike."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, is_after_target
from verifier.rules.settings.entries import Entry, holder


def removal(prefix: str, entry: Entry, facts: Facts) -> Iterator[Problem]:
    """`prefix` is that of the name's facts."""
    if facts.value(f"{prefix}.status") != "removed":
        return
    version = facts.value(f"{prefix}.removed_in")
    if is_after_target(version, entry.settings.document):
        return
    replacement = facts.value(f"{prefix}.replacement")
    yield Problem(
        entry.node.name_span,
        f"`{entry.name}` was removed{f' in {version}' if version else ''}, and has no effect",
        f"use `{replacement}`" if replacement else "remove it",
        f"{prefix}.status",
    )


def deprecation(prefix: str, entry: Entry, facts: Facts) -> Iterator[Problem]:
    if facts.value(f"{prefix}.status") != "deprecated":
        return
    replacement = facts.value(f"{prefix}.replacement")
    if is_after_target(facts.value(f"since.{replacement}"), entry.settings.document):
        return
    message, cited = f"`{entry.name}` is deprecated", f"{prefix}.status"
    if entry.node.value is not None and entry.said("default") == entry.node.value:
        yield Problem(
            entry.node.name_span, message, "remove it: this value is the default", cited, severity="note"
        )
    elif replacement in holder(entry).members:
        help = f"remove it: `{replacement}` is set too, and takes precedence"
        yield Problem(entry.node.name_span, message, help, cited)
    else:
        help = f"use `{replacement}`" if replacement else "see the docs for what replaces it"
        yield Problem(entry.node.name_span, message, help, cited)
