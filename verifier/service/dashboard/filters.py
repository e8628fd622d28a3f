"""The templates' filters and tests."""

import datetime
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from markupsafe import Markup, escape

from verifier.findings import SEVERITIES
from verifier.report.wording import printable
from verifier.service.dashboard.rows import FindingRow, as_text
from verifier.text import counted, pattern, shortened

_CODE_SPAN = pattern("`([^`]+)`")


def with_code(text: str) -> Markup:
    """Escaped, with what stands in backticks set as code."""
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(printable(text)))))


def utc(at: datetime.datetime) -> str:
    return f"{at:%Y-%m-%d %H:%M} UTC"


def ago(at: datetime.datetime, now: datetime.datetime) -> str:
    minutes = int((now - at).total_seconds()) // 60
    for unit, size, least in (("day", 1440, 2), ("hour", 60, 1), ("minute", 1, 1)):
        if minutes >= size * least:
            return f"{counted(minutes // size, unit)} ago"
    return "just now"


def grouped_by(rows: Iterable[FindingRow], attribute: str) -> list[tuple[str, list[int]]]:
    """Each rule or file with its count at each severity, the worst first."""
    counts = Counter(map(attrgetter(attribute, "severity"), rows))
    groups = {name: [counts[name, severity] for severity in SEVERITIES] for name, _ in counts}
    return sorted(groups.items(), key=itemgetter(1), reverse=True)


def web_address(url: str) -> bool:
    return url.startswith(("https://", "http://"))


def as_shown(value: object) -> object:
    """Every string on a page loses its control codes, which XML forbids and which can reorder text."""
    return printable(value) if type(value) is str else value


FILTERS = {
    function.__name__: function for function in (with_code, utc, ago, grouped_by, as_text, counted, shortened)
} | {"grouped": "{:,}".format}
