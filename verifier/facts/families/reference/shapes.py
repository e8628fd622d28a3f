"""The shape of a setting, from the phrase that gives its type: "array of objects, each with `path` ...".

Errors are raised on these facts, so wording that we do not know gives a wider shape or none, never a guess.
"""

import re
from collections.abc import Iterator
from typing import Any

from verifier import markdown
from verifier.facts.families.reference.wording import literals, sentences
from verifier.text import pattern

Shape = Iterator[tuple[str, Any]]
"""Attributes by their path below the key: `type`, `members`, `mode.values`, `*.type` for each element."""

_LONGEST_PHRASE = 3000
_SYNONYMS = {"integer": "number", "map": "object", "list": "array", "true": "boolean", "false": "boolean"}
_TYPE = r"(?i:(boolean|string|number|integer|array|list|object|map))"
_ONE_TYPE = pattern(
    rf"(?:(?:an?|the|one|of|JSON|plain|single|empty|positive|non-negative|whole|just) )*"
    rf"(?:{_TYPE}\b|`(true|false|null)`|`(\")[^`]*`|`-?(\d)[^`]*`)"
)
_EXPLANATION = pattern(r"(?<=[`)*]): ")
_ALTERNATIVE = pattern(r"[,;] (?:or )?| or | also accepts | accepts ")
# A later sentence that allows one more form, of the elements or else of the whole.
_ANOTHER_FORM = pattern(
    r"\. ((?:An|Each) (?:entry|element|item) )?[^.]{0,60}\b(?:instead|also) (?:be|takes?|set)\b"
)
_PARTS = pattern(r" (?:with|mapping|keyed|whose) |^map of ")

# Possessive, so that a list which goes on cannot pass as a shorter one.
_STRINGS = r'`"[^`]*"`(?:(?:,|,? or|,? and) `"[^`]*"`)*+'
_CLOSED = pattern(
    rf"(?:the string |string, |(?:string, )?one of:? )?({_STRINGS})(?:$|(?:[,;] (?:which|default)|\.)(.*))"
)
_OPENS_UP = pattern(r"\b(?:or|also|other|custom|any)\b")
_MAP = pattern(
    r"(?:object (?:mapping .{1,80}? to|keyed by [^;]{1,80}; each value is)|map of .{1,80}? to) (.*)"
)
_MEMBERS = pattern(r"(?:an? )?(?:object with|array of \w+,? (?:each )?with) (.*)")
_ELEMENTS = pattern(r"array of (?:[^\s,;]+ ){0,3}?(string|object)s\b(?!.*\bor (?:an? )?(?:string|object))")
_EACH = pattern(rf", each one of:? ({_STRINGS})$")

_MEMBER = pattern(r"`(?!true`|false`|null`)([a-z]\w*)`")
_MEMBER_STRINGS = pattern(rf"(?: of| set to|, always|, one of| \() ?({_STRINGS})(?!,? or|, [A-Z]|, `[^a-z])")
_MEMBER_TYPE = pattern(rf"(?: as an?|, an?| \(|) ?{_TYPE}(s?)\b(?!,? or|, (?:number|string|Boolean|array))")
_BETWEEN_SIBLINGS = pattern(r",| and|, and")
_OPTIONAL_NEXT = pattern(r"(?:,|and|plus|with)(?: an?| the)? optional(?:ly)? ")
_TAGGED = pattern(r"`type`(?: set to|, always) `")
_CHOICE = pattern(r"\b(?:either|one key|any of|at least one)\b|[^\"]`,? or (?:an? )?`[a-z]")


def spelled_out(phrase: str, bullets: list[str]) -> str:
    """`phrase`, with the values or names of the bullets under its closing colon."""
    heads = [markdown.plain(_EXPLANATION.split(bullet, maxsplit=1)[0]) for bullet in bullets]
    if phrase.endswith(":"):
        return f"{phrase[:-1]} {', '.join(heads)}"
    # A Boolean whose bullets also offer `"auto"`.
    extra = [head for head in heads if head.startswith('`"') and head not in phrase]
    return " or ".join([phrase, *extra]) if phrase == "Boolean" else phrase


