"""What the process's environment decides: where the store and the docs are, and what day it is."""

import datetime
import os
from pathlib import Path

DEFAULT_DOCS_URL = "https://code.claude.com/docs"
DEFAULT_PLATFORM_URL = "https://platform.claude.com/docs"


def docs_url() -> str:
    return (os.environ.get("VERIFIER_DOCS_URL") or DEFAULT_DOCS_URL).rstrip("/")


def platform_url() -> str:
    """Where the two model pages come from."""
    return DEFAULT_PLATFORM_URL if docs_url() == DEFAULT_DOCS_URL else docs_url()


def database() -> str:
    """A file path or an SQLAlchemy URL."""
    return os.environ.get("VERIFIER_DB") or str(data_folder() / "verifier.db")


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("verifier", appauthor=False)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("verifier", appauthor=False)


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def today() -> datetime.date:
    return now().date()


def relative(path: str | Path) -> str:
    """`path` from the working folder, with forward slashes, as reports give it."""
    return Path(os.path.relpath(path)).as_posix()


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
