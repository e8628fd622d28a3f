import json

import pytest

from tests.git import git
from tests.service.support import SONNET


@pytest.fixture
def quiet(repo, site, webhook, verifier, wait):
    """A repository whose claim holds, after its first night."""
    root = repo({"verifier.toml": "", "docs/models.md": SONNET, "README.md": "Hello\n"})
    assert verifier("run")[0] == 0
    assert webhook.take() == []
    return root


def rules(alert):
    return [problem["rule"] for group in alert["groups"] for problem in group["problems"]]


def test_one_alert_for_a_change_and_one_for_its_repair(each_store, quiet, site, webhook, verifier, wait):
    site.aliases["sonnet"] = "Sonnet 5"
    for _ in range(2):
        wait(days=1)
        assert verifier("run")[0] == 1
        (quiet / "docs/models.md").write_text("A line that moves it\n\n" + SONNET)
    [alert] = webhook.take()
    [group] = alert["groups"]
    assert (group["cause"], group["owners"]) == ("models.alias.sonnet", ["@models"])
    assert (group["last_change"]["old"], group["last_change"]["new"]) == ("Sonnet 4.6", "Sonnet 5")
    assert group["problems"][0]["path"] == "docs/models.md"

    (quiet / "docs/models.md").unlink()
    verifier("run")
    [alert] = webhook.take()
    assert (alert["new_count"], alert["resolved"][0]["rule"]) == (0, "claim-contradicted")
    assert webhook.beats == 4


def test_repositories_share_one_alert_and_one_fetch(repo, site, webhook, verifier):
    repo({f"{name}/a.md": SONNET.replace("@models", f"@{name}") for name in ("one", "two")})
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run", "one", "two")
    [alert] = webhook.take()
    assert alert["text"] == "verifier: 2 new errors in 2 repositories"
    assert [(group["count"], group["owners"]) for group in alert["groups"]] == [(2, ["@one", "@two"])]
    assert site.hits["llms.txt"] == 1


def test_a_config_error_goes_to_the_owner_of_its_path(quiet, repo, webhook, verifier):
    hooks = {"hooks": {"AfterLunch": [{"hooks": [{"type": "command", "command": "echo hunter2"}]}]}}
    repo(
        {
            ".claude/settings.json": json.dumps(hooks),
            "verifier.toml": '[[overrides]]\npaths = [".claude/"]\nowner = "@platform"\n',
        }
    )
    verifier("run")
    [alert] = webhook.take()
    assert alert["groups"][0]["owners"] == ["@platform"]
    assert "hunter2" not in json.dumps(alert)


def test_an_ageing_stamp_alerts_when_due_and_when_stale(quiet, repo, webhook, verifier, wait):
    repo({"README.md": "Verified against the Claude Code docs on 2026-09-01.\n"})
    heard = []
    for _ in range(5):
        wait(days=20)
        verifier("run")
        heard.append([(rules(alert), alert["resolved"]) for alert in webhook.take()])
    assert heard == [[], [(["claim-due"], [])], [], [], [(["claim-stale"], [])]]


@pytest.mark.parametrize("status", [503, 404])
def test_a_failed_delivery_is_kept_and_sent_once(quiet, site, webhook, verifier, status):
    site.aliases["sonnet"], webhook.status = "Sonnet 5", status
    _, out, err = verifier("run")
    assert f"not delivered (HTTP {status})" in err
    assert "secret-path" not in out + err
    assert webhook.beats == 1
    webhook.status = 200
    verifier("run"), verifier("run")
    assert [alert["id"] for alert in webhook.take()] == [webhook.refused[0]["id"]]


def test_two_nights_without_the_docs_are_an_alert(each_store, quiet, site, webhook, verifier, wait):
    site.responses["llms.txt"] = site.respond("nothing")
    heard = []
    for hours in (24, 1, 23, 24):
        wait(hours=hours)
        assert verifier("run")[0] == 3
        heard.append([rules(alert) for alert in webhook.take()])
    assert heard == [[], [], [["docs-unverified"]], []]
    assert webhook.beats == 3
    site.responses.clear()
    verifier("run")
    assert [alert["text"] for alert in webhook.take()] == ["verifier: the docs can be verified again"]


@pytest.mark.parametrize("narrowing", [["README.md"], ["empty"], ["--changed-since", "HEAD"]])
def test_a_narrowed_run_changes_no_state(quiet, repo, site, webhook, verifier, narrowing):
    repo({"empty/a.md": ""})
    git(quiet, "init"), git(quiet, "add", "."), git(quiet, "commit", "-m", "all")
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run")
    assert len(webhook.take()) == 1
    assert verifier("run", *narrowing)[0] == 0
    verifier("run")
    assert webhook.take() == []


def test_a_run_with_no_webhook_does_not_swallow_the_alert(quiet, site, webhook, verifier, monkeypatch):
    site.aliases["sonnet"] = "Sonnet 5"
    monkeypatch.delenv("VERIFIER_WEBHOOK_URL")
    verifier("run")
    verifier("run", "--webhook", webhook.url)
    assert len(webhook.take()) == 1


def test_a_repository_that_breaks_resolves_nothing(quiet, repo, site, webhook, verifier):
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run"), webhook.take()
    repo({"verifier.toml": "nonsense = 1"})
    assert verifier("run")[0] == 2
    repo({"verifier.toml": ""})
    verifier("run")
    broke, mended = webhook.take()
    assert (rules(broke), broke["resolved"]) == (["repository-unchecked"], [])
    assert (rules(mended), [each["rule"] for each in mended["resolved"]]) == ([], ["repository-unchecked"])


def test_a_slack_message_is_short_and_mentions_nobody(repo, site, webhook, verifier):
    repo({f"<!channel> {number}.md": SONNET for number in range(30)})
    site.aliases["sonnet"] = "Sonnet 5"
    verifier("run", "--webhook-format", "slack")
    [message] = webhook.take()
    assert "&lt;!channel&gt; 0.md:1" in message["text"]
    assert "<" not in message["text"]
    assert message["text"].endswith("• and 26 more")


def test_a_wrong_webhook_url_is_refused_without_being_shown(repo, verifier):
    code, _, err = verifier("run", "--webhook", "hooks.example/secret-path")
    assert (code, "http or https" in err, "secret-path" in err) == (2, True, False)
