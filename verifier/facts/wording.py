"""The words for numbers, versions and types, and word stems: read alike wherever they stand."""

from verifier.text import pattern

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty"
_VALUES = {word: value for value, word in enumerate(_UNITS.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
_UNIT, _TEN = _UNITS.replace(" ", "|"), _TENS.replace(" ", "|")
NUMBER = rf"(?:\d{{1,3}}(?:[,_]\d{{3}}){{1,4}}|\d{{1,12}}|(?:{_TEN})(?:[- ](?:{_UNIT}))?|{_UNIT})\b"
VERSION = r"(\d{1,3}\.\d{1,3}\.\d{1,4})"
JSON_TYPES = {bool: "boolean", str: "string", int: "number", float: "number", list: "array", dict: "object"}

_LONG_WORD = pattern(r"[a-z]{4,}")


def number_of(words: str) -> int:
    """The value of what `NUMBER` matched."""
    digits = words.replace(",", "").replace("_", "")
    if digits.isdecimal():
        return int(digits)
    return sum(_VALUES.get(word, 0) for word in words.lower().replace("-", " ").split())


def stems(text: str) -> set[str]:
    """Crude, but enough to tell that "creates" and "creation" are one word."""
    return {word.removesuffix("s")[:5] for word in _LONG_WORD.findall(text.lower())}
