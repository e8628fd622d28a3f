"""Threads for downloads that never keep the process from ending."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from verifier.upstream.http import CONNECTIONS

T = TypeVar("T")


class Workers:
    """Daemon threads. An executor's are joined at exit, so one stuck socket would hold the process."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()
        for _ in range(CONNECTIONS):
            threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((future, job))
        return future

    def close(self) -> None:
        for _ in range(CONNECTIONS):
            self._jobs.put(None)

    def _work(self) -> None:
        for future, job in iter(self._jobs.get, None):
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
