"""Who may read the dashboard."""

import base64
import hmac
import ipaddress

from msgspec import Struct

from verifier.errors import UsageError
from verifier.text import pattern

SHORTEST_TOKEN = 16
_HOST = pattern(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


class Access(Struct, frozen=True):
    host: str = "127.0.0.1"  # the address that is listened on
    names: tuple[str, ...] = ()  # further names that the service is reached by
    token: str | None = None
    public: bool = False

    def __post_init__(self) -> None:
        if self.token and self.public:
            raise UsageError("--public and a token exclude each other; drop one")
        if self.token and len(self.token) < SHORTEST_TOKEN:
            raise UsageError(
                f"the token must have at least {SHORTEST_TOKEN} characters; `openssl rand -hex 24` makes one"
            )
        if not (_is_loopback(self.host) or self.token or self.public):
            raise UsageError(
                f"listening on {self.host} shows lines of your repositories to the network; "
                "set VERIFIER_TOKEN, or pass --public if that is what you want"
            )

    def knows(self, host_header: str) -> bool:
        """A web page can point a name of its own at this service, so names must be known. It cannot do
        that with an address."""
        if not (name := _name_in(host_header)):
            return False
        if _is_loopback(name) or name in map(_name_in, (self.host, *self.names)):
            return True
        return not _is_loopback(self.host) and _address(name) is not None

    def admits(self, authorization: str) -> bool:
        """The token comes as a bearer token or, from a browser, as the password of any user."""
        if not self.token:
            return True
        scheme, _, credentials = authorization.partition(" ")
        offered = credentials.strip().encode("latin-1", "replace")
        if scheme.lower() == "basic":
            try:
                offered = base64.b64decode(offered).partition(b":")[2]
            except ValueError:
                return False
        return hmac.compare_digest(offered, self.token.encode(errors="replace"))


def _name_in(host: str) -> str | None:
    found = _HOST.fullmatch(host.lower())
    return (found[1] or found[2]) if found else None


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"
