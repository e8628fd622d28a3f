import datetime
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

from tests.fake_site import FakeSite
from tests.service.support import Receiver, in_thread, required
from verifier import environment
from verifier.service import notify


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    for name in ("HEARTBEAT_URL", "WEBHOOK_FORMAT", "TOKEN", "ALLOW_HOSTS", "SCHEDULE", "TIMEZONE"):
        monkeypatch.delenv(f"VERIFIER_{name}", raising=False)
    monkeypatch.setattr(notify, "PAUSE_SECONDS", 0)


@pytest.fixture
def site():
    with FakeSite().served() as served:
        yield served


@pytest.fixture
def webhook(monkeypatch):
    with in_thread(Receiver()) as receiver:
        monkeypatch.setenv("VERIFIER_WEBHOOK_URL", receiver.url)
        monkeypatch.setenv("VERIFIER_HEARTBEAT_URL", receiver.url)
        yield receiver


@pytest.fixture
def wait(monkeypatch):
    """Stops this process's clock, and moves it on by the arguments of a timedelta."""
    now = [datetime.datetime(2026, 9, 1, 3, 17, tzinfo=datetime.UTC)]
    monkeypatch.setattr(environment, "now", lambda: now[0])
    return lambda **period: now.insert(0, now[0] + datetime.timedelta(**period))


@pytest.fixture(scope="session")
def postgres_server():
    """A throw-away server on loopback, in a time zone that is not UTC."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    control = required(debian[-1] if debian else shutil.which("pg_ctl"), "PostgreSQL")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            subprocess.run([control, "-s", "-D", "data", *arguments], cwd=folder, user=user, check=True)

        pg_ctl("init", "-o", "--username=verifier --auth=trust --encoding=UTF8 --no-locale --no-sync")
        pg_ctl("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F -c timezone=Asia/Tokyo")
        try:
            yield f"postgresql://verifier@127.0.0.1:{port}"
        finally:
            pg_ctl("stop", "-m", "immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def each_store(request, monkeypatch):
    if request.param == "postgresql":
        import psycopg

        server, name = request.getfixturevalue("postgres_server"), f"test_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("VERIFIER_DB", f"{server}/{name}")
