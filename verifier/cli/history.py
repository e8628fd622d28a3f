"""`diff` and `history`."""

import datetime
from collections import defaultdict
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from verifier.cli.fact_text import change_lines, change_text, defused, docs_text, echo_json, value_text
from verifier.cli.facts import matching, no_such_fact
from verifier.cli.options import format_option
from verifier.cli.progress import progress_bar
from verifier.errors import UsageError
from verifier.facts.changes import added_and_removed, changes_between
from verifier.facts.model import Change, Facts
from verifier.store.at_hand import at_hand, has_store, open_timeline
from verifier.text import counted

if TYPE_CHECKING:
    from verifier.store.timeline import Timeline


@click.command()
@click.argument("a", default="previous")
@click.argument("b", default="latest")
@click.option("--only", "pattern", default="*", metavar="PATTERN", help="Only these facts, as for `facts`.")
@format_option
def diff(a: str, b: str, pattern: str, format_name: str) -> None:
    """Print the facts that changed between two snapshots.

    A and B are each a date (the last snapshot up to that day), `first`, `previous` or `latest`.
    """
    old, new = _named(a), _named(b)
    keys = set(matching(pattern, old.facts.keys() | new.facts.keys()))
    changes = [change for change in changes_between(old, new) if change.key in keys]
    if format_name == "json":
        echo_json({"from": old.docs, "to": new.docs, "changes": list(map(_as_json, changes))})
        return
    count = counted(len(changes), "fact") if changes else "No fact"
    heading = f"{count} changed from the {docs_text(old.docs)} to the {docs_text(new.docs)}"
    click.echo("\n  ".join([heading, *change_lines(changes)]))


def _named(name: str) -> Facts:
    positions = {"first": 0, "previous": -2, "latest": -1}
    if name not in positions:
        try:
            return at_hand(datetime.date.fromisoformat(name)).facts
        except ValueError:
            raise UsageError(
                f"`{name}` names no snapshot: give a date such as 2026-08-22, `first`, `previous` or `latest`"
            ) from None
    timeline = _timeline()
    entries = timeline.entries()
    if name == "previous" and len(entries) == 1:
        raise UsageError(
            f"the store has only one snapshot, of {entries[0].date}, so there is no previous one"
        )
    return timeline.snapshot(entries[positions[name]]).facts


@click.command()
@click.argument("key")
@format_option
def history(key: str, format_name: str) -> None:
    """Print when a fact changed, and how.

    KEY is a fact's key, or a pattern as for `facts`.
    """
    timeline = _timeline()
    with progress_bar("Reading earlier snapshots again") as progress:
        timeline.catch_up(progress)
    facts = timeline.snapshot(timeline.entries()[-1]).facts
    by_key: dict[str, list[Change]] = defaultdict(list, {name: [] for name in facts.facts})
    for change in facts.changes:
        by_key[change.key].append(change)
    if not (keys := [key] if key in by_key else sorted(matching(key, by_key))):
        raise UsageError(no_such_fact(key, by_key))
    first = {name: by_key[name][0].old if by_key[name] else facts.value(name) for name in keys}
    if format_name == "json":
        changes = [_as_json(change) for change in facts.changes if change.key in first]
        echo_json(
            {"docs": facts.docs, "history_from": facts.history_from, "first": first, "changes": changes}
        )
        return
    for name in keys:
        span = f"{counted(len(by_key[name]), 'change')} from {facts.history_from} to {facts.docs.date}"
        click.echo(f"{click.style(defused(name), bold=True)}: {span}")
        click.echo(f"  at first    {'not in the docs' if first[name] is None else value_text(first[name])}")
        for change in by_key[name]:
            click.echo(f"  {change.date}  {change_text(change)}")


def _timeline() -> "Timeline":
    if has_store() and (timeline := open_timeline()).entries():
        return timeline
    raise UsageError("the store has no snapshots yet: run `verifier fetch`, or `verifier import` a mirror")


def _as_json(change: Change) -> dict[str, object]:
    members = added_and_removed(change)
    return asdict(change) | ({"added": members[0], "removed": members[1]} if members else {})
