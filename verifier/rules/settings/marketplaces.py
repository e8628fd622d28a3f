"""The marketplace sources that settings register, allow or block."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, is_placeholder, known_entries, project
from verifier.text import listed, pattern, shortened

_SOURCES = ("extraKnownMarketplaces.*.source", "strictKnownMarketplaces.*", "blockedMarketplaces.*")
_EVERY_REPOSITORY = pattern(r"[^*/]+/\*$")
_CITED = "constraints.marketplace_sources"


def sources(document: Document) -> list[Entry]:
    return [
        entry for entry in document.derived(known_entries) if entry.key in _SOURCES and entry.node.members
    ]


@rule(
    "setting-marketplace-source",
    "error",
    on=sources,
    bad=project(extraKnownMarketplaces={"team": {"source": {"type": "github", "repo": "acme/plugins"}}}),
    good=project(extraKnownMarketplaces={"team": {"source": {"source": "github", "repo": "acme/plugins"}}}),
)
def marketplace_source(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A marketplace source in the settings has no kind, an unknown one, or lacks what its kind needs.

    The kind stands in an inner `source` member: `github` goes with `repo`, `git` with `url`, and so on.
    Claude Code cannot use the source otherwise, and may reject the whole file. `OWNER/*` is the only
    wildcard, and only an allowlist or a blocklist takes it.
    """
    needs: dict[str, str] = facts.value(_CITED, {})
    kind = entry.node.get("source")
    if not needs or (kind and is_placeholder(kind, entry.settings)):
        return
    kinds = listed(needs, "or")
    if kind is None:
        message = f"{entry.subject} does not say what kind of source it is, so Claude Code cannot use it"
        yield Problem(entry.node.name_span, message, f"add a `source` member: {kinds}", _CITED)
    elif kind.string not in needs:
        written = shortened(entry.settings.document.text[kind.start : kind.end])
        message = f"`{written}` is no kind of marketplace source, so Claude Code cannot use it"
        yield Problem(kind, message, f"write {kinds}", _CITED, by_absence=True)
    elif (needed := needs[kind.value]) and needed not in entry.node.members:
        message = f"a `{kind.value}` source needs `{needed}`, so Claude Code cannot use this one"
        yield Problem(kind, message, f"add `{needed}`", _CITED)
    elif needed == "repo" and not is_placeholder(repo := entry.node.members[needed], entry.settings):
        yield from _wrong_repository(repo, is_policy=entry.key != _SOURCES[0])


def _wrong_repository(repo: Node, *, is_policy: bool) -> Iterator[Problem]:
    text = repo.string or ""
    if "://" in text or text.startswith("git@"):
        message = "`repo` is `OWNER/NAME`, not a URL, so this names no repository"
        yield Problem(repo, message, "write `OWNER/NAME`, or use a `git` source", _CITED, severity="warning")
    elif "*" in text and not (is_policy and _EVERY_REPOSITORY.match(text)):
        message = f"`{shortened(text)}` is taken literally here, so it matches no repository"
        help = "name one repository" + (", or write `OWNER/*`" if is_policy else "")
        yield Problem(repo, message, help, f"marketplace-wildcard-{'form' if is_policy else 'place'}")
