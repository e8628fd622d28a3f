"""What a README or guide says about Claude Code, read with no annotation."""

from verifier.repo.document import PLAIN_TEXT, Document
from verifier.rules.rule import Gate

_READERS = (
    "names", "counts", "lists", "defaults", "versions", "models", "blocking", "behaviour", "denials",
    "limitations", "links",
)  # fmt: skip
_SIGNS = ("laude", "CLAUDE", "ToolUse")


def _may_concern_claude_code(document: Document) -> bool:
    is_prose = document.is_markdown or document.suffix in PLAIN_TEXT
    return is_prose and any(sign in document.text for sign in _SIGNS)


GATES: list[Gate] = [(_may_concern_claude_code, _READERS)]
