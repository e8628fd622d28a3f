"""The newest facts, kept beside an SQLite store so that `check` starts without SQLAlchemy."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from verifier.atomic import write_atomically
from verifier.errors import UsageError
from verifier.facts.fingerprint import fingerprint
from verifier.facts.model import Facts, decode
from verifier.store.location import revisions

_NEWEST = """
    SELECT facts, manifest, reader, (SELECT version_num FROM alembic_version)
    FROM snapshots ORDER BY taken_at DESC, id DESC LIMIT 1
"""


def read_facts_file(database: Path) -> tuple[Facts, str] | None:
    """The newest snapshot's facts and manifest; None whenever the store itself has to be asked."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            digest, manifest, reader, revision = connection.execute(_NEWEST).fetchone() or ("",) * 4
        if reader != fingerprint() or revision not in revisions():
            return None
        return decode(_path(database, digest).read_bytes(), "the facts file"), manifest
    except (sqlite3.Error, OSError, UsageError):
        return None


def write_facts_file(database: Path, data: bytes) -> None:
    """The digest in its name ties it to one snapshot. It is only a cache, so a failure is none."""
    from verifier.store.blobs import digest_of

    with suppress(OSError):
        write_atomically(path := _path(database, digest_of(data)), data, durable=False)
        for other in database.parent.iterdir():
            if other != path and other.name.startswith(f"{database.name}.facts-"):
                other.unlink()


def _path(database: Path, digest: str) -> Path:
    return database.with_name(f"{database.name}.facts-{digest[:12]}.json")
