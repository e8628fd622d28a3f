"""The shape of a setting, from the phrase that gives its type: "array of objects, each with `path` ..."."""

import re
from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.reference.wording import literals
from verifier.text import pattern

Shape = Iterator[tuple[str, object]]
"""Attributes by their path below the key: `type`, `members`, `mode.values`, `*.type` for each element."""

_TYPE_WORDS = {
    "boolean": "boolean",
    "string": "string",
    "number": "number",
    "integer": "number",
    "array": "array",
    "object": "object",
}
_TYPE = r"(?i:(boolean|string|number|integer|array|object)s?)\b"
_OPENING_TYPE = pattern(
    rf"(?:(?:an?|the|positive|non-negative|whole) )*(?:{_TYPE}|`(true|false|null|\"[^`]*\")`)"
)
_ALTERNATIVE = pattern(r"(?:[,;] or|^\w+ or|; also accepts) ")
_STRINGS = r'`"[^`]*"`(?:(?:,|,? or|,? and) `"[^`]*"`)*'
_ONLY_STRINGS = pattern(
    rf"(?:the string |string, one of:? |one of:? )?({_STRINGS})(?:$|[,;.] (?:which|default)\b(?!.*\bor\b))"
)
_MAP = pattern(r"object (?:mapping .{1,80}? to|keyed by [^;]{1,80}; each value is) (.*)")
_MEMBERS = pattern(r"(?:an? )?(?:object with|array of objects,? (?:each )?with) (.*)")
_MEMBER = pattern(r"`([A-Za-z]\w*)`")
_ELEMENTS = pattern(r"array of (?:[\w-]+ ){0,3}?(strings|objects)\b(?! or| and)")
_MEMBER_STRINGS = pattern(rf"(?: of| set to|, always|, one of| \() ?({_STRINGS})(?!,? or)")
_EACH = pattern(rf", each one of ({_STRINGS})$")
_MEMBER_TYPE = pattern(rf"(?: as an?|, an?| \(|) ?{_TYPE}(?! or|, (?:number|string|Boolean|array))")
_BETWEEN_SIBLINGS = pattern(r",| and|, and")
_OPTIONAL = pattern(r"\boptional(?:ly)?\b")


def spelled_out(phrase: str, bullets: list[str]) -> str:
    """`phrase` with the values of the bullets under its closing "one of:"."""
    heads = [bullet.partition("`: ")[0].removesuffix("`") + "`" for bullet in bullets]
    return f"{phrase[:-1]} {', '.join(heads)}" if heads and phrase.endswith("one of:") else phrase


def shape(phrase: str) -> Shape:
    if types := _types(phrase):
        yield "type", " or ".join(types)
    if (closed := _ONLY_STRINGS.match(phrase)) and (values := _values(closed[1])):
        yield "values", values
    elif len(types) != 1:
        return
    elif mapped := _MAP.match(phrase):
        yield from ((f"*.{path}", value) for path, value in shape(mapped[1]))
    elif listed := _MEMBERS.match(phrase):
        yield from _members(listed[1])
    if types == ["array"] and (elements := _ELEMENTS.match(phrase)):
        yield "*.type", elements[1].removesuffix("s")


def _types(phrase: str) -> list[str]:
    phrase = phrase.removeprefix("one of ")
    if not (first := _type(_OPENING_TYPE.match(phrase))):
        return []
    # Further on in a container's phrase, "or an array" is about one of its members.
    own = (
        re.split(r" (?:with|mapping|keyed|whose) ", phrase, maxsplit=1)[0]
        if first in ("object", "array")
        else phrase
    )
    others = (_type(_OPENING_TYPE.match(phrase, found.end())) for found in _ALTERNATIVE.finditer(own))
    return list(dict.fromkeys([first, *filter(None, others)]))


def _type(found: re.Match[str] | None) -> str:
    if not found:
        return ""
    if found[1]:
        return _TYPE_WORDS[found[1].lower()]
    return {"true": "boolean", "false": "boolean", "null": "null"}.get(found[2], "string")


def _values(spans: str) -> list[str]:
    return literals(markdown.code_spans(spans))


def _members(phrase: str) -> Shape:
    found = list(_MEMBER.finditer(phrase))
    described = {
        member[1]: member for member in reversed(found) if member[1] not in ("true", "false", "null")
    }
    members = sorted(described.values(), key=lambda member: member.start())
    if not members:
        return
    yield "members", [member[1] for member in members]
    optional = _OPTIONAL.search(phrase)
    tagged = "`type`" in phrase and ("set to `" in phrase or "always `" in phrase)
    if optional or tagged:
        before = [member for member in members if not optional or member.start() < optional.start()]
        # A map that is left out is simply empty.
        if required := [m[1] for m in before if not phrase.startswith(" field, mapping", m.end())]:
            yield "required", required
    for index, member in enumerate(members):
        yield from ((f"{member[1]}.{path}", value) for path, value in _member(phrase, members[index:]))


def _member(phrase: str, members: list[re.Match[str]]) -> Shape:
    """The first of `members`. In "`a`, `b`, and `c` arrays", the words after the last describe all three."""
    end = members[0].end()
    for sibling in members[1:]:
        if not _BETWEEN_SIBLINGS.fullmatch(phrase[end : sibling.start()].rstrip()):
            break
        end = sibling.end()
    shared = end != members[0].end()
    own = None if shared else _MEMBER_STRINGS.match(phrase, end)
    if strings := own or _EACH.match(phrase, end):
        yield "type", "string"
        if values := _values(strings[1]):
            yield "values", values
    elif (typed := _MEMBER_TYPE.match(phrase, end)) and (not shared or typed[0].endswith("s")):
        yield "type", _TYPE_WORDS[typed[1].lower()]
