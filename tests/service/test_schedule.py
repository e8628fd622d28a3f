import subprocess
import threading
from datetime import UTC, datetime

import pytest

from tests.service.support import SONNET, eventually, service
from verifier import environment
from verifier.cli.reporting import Request
from verifier.service.cron import Cron
from verifier.service.job import Job
from verifier.service.repositories import repository
from verifier.service.schedule import is_owed
from verifier.store.database import open_database


@pytest.mark.parametrize(
    ("expression", "zone", "start", "times"),
    [
        ("0 3 * * 0", "UTC", "2026-09-01 00:00", ["09-06 03:00", "09-13 03:00"]),
        ("0 3 * * 7", "UTC", "2026-09-01 00:00", ["09-06 03:00", "09-13 03:00"]),
        ("0 0 2 * mon", "UTC", "2026-09-01 00:00", ["09-02 00:00", "09-07 00:00"]),
        ("@daily", "Asia/Tokyo", "2026-09-01 00:00", ["09-01 15:00", "09-02 15:00"]),
        ("30 1 * * *", "America/New_York", "2026-11-01 00:00", ["11-01 05:30", "11-02 06:30"]),
        ("30 1 * * *", "America/New_York", "2026-11-01 06:10", ["11-02 06:30", "11-03 06:30"]),
        ("30 2 * * *", "America/New_York", "2026-03-08 00:00", ["03-08 07:00", "03-09 06:30"]),
    ],
)
def test_an_expression_means_what_it_means_in_cron(expression, zone, start, times):
    cron, now = Cron(expression, zone), datetime.fromisoformat(start).replace(tzinfo=UTC)
    first = cron.get_next_fire_time(None, now)
    assert [f"{at:%m-%d %H:%M}" for at in (first, cron.get_next_fire_time(first, first))] == times


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--schedule", "nightly"], "not a cron expression"),
        (["--schedule", "0 0 31 2 *"], "not a cron expression"),
        (["--timezone", "../Mars"], "not a time zone"),
        (["--host", "0.0.0.0"], "set VERIFIER_TOKEN"),
        (["--token", "short"], "at least 16"),
        (["--max-fetch-age", "soon"], "not an age"),
        (["missing"], "no such folder"),
        (["a.md"], "is a file"),
        (["--no-schedule", "."], "takes no repositories"),
    ],
)
def test_wrong_options_stop_it_before_it_listens(repo, verifier, arguments, complaint):
    repo({"a.md": ""})
    code, _, err = verifier("serve", *arguments)
    assert (code, complaint in err) == (2, True)


def test_a_run_is_owed_when_none_was_made_or_one_was_missed_or_failed(repo, site, verifier, wait):
    def owed(*paths):
        job = Job(repositories=list(map(repository, paths)), options=Request().options())
        return is_owed(open_database(), job, Cron("17 3 * * *", "UTC"), environment.now())

    repo({"one/a.md": "", "two/a.md": ""})
    assert owed("one")
    verifier("run", "one")
    wait(hours=23)
    assert (owed("one"), owed("one", "two")) == (False, True)
    wait(hours=2)
    assert owed("one")
    site.responses["llms.txt"] = site.respond("nothing")
    verifier("run", "one")
    assert owed("one")


def test_the_service_alerts_once_when_the_site_changes(repo, site, webhook):
    root = repo({"one/a.md": SONNET})
    with service(root / "log", "one", "--schedule", "*/2 * * * * *") as running:
        running.wait_for_runs(1)
        assert (webhook.alerts, running.get("healthz").status_code) == ([], 200)
        site.aliases["sonnet"] = "Sonnet 5"
        eventually(lambda: webhook.alerts)
        running.wait_for_runs(running.log.count("a run has started") + 1)
        assert [group["cause"] for alert in webhook.alerts for group in alert["groups"]] == [
            "models.alias.sonnet"
        ]
        assert 'verifier_claims{repository="one",state="contradicted"} 1' in running.get("metrics").text
        assert running.stop() == 0
    assert "secret-path" not in running.log
    assert "Traceback" not in running.log


def test_it_tries_again_after_an_outage_of_the_site_or_the_webhook(repo, site, webhook):
    root = repo({"one/a.md": SONNET})
    site.aliases["sonnet"], site.down, webhook.status = "Sonnet 5", True, 404
    with service(root / "log", "one", "--schedule", "0 0 29 2 *", "--retry-after", "1") as running:
        running.wait_for_runs(1)
        assert running.get("healthz").status_code == 503
        site.down = False
        eventually(lambda: "the next run is at" in running.log)
        assert running.get("healthz").status_code == 200
        webhook.status = 200
        eventually(lambda: webhook.alerts)


def test_it_tries_again_after_a_failed_clone(repo, site):
    root = repo({"one/a.md": SONNET})
    url = (root / "one").as_uri()
    with service(root / "log", url, "--schedule", "0 0 29 2 *", "--retry-after", "1") as running:
        eventually(lambda: "trying again" in running.log)
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
        for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "a"]):
            subprocess.run(["git", *command], cwd=root / "one", check=True)
        eventually(lambda: "the next run is at" in running.log)
        assert len(running.get("report.json").json()["claims"]) == 1


def test_sigterm_stops_a_run_that_hangs(repo, site):
    root, release = repo({"one/a.md": SONNET}), threading.Event()
    site.responses["hooks"] = lambda: release.wait(60) and None
    with service(root / "log", "one") as running:
        eventually(lambda: site.hits["en/hooks.md"])
        assert "No run has been recorded yet" in running.get("").text
        assert running.stop() == 0
        release.set()
    assert running.log.endswith("info: stopped\n")
    assert "checked" not in running.log
