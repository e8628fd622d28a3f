"""Since when the docs have contradicted a claim."""

import datetime
from functools import cached_property

from verifier.claims.compare import disagrees
from verifier.claims.model import Statement
from verifier.facts.model import Change, Facts


class History:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    @cached_property
    def changes(self) -> dict[str, list[Change]]:
        by_key: dict[str, list[Change]] = {}
        for change in self._facts.changes:
            by_key.setdefault(change.key, []).append(change)
        return by_key

    def since_when(self, statement: Statement, stamped: datetime.date | None) -> str:
        """For a claim that is wrong now. Empty where there is no history to tell."""
        first = self._facts.history_from
        if first is None or first >= self._facts.docs.date:
            return ""
        changes = self.changes.get(statement.subject, [])
        oldest = changes[0].old if changes else self._facts.value(statement.subject)
        timeline = [(first, oldest), *((change.date, change.new) for change in changes)]
        wrong = [(date, value is not None and disagrees(statement, value)) for date, value in timeline]
        since = None
        for date, is_wrong in wrong:
            since = (since or date) if is_wrong else None
        if since is None:
            return ""
        when = f"since at least {since}" if since == first else f"since {since}"
        on_that_day = [is_wrong for date, is_wrong in wrong if stamped and date <= stamped][-1:]
        already = f", and was already wrong on the day of its stamp, {stamped}" if any(on_that_day) else ""
        return f"it has been wrong {when}{already}"
