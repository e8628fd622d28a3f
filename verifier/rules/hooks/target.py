"""Hook config that the targeted version of Claude Code does not have yet."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.hooks.examples import project, when
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.hooks.subjects import Group, events, groups, handlers
from verifier.rules.rule import Problem, is_after_target, rule


def _targeted(document: Document) -> list[Document]:
    return [document] if document.target and document.derived(events) + document.derived(groups) else []


def _came_later(document: Document, *names: str) -> tuple[str, str] | None:
    """The `since` key and the version of the first name that has one, if that is after the target."""
    for key in (f"since.{name}" for name in names):
        if version := document.facts.value(key):
            return (key, version) if is_after_target(version, document) else None
    return None


def _named_things(document: Document) -> Iterator[tuple[Span | Node, str, str, tuple[str, ...]]]:
    """Where it stands, what it is, what an older version does with it, and the names that may date it."""
    facts = document.facts
    for event in document.derived(events):
        if event.name in facts.names("hooks.events"):
            yield event.node.name_span, f"the `{event.name}` event", "never fires it", (event.name,)
    for group in document.derived(groups):
        yield from _in_matcher(group, facts)
    for handler in document.derived(handlers):
        if handler.type in facts.names("hooks.handler_types"):
            at = handler.node.members["type"]
            yield at, f"the `{handler.type}` handler type", "rejects it", (f"hooks.{handler.type}",)
        for name in sorted(facts.names(f"hooks.handler.{handler.type}.fields") & handler.node.members.keys()):
            at = handler.node.members[name]
            yield at.name_span, f"`{name}`", "ignores it", (f"hooks.{name}", name)


def _in_matcher(group: Group, facts: Facts) -> Iterator[tuple[Node, str, str, tuple[str, ...]]]:
    node, subject = group.matcher, facts.value(f"hooks.matcher.{group.event}.on")
    if node is None or subject in ("nothing", "file name"):
        return
    matcher = read_matcher(node.string or "", group.event, facts)
    if matcher.kind != "list":
        return
    if "," in matcher.text or "|".join(matcher.parts) != matcher.text.strip("|").replace("||", "|"):
        yield (
            node,
            "a matcher with commas or spaces",
            "reads it as a regex that misses these names",
            ("matcher.comma",),
        )
    elif subject == "agent type" and "-" in matcher.text:
        yield node, "exact matching of names with hyphens", "also fires for longer names", ("matcher.hyphen",)
    for name in matcher.parts:
        if subject == "tool name" and name in facts.names("tools.names") and len(matcher.parts) == 1:
            yield node, f"the `{name}` tool", "never calls it", (name,)
        elif subject == "listed value":
            yield node, f"the value `{name}`", "never sends it", (f"hooks.{name}",)


@rule(
    "hook-too-new",
    "error",
    on=_targeted,
    bad=project("PreToolUse", "Bash", when("Bash(git *)")),
    good=project("PreToolUse", "Bash"),
    target="2.1.50",
)
def too_new(document: Document, facts: Facts) -> Iterator[Problem]:
    """Hook config uses something that came after the version given as `--target`.

    That covers events, handler types and fields, matcher values, and commas and hyphens in matchers.
    """
    for at, what, effect, names in _named_things(document):
        if later := _came_later(document, *names):
            key, version = later
            message = f"{what} came in {version}, and Claude Code {document.target} {effect}"
            severity: Severity | None = "warning" if key == "since.matcher.hyphen" else None
            yield Problem(
                at, message, f"do without it, or raise the target to {version}", key, severity=severity
            )
