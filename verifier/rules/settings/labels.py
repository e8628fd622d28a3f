"""The words that lead into an example, and the settings file that they name."""

from itertools import pairwise

from verifier.repo.document import Document
from verifier.repo.roles import Scope
from verifier.repo.snippets import Snippet
from verifier.text import pattern

_JSON_FILE = pattern(r"[\w~$./\\{}%-]{0,200}\.jsonc?\b")
_SETTINGS_FILE = pattern(
    r"(?P<home>~|HOME\}?|PROFILE%)?[/\\]?\.claude[/\\]settings(?P<local>\.local)?\.json$"
)
_NEGATION = pattern(r"(?i)\b(?:not|never|instead|unlike)\b|n't\b")
_SHORT_LABEL = 80


def file_named(label: str) -> str:
    """The one JSON file that a label leads into. A sentence that only mentions one does not count."""
    leads_in = label.rstrip("* ").endswith(":") or len(label) < _SHORT_LABEL
    named = set(_JSON_FILE.findall(label)) if leads_in and ".json" in label else set()
    return named.pop() if len(named) == 1 and not _NEGATION.search(label) else ""


def label_of(document: Document, snippet: Snippet) -> str:
    """What says where an example goes: its fence, its opening comment, or else the line that leads to it."""
    opening, block = snippet.text.lstrip()[:300].partition("\n")[0], snippet.block
    own = opening if opening.startswith(("//", "#")) else ""
    if ".json" in own:
        return own
    if block is None or block.start != snippet.start:
        return _line_before(document, snippet)
    own = f"{block.info} {own}"
    return own if ".json" in own else f"{own} {document.derived(_blocks_before).get(block.start, '')}"


def _line_before(document: Document, snippet: Snippet) -> str:
    """The command of a here-document, or the line of a comment that leads to its JSON."""
    return document.text[max(snippet.start - 300, 0) : snippet.start].rstrip("#/* \t\n").rpartition("\n")[2]


def _blocks_before(document: Document) -> dict[int, str]:
    """By the offset of each code block, the end of the prose or the heading just above it."""
    return {
        block.start: before.text[-300:].rpartition(". ")[2]
        for before, block in pairwise(document.blocks)
        if block.kind == "code" and before.kind in ("heading", "paragraph", "item")
    }


def scope_of(path: str) -> Scope | None:
    if path.endswith("managed-settings.json"):
        return "managed"
    if not (found := _SETTINGS_FILE.search(path)):
        return None
    if found["local"]:
        return "local"
    return "user" if found["home"] else "project" if path.lstrip("./").startswith("claude") else "unknown"
