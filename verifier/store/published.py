"""Facts that were made elsewhere: a facts file, or a service's /facts.json."""

import time
from pathlib import Path

from msgspec.structs import replace

from verifier import __version__
from verifier.errors import CannotVerify, UsageError
from verifier.facts.model import Snapshot, decode

_MOST_BYTES = 64 * 2**20
_MOST_SECONDS = 30


def published(location: str) -> Snapshot:
    """They are a copy however fresh they are, so they never count as live."""
    is_url = location.startswith(("http://", "https://"))
    facts = decode(_downloaded(location) if is_url else _read(location), "what --facts names")
    if facts.docs.source == "live":
        facts = replace(facts, docs=replace(facts.docs, source="stored"))
    return Snapshot(facts)


def _read(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"--facts: {path}: {error.strerror}") from None


def _downloaded(url: str) -> bytes:
    """The address may hold a token, so no message repeats it."""
    import httpx

    headers = {"User-Agent": f"verifier/{__version__}", "Accept-Encoding": "identity"}
    body, deadline = bytearray(), time.monotonic() + _MOST_SECONDS
    try:
        with httpx.stream("GET", url, headers=headers) as response:
            if response.status_code != httpx.codes.OK:
                raise CannotVerify(f"--facts: the server answered {response.status_code}")
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > _MOST_BYTES or time.monotonic() > deadline:
                    raise CannotVerify(f"--facts: over {_MOST_BYTES // 2**20} MiB or {_MOST_SECONDS} s")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise CannotVerify(f"--facts: the server could not be reached ({type(error).__name__})") from None
    return bytes(body)
