"""Whether a place in a Markdown file is shown as code, where links and imports mean nothing."""

from bisect import bisect_right

from verifier.markdown import Block
from verifier.repo.document import Document


def is_in_fence(document: Document, offset: int) -> bool:
    """In a fence, a block of HTML or the front matter."""
    return _prose_at(document, offset) is None


def is_in_code(document: Document, offset: int) -> bool:
    """As `is_in_fence`, or in a code span or an HTML comment."""
    block = _prose_at(document, offset)
    if block is None:
        return True
    above = document.text[max(block.start, offset - 2000) : offset]
    ticks = above.replace("```", "`").replace("``", "`").count("`")
    return ticks % 2 == 1 or above.rfind("<!--") > above.rfind("-->")


def _prose_at(document: Document, offset: int) -> Block | None:
    index = bisect_right(document.blocks, offset, key=lambda block: block.start) - 1
    block = document.blocks[index] if index >= 0 else None
    return block if block and block.kind not in ("code", "html") and offset < block.end else None
