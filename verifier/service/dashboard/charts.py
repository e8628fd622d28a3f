"""The geometry of the charts, in percent of their boxes. The templates draw it."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from verifier.service.dashboard.rows import ClaimRow

BINS_PER_LIMIT = 12
LIMITS_SHOWN = 2  # anything older falls in the last bin


class Bar(Struct, frozen=True):
    x: float
    y: float
    width: float
    height: float
    state: str
    self_reported: bool
    title: str


def age_histogram(rows: Iterable[ClaimRow]) -> tuple[list[Bar], int]:
    """Dated claims by how much of their own limit they have used, and the count of the tallest column."""
    bins = BINS_PER_LIMIT * LIMITS_SHOWN
    counts = Counter(
        (min(_bin(row), bins - 1), row.claim.self_reported, -row.rank, row.state)
        for row in rows
        if row.age >= 0
    )
    totals: Counter[int] = Counter()
    for (column, *_), count in counts.items():
        totals[column] += count
    tallest = max(totals.values(), default=0)
    bars, top = [], dict.fromkeys(totals, 100.0)
    for (column, self_reported, _, state), count in sorted(counts.items()):
        height = 100 * count / tallest
        top[column] -= height
        title = f"{count:,} {state}{', self-reported' if self_reported else ''}"
        bars.append(
            Bar((column + 0.1) * 100 / bins, top[column], 80 / bins, height, state, self_reported, title)
        )
    return bars, tallest


def _bin(row: ClaimRow) -> int:
    """A claim that is exactly as old as its limit is not yet over it."""
    return max(row.age * BINS_PER_LIMIT - 1, 0) // max(row.claim.max_age_days, 1)


def step_line(points: Sequence[tuple[datetime.date, int]]) -> str:
    """An SVG path from zero up. A count holds until the next run, so the line moves in steps."""
    first, days = points[0][0], (points[-1][0] - points[0][0]).days + 1
    highest = max(count for _, count in points) or 1
    path, last = "", None
    for day, count in points:
        if count != last:
            x, y = 100 * (day - first).days / days, 100 - 100 * count / highest
            path += f"H{x:.1f}V{y:.1f}" if path else f"M0 {y:.1f}"
        last = count
    return path + "H100"
