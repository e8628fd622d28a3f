import os
import random
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select

from tests.fake_site import FakeSite, page
from verifier.refresh import refresh
from verifier.store import blobs, tables
from verifier.store.at_hand import at_hand, open_timeline, stored
from verifier.store.database import open_database, reading, writing

FIRST_FORMAT = Path(__file__).parents[1] / "fixtures" / "store-1.sql"
FETCH = [sys.executable, "-m", "verifier", "fetch"]


def execute(script):
    with closing(sqlite3.connect(os.environ["VERIFIER_DB"])) as connection:
        connection.executescript(script)


def test_the_migrations_build_the_tables_that_the_code_uses():
    with reading(open_database()) as connection:
        options = {"include_name": lambda name, kind, _: kind != "table" or name in tables.metadata.tables}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), tables.metadata) == []


def test_a_store_of_the_first_format_opens(site):
    execute(FIRST_FORMAT.read_text("utf-8"))
    kept = stored()
    assert "BeforeLunch" in kept.facts.names("hooks.events") and "# Hooks reference" in kept.pages()["hooks"]
    assert [change.key for change in kept.facts.changes] == ["hooks.events"]
    assert refresh(accept=True).verified and len(open_timeline().entries()) == 3


@pytest.mark.parametrize("command", ["facts", "fetch"])
def test_a_newer_store_is_refused(site, verifier, command):
    refresh()
    execute("UPDATE alembic_version SET version_num = '9999'")
    code, _, err = verifier(command)
    assert code == 2 and "from a newer verifier" in err


def test_a_file_that_is_no_database_is_named_and_left_alone(verifier):
    path = Path(os.environ["VERIFIER_DB"])
    path.write_text("my notes " * 50)
    code, _, err = verifier("fetch")
    assert code == 3 and str(path) in err and path.read_text() == "my notes " * 50


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://someone:hunter2@127.0.0.1:9/facts",
        "postgres://127.0.0.1:9/facts?password=hunter2",
        "postgresql://someone:x@hunter2@127.0.0.1:9/facts",
        "postgresql://someone:hunter2@127.0.0.1:port/facts",
        "postgresql+nodriver://someone:hunter2@127.0.0.1:9/facts",
        "mysql://someone:hunter2@127.0.0.1:9/facts",
    ],
)
def test_errors_hold_no_credentials(verifier, monkeypatch, url):
    monkeypatch.setenv("VERIFIER_DB", url)
    code, out, err = verifier("facts")
    assert code in (2, 3) and "hunter2" not in out + err


@pytest.mark.parametrize("content", [None, b"", b'{"format": 1'])
def test_the_facts_file_is_only_a_cache(site, content):
    facts = refresh().snapshot.facts
    (path,) = Path(os.environ["VERIFIER_DB"]).parent.glob("*.facts-*.json")
    whole = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    assert at_hand().facts.facts == facts.facts and path.read_bytes() == whole


def test_a_damaged_blob_is_noticed(site, verifier):
    refresh()
    refresh()
    execute("UPDATE blobs SET data = substr(data, 1, 20)")
    code, _, err = verifier("diff")
    assert code == 3 and "damaged" in err


def test_versions_come_back_as_they_went_in():
    engine = open_database()

    @given(st.lists(st.tuples(st.binary(max_size=300), st.booleans()), max_size=5))
    def check(edits):
        with writing(engine) as connection:
            data, digest = b"", None
            for edit, is_addition in edits:
                data = data + edit if is_addition else edit
                digest = blobs.save_one(connection, data, digest)
                assert blobs.load_one(connection, digest) == data

    check()


def test_a_small_edit_to_a_large_page_takes_little_room():
    text = random.Random(1).randbytes(400_000).hex().encode()
    with writing(open_database()) as connection:
        first = blobs.save_one(connection, text, None)
        second = blobs.save_one(connection, b"A new opening. " + text, first)
        size = select(func.length(tables.blobs.c.data)).where(tables.blobs.c.digest == second)
        assert connection.scalar(size) < 2000


def test_processes_that_start_at_once_all_store():
    with FakeSite().served():
        fetches = [subprocess.Popen(FETCH, stdout=subprocess.DEVNULL) for _ in range(3)]
        assert [fetch.wait() for fetch in fetches] == [0, 0, 0]
    assert len(open_timeline().entries()) == 3


KILLED_BEFORE_COMMIT = """
import os, signal
from sqlalchemy import Engine, event
from verifier.refresh import refresh

@event.listens_for(Engine, "begin")
def spill_to_disk(connection):
    connection.exec_driver_sql("PRAGMA cache_size = 1")

event.listen(Engine, "commit", lambda connection: os.kill(os.getpid(), signal.SIGKILL))
refresh()
"""


def limit_file_size():
    size = os.path.getsize(os.environ["VERIFIER_DB"]) + 8192
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    ("command", "limit", "code"),
    [([sys.executable, "-c", KILLED_BEFORE_COMMIT], None, -9), (FETCH, limit_file_size, 3)],
    ids=["killed", "disk full"],
)
def test_a_write_that_fails_leaves_earlier_snapshots_whole(command, limit, code):
    with FakeSite().served() as site:
        first = refresh().snapshot.pages()
        site.extra["long"] = page("Long", random.Random(1).randbytes(200_000).hex(" ", 8))
        assert subprocess.run(command, preexec_fn=limit, capture_output=True).returncode == code
        assert at_hand().pages() == first and len(open_timeline().entries()) == 1
        assert refresh().snapshot.pages() == site.pages()
