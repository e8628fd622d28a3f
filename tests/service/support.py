"""What the service's tests share: a webhook that listens, and the real service as a process."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parents[2]
SONNET = "<!-- docs-claim: models.alias.sonnet is Sonnet 4.6; owner @models -->\n"


def required(program, name):
    if not program and os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed")
    return program or pytest.skip(f"{name} is not installed")


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Receiver(ThreadingHTTPServer):
    """A webhook and a heartbeat monitor."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/secret-path"
        self.status, self.alerts, self.refused, self.beats = 200, [], [], 0

    def take(self):
        taken, self.alerts = self.alerts, []
        return taken


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server.status
        (self.server.alerts if status == 200 else self.server.refused).append(body)
        self._answer(status)

    def do_GET(self):
        self.server.beats += 1
        self._answer(200)

    def _answer(self, status):
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def in_thread(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Service:
    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = eventually(lambda: re.search(r"http://\S+/", self.log))[0]

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path):
        return httpx.get(self.url + path, timeout=60)

    def wait_for_runs(self, count):
        eventually(lambda: self.log.count("info: checked ") >= count)

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


@contextmanager
def service(log, *arguments):
    command = [sys.executable, "-m", "verifier", "serve", "--port", "0", *map(str, arguments)]
    with log.open("w") as file:
        process = subprocess.Popen(command, stderr=file, env=os.environ | {"PYTHONPATH": str(ROOT)})
    try:
        yield Service(process, log)
    finally:
        process.terminate()
        process.wait(60)
