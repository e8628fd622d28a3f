import json
import os
from pathlib import Path

import pytest

from tests.git import git
from tests.service.support import SONNET
from verifier.service import checking
from verifier.service.dashboard.board import load_board
from verifier.service.repositories import Shard, labels, repository
from verifier.store.database import open_database


def on_record():
    return {each.label: each.error for each in load_board(open_database()).repositories}


def committed(folder):
    git(folder, "init"), git(folder, "add", "."), git(folder, "commit", "-m", "all")
    return folder.as_uri()


def test_it_reports_what_check_reports(repo, site, verifier):
    repo({"one/a.md": SONNET, "two/deep/b.md": SONNET, "c.md": SONNET})
    arguments = ("one", "two/", "c.md", "one/a.md", "./one", "--format", "json")
    ran, checked = (json.loads(verifier(command, *arguments)[1]) for command in ("run", "check"))
    assert ran["docs"]["source"] == "live"
    assert ran["summary"] == checked["summary"]
    assert sorted(claim["path"] for claim in ran["claims"]) == ["c.md", "one/a.md", "two/deep/b.md"]


def test_an_ignored_file_that_is_named_beside_its_repository_is_checked(repo, site, verifier):
    git(repo({"a.md": SONNET, "local.md": SONNET, ".gitignore": "local.md\n"}), "init")
    report = json.loads(verifier("run", ".", "a.md", "local.md", "--format", "json")[1])
    assert [claim["path"] for claim in report["claims"]] == ["a.md", "local.md"]


def test_with_no_network_it_still_reports(repo, verifier):
    repo({"a.md": SONNET})
    code, out, _ = verifier("run", "--format", "json")
    assert (code, json.loads(out)["docs"]["source"]) == (1, "bundled")
    assert "127.0.0.1:9" in json.loads(out)["unverified"][0]


def test_a_store_that_cannot_be_made_costs_no_report(repo, site, verifier, monkeypatch):
    monkeypatch.setenv("VERIFIER_DB", str(repo({"a.md": "Hello\n"}) / "a.md" / "store.db"))
    code, out, _ = verifier("run")
    assert code == 3
    assert "the run was not recorded" in out
    assert "Checked 1 file" in out


def test_a_missing_path_is_wrong_usage_and_stops_no_other(repo, site, verifier):
    repo({"one/a.md": SONNET})
    assert verifier("run", "typo") == (2, "", "error: typo: no such file or folder\n")
    assert not site.hits
    code, out, _ = verifier("run", "typo", "one", "--exit-zero")
    assert (code, "1 claim" in out, on_record()) == (2, True, {"one": None})


def test_a_repository_that_disappears_is_recorded_until_forgotten(repo, site, verifier):
    root = repo({"one/a.md": SONNET})
    verifier("run", "one")
    (root / "one").rename(root / "moved")
    assert verifier("run", "one")[0] == 2
    assert on_record() == {"one": "no such file or folder"}
    assert [verifier("run", "--forget", "one")[0] for _ in range(2)] == [0, 2]
    assert on_record() == {}


def test_a_bug_in_one_repository_stops_no_other(repo, site, verifier, monkeypatch):
    repo({"one/a.md": SONNET, "two/a.md": SONNET})
    real = checking.check_paths
    monkeypatch.setattr(
        checking, "check_paths", lambda paths, *rest: real(paths, *rest) if paths[0].name == "two" else 1 / 0
    )
    code, out, err = verifier("run", "one", "two")
    assert (code, "two/a.md" in out, "ZeroDivisionError" in err) == (4, True, True)


def test_a_file_name_that_is_not_utf8_is_recorded(each_store, repo, site, webhook, verifier):
    repo({os.fsdecode(b"caf\xe9/caf\xe9.md"): SONNET.replace("4.6", "9 \0")})
    verifier("run", os.fsdecode(b"caf\xe9"))
    assert on_record() == {"caf\ufffd": None}


