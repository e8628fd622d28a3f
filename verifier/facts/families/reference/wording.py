"""What the description of a name says of it: its status, its default and the values that it takes."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.families.reference.listing import Entry
from verifier.facts.model import Fact
from verifier.facts.wording import VERSION
from verifier.text import pattern

# Each opens a sentence: elsewhere in one, the words are about some other item or a behaviour.
_REMOVED = pattern(
    rf"[\[(]?(?:Removed|REMOVED)(?: (?:in|as of|since) (?:Claude Code )?v?{VERSION}|[.:;\])]|$)"
)
_DEPRECATED = pattern(r"[\[(]?(?:Deprecated|DEPRECATED)(?:[.:;,\])]|$| (?:since|in|as of|alias|and)\b)")
_REPLACEMENT = pattern(
    r"(?:alias (?:for|of)|in favor of|[Rr]eplaced by|(?:[.:;\]]|^) ?[Uu]se(?: the)?) `([^`\s]+)`(?! →)"
    r"|when (?:the )?`([^`\s]+)`(?: \w+)? replaced it"
)
_ITEM = r"`[^`]{1,60}`(?: \([^()]{0,120}\))?"
_LIST = rf"{_ITEM}(?:(?:,| or|, or| and|, and) {_ITEM})+"
_CLOSED_LIST = pattern(
    rf"(?:\b(?:[Vv]alues|[Oo]ptions|Choices):|\b[Oo]ne of:?|(?:^|\) )Accepts|^Valid values are)"
    rf" ({_LIST})(.{{0,200}})"
)
# The empty group stands for what follows a `_CLOSED_LIST`, so that both matches read alike.
_ONLY_VALUES = pattern(rf"^Set ({_LIST}), the only values\b()")
_FURTHER_VALUES = pattern(
    rf"(?:[Ss]et (?:it |this )?to|[Pp]ass|[Aa]lso accepts) ({_ITEM}(?:(?:,|,? or|,? and) {_ITEM})*)"
)
_ASIDE = pattern(r"(?<=`) \([^()]{0,120}\)")
_GOES_ON = pattern(r"^[,;]? ?(?:or|and|plus|etc)\b|[,;] (?:or|plus|etc)\b|\bor (?:an?|any|`)|^, `|^ \(")
_LITERAL = pattern(r'"?([\w.\[\]-]+)"?')
_DEFAULT = pattern(
    r"(?:\(|^|[;,)] )(?:[Dd]efault(?::| is| to|s to|)|The default is) "
    r"(?:`([^`]+)`|(true|false|\d[\d,]*\d|\d)(?!\w|\.\d|%)(?: (seconds?|minutes?|hours?|days?))?)(.{0,40})"
)
_RANGES = (
    pattern(r"(?:from|between|Accepts) `?(?P<least>\d+)`? (?:to|and) `?(?P<most>\d+)`?"),
    pattern(r"percentage \((?P<least>\d+)-(?P<most>\d+)\)"),
    pattern(r"greater than `(?P<least>\d+)` and at most `(?P<most>\d+)`"),
    pattern(r", (?:minimum|at least) `(?P<least>\d+)`(?:$|\. )"),
)
_CONDITION = pattern(r" ?(?:\([^()]*\) )?(?:on|for|in|when|if|unless|with)\b(?! (?:not set|unset))|,? or `")


def sentences(text: str) -> list[str]:
    return [sentence.text for sentence in markdown.sentences(text)]


def status_facts(prefix: str, entry: Entry) -> Iterator[tuple[str, Fact]]:
    said = (
        sentences(entry.text) if any(word in entry.text.lower() for word in ("removed", "deprecated")) else []
    )
    for index, sentence in enumerate(said):
        removed = _REMOVED.match(sentence)
        if removed or _DEPRECATED.match(sentence):
            quote = " ".join(said[index : index + 2])
            yield f"{prefix}.status", entry.fact("removed" if removed else "deprecated", quote)
            if removed and removed[1]:
                yield f"{prefix}.removed_in", entry.fact(removed[1], quote)
            if named := _REPLACEMENT.search(quote):
                yield f"{prefix}.replacement", entry.fact(named[1] or named[2], quote)
            return
    yield f"{prefix}.status", entry.fact("current")


def literals(spans: list[str]) -> list[str]:
    """The values in code spans; none if one is a template such as `custom:<slug>`, which opens the set."""
    found = [_LITERAL.fullmatch(span) for span in spans]
    return [value[1] for value in found if value] if all(found) else []


def closed_values(text: str) -> Iterator[tuple[list[str], str]]:
    """The values that `text` gives as all there are, with the sentence that does."""
    for sentence in sentences(text) if text.count("`") > 3 else ():
        found = _CLOSED_LIST.search(sentence) or _ONLY_VALUES.match(sentence)
        if found and not _GOES_ON.search(found[2]):
            if values := literals(markdown.code_spans(_ASIDE.sub("", found[1]))):
                further = (markdown.code_spans(spans) for spans in _FURTHER_VALUES.findall(text))
                values += literals([span for spans in further for span in spans])
                yield list(dict.fromkeys(values)), sentence
            return


def stated_range(text: str) -> list[int | None] | None:
    """The least and the greatest value; None for no limit."""
    found = next(filter(None, (bounds.search(text) for bounds in _RANGES)), None)
    most = found and found.groupdict().get("most")
    return [int(found["least"]), int(most) if most else None] if found else None


def stated_default(text: str) -> Iterator[tuple[str, str, str]]:
    """The one default that `text` gives, its unit and its sentence. None if it depends on something."""
    for sentence in sentences(text) if "efault" in text else ():
        if sentence.startswith(("Previously", "Before v")):
            return
        if found := _DEFAULT.search(sentence):
            if not _CONDITION.match(found[4]):
                yield found[1] or found[2].replace(",", ""), found[3] or "", sentence
            return
