"""One download: retried, kept to its origin, and capped in bytes and in time."""

import email.utils
import ssl
import time
import zlib
from collections.abc import Iterable, Iterator

import httpx
from msgspec import Struct

from verifier import __version__
from verifier.errors import UsageError
from verifier.upstream.copy import MAX_PAGE_BYTES

CONNECTIONS = 8
MAX_TOTAL_BYTES = 256 * 2**20
MAX_CACHE_AGE_DAYS = 3
BACKOFF_SECONDS = (0.1, 0.3, 0.9)
_MOST_WAITS_ASKED_FOR = 8
_MOST_REDIRECTS = 5
_DAY_SECONDS = 86400
_TRANSIENT = frozenset({408, 425, 429, 500, 502, 503, 504})
_HEADERS = {
    "User-Agent": f"verifier/{__version__} (checks claims against the docs)",
    "Accept": "text/markdown, text/plain;q=0.9, text/html;q=0.5",
    "Accept-Encoding": "gzip",
}


class Failed(Exception):
    """A download gave nothing to learn from. The message says why."""


class NotFound(Failed):
    pass


class _Transient(Failed):
    def __init__(self, why: str, retry_after: float | None = None) -> None:
        super().__init__(why)
        self.retry_after = retry_after


class Response(Struct, frozen=True):
    url: str  # after redirects
    text: str


class Downloader:
    """Shared by threads. All downloads together get `seconds`, and no single one more than half."""

    def __init__(self, seconds: float, auth: tuple[str, str] | None = None) -> None:
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        self._received = 0
        try:
            self._client = httpx.Client(
                headers=_HEADERS,
                auth=auth,
                timeout=httpx.Timeout(seconds / 3, connect=seconds / 8),
                limits=httpx.Limits(max_connections=CONNECTIONS),
            )
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            cause = "SSL_CERT_FILE or SSL_CERT_DIR" if isinstance(error, OSError) else "a proxy variable"
            raise UsageError(f"{cause} has a value that cannot be used ({type(error).__name__})") from None

    def close(self) -> None:
        self.deadline = 0
        self._client.close()

    def get(self, url: str) -> Response:
        backoff, asked = iter(BACKOFF_SECONDS), 0
        while True:
            try:
                return self._follow(httpx.URL(url))
            except _Transient as failure:
                if failure.retry_after is not None and (asked := asked + 1) <= _MOST_WAITS_ASKED_FOR:
                    wait: float | None = max(failure.retry_after, BACKOFF_SECONDS[0])
                else:
                    wait = next(backoff, None)
                if wait is None or time.monotonic() + wait > self.deadline:
                    raise
                time.sleep(wait)

    def _follow(self, url: httpx.URL) -> Response:
        deadline = min(self.deadline, time.monotonic() + self.seconds / 2)
        for _ in range(_MOST_REDIRECTS + 1):
            answer = self._request(url, deadline)
            if isinstance(answer, str):
                return Response(str(url), answer)
            if (answer.scheme, answer.netloc) != (url.scheme, url.netloc):
                raise Failed(f"it redirects to another site, {answer.scheme}://{answer.netloc.decode()}")
            url = answer
        raise Failed("it redirects in a loop")

    def _request(self, url: httpx.URL, deadline: float) -> str | httpx.URL:
        """The body, or where it redirects to."""
        if time.monotonic() > deadline:
            raise Failed("the time for the fetch ran out")
        try:
            with self._client.stream("GET", url) as response:
                # Every body is read, or its connection could not be used again.
                body = b"".join(self._capped(response.iter_raw(), deadline))
        except httpx.TimeoutException as error:
            # A site that has never answered is out of reach, and the user should hear so at once.
            raise (_Transient if self._received else Failed)("no answer in time") from error
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError) as error:
            raise _Transient(str(error) or type(error).__name__) from error
        if response.next_request:
            return response.next_request.url
        _check_headers(response)
        if response.headers.get("Content-Encoding", "").lower() == "gzip":
            body = b"".join(self._capped([_gunzip(body)], deadline))
        try:
            return body.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise Failed("the response is not UTF-8 text") from None

    def _capped(self, chunks: Iterable[bytes], deadline: float) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            size += len(chunk)
            self._received += len(chunk)
            if size > MAX_PAGE_BYTES:
                raise Failed(f"the response is larger than {MAX_PAGE_BYTES // 2**20} MiB")
            if self._received > MAX_TOTAL_BYTES:
                raise Failed(f"the site has sent more than {MAX_TOTAL_BYTES // 2**20} MiB")
            if time.monotonic() > deadline:
                raise Failed("the response did not finish in time")
            yield chunk


def _check_headers(response: httpx.Response) -> None:
    status = f"HTTP {response.status_code} {response.reason_phrase}".rstrip()
    if response.status_code in (404, 410):
        raise NotFound(status)
    if response.status_code in _TRANSIENT:
        raise _Transient(status, _retry_after(response.headers.get("Retry-After", "")))
    if response.status_code != 200:
        raise Failed(status)
    age = response.headers.get("Age", "").partition(",")[0].strip()[:12]  # `int` refuses a huge number
    if age.isdecimal() and int(age) > MAX_CACHE_AGE_DAYS * _DAY_SECONDS:
        raise Failed(f"the response comes from a cache that is {int(age) // _DAY_SECONDS} days old")


def _retry_after(header: str) -> float | None:
    if header.isdecimal():
        return float(header)
    try:
        return email.utils.parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None


def _gunzip(packed: bytes) -> bytes:
    """httpx would unpack without bound, and take a stream that stops early for a whole one."""
    stream = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)  # 16 asks for the gzip header
    try:
        body = stream.decompress(packed, MAX_PAGE_BYTES + 1)
    except zlib.error:
        raise _Transient("the compressed response is corrupt") from None
    if not stream.eof and len(body) <= MAX_PAGE_BYTES:
        raise _Transient("the compressed response stops early")
    return body
