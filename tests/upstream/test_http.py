import gzip
import time
from contextlib import closing

import httpx
import pytest

from tests.fake_site import FakeSite
from verifier.upstream import http
from verifier.upstream.copy import MAX_PAGE_BYTES
from verifier.upstream.http import Downloader, Failed

URL = "https://docs.example/docs/en/hooks.md"


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def get(url=URL, seconds=30):
    with closing(Downloader(seconds)) as downloader:
        return downloader.get(url).text


def packed(data):
    return httpx.Response(200, stream=httpx.ByteStream(data), headers={"Content-Encoding": "gzip"})


def test_passing_faults_are_retried_after_growing_waits(respx_mock, waits):
    route = respx_mock.get(URL)
    route.side_effect = [httpx.Response(503), httpx.ReadError("reset"), packed(gzip.compress(b"# A\r\n"))]
    assert get() == "# A\n"
    assert waits == list(http.BACKOFF_SECONDS[:2])
    assert route.calls.last.request.headers["User-Agent"].startswith("verifier/")


@pytest.mark.parametrize(
    ("header", "wait"), [("7", 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0.1), ("soon", 0.1), ("-1", 0.1)]
)
def test_retry_after_is_honoured(respx_mock, waits, header, wait):
    respx_mock.get(URL).side_effect = [
        httpx.Response(429, headers={"Retry-After": header}),
        httpx.Response(200),
    ]
    assert (get(), waits) == ("", [wait])


def test_a_wait_past_the_deadline_is_not_begun(respx_mock, waits):
    respx_mock.get(URL).respond(429, headers={"Retry-After": "3600"})
    with pytest.raises(Failed, match="429"):
        get()
    assert waits == []


@pytest.mark.parametrize(
    ("response", "why"),
    [
        (lambda: packed(gzip.compress(b"# Title\n" * 999)[:-8]), "stops early"),
        (lambda: packed(b"not gzip"), "corrupt"),
        (lambda: packed(gzip.compress(bytes(MAX_PAGE_BYTES * 2), 1)), "larger than 16 MiB"),
        (lambda: httpx.Response(200, content=iter(lambda: bytes(2**20), None)), "larger than 16 MiB"),
        (lambda: httpx.Response(200, content=b"\xff\xfe"), "not UTF-8"),
        (lambda: httpx.Response(206), "HTTP 206"),
        (lambda: httpx.Response(200, headers={"Age": "2592000"}), "30 days old"),
        (lambda: httpx.Response(301, headers={"Location": URL}), "loop"),
        (lambda: httpx.Response(301, headers={"Location": "https://other.example/"}), "another site"),
        (lambda: httpx.Response(301, headers={"Location": "http://docs.example/"}), "another site"),
        (lambda: httpx.Response(301, headers={"Location": "https://docs.example:8443/"}), "another site"),
    ],
)
def test_bad_responses_are_refused(waits, monkeypatch, response, why):
    monkeypatch.setattr(
        httpx.HTTPTransport, "handle_request", lambda _, request: streamed(response(), request)
    )
    with pytest.raises(Failed, match=why):
        get()


def streamed(response, request):
    assert request.url == URL
    return httpx.Response(response.status_code, headers=response.headers, stream=response.stream)


def test_a_response_that_trickles_is_given_up():
    def trickle():
        for _ in range(200):
            time.sleep(0.05)
            yield b"#"

    with FakeSite().served() as site, pytest.raises(Failed, match="in time"):
        site.responses["hooks"] = httpx.Response(200, content=trickle())
        get(f"{site.url}/en/hooks.md", seconds=1)


def test_proxy_variables_are_honoured(monkeypatch):
    with FakeSite().served() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/docs"))
        proxy.responses["http://docs.example/page"] = httpx.Response(200, text="through the proxy")
        assert get("http://docs.example/page") == "through the proxy"
