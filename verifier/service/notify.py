"""Deliver waiting alerts, and the heartbeat. Their URLs are secrets, so no message here quotes one."""

import logging
import time

import httpx
import msgspec
from msgspec import Struct
from sqlalchemy import Engine

from verifier import __version__, environment
from verifier.service.alert import Alert, for_slack
from verifier.service.job import Webhook
from verifier.store import alerts
from verifier.store.database import reading, writing
from verifier.store.locks import locked

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
PAUSE_SECONDS = 1.0
_HEADERS = {"User-Agent": f"verifier/{__version__}", "Content-Type": "application/json"}


class Failure(Struct, frozen=True):
    why: str
    is_passing: bool  # the receiver is down or busy, as opposed to refusing this request


def deliver(database: Engine, webhook: Webhook) -> bool:
    """Oldest first. An alert waits in the store until it is accepted. True when none is left."""
    with locked(database, "deliver"):
        with reading(database) as connection:
            waiting = alerts.waiting(connection)
        left = len(waiting)
        for id, alert in waiting:
            if failure := _request("POST", webhook.url, _as_slack(alert) if webhook.is_slack else alert):
                log.warning(
                    "an alert was not delivered (%s); it is kept, and will be sent again", failure.why
                )
                if failure.is_passing:
                    break
            else:
                with writing(database) as connection:
                    alerts.mark_delivered(connection, id, environment.now())
                log.info("an alert was delivered")
                left -= 1
    return left == 0


def _as_slack(alert: bytes) -> bytes:
    return msgspec.json.encode(for_slack(msgspec.json.decode(alert, type=Alert)))


def beat(url: str) -> None:
    if failure := _request("GET", url):
        log.warning("the heartbeat was not delivered (%s)", failure.why)


def _request(method: str, url: str, body: bytes | None = None) -> Failure | None:
    failure = _attempt(method, url, body)
    if failure and failure.is_passing:
        time.sleep(PAUSE_SECONDS)
        return _attempt(method, url, body)
    return failure


def _attempt(method: str, url: str, body: bytes | None) -> Failure | None:
    try:
        # Streamed, so that the answer's body is never read, however long or slow it is.
        with httpx.stream(method, url, content=body, headers=_HEADERS, timeout=TIMEOUT_SECONDS) as response:
            status = response.status_code
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        return Failure(type(error).__name__, is_passing=True)
    return None if response.is_success else Failure(f"HTTP {status}", status >= 500 or status in (408, 429))
