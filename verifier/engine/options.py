"""What a caller may choose about a check. Each choice wins over the repository's settings."""

import datetime
from pathlib import Path

from msgspec import Struct


class Options(Struct, frozen=True, kw_only=True):
    today: datetime.date
    origin: str  # the docs address whose receipts count
    target: str | None = None
    max_age_days: int | None = None
    strict: bool = False
    changed_since: str | None = None
    use_baseline: bool = True
    use_cache: bool = True
    workers: int = 1  # above 1 a large tree is shared among forked processes, so not for threaded callers
    relative_to: Path | None = None  # paths in the report start here; by default in the working folder
