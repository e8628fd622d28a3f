"""Tools that Claude Code used to have."""

from verifier.facts.model import Facts

# Early tools that are still common in people's files, and that the docs no longer mention anywhere.
_GONE_UNANNOUNCED = frozenset({"LS", "NotebookRead", "TodoRead"})


def is_former_tool(name: str, facts: Facts) -> bool:
    """Of a name that the docs do not list as a tool: whether it is a leftover rather than a slip."""
    return name in _GONE_UNANNOUNCED or facts.vocabulary.mentions(name)
