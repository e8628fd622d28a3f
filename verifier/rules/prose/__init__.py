"""What a README or guide says about Claude Code, read with no annotation."""

from verifier.repo.document import PLAIN_TEXT, Document
from verifier.rules.rule import Gate

_SENTENCE_READERS = (
    "counts", "lists", "defaults", "versions", "models", "blocking", "behaviour", "denials", "limitations",
)  # fmt: skip
_SIGNS = ("claude code", "claude-code", "tooluse", ".claude/settings", "claude_code")


def _mentions_claude(document: Document) -> bool:
    text = document.searchable
    is_prose = document.is_markdown or document.suffix in PLAIN_TEXT
    return is_prose and ("laude" in text or "CLAUDE" in text or "ToolUse" in text)


def concerns_claude_code(document: Document) -> bool:
    """Whether its body does: many skills name Claude Code only in their front matter."""
    if not document.derived(_mentions_claude):
        return False
    body = document.front_matter_span.end if document.front_matter_span else 0
    return any(document.searchable_lowered.find(sign, body) >= 0 for sign in _SIGNS)


def _may_link_to_the_docs(document: Document) -> bool:
    return (
        document.derived(_mentions_claude)
        and ".com/" in document.searchable
        and "/en/" in document.searchable
    )


GATES: list[Gate] = [
    (_mentions_claude, ("names",)),
    (concerns_claude_code, _SENTENCE_READERS),
    (_may_link_to_the_docs, ("links",)),
]
