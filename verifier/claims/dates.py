"""Dates as people write them."""

import datetime
import re
from collections.abc import Iterator

from msgspec import Struct

from verifier.text import pattern

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"20[2-9]\d"
_GAP = r"[\s,/.-]{1,8}"
_DATE = pattern(
    rf"(?i)(?<![\w.])(?:(?P<year_first>{_YEAR}(?:[-/.‑–]\d\d?[-/.‑–]\d\d?|[-/](?:0\d|1[0-2])(?![-/]\w)"
    rf"|[01]\d[0-3]\d|[- ]{_MONTH}[- ]\d\d?))"
    rf"|(?P<named>(?:{_DAY}{_GAP}(?:of\s+)?{_MONTH}|{_MONTH}(?:{_GAP}{_DAY}|\s+of)?){_GAP}{_YEAR})"
    rf"|(?P<year_last>\d\d?[-/.]\d\d?[-/.]{_YEAR}|(?:0?[1-9]|1[0-2])/{_YEAR}))(?![\d_]|\.(?:\d|md\b))"
)
_NUMBER = pattern(r"\d+")
_MONTH_NAME = pattern(f"(?i){'|'.join(_MONTHS)}")


class WrittenDate(Struct, frozen=True):
    start: int
    end: int
    readings: tuple[str, ...]  # YYYY-MM-DD or YYYY-MM; two where day and month could be either way round


def find_dates(text: str) -> Iterator[WrittenDate]:
    for found in _DATE.finditer(text):
        yield WrittenDate(found.start(), found.end(), _readings(found))


def _readings(found: re.Match[str]) -> tuple[str, ...]:
    numbers = [int(number) for number in _NUMBER.findall(found[0])]
    year = numbers.pop(0 if found.lastgroup == "year_first" else -1)
    if name := _MONTH_NAME.search(found[0]):
        return (_iso(year, _MONTHS.index(name[0].casefold()) + 1, *numbers),)
    if not numbers:
        return (_iso(year // 10_000, year // 100 % 100, year % 100),)
    if found.lastgroup == "year_first" or len(numbers) == 1:
        return (_iso(year, *numbers),)
    month_first, day_first = _iso(year, *numbers), _iso(year, *reversed(numbers))
    candidates = {day_first} if "." in found[0] else {month_first, day_first}
    return tuple(sorted(filter(bounds, candidates))) or (min(candidates),)


def _iso(*parts: int) -> str:
    return "-".join(f"{part:02}" for part in parts)


def bounds(written: str) -> tuple[datetime.date, datetime.date] | None:
    """The first and last day that YYYY-MM-DD or YYYY-MM can mean; None when there is no such day."""
    try:
        if len(written) > len("YYYY-MM"):
            return (day := datetime.date.fromisoformat(written)), day
        first = datetime.date.fromisoformat(f"{written}-01")
        return first, (first + datetime.timedelta(31)).replace(day=1) - datetime.timedelta(1)
    except (ValueError, OverflowError):
        return None
