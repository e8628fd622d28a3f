"""Whether a place in a Markdown file is shown as code, where links and imports mean nothing."""

from bisect import bisect_right

from verifier.repo.document import Document


def is_in_code(document: Document, offset: int) -> bool:
    """In a fence, a code span, an HTML comment or the front matter."""
    index = bisect_right(document.blocks, offset, key=lambda block: block.start) - 1
    if index < 0:
        return True
    block = document.blocks[index]
    if block.kind in ("code", "html") or offset >= block.end:
        return True
    above = document.text[max(block.start, offset - 2000) : offset]
    runs = above.replace("```", "`").replace("``", "`").count("`")
    return runs % 2 == 1 or above.rfind("<!--") > above.rfind("-->")
