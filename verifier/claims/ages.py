"""How old a claim is, in days and in releases."""

import datetime
from bisect import bisect_left, bisect_right

from verifier.facts.model import Facts
from verifier.text import version_key


class Releases:
    """The releases up to a day, oldest first."""

    def __init__(self, facts: Facts, today: datetime.date) -> None:
        self.dates = facts.releases
        known = (version for version, date in self.dates.items() if date is None or date <= today)
        self.versions = sorted(known, key=version_key)
        self._keys = [version_key(version) for version in self.versions]
        self._days = sorted(date for version in self.versions if (date := self.dates[version]))

    def after(self, version: str | None, day: datetime.date | None) -> list[str] | None:
        """Those after `version`, or else after `day`; None when that cannot be told."""
        if version and self.versions:
            return self.versions[bisect_right(self._keys, version_key(version)) :]
        if day and self._days:
            return self.versions[len(self.versions) - len(self._days) + bisect_right(self._days, day) :]
        return None

    def date_of(self, version: str) -> datetime.date | None:
        """The changelog skips some numbers. Such a version is no younger than the next one listed."""
        index = bisect_left(self._keys, version_key(version))
        return self.dates[self.versions[index]] if index < len(self.versions) else None