def shape(phrase: str) -> Shape:
    if len(phrase) > _LONGEST_PHRASE or not (types := _types(phrase)):
        return
    another = _ANOTHER_FORM.search(phrase)
    if another and not another[1]:
        return
    yield "type", " or ".join(types)
    if types == ["string"] and (closed := _CLOSED.match(phrase)) and not _OPENS_UP.search(closed[2] or ""):
        yield from _values("values", closed[1])
    elif mapped := _MAP.match(phrase):
        yield from ((f"*.{path}", value) for path, value in shape(mapped[1]))
    elif listed := _MEMBERS.match(phrase):
        yield from _members(listed[1])
    elif types == ["array"] and (each := _EACH.search(phrase)):
        yield from _values("*.values", each[1])
    if types == ["array"] and not another and (elements := _ELEMENTS.match(phrase)):
        yield "*.type", elements[1]


def _types(phrase: str) -> list[str]:
    types = [_type(_ONE_TYPE.match(phrase))]
    parts = _PARTS.search(phrase)
    for separator in _ALTERNATIVE.finditer(phrase) if types[0] else ():
        other = _ONE_TYPE.match(phrase, separator.end())
        if other and ({"object", "array"}.isdisjoint(types) or _is_about_whole(separator, other, parts)):
            types.append(_type(other))
    return list(dict.fromkeys(filter(None, types)))


def _is_about_whole(separator: re.Match[str], other: re.Match[str], parts: re.Match[str] | None) -> bool:
    """Whether an alternative that follows a container stands for all of it, not for one of its parts."""
    type_word, literal = other[1], other[2]
    if not parts or separator.start() < parts.start():
        return bool(
            separator[0].strip(",; ") and (type_word or literal or "`" not in other.string[: other.start()])
        )
    return separator[0] in (", or ", "; or ") and bool(literal or (type_word and "map" not in other.string))


def _type(found: re.Match[str] | None) -> str:
    if not found:
        return ""
    word, literal, quote, _digit = found.groups()
    return _named(word or literal or ("string" if quote else "number"))


def _named(word: str) -> str:
    return _SYNONYMS.get(word.lower(), word.lower())


def _values(path: str, spans: str) -> Shape:
    if values := literals(markdown.code_spans(spans)):
        yield path, values


def _members(phrase: str) -> Shape:
    """Later sentences are remarks, unless the first names no member."""
    phrase = next((sentence for sentence in sentences(phrase) if _MEMBER.search(sentence)), "").rstrip(".")
    first_seen: dict[str, re.Match[str]] = {}
    for member in _MEMBER.finditer(phrase):
        first_seen.setdefault(member[1], member)
    if not (members := list(first_seen.values())):
        return
    yield "members", list(first_seen)
    if required := _required(phrase, members):
        yield "required", required
    for index, member in enumerate(members):
        yield from ((f"{member[1]}.{path}", value) for path, value in _member(phrase, members[index:]))


def _required(phrase: str, members: list[re.Match[str]]) -> list[str]:
    """Those named before the optional ones, or all of an object that has a fixed `type` and none optional."""
    optional = _OPTIONAL_NEXT.search(phrase)
    end = optional.start() if optional else len(phrase) if _TAGGED.match(phrase) else 0
    if "optional" in phrase[:end] or _CHOICE.search(phrase, 0, end):
        return []
    # A map that is left out is simply empty.
    return [m[1] for m in members if m.start() < end and not phrase.startswith(" field, mapping", m.end())]


def _member(phrase: str, members: list[re.Match[str]]) -> Shape:
    """The first of `members`. In "`a`, `b`, and `c` arrays", the words after the last describe all three."""
    end = members[0].end()
    for sibling in members[1:]:
        if not _BETWEEN_SIBLINGS.fullmatch(phrase[end : sibling.start()].rstrip()):
            break
        end = sibling.end()
    shared = end != members[0].end()
    if strings := _EACH.match(phrase, end) or (None if shared else _MEMBER_STRINGS.match(phrase, end)):
        yield "type", "string"
        yield from _values("values", strings[1])
    elif (typed := _MEMBER_TYPE.match(phrase, end)) and (typed[2] or not shared):
        yield "type", _named(typed[1])
