"""The grammar of an annotation: SUBJECT VERB VALUES, then options, each after a semicolon."""

from typing import cast, get_args

from msgspec import Struct

from verifier import settings
from verifier.claims.dates import bounds
from verifier.claims.model import InvalidClaim, Statement, Verb
from verifier.repo.source import Span
from verifier.text import closest, listed, pattern, shortened

_VERBS = get_args(Verb)
_VERB_SYNONYMS = {
    **dict.fromkeys(("=", "==", "are", "equals"), "is"),
    **dict.fromkeys(("contains", "includes", "have"), "has"),
    **dict.fromkeys(("excludes", "omits", "not", "without"), "lacks"),
    **dict.fromkeys(("states", "mentions", "reads"), "says"),
}
_OPTIONS = {"verified": "verified 2026-08-02 v2.1.220", "max-age": "max-age 30d", "owner": "owner @team"}
_FORMS = 'write `KEY is VALUE`, `KEY has NAME`, `KEY lacks NAME` or `PAGE#ANCHOR says "WORDS"`'
_CLOSING_QUOTES = {'"': '"”', "“": '”"', "'": "'’", "‘": "’'"}

_HEAD = pattern(r"\s*+([^\s;]++)\s++([^\s;\"“]++)\s*+")
_OPERAND = pattern(r'(?:"[^"]*+"|`[^`]*+`|[^;])*+')
_VALUE = pattern(r'(?:"[^"]*+"|`[^`]*+`|[^,])++')
_LAST_TWO = pattern(r"(?:^| )and ")
_QUOTED = pattern(r"([\"'`])(.*)\1|“(.*)”")
_STRAY_OPTION = pattern(r"(?:^| )(verified:? \d|max-age \d|owner @)")
_CLAUSE = pattern(r"[^;\s][^;]*")
_VERIFIED = pattern(r"(\d{4}-\d\d(?:-\d\d)?)(?: v?(\d{1,9}\.\d{1,9}\.\d{1,9}))?")
_PAGE_ADDRESS = pattern(r"^(?:https?://[^/]+)?/?(?:docs/)?(?:en/)?|(?:\.md|/)(?=#|$)")


class Written(Struct):
    """An annotation before its reference is followed. `slot` counts from the start of its text."""

    text: str
    statement: Statement
    reference: str  # `below` or `FILE#POINTER`, in place of the statement's values
    slot: Span
    verified: str | None = None
    version: str | None = None
    max_age_days: int | None = None
    owner: str | None = None


def parse(text: str) -> Written:
    """`text` is what follows the marker."""
    if not (head := _HEAD.match(text)):
        raise InvalidClaim("this annotation makes no claim", _FORMS)
    subject, verb = head[1].strip("`"), _verb(head[2])
    end = _quote_end(text, head.end()) if verb == "says" else _operand_end(text, head.end())
    operand, reference = " ".join(text[head.end() : end].split()), ""
    if verb == "says":
        statement = Statement(_PAGE_ADDRESS.sub("", subject), verb, (_quote(operand),))
    elif operand.startswith("@"):
        statement, reference = Statement(subject, verb, ()), operand[1:] or "@"
    else:
        statement = Statement(subject, verb, _values(operand, verb))
    written = Written(" ".join(text[:end].split()), statement, reference, Span(end, end))
    _read_options(written, text, end)
    return written


def _verb(word: str) -> Verb:
    if word in _VERBS:
        return cast("Verb", word)
    near = _VERB_SYNONYMS.get(word.lower()) or closest(word, _VERBS, 0.6)
    hint = f"did you mean `{near}`?" if near else _FORMS
    raise InvalidClaim(f"`{shortened(word, 40)}` is not one of {listed(_VERBS, 'or')}", hint)


def _quote_end(text: str, start: int) -> int:
    """A quote runs to the last closing mark, so it may hold semicolons and quotes of its own."""
    closers = _CLOSING_QUOTES.get(text[start : start + 1], "")
    end = max((text.rfind(closer, start + 1) for closer in closers), default=-1) + 1
    if not end:
        raise InvalidClaim("the words after `says` are not in quotes", 'write `PAGE#ANCHOR says "WORDS"`')
    if text[end:].lstrip()[:1] not in ("", ";"):
        raise InvalidClaim(f"`{shortened(text[end:], 40)}` follows the quote", "put `;` before each option")
    return end


def _quote(operand: str) -> str:
    words = operand[1:-1].replace('\\"', '"').strip()
    if not any(character.isalnum() for character in words):
        raise InvalidClaim("the quote has no words", "quote a few words from the docs")
    return words


def _operand_end(text: str, start: int) -> int:
    operand = _OPERAND.match(text, start)
    return start + len(operand[0].rstrip() if operand else "")


def _values(operand: str, verb: Verb) -> tuple[str, ...]:
    if not (values := split_values(operand)):
        raise InvalidClaim(f"nothing follows `{verb}`", "give the values with commas between, or `@below`")
    if stray := _STRAY_OPTION.search(operand):
        raise InvalidClaim(
            f"`{stray[1].split()[0]}` is read as part of a value", "put `;` before each option"
        )
    return values


def split_values(text: str) -> tuple[str, ...]:
    """`a, "b" and c`. A value in quotes or backticks may hold a comma."""
    parts = [part.strip() for part in _VALUE.findall(text)]
    if parts and not _is_one_quoted(parts[-1]):
        parts[-1:] = _LAST_TWO.split(parts[-1].removeprefix("or "))
    return tuple(_unquoted(part) for part in parts if part)


def _is_one_quoted(text: str) -> bool:
    return bool(_QUOTED.fullmatch(text)) and text[0] not in text[1:-1]


def _unquoted(text: str) -> str:
    return text[1:-1] if _is_one_quoted(text) else text.replace("`", "")


def _read_options(written: Written, text: str, start: int) -> None:
    seen = set()
    for clause in _CLAUSE.finditer(text, start):
        name, _, value = " ".join(clause[0].split()).partition(" ")
        name = name.removesuffix(":")
        if name not in _OPTIONS:
            near = closest(name, _OPTIONS, 0.6)
            hint = f"did you mean `{_OPTIONS[near]}`?" if near else f"the options are {listed(_OPTIONS)}"
            raise InvalidClaim(f"`{shortened(name, 40)}` is not an option of a claim", hint)
        if name in seen:
            raise InvalidClaim(f"`{name}` is given twice", "keep one")
        seen.add(name)
        try:
            _set_option(written, name, value)
        except ValueError:
            hint = "delete it and run `verifier stamp`" if name == "verified" else ""
            problem = f"`{shortened(clause[0], 60)}` is not valid"
            raise InvalidClaim(problem, hint or f"write it as `{_OPTIONS[name]}`") from None
        if name == "verified":
            written.slot = Span(clause.start(), clause.start() + len(clause[0].rstrip()))


def _set_option(written: Written, name: str, value: str) -> None:
    if name == "max-age":
        written.max_age_days = settings.days(value)
    elif name == "owner" and value:
        written.owner = value
    elif (found := _VERIFIED.fullmatch(value)) and bounds(found[1]):
        written.verified, written.version = found.groups()
    else:
        raise ValueError(value)
