"""The dashboard over HTTP. It answers GET and HEAD, and changes nothing."""

import datetime
import logging
import posixpath

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from verifier import environment
from verifier.errors import VerifierError
from verifier.service.dashboard.access import Access
from verifier.service.dashboard.board import Boards
from verifier.service.dashboard.metrics import metrics
from verifier.service.dashboard.pages import POLICY, Pages

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",
}
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".xml": "application/atom+xml",
    ".json": "application/json",
}


def application(boards: Boards, access: Access, max_fetch_age: datetime.timedelta) -> Starlette:
    def pages() -> Pages:
        return Pages(boards.current(), environment.now(), max_fetch_age)

    def file(request: Request) -> Response:
        stem, suffix = posixpath.splitext(request.path_params["path"] or "index")
        suffix = suffix or ".html"
        if (body := pages().render(stem + suffix, request.query_params)) is None:
            return PlainTextResponse("There is no such page. A claim's page goes when the claim does.\n", 404)
        return Response(body, media_type=_MEDIA_TYPES[suffix])

    def health(request: Request) -> Response:
        current = pages()
        at, failing = current.board.fetched_at, current.fetch_is_overdue
        status = "ok" if not failing else "the last fetch is too old" if at else "the docs were never fetched"
        return JSONResponse({"status": status, "last_fetch": at and at.isoformat()}, 503 if failing else 200)

    def prometheus(request: Request) -> Response:
        return Response(metrics(boards.current()), media_type="text/plain; version=0.0.4")

    async def guarded(request: Request, answer: RequestResponseEndpoint) -> Response:
        response = _refusal(request, access) or await answer(request)
        response.headers.update(_HEADERS)
        return response

    return Starlette(
        routes=[Route("/healthz", health), Route("/metrics", prometheus), Route("/{path:path}", file)],
        middleware=[Middleware(BaseHTTPMiddleware, guarded), Middleware(GZipMiddleware, compresslevel=1)],
        exception_handlers={VerifierError: _store_is_down},
    )


def _refusal(request: Request, access: Access) -> Response | None:
    if not access.knows(request.headers.get("host", "")):
        return PlainTextResponse("This service does not answer to that name; see --allow-host.\n", 400)
    # Probes carry no token, and /healthz says nothing of any repository.
    if request.scope["path"] != "/healthz" and not access.admits(request.headers.get("authorization", "")):
        challenge = {"WWW-Authenticate": 'Basic realm="verifier", charset="UTF-8"'}
        return PlainTextResponse("Give the token as the password, with any user name.\n", 401, challenge)
    return None


def _store_is_down(request: Request, error: Exception) -> Response:
    log.warning("%s", error)
    return PlainTextResponse("The store cannot be read; the service's log says why.\n", 503)
