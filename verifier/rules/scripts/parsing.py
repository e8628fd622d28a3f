"""Parse a script with tree-sitter, whose recovery from errors is quadratic and cannot be turned off."""

from time import thread_time

from tree_sitter import Node, Parser

from verifier.rules.scripts.trace import TooInvolved

_CHUNK = 1024
_MOST_SECONDS = 1.0  # the longest script that is read takes a tenth of this, if it is valid
_MOST_PIPES = 3000  # an unfinished pipeline costs memory by the square of its length, all in one step


def parse(parser: Parser, source: bytes) -> Node:
    if source.count(b"|") - 2 * source.count(b"||") > _MOST_PIPES:
        raise TooInvolved
    deadline = thread_time() + _MOST_SECONDS

    def chunk(offset: int, _: object) -> bytes:
        return source[offset : offset + _CHUNK] if thread_time() < deadline else b""

    root = parser.parse(chunk).root_node
    if thread_time() >= deadline:
        raise TooInvolved
    if root.has_error:
        raise SyntaxError
    return root
