"""How hook rules quote a value and word a loss, and what an example may leave to its reader."""

from verifier.repo.nodes import Node
from verifier.rules import observed
from verifier.rules.hooks.subjects import Config
from verifier.text import pattern, shortened

_PLACEHOLDER = pattern(
    r"<[\w -]{1,40}>|\{\{|^\[[a-z]+(?:[ _-][a-z]+)+\]$|\.\.\.|…|^__[A-Z_]+__$"
    r"|^(?i:"
    r"(?:your|my|some|hook)?[ _-]?(?:event|tool|matcher|hook)[ _-]?(?:names?|type|pattern|here|regex)\d?"
    r"|event|pattern|regex|matcher|tool[12ab]|string"
    r")(?:\||$)"
)


def code(text: str) -> str:
    """A user's value inside a message."""
    return f"`{shortened(text, 70)}`"


def is_placeholder(config: Config, text: str | None) -> bool:
    """Whether it is for the reader to fill in. A file that Claude Code loads has no such thing."""
    return not config.is_loaded and text is not None and bool(_PLACEHOLDER.search(text[:200]))


def is_abridged(config: Config, node: Node) -> bool:
    """Whether an example leaves members out, with `...` or a comment in their place."""
    if not config.is_example:
        return False
    text, position, between = config.document.text, node.start, []
    for member in sorted(node.members.values(), key=lambda member: member.start):
        between.append(text[position : member.name_span.start])
        position = member.end
    marks = "".join([*between, text[position : node.end], *node.members])
    return not node.members or any(mark in marks for mark in ("...", "…", "//", "/*"))


def outcome(config: Config, fault: observed.Fault, otherwise: str) -> str:
    """What the fault costs: the whole file where that was seen, and `otherwise` where it was not."""
    role = config.document.role
    if config.is_yaml or role.scope == "managed":
        return otherwise
    if not config.is_loaded:
        lost = observed.consequence(fault, "settings")
        return f"{otherwise}; copied into settings, {lost}" if lost else otherwise
    lost = observed.consequence(fault, role.kind)
    return f"{otherwise}, and {lost}" if lost else otherwise
