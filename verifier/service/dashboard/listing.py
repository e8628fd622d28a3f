"""Filter, sort and page a table by a query string. assets/listing.js does the same with no server."""

import math
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any
from urllib.parse import urlencode

PAGE_SIZE = 100


class Listing:
    """`filters` and `sorts` name attributes of the rows; `q` looks in their `words`.

    With no query at all, as for static hosting, every row is shown.
    """

    def __init__(
        self,
        rows: Sequence[Any],
        query: Mapping[str, str] | None,
        filters: Sequence[str] = (),
        sorts: Sequence[str] = (),
    ) -> None:
        self.rows, self.filters, self.sorts = rows, filters, sorts
        self.is_static = query is None
        self.query = {name: query[name] for name in (*filters, "q", "sort") if query and query.get(name)}
        self.matching = self._sorted(self._filtered())
        self.pages = 1 if self.is_static else max(1, math.ceil(len(self.matching) / PAGE_SIZE))
        asked = (query or {}).get("page", "")[:9]
        self.page = min(max(int(asked), 1), self.pages) if asked.isdecimal() else 1

    def _filtered(self) -> Sequence[Any]:
        rows = self.rows
        for name in self.query.keys() & self.filters:
            rows = [row for row in rows if getattr(row, name) == self.query[name]]
        if terms := self.query.get("q", "").lower().split():
            rows = [row for row in rows if all(map(row.words.lower().__contains__, terms))]
        return rows

    def _sorted(self, rows: Sequence[Any]) -> Sequence[Any]:
        order = self.query.get("sort", "")
        if (name := order.removeprefix("-")) not in self.sorts:
            return rows
        return sorted(rows, key=attrgetter(name), reverse=name != order)

    @property
    def shown(self) -> Sequence[Any]:
        start = (self.page - 1) * PAGE_SIZE
        return self.matching if self.is_static else self.matching[start : start + PAGE_SIZE]

    def choices(self, name: str) -> list[str]:
        return sorted({*map(attrgetter(name), self.rows), self.query.get(name, "")} - {""}, key=str.lower)

    def link(self, **changed: object) -> str:
        return "?" + urlencode(self.query | changed)

    def data(self, row: object) -> dict[str, object]:
        """The attributes that the script needs on a row."""
        names = (*self.filters, *self.sorts) if self.is_static else ()
        return {f"data-{name}": getattr(row, name) for name in names}
