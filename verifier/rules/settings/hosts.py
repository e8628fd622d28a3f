"""Hosts, as permission rules and the sandbox's lists both name them."""

from verifier.text import pattern

_HOST = pattern(r"(?:[a-z*]{1,10}://)?([\w*.-]{1,253})(?::\d{1,5})?(?:/|$)")


def host_in(text: str) -> str | None:
    """The host of a URL that was written where only a host may stand."""
    found = _HOST.match(text)
    return found[1] if found else None
