"""What one copy of the docs makes of an annotation."""

from functools import cached_property

from msgspec.structs import replace

from verifier.claims.compare import compare, nearest
from verifier.claims.history import History
from verifier.claims.model import InvalidClaim, Statement
from verifier.claims.outcome import Outcome
from verifier.claims.quotes import Library, find_quote
from verifier.facts.bundled import bundled
from verifier.facts.model import Facts, Snapshot
from verifier.findings import Evidence
from verifier.text import listed, shortened
from verifier.upstream.copy import slug_of


class Verdicts:
    """Each statement is judged once, however many files make it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._facts = snapshot, snapshot.facts
        self._known: dict[Statement, Outcome] = {}
        self.history = History(snapshot.facts)

    @cached_property
    def library(self) -> Library:
        return Library(self._snapshot.pages(), self._facts)

    @cached_property
    def _bundled(self) -> Facts:
        return bundled()

    def lacks_evidence(self, statement: Statement) -> bool:
        """Whether this copy is silent: it kept no pages, or has no such fact."""
        if statement.verb == "says":
            return not self.library.texts
        return statement.subject not in self._facts.facts

    def of(self, statement: Statement, once_held: bool) -> Outcome:
        """Raises InvalidClaim for a key or page that no copy has had. `once_held`: there is a receipt."""
        if statement not in self._known:
            judge = self._quote if statement.verb == "says" else self._fact
            self._known[statement] = judge(statement, once_held)
        return self._known[statement]

    def of_unread_page(self, slug: str) -> Outcome | None:
        why = self._facts.unread_pages.get(slug)
        return _unreadable(slug, why) if why else None

    def _fact(self, statement: Statement, once_held: bool) -> Outcome:
        key, facts = statement.subject, self._facts
        fact = facts.facts.get(key)
        if why := _why_unread(key, facts):
            return _unreadable(key, why)
        if fact is not None:
            return replace(compare(statement, fact.value), evidence=Evidence.of(fact))
        if once_held or key in self._bundled.facts or key in self.history.changes:
            hint = "fetch newer docs, or bind the line to another fact or a quote with `verifier pin`"
            return Outcome("unknown", f"the docs of {facts.docs.date} do not give `{key}`", hint)
        raise InvalidClaim(f"`{shortened(key)}` is not a fact key", self._hint_for_key(statement))

    def _hint_for_key(self, statement: Statement) -> str:
        key = statement.subject
        if "#" in key or key in self._facts.pages:
            return f'a page takes a quote: `{key} says "WORDS"`'
        near = nearest(key, self._facts.facts)
        return f"did you mean `{near}`?" if near else "`verifier facts` lists the keys"

    def _quote(self, statement: Statement, once_held: bool) -> Outcome:
        slug, facts = self.library.current_slug(statement.subject.partition("#")[0]), self._facts
        if not self.library.texts:
            reason = f"the {facts.docs.source} facts come without pages to look for a quote in"
            return Outcome("unknown", reason, "run `verifier fetch`")
        if unread := self.of_unread_page(slug):
            return unread
        outcome = find_quote(statement, self.library)
        if outcome.verdict == "holds":
            return outcome
        if not (slug in self.library.texts or once_held or slug in self._bundled.pages):
            near = nearest(slug, self.library.texts)
            hint = f"did you mean `{near}`?" if near else "name a page as in its address, such as `hooks`"
            raise InvalidClaim(f"`{shortened(slug)}` is not a page of the docs", hint)
        if slug not in self.library.texts and facts.unread_pages:
            return _unreadable(
                slug, f"it may have moved to {listed(facts.unread_pages, 'or', 3)}, which failed"
            )
        return outcome


def _why_unread(key: str, facts: Facts) -> str | None:
    """Such a fact keeps its value from an earlier copy, which proves nothing about this one."""
    families = (why for family, why in facts.unreadable.items() if f"{key}.".startswith(f"{family}."))
    fact = facts.facts.get(key)
    return next(families, None) or (facts.unread_pages.get(slug_of(fact.url)) if fact else None)


def _unreadable(subject: str, why: str) -> Outcome:
    return Outcome(
        "unknown", f"`{subject}` could not be read from the docs: {why}", "run `verifier fetch` again later"
    )
