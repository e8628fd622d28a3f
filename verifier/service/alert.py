"""An alert: what one run changed, grouped by cause, as generic JSON and as a Slack message."""

import datetime
import uuid
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Change, Docs, Facts
from verifier.service.concerns import Concern
from verifier.text import counted, shortened

# A receiver refuses a body that is too large, and would go on refusing it. The counts are always whole.
MOST_GROUPS, MOST_PROBLEMS = 50, 20
_SLACK_GROUPS, _SLACK_PROBLEMS = 8, 4


class Group(Struct, frozen=True):
    cause: str  # a fact key; where no fact is the cause, a rule
    last_change: Change | None
    owners: list[str]
    count: int
    problems: list[Concern]


class Alert(Struct, frozen=True, kw_only=True):
    schema: int = 1
    id: str  # the same on every attempt, so that a receiver can drop a repeat
    at: datetime.datetime
    text: str
    docs: Docs
    new_count: int
    groups: list[Group]
    resolved_count: int
    resolved: list[Concern]


def alert_of(new: list[Concern], resolved: list[Concern], facts: Facts, at: datetime.datetime) -> Alert:
    by_cause = defaultdict(list)
    for concern in sorted(new, key=lambda concern: concern.severity):
        by_cause[concern.fact if concern.fact in facts.facts else concern.rule].append(concern)
    changes = {change.key: change for change in facts.changes}
    groups = [
        Group(cause, changes.get(cause), _owners(concerns), len(concerns), concerns[:MOST_PROBLEMS])
        for cause, concerns in by_cause.items()
    ]
    groups.sort(key=lambda group: (bool(group.problems[0].path), group.problems[0].severity, -group.count))
    return Alert(
        id=str(uuid.uuid4()),
        at=at,
        text=_summary(new, resolved),
        docs=facts.docs,
        new_count=len(new),
        groups=groups[:MOST_GROUPS],
        resolved_count=len(resolved),
        resolved=resolved[:MOST_PROBLEMS],
    )


def _owners(concerns: list[Concern]) -> list[str]:
    return sorted({concern.owner for concern in concerns if concern.owner})


def _summary(new: list[Concern], resolved: list[Concern]) -> str:
    errors = sum(concern.severity == "error" for concern in new)
    counts = {"new error": errors, "new warning": len(new) - errors, "resolved error": len(resolved)}
    what = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    places = {concern.repository for concern in new + resolved} - {""}
    if not places:
        return f"verifier: {new[0].message if new else 'the docs can be verified again'}"
    return f"verifier: {what} in {places.pop() if len(places) == 1 else f'{len(places)} repositories'}"


def for_slack(alert: Alert) -> dict[str, object]:
    # `none` keeps Slack from making a link or a mention out of a repository's text.
    return {"text": "\n".join(_slack_lines(alert)), "parse": "none", "unfurl_links": False}


def _slack_lines(alert: Alert) -> Iterator[str]:
    yield f"*{_escaped(alert.text)}*"
    shown = 0
    for group in alert.groups[:_SLACK_GROUPS]:
        changed = f", last changed {group.last_change.date}" if group.last_change else ""
        owners = f" (for {', '.join(group.owners)})" if group.owners else ""
        yield "\n" + _escaped(f"`{group.cause}`{changed}{owners}")
        yield from map(_slack_line, group.problems[:_SLACK_PROBLEMS])
        if group.count > _SLACK_PROBLEMS:
            yield f"• and {group.count - _SLACK_PROBLEMS:,} more"
        shown += group.count
    if alert.new_count > shown:
        yield f"\nand {alert.new_count - shown:,} with other causes"
    if alert.resolved:
        yield "\nResolved"
        yield from map(_slack_line, alert.resolved[:_SLACK_PROBLEMS])
        if alert.resolved_count > _SLACK_PROBLEMS:
            yield f"• and {alert.resolved_count - _SLACK_PROBLEMS:,} more"


def _slack_line(concern: Concern) -> str:
    place = f"{concern.repository}/{concern.path}:{concern.line}" if concern.path else concern.repository
    return "• " + _escaped(f"{place} {concern.message}")


def _escaped(text: str) -> str:
    return shortened(text, 400).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
