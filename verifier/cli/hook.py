"""`hook`: the entry points for pre-commit and Claude Code. Neither blocks someone who is offline."""

import contextlib
import os
import sys
import time
from pathlib import Path

import click
import msgspec
from msgspec import Struct

from verifier import environment
from verifier.atomic import write_atomically
from verifier.cli.reporting import Request, check_options, finish
from verifier.engine.check import check_paths
from verifier.engine.formats import render
from verifier.errors import CannotVerify, UsageError
from verifier.facts.bundled import bundled
from verifier.facts.model import Snapshot
from verifier.repo.document import JSON, MARKDOWN, suffix_of
from verifier.store.at_hand import at_hand

REFRESH_AFTER_DAYS = 1
RETRY_AFTER_SECONDS = 3600
MOST_FINDINGS_FOR_CLAUDE = 10
# An agent that is told of an old date would be tempted to type a new one.
_ABOUT_AGE = ("claim-due", "claim-stale", "claim-unverified")


@click.group()
def hook() -> None:
    """Run as a pre-commit or Claude Code hook.

    Both fetch first when the facts are more than a day old. "Could not verify" is only a notice.
    """


@hook.command("pre-commit")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@check_options
def pre_commit(files: tuple[str, ...], request: Request) -> int:
    """Report on FILES, the ones being committed; with none, on the whole repository."""
    recent = _recent_facts()
    # The whole repository, because a script is judged by way of the config that names it.
    report = check_paths([], recent.snapshot, request.options())
    if named := set(map(environment.relative, files)):
        report.narrow_to(named)
    report.doubt(recent.failures)
    return finish(report, msgspec.structs.replace(request, allow_unverified=True))


class _ToolInput(Struct):
    file_path: str = ""


class _Payload(Struct):
    hook_event_name: str
    tool_input: _ToolInput = msgspec.field(default_factory=_ToolInput)
    cwd: str = "."


@hook.command("claude-code")
def claude_code() -> None:
    """Check the file that a PostToolUse event on stdin names, and tell Claude what is wrong."""
    try:
        payload = msgspec.json.decode(sys.stdin.buffer.read(), type=_Payload)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"stdin is not the input of a Claude Code hook: {error}") from None
    path = Path(payload.cwd, payload.tool_input.file_path)
    if suffix_of(path.name) not in JSON | MARKDOWN or not os.path.isfile(path):
        return
    recent = _recent_facts()
    report = check_paths([path], recent.snapshot, Request().options())
    found = [each for each in report.errors + report.warnings if each.rule not in _ABOUT_AGE]
    report.findings, report.claims, report.unverified = found[:MOST_FINDINGS_FOR_CLAUDE], [], []
    reply: dict[str, object] = {}
    if report.errors:
        reply = {"decision": "block", "reason": render(report)}
    elif report.warnings:
        context = {"hookEventName": payload.hook_event_name, "additionalContext": render(report)}
        reply = {"hookSpecificOutput": context}
    if recent.problems:
        reply["systemMessage"] = (
            f"verifier could not verify, and used the docs of {report.docs.date}: {recent.problems[0]}"
        )
    if reply:
        click.echo(msgspec.json.encode(reply))


class _Recent(Struct, frozen=True):
    """What the hooks need of `Refreshed`, whose module is imported only for a fetch."""

    snapshot: Snapshot
    problems: list[str] = []
    failures: list[str] = []


def _recent_facts() -> _Recent:
    """After a failed fetch the next one waits an hour, so that being offline does not slow every edit."""
    try:
        snapshot = at_hand()
    except CannotVerify as error:
        return _Recent(Snapshot(bundled()), problems=[str(error)], failures=[str(error)])
    failure = environment.cache_folder() / "hook-fetch-failed"
    has_just_failed = os.path.exists(failure) and time.time() - failure.stat().st_mtime < RETRY_AFTER_SECONDS
    if has_just_failed or snapshot.facts.age_days(environment.today()) <= REFRESH_AFTER_DAYS:
        return _Recent(snapshot)
    from verifier.refresh import refresh

    refreshed = refresh()
    if refreshed.problems:
        with contextlib.suppress(OSError):
            write_atomically(failure, b"", durable=False)
    return _Recent(refreshed.snapshot, refreshed.problems, refreshed.failures)
