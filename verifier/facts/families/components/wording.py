"""Facts that the docs give in a sentence."""

import re
from collections.abc import Callable, Iterable, Iterator

from verifier import markdown
from verifier.facts.family import Extracted, fact
from verifier.facts.tables import shown
from verifier.facts.wording import VERSION
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page

NAME_LIST = r"`[^`]+`(?:(?: \(default\))?(?:,? (?:and|or) |, )`[^`]+`)*"
"""Matches "`a`, `b`, or `c`"."""

_REQUIRES = pattern(rf"(?:^|\. )Requires (?:Claude Code )?v{VERSION}")


def named_in(text: str) -> list[str]:
    return sorted(set(markdown.code_spans(text)))


def required_version(description: str) -> str:
    """The version that a whole item needs. "The alias requires ..." covers one behaviour only."""
    found = _REQUIRES.search(shown(description))
    return found[1] if found else ""


def statements(
    pages: Iterable[Page], word: str, wording: re.Pattern[str]
) -> Iterator[tuple[Page, Block, re.Match[str]]]:
    """Each match of `wording` in the plain prose of the blocks that hold `word`."""
    for page in pages:
        blocks = (block for block in page.blocks if word in block.text)
        for block, run in markdown.texts(blocks):
            for sentence in markdown.sentences(markdown.plain(run.text)) if word in run.text else ():
                for found in wording.finditer(sentence.text):
                    yield page, block, found


def stated(
    key: str,
    pages: Iterable[Page],
    word: str,
    wording: re.Pattern[str],
    read: Callable[[str], object] = named_in,
) -> Extracted:
    """The fact in the first sentence that matches, read from the group that took part."""
    for page, block, found in statements(pages, word, wording):
        yield key, fact(read(found[found.lastindex or 0]), page, block, found.string)
        return
