"""What the version given with `--target` does not have yet."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.settings.entries import Entry, known_entries, project


def _too_new(name: str, entry: Entry, facts: Facts) -> str | None:
    """The version that introduced `name`, if that is after the target."""
    since: str | None = facts.value(f"since.{name}")
    return since if is_after_target(since, entry.settings.document) else None


def _names(entry: Entry, facts: Facts) -> Iterator[tuple[str, Span | Node]]:
    """The names in an entry that a release may have introduced."""
    text = entry.text or ""
    if entry.name:
        yield entry.name if entry.key == "env.*" else entry.label, entry.node.name_span
    if entry.key == "permissions.defaultMode" and text in facts.names("permissions.modes"):
        yield text, entry.node
    tool = text.partition("(")[0]
    if entry.key.startswith("permissions.") and tool in facts.names("tools.names"):
        yield tool, entry.node


@rule(
    "setting-too-new",
    "error",
    on=known_entries,
    bad=project(keybindingFlavor="readline"),
    good=project(editorMode="vim"),
    target="2.1.100",
)
def too_new(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A setting, variable, mode or tool is newer than the version given with `--target`.

    That version does not know it, so it has no effect there. Names whose first release the docs do not
    give are not reported.
    """
    if any(_too_new(above.label, above, facts) for above in entry.ancestors()):
        return
    for name, place in _names(entry, facts):
        if since := _too_new(name, entry, facts):
            target = entry.settings.document.target
            message = f"`{name}` needs Claude Code {since}, so {target} does not know it"
            yield Problem(place, message, f"raise the target to {since}, or do without it", f"since.{name}")
            return
