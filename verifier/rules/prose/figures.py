"""A value as a sentence states it, and whether it contradicts a fact."""

import re

from msgspec import Struct

from verifier.facts.wording import NUMBER, number_of

_UNIT = r"(?:ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hours?|days?|k)\b"
_DIGITS = NUMBER.removesuffix(r"\b")
_FIGURE = rf"(?<![\w.])(?P<number>\d{{1,6}}\.\d{{1,3}}|{_DIGITS})(?:`?[ -]?(?P<unit>{_UNIT})|\b(?!%|\.\d))"
VALUE = rf"[`\"]*(?:{_FIGURE}|(?<![\w.-])(?P<word>[a-z][\w-]*))"

_DAY = 86400
_SECONDS_IN = {"ms": 0.001, "mil": 0.001, "s": 1, "m": 60, "h": 3600, "d": _DAY}
_TRUTH = {"true": True, "on": True, "enabled": True, "false": False, "off": False, "disabled": False}


class Stated(Struct, frozen=True):
    written: str
    start: int
    end: int
    is_number: bool
    unit: str

    @classmethod
    def of(cls, found: re.Match[str]) -> "Stated":
        """From a match of `VALUE`."""
        groups = found.groupdict()
        group = "number" if groups.get("number") else "word"
        return cls(found[group], found.start(group), found.end(), group == "number", groups.get("unit") or "")

    def readings(self) -> list[float]:
        """The figure in each unit that a fact may be in."""
        if not self.is_number:
            return []
        number = float(self.written) if "." in self.written else number_of(self.written)
        unit = self.unit.lower()
        if unit in ("", "k"):
            return [number * 1000, number * 1024] if unit else [number]
        seconds = number * (_SECONDS_IN.get(unit[:3]) or _SECONDS_IN.get(unit[0], 1))
        return [seconds * 1000, seconds, seconds / 60, seconds / _DAY]

    def contradicts(self, actual: object, choices: frozenset[str]) -> bool:
        """Only a value of the same kind can: "defaults to the session's" says nothing against `inherit`."""
        if isinstance(actual, bool):
            return _TRUTH.get(self.written.lower(), actual) != actual
        if isinstance(actual, int | float) or (isinstance(actual, str) and actual.isdecimal()):
            figure = float(actual)
            return self.is_number and all(abs(reading - figure) > figure / 25 for reading in self.readings())
        is_a_choice = self.written in choices or self.written.lower() in choices
        return actual is not None and is_a_choice and self.written.lower() != str(actual).lower()
