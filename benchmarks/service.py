"""Time one run over many repositories, then the dashboard's pages with many claims and a year of runs.

    python benchmarks/service.py REPOSITORY [--repositories 200] [--claims 10000] [--mirror GIT_DIR]

REPOSITORY is copied, and each copy's Markdown and JSON is made to differ, so that no cache can serve one
from another. The docs come from VERIFIER_DOCS_URL. The store and the cache are new and temporary.
"""

import datetime
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import httpx

from verifier import environment
from verifier.service.dashboard.board import load_board
from verifier.store import runs
from verifier.store.at_hand import at_hand
from verifier.store.database import open_database, writing

VERIFIER = [sys.executable, "-m", "verifier"]
PAGES = (
    "",
    "claims",
    "claims?state=stale&sort=-age&page=2",
    "claims?q=env.names&sort=file",
    "findings",
    "changes",
    "facts?q=hook",
    "feed.xml",
    "badge.svg",
    "metrics",
    "healthz",
    "facts.json",
    "report.json",
)


@click.command(help=__doc__)
@click.argument("source", metavar="REPOSITORY", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--repositories", default=200)
@click.option("--claims", default=10_000)
@click.option("--mirror", help="A git mirror of the docs to import first, so that facts have a history.")
def main(source: Path, repositories: int, claims: int, mirror: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(VERIFIER_DB=f"{scratch}/store.db", XDG_CACHE_HOME=f"{scratch}/cache")
        os.environ.update(VERIFIER_WEBHOOK_URL="", VERIFIER_HEARTBEAT_URL="", VERIFIER_TOKEN="")
        if mirror:
            subprocess.run([*VERIFIER, "import", mirror], check=True, capture_output=True)
        folders = [distinct_copy(source, Path(scratch, f"repository-{n}"), n) for n in range(repositories)]
        timed_run(f"first run, {repositories} repositories", folders)
        timed_run("next run, nothing changed", folders)
        names = at_hand().facts.value("env.names")
        for number, folder in enumerate(folders):
            write_claims(folder, claims // repositories, number, names)
        timed_run("run with the claims added", folders)
        time_pages(add_a_year())


def distinct_copy(source: Path, folder: Path, number: int) -> Path:
    shutil.copytree(source, folder, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    for suffix, ending in (("md", f"\nCopy {number}.\n"), ("json", " " * number + "\n")):
        for path in folder.rglob(f"*.{suffix}"):
            if path.is_file() and not path.is_symlink():
                path.write_bytes(path.read_bytes() + ending.encode())
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    return folder


def write_claims(folder: Path, count: int, seed: int, names: list[str]) -> None:
    """Half annotations, half stamps, up to 200 days old. Nearly each is a finding too: the heavy case."""
    sections = []
    for number in range(seed, seed + count):
        name, day = names[number % len(names)], environment.today() - datetime.timedelta(number * 7 % 200)
        claim = (
            f"<!-- docs-claim: env.names has {name}; verified {day}; owner @team-{seed % 20} -->"
            if number % 2
            else f"Verified against the Claude Code docs on {day}."
        )
        sections.append(f"## Part {number}\n\nSet `{name}` before a `PreToolUse` hook runs.\n\n{claim}\n\n")
    (folder / "CLAIMS.md").write_text("".join(sections))


def timed_run(label: str, folders: list[Path]) -> None:
    began, cpu = time.perf_counter(), children_cpu()
    done = subprocess.run([*VERIFIER, "run", *folders], capture_output=True, text=True)
    if done.returncode not in (0, 1) or "could not verify" in done.stdout:
        sys.exit(f"the run failed:\n{done.stdout[-1000:]}{done.stderr}")
    print(f"{label}: {time.perf_counter() - began:.1f} s ({children_cpu() - cpu:.1f} s of CPU)")
    print(f"  {re.search('(?m)^Checked .*', done.stdout)[0]}")


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def add_a_year() -> str:
    """A run a night, and a change of state a month for each claim. Gives the path of one claim's page."""
    database, now = open_database(), environment.now()
    board = load_board(database)
    with writing(database) as connection:
        for day in range(365, -1, -1):
            at = now - datetime.timedelta(day)
            runs.add_run(connection, at, [])
            for each in board.repositories if day % 30 == 0 else ():
                event = runs.Event(at, "fresh", "fresh", str(at.date()), "it was dated again")
                runs.extend_history(connection, each.name, {claim.id: event for claim in each.report.claims})
    counts = len(board.claims), len(board.findings), len(board.facts.changes)
    print("\n{:,} claims and stamps, {:,} findings, {:,} fact changes, a year of runs".format(*counts))
    return board.claims[0].page


def time_pages(claim_page: str) -> None:
    command = [*VERIFIER, "serve", "--no-schedule", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            url = re.search(r"http://\S+", service.stderr.readline())[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                # The service reads the store ahead of its readers, at the start and after each run.
                ahead = sum(milliseconds(client, page) for page in ("changes", "report.json"))
                print(f"waiting for the store to be read, once a run: {ahead:.0f} ms")
                print(f"{'page':40} first ms  median ms")
                for page in (*PAGES, claim_page):
                    first, *later = (milliseconds(client, page) for _ in range(6))
                    print(f"/{page:39} {first:8.0f} {statistics.median(later):10.0f}")
        finally:
            service.terminate()


def milliseconds(client: httpx.Client, page: str) -> float:
    began = time.perf_counter()
    client.get(page).raise_for_status()
    return 1000 * (time.perf_counter() - began)


if __name__ == "__main__":
    main()
