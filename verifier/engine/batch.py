"""Scan many files: from the cache where it holds, and on several cores where there are many."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec

from verifier.engine.cache import Cache, Entry, Signatures
from verifier.engine.scan import Scanned, Scanner

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# Below these, the cache and a second process cost more time than they save.
FILES_WORTH_CACHING = 4
FILES_PER_WORKER = 100
_SHARES = 256  # a ticket is one byte

_Work = Callable[[Iterable[str]], dict[str, Entry]]


def scan_all(paths: list[str], scanner: Scanner, *, use_cache: bool, workers: int) -> list[Scanned]:
    tree, signatures = scanner.tree, Signatures(scanner.tree)
    cache = Cache(scanner) if use_cache and len(paths) >= FILES_WORTH_CACHING else None

    def scan(share: Iterable[str]) -> dict[str, Entry]:
        entries = {}
        for path in share:
            tree.consulted = {path}
            scanned = scanner.scan(path)
            rests_on = {each: signatures.of(each) for each in list(tree.consulted)} if cache else {}
            entries[path] = Entry(scanned, rests_on)
        return entries

    entries = cache.load() if cache else {}
    outdated = [path for path in paths if not _usable(entries.get(path), signatures)]
    entries |= _in_parallel(scan, outdated, min(workers, len(outdated) // FILES_PER_WORKER))
    if cache and outdated:
        cache.save({path: entry for path, entry in entries.items() if tree.status(path)})
    return [entries[path].scanned for path in paths]


def _usable(entry: Entry | None, signatures: Signatures) -> bool:
    return entry is not None and signatures.still_hold(entry)


def _in_parallel(work: _Work, paths: list[str], workers: int) -> dict[str, Entry]:
    if workers < 2 or not hasattr(os, "fork"):
        return work(paths)
    import multiprocessing

    forking = multiprocessing.get_context("fork")
    tickets, dispenser = os.pipe()
    os.write(dispenser, bytes(range(_SHARES)))
    os.close(dispenser)
    pipes = []
    try:
        for _ in range(1, workers):
            receiver, sender = forking.Pipe(duplex=False)
            forking.Process(target=_send, args=(work, _drawn(tickets, paths), sender), daemon=True).start()
            sender.close()
            pipes.append(receiver)
        entries = work(_drawn(tickets, paths))
    finally:
        os.close(tickets)
    for receiver in pipes:
        entries |= msgspec.msgpack.decode(receiver.recv_bytes(), type=dict[str, Entry])
    return entries


def _drawn(tickets: int, paths: list[str]) -> Iterator[str]:
    """Files differ a thousandfold in cost, so each worker draws its next share when it is ready for one."""
    while ticket := os.read(tickets, 1):
        yield from paths[ticket[0] * len(paths) // _SHARES : (ticket[0] + 1) * len(paths) // _SHARES]


def _send(work: _Work, paths: Iterable[str], sender: "Connection") -> None:
    sender.send_bytes(msgspec.msgpack.encode(work(paths)))
