"""Named locks among all processes that share a store. A lock ends with its process, however that ends."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import Engine, func, select

from verifier.errors import CannotVerify
from verifier.store.database import reading


def locked(
    engine: Engine, name: str, on_wait: Callable[[], None] = lambda: None
) -> AbstractContextManager[None]:
    hold = _in_file if engine.dialect.name == "sqlite" else _in_server
    return hold(engine, name, on_wait)


@contextmanager
def _in_file(engine: Engine, name: str, on_wait: Callable[[], None]) -> Iterator[None]:
    lock = FileLock(f"{engine.url.database}.{name}.lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire(poll_interval=0.2)
    except OSError as error:
        raise CannotVerify(f"cannot lock the store with {lock.lock_file}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _in_server(engine: Engine, name: str, on_wait: Callable[[], None]) -> Iterator[None]:
    key = zlib.crc32(f"verifier {name}".encode())
    # With no transaction open, it holds back no vacuum and meets no idle-in-transaction limit.
    with reading(engine.execution_options(isolation_level="AUTOCOMMIT")) as connection:
        if not connection.scalar(select(func.pg_try_advisory_lock(key))):
            on_wait()
            connection.execute(select(func.pg_advisory_lock(key)))
        try:
            yield
        finally:
            connection.invalidate()  # closing frees the lock, and this way cannot fail if the server is gone
