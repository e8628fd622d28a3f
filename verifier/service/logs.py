"""The log goes to stderr. Only our own is turned up: httpx's would show the webhook's URL."""

import logging
import sys
import time

from verifier.report.wording import printable


class _OneLine(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def formatMessage(self, record: logging.LogRecord) -> str:
        record.level = record.levelname.lower()
        return printable(super().formatMessage(record))


def log_as_service() -> None:
    _log(logging.INFO, "%(asctime)s %(level)s: %(message)s")


def log_as_command() -> None:
    _log(logging.WARNING, "%(level)s: %(message)s")


def _log(level: int, layout: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_OneLine(layout, "%Y-%m-%dT%H:%M:%SZ"))
    logger = logging.getLogger("verifier")
    logger.handlers = [handler]
    logger.setLevel(level)
