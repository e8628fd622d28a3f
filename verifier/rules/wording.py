"""Phrases that rules on different subjects share."""


def article(noun: str) -> str:
    """A JSON type or another noun, after `a` or `an`. `null` takes neither."""
    if noun == "null":
        return noun
    return f"{'an' if noun.startswith((*'aeiou', 'MCP', 'LSP')) else 'a'} {noun}"


def did_you_mean(name: str | None, otherwise: str) -> str:
    return f"did you mean `{name}`?" if name else otherwise
