"""Share many repositories among the cores. Forked workers inherit the snapshot, which cannot be pickled."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from verifier.engine.options import Options
from verifier.errors import Exit
from verifier.facts.model import Snapshot
from verifier.service.checking import Broken, Result, check_whole
from verifier.service.repositories import Repository

# With fewer, the cores are better spent on the files of one repository at a time.
REPOSITORIES_PER_WORKER = 2

_Check = Callable[[Repository], Result]
_CRASHED = Broken("the process that checked it died, perhaps for lack of memory", Exit.BUG)
_check_in_worker: _Check


def check_all(wholes: Sequence[Repository], snapshot: Snapshot, options: Options) -> dict[Repository, Result]:
    if not (hasattr(os, "fork") and 1 < options.workers <= len(wholes) / REPOSITORIES_PER_WORKER):
        return {whole: check_whole(whole, snapshot, options) for whole in wholes}
    check = partial(check_whole, snapshot=snapshot, options=replace(options, workers=1))
    results = _in_pool(check, wholes, options.workers)
    # One dead worker ends the pool, so what is left goes one by one, where a crash costs only its cause.
    return {whole: results.get(whole) or _in_pool(check, [whole], 1).get(whole, _CRASHED) for whole in wholes}


def _in_pool(check: _Check, wholes: Sequence[Repository], workers: int) -> dict[Repository, Result]:
    results = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (check,)) as pool:
        try:
            with suppress(BrokenProcessPool):
                for whole, result in zip(wholes, pool.map(_work, wholes), strict=True):
                    results[whole] = result
        except (SystemExit, KeyboardInterrupt):
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise
    return results


def _start_worker(check: _Check) -> None:
    global _check_in_worker
    _check_in_worker = check
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker that outlived a killed run would wait for ever, and keep the run's lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(Exit.UNVERIFIED)


def _work(whole: Repository) -> Result:
    try:
        return _check_in_worker(whole)
    except (SystemExit, KeyboardInterrupt):
        os._exit(Exit.UNVERIFIED)  # the pool would take this for a result, and hand out the next
