"""Change a user's file, and nothing else about it: line ends, BOM and mode stay."""

from collections.abc import Iterable

from verifier.atomic import write_atomically
from verifier.errors import UsageError
from verifier.repo.source import Edit, Source, Unreadable
from verifier.repo.tree import Tree
from verifier.text import pattern

_LINE_END = pattern(r"\r\n?|\n")


def edited(data: bytes, source: Source, edits: Iterable[Edit]) -> bytes:
    """`data`, which decodes to `source`, after edits that do not overlap."""
    try:
        saved = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{source.path} cannot be changed safely: save it as UTF-8") from None
    line_ends = list(_LINE_END.finditer(saved))
    newline = line_ends[0][0] if line_ends else "\n"

    def saved_offset(offset: int) -> int:
        line, column = source.position(offset)
        return (line_ends[line - 2].end() if line > 1 else 0) + column - 1

    parts, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [saved[position : saved_offset(edit.start)], edit.text.replace("\n", newline)]
        position = saved_offset(edit.end)
    return "".join([*parts, saved[position:]]).encode("utf-8-sig" if source.has_bom else "utf-8")


def write_edits(tree: Tree, source: Source, edits: Iterable[Edit]) -> None:
    try:
        data = tree.read_bytes(source.path)
    except Unreadable as cause:
        raise UsageError(f"{source.path} was left unchanged: {cause}") from None
    if Source.decode(source.path, data).text != source.text:
        raise UsageError(f"{source.path} changed while it was being checked; run the command again")
    write_file(tree, source.path, edited(data, source, edits))


def write_file(tree: Tree, path: str, data: bytes) -> None:
    try:
        write_atomically(tree.writable(path), data)
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}") from None