def test_a_git_url_is_checked_at_its_branch_and_runs_nothing(repo, site, verifier, monkeypatch):
    root = repo({"remote/a.md": SONNET, "remote/.gitattributes": "* filter=mark\n"})
    url = committed(root / "remote")
    git(root / "remote", "branch", "old")
    repo({"remote/b.md": SONNET})
    committed(root / "remote")
    repo({"gitconfig": f'[filter "mark"]\n smudge = touch {root}/ran\n'})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(root / "gitconfig"))
    report = json.loads(verifier("run", url, f"{url}#old", "--format", "json")[1])
    assert [claim["path"] for claim in report["claims"]] == ["remote/a.md", "remote/b.md", "remote#old/a.md"]
    assert not (root / "ran").exists()


@pytest.mark.parametrize("credentials", ["bot:hunter2", "hunter2", "bot:hunter2%21"])
def test_credentials_reach_no_output_alert_or_store(repo, site, webhook, verifier, credentials):
    root = repo({"one/a.md": SONNET})
    url = site.url.replace("//", f"//{credentials}@") + "/gone.git"
    code, out, err = verifier("run", url, "one")
    verifier("dashboard", "out")
    assert (code, "git could not clone it" in out, len(webhook.alerts)) == (3, True, 1)
    files = [*root.glob("out/*.*"), Path(os.environ["VERIFIER_DB"])]
    assert "hunter2" not in repr([out, err, webhook.alerts, [file.read_bytes() for file in files]])


@pytest.mark.parametrize(
    ("url", "name", "ref"),
    [
        ("https://a:b@c/d#e@host.example/x/y.git", "https://host.example/x/y.git", ""),
        ("https://host.example/y/?token=secret#main", "https://host.example/y#main", "main"),
        ("git@host.example:x/y.git#v1", "host.example:x/y.git#v1", "v1"),
        ("ssh://git@host.example:22/y", "ssh://host.example:22/y", ""),
    ],
)
def test_a_name_holds_no_credentials(url, name, ref):
    assert (repository(url).name, repository(url).ref) == (name, ref)


@pytest.mark.parametrize("start", ["bot:hunter2", "hunter2", "https//bot:hunter2", "https:/bot:hunter2"])
def test_a_mistyped_url_does_not_show_its_credentials(repo, verifier, start):
    assert verifier("run", f"{start}@host.example/y") == (
        2,
        "",
        "error: ***@host.example/y: no such file or folder\n",
    )


def test_labels_are_short_and_distinct():
    names = ["/srv/a/tools", "https://host.example/b/tools.git", "/srv/site", "/x/y", "/x/y.git", "/"]
    assert list(labels(names).values()) == ["a/tools", "b/tools", "site", "/x/y", "/x/y.git", "/"]


@pytest.mark.parametrize("first", [0, 1])
def test_shards_counted_from_either_end_cover_each_repository_once(first):
    everything = [repository(f"/srv/{number}") for number in range(40)]
    parts = [Shard.parse(f"{index}/3").select(everything) for index in range(first, first + 3)]
    assert all(parts)
    assert sorted(each.name for part in parts for each in part) == sorted(each.name for each in everything)


@pytest.mark.parametrize("shard", ["3/2", "0/0", "1", "-1/2", "a/b"])
def test_a_wrong_shard_is_refused(verifier, shard):
    code, _, err = verifier("run", "--shard", shard)
    assert (code, "is not a shard" in err) == (2, True)


def test_an_empty_shard_checks_nothing(repo, site, verifier):
    repo({"a.md": SONNET})
    reports = [
        json.loads(verifier("run", "--shard", shard, "--format", "json")[1]) for shard in ("0/2", "1/2")
    ]
    assert sorted(len(report["claims"]) for report in reports) == [0, 1]


def test_a_list_of_repositories(repo, site, verifier):
    repo({"fleet/list": "# ours\none\n\n", "fleet/one/a.md": SONNET, "none": "# nothing\n"})
    assert verifier("run", "--repositories-from", "fleet/list")[0] == 0
    assert on_record() == {"one": None}
    assert [verifier("run", "--repositories-from", name)[0] for name in ("none", "missing")] == [2, 2]
