"""Values given to a key that takes a closed set."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.prose.keys import closed_sets, plain_keys, values_of
from verifier.rules.prose.mentions import Mention
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import HANDLER_TYPES, is_distinctive
from verifier.text import pattern

_ASSIGNED = pattern(
    r"(?P<key>-{0,2}[A-Za-z][\w.-]{0,60})[`\"]?(?:: ?|=| to | )[`\"']{0,2}(?P<value>[A-Za-z][\w-]{0,60})"
    r"(?=[`\"']| *(?:#|\n|$))"
)
_KEY_START = pattern(r"(?<![\w.-])[A-Za-z-]")
_OF_A_HOOK = pattern(
    r"(?i)\b(?:hook|handler)(?:'s| with)? [\"{ ]*type|type\W+\w+\W+(?:\w+ ){0,2}(?:hook|handler)"
)
_STANDS_FOR_A_VALUE = ("string", "value", "mode", "level", "format")


def assigned(document: Document) -> Iterator[Mention]:
    """Values, as in `permissionMode: ignore` and "set `effortLevel` to `huge`"."""
    for passage in dict.fromkeys(map(scan(document).at, _assignments(document))):
        if (
            passage is None
            or not passage.may_be_shell
            or (passage.is_code and passage.text.startswith(("{", '"')))
        ):
            continue
        for word in _KEY_START.finditer(passage.text):
            found = _ASSIGNED.match(passage.text, word.start())
            if not found or found["value"] in _STANDS_FOR_A_VALUE:
                continue
            is_marked = passage.is_code or passage.text.count("`", 0, found.start("value")) % 2 == 1
            subject = values_of(found["key"], passage) if is_marked else None
            # Transcripts, notifications and MCP servers have a `type` too.
            if subject and (subject is not HANDLER_TYPES or _OF_A_HOOK.search(passage.bare)):
                is_certain = is_distinctive(found["key"])
                yield Mention(subject, found["value"], passage.span(found["value"]), passage, is_certain)


def _assignments(document: Document) -> Iterator[int]:
    """Where a key is given a value that is not certainly one of its own."""
    scanned, by_key = scan(document), document.facts.derived(_values_by_key)
    for key in scanned.words.intersection(by_key):
        is_plain = key in document.facts.derived(plain_keys)
        for offset in scanned.offsets([f"`{key}", f'`"{key}'] if is_plain else [key]):
            found = _ASSIGNED.search(document.text, offset, offset + 140)
            if found and found.start() <= offset + 2 and found["value"] not in by_key[key]:
                yield offset


def _values_by_key(facts: Facts) -> dict[str, frozenset[str]]:
    """The keys that take a closed set, in lower case."""
    names = {key: key.split(".")[-2] for key in facts.derived(closed_sets) if "matcher" not in key}
    by_key = {
        name.lower(): facts.names(key)
        for key, name in names.items()
        if is_distinctive(name) or name in facts.derived(plain_keys)
    }
    return by_key | {"type": facts.names(HANDLER_TYPES.key)}
