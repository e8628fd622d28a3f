import multiprocessing
import os
import random
import resource
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select

from tests.service.support import SONNET, eventually
from verifier import environment
from verifier.cli.main import invoke
from verifier.service import checking
from verifier.service.dashboard.board import load_board
from verifier.store import run_tables
from verifier.store.at_hand import open_timeline
from verifier.store.database import open_database, reading
from verifier.store.locks import locked
from verifier.store.tables import metadata

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def started(*arguments, first=lambda: None):
    """`verifier run` in a forked process, which spares the imports."""

    def run():
        first()
        os._exit(invoke(["run", *arguments]))

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    return process


def exit_code(process):
    process.join(90)
    return process.exitcode


def snapshots():
    timeline = open_timeline()
    return [
        (timeline.snapshot(entry).facts.facts, timeline.pages(entry.manifest)) for entry in timeline.entries()
    ]


def rows(table):
    with reading(open_database()) as connection:
        return connection.scalar(select(func.count()).select_from(table))


def assert_sound():
    with closing(sqlite3.connect(os.environ["VERIFIER_DB"])) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert [each.error for each in load_board(open_database()).repositories] == [None]


def test_the_migrations_make_the_tables(each_store):
    with reading(open_database()) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_sigkill_at_fifty_moments_loses_no_snapshot_and_no_alert(repo, site, webhook, verifier):
    repo({"a.md": SONNET})
    verifier("run")
    began = time.monotonic()
    assert exit_code(started()) == 0
    duration, moments = time.monotonic() - began, random.Random(50)
    before, kills = snapshots(), 0
    site.aliases["sonnet"] = "Sonnet 5"
    while kills < 50:
        site.release(f"2.1.{200 + len(site.releases)}")
        process = started()
        process.join(moments.uniform(0, duration))
        process.kill()
        kills += exit_code(process) == -9
        after = snapshots()
        assert after[: len(before)] == before
        assert_sound()
        before = after
    assert verifier("run")[0] == 1
    assert len({alert["id"] for alert in webhook.alerts}) == 1


def test_a_full_disk_loses_no_snapshot_and_no_report(repo, site, verifier):
    """No file may grow past a limit, which is moved up so that each write in turn is the one to fail."""
    root = repo({"a.md": SONNET})
    verifier("run")
    repo({"a.md": "".join(SONNET.replace("4.6", f"9.{number}") + "\n" for number in range(150))})
    size, recorded = os.path.getsize(os.environ["VERIFIER_DB"]), set()
    for limit in (0, 4096, size // 2, size, size + 8192, size + 16384, 10 * size):
        site.extra["notes"] = f"# Notes\n\n{random.Random(limit).randbytes(3000).hex()}\n"
        before, runs = snapshots(), rows(run_tables.runs)
        os.mkfifo(pipe := root / f"report-{limit}")
        process = started("-o", str(pipe), first=lambda limit=limit: _limit_files(limit))
        assert "claim-contradicted" in pipe.read_text()
        assert exit_code(process) == 1
        pipe.unlink()
        assert snapshots()[: len(before)] == before
        assert_sound()
        recorded.add((len(snapshots()) > len(before), rows(run_tables.runs) > runs))
    assert recorded >= {(False, False), (True, False), (True, True)}


def _limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_two_shards_at_once_lose_nothing(each_store, repo, site, webhook):
    names = [f"repository-{number}" for number in range(24)]
    repo({f"{name}/a.md": SONNET for name in names})
    site.aliases["sonnet"] = "Sonnet 5"
    shards = [started(*names, "--shard", shard) for shard in ("0/2", "1/2")]
    assert list(map(exit_code, shards)) == [1, 1]
    board = load_board(open_database())
    assert sorted(row.repository for row in board.claims) == sorted(names)
    assert board.runs[-1].tally["claims.contradicted"] == 24
    assert (len(snapshots()), len(webhook.alerts)) == (2, 2)
    assert sum(alert["new_count"] for alert in webhook.alerts) == 24


@pytest.fixture
def pooled(repo, site, monkeypatch):
    """Six repositories on two workers, which call the given function before each."""

    def with_step(step):
        real = checking.check_paths
        monkeypatch.setattr(
            checking, "check_paths", lambda paths, *rest: step(paths[0]) or real(paths, *rest)
        )
        return list("abcdef")

    repo({f"{name}/a.md": SONNET for name in "abcdef"})
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    return with_step


def test_a_repository_that_crashes_its_worker_stops_no_other(pooled):
    assert exit_code(started(*pooled(lambda path: path.name == "b" and os._exit(1)))) == 4
    broken = {each.label: bool(each.error) for each in load_board(open_database()).repositories}
    assert broken == {name: name == "b" for name in "abcdef"}


def test_the_workers_of_a_killed_run_free_its_lock(pooled, tmp_path):
    process = started(*pooled(lambda _: (tmp_path / "busy").touch() or time.sleep(120)))
    eventually((tmp_path / "busy").exists)
    process.kill()
    assert exit_code(started("a/a.md")) == 0


def test_a_run_waits_for_one_in_another_process(each_store, repo, site):
    root = repo({"a.md": SONNET})
    process = started(first=lambda: _wait_then_log(root))
    with locked(open_database(), "run-0-of-1"):
        (root / "go").touch()
        eventually(
            lambda: (root / "err").exists() and "waiting for another run" in (root / "err").read_text()
        )
        assert not site.hits
    assert exit_code(process) == 0


def _wait_then_log(root):
    sys.stderr = (root / "err").open("w")
    eventually((root / "go").exists)


def test_old_runs_are_pruned_and_history_is_kept(each_store, repo, site, verifier, wait):
    repo({"one/a.md": SONNET, "two/a.md": SONNET})
    verifier("run", "one", "two"), verifier("run", "one")
    wait(days=29)
    verifier("run", "one")
    assert (rows(run_tables.runs), rows(run_tables.repositories)) == (3, 2)
    wait(days=17)
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run", "one")
    assert (rows(run_tables.runs), rows(run_tables.repositories)) == (3, 1)
    wait(days=731)
    verifier("run", "one")
    assert (rows(run_tables.runs), rows(run_tables.claim_history), len(snapshots())) == (1, 3, 5)
    board = load_board(open_database())
    assert board.fetched_at == board.runs[0].at == environment.now()
    assert [event.word for event in board.history(board.claims[0])] == ["contradicted", "unverified"]
