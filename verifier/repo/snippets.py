"""The pieces of JSON in a file: all of it, its fences, or what its comments show."""

from collections.abc import Iterator
from functools import cached_property

from verifier.markdown import Block
from verifier.repo.exempt import labelled_wrong
from verifier.repo.json_nodes import parse_json
from verifier.repo.nodes import Node, Parsed
from verifier.text import pattern

_JSON_FENCES = frozenset({"json", "jsonc", "json5", ""})
_OPENS_AS_JSON = pattern(r'(?:\s|(?://|#)[^\n]*)*+[{\["]')


class Snippet:
    """Parsed only when `root` is read, so test `text` first."""

    def __init__(self, text: str, start: int, *, is_example: bool, block: Block | None = None) -> None:
        self.text, self.start = text, start
        self.is_example = is_example  # shown to a reader, not loaded by anything
        self.block = block

    @cached_property
    def parsed(self) -> Parsed:
        return parse_json(self.text, self.start, fragment=self.is_example)

    @property
    def root(self) -> Node | None:
        return self.parsed.root


def fenced(blocks: list[Block]) -> Iterator[Snippet]:
    for before, block in zip([None, *blocks], blocks, strict=False):
        is_json = block.kind == "code" and block.language in _JSON_FENCES and _OPENS_AS_JSON.match(block.text)
        if is_json and not labelled_wrong(block, before):
            yield Snippet(block.text, block.start, is_example=True, block=block)
