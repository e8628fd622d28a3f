"""The service's process: the schedule in threads, the dashboard in front."""

import datetime
import logging
import signal
import socket
import threading
from contextlib import ExitStack

import uvicorn

from verifier.errors import UsageError
from verifier.service.dashboard.access import Access
from verifier.service.dashboard.board import Boards
from verifier.service.dashboard.web import application
from verifier.service.logs import log_as_service
from verifier.service.schedule import GRACE_SECONDS, Plan, Schedule
from verifier.store.database import open_database

log = logging.getLogger(__name__)


def serve_until_stopped(
    plan: Plan | None, access: Access, port: int, max_fetch_age: datetime.timedelta
) -> None:
    log_as_service()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(access.host, port))
        database = open_database()
        boards = Boards(database)
        threading.Thread(target=boards.read_ahead, daemon=True).start()
        server = uvicorn.Server(
            uvicorn.Config(
                application(boards, access, max_fetch_age),
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )
        # uvicorn raises the signal again once it has stopped, which would end the process before the run.
        for stop in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop, server.handle_exit)
        host = f"[{access.host}]" if ":" in access.host else access.host
        log.info("the dashboard is at http://%s:%s/", host, listener.getsockname()[1])
        if plan:
            schedule = Schedule(database, plan)
            schedule.start()
            stack.callback(schedule.stop)
        server.run([listener])
    log.info("stopped")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise UsageError(
            f"cannot listen on {host}:{port}: {error}; choose another --host or --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener
