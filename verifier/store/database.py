"""Open the store, in SQLite or PostgreSQL, and bring its schema up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from verifier import environment
from verifier.errors import CannotVerify, UsageError
from verifier.store.location import migrations_folder, revisions, sqlite_file

_LOCK_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
_ADVISORY_LOCK = int.from_bytes(b"verifier")
_MIGRATING = Lock()  # Alembic keeps its state in globals


def open_database(location: str | None = None) -> Engine:
    """`location` is a file path or an SQLAlchemy URL. The engine pools nothing, so it needs no closing."""
    engine = _engine(location or environment.database())
    with reading(engine) as connection:
        current = _is_current(connection)
    if not current:
        with _MIGRATING, writing(engine) as connection:
            _migrate(connection)
    return engine


def database_exists(location: str) -> bool:
    with reading(_engine(location)) as connection:
        return inspect(connection).has_table("alembic_version")


@contextmanager
def reading(engine: Engine) -> Iterator[Connection]:
    with _explained(engine, "read"), engine.connect() as connection:
        yield connection


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """One transaction, for which every other writer waits: what it reads stays true until it ends."""
    with _explained(engine, "write to"), engine.execution_options(writes=True).begin() as connection:
        if engine.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
        yield connection


def describe(url: URL) -> str:
    """The store's name in a message: no user, password or query."""
    if url.get_backend_name() == "sqlite":
        return url.database or ""
    return str(URL.create(url.get_backend_name(), host=url.host, port=url.port, database=url.database))


@contextmanager
def _explained(engine: Engine, action: str) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        if engine.url.password:
            cause = cause.replace(engine.url.password, "***")
        raise CannotVerify(f"cannot {action} the store at {describe(engine.url)}: {cause}") from None


def _engine(location: str) -> Engine:
    url = _url(location)
    is_sqlite = url.get_backend_name() == "sqlite"
    waits = {"timeout": _LOCK_WAIT_SECONDS} if is_sqlite else {"connect_timeout": _CONNECT_SECONDS}
    try:
        engine = create_engine(url, poolclass=NullPool, connect_args=waits, hide_parameters=True)
    except (ImportError, ArgumentError) as error:
        raise UsageError(
            f"no driver for the store at {describe(url)} ({error}): install verifier's `postgres` extra"
        ) from None
    if is_sqlite:
        event.listen(engine, "connect", _set_up_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _url(location: str) -> URL:
    if path := sqlite_file(location):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CannotVerify(f"cannot create the store at {path}: {error.strerror}") from None
        return URL.create("sqlite", database=str(path))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise UsageError("VERIFIER_DB is neither a file path nor a database URL") from None
    if "@" in (url.host or ""):
        raise UsageError("VERIFIER_DB has an `@` in its password: write it as %40")
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise UsageError("VERIFIER_DB names a database in memory, which would keep nothing: name a file")
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise UsageError(f"VERIFIER_DB names a {url.get_backend_name()} database: use SQLite or PostgreSQL")
    return url


def _set_up_sqlite(connection: Any, _: object) -> None:
    # Left to itself, the driver begins no transaction for CREATE TABLE or SELECT.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    # A reader that starts to write fails at once if another writes; IMMEDIATE waits its turn instead.
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in revisions():
        raise UsageError(
            f"the store at {describe(connection.engine.url)} has schema {revision}, from a newer verifier: "
            "upgrade, or set VERIFIER_DB to another store"
        )
    return bool(revision == revisions()[-1])


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, "head")
