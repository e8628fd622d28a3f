"""Hooks that try to reach the terminal."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.source import Source, Span
from verifier.repo.tree import Tree
from verifier.rules import observed
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.scripts import may_be_job
from verifier.rules.scripts.examples import inline, printing
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import Write, is_known, options
from verifier.rules.scripts.subjects import hooks
from verifier.text import listed, pattern

_FIELD = "terminalSequence"
_ALLOWLIST = "hooks.terminal_sequence.allowlist"
_ALLOWED_FORM = pattern(r"\x1b\](\d+)(?:;[^\x07\x1b]*+)?(?:\x07|\x1b\\)?|\x07|\s|[\ue000\ue001]")
_HEADLESS = pattern(
    r"\bclaude(?:-code)?\b(?:[^\n|;&#]|(?<=\\)\n){0,400}? (?:-p|--print)\b(?:[^\n]|(?<=\\)\n){0,400}"
)
_JOB_FILE = pattern(r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml|Jenkinsfile")
_MEANT_FOR_JOB = pattern(r"\bCI\b|GITHUB_ACTIONS|(?i:\b(?:headless|pipeline|nightly|job)\b)")
_BELL = '{terminalSequence: "\\u0007"}'
_JOB = {
    ".github/workflows/review.yml": "steps:\n  - run: claude -p Review --settings .claude/settings.json\n"
}


def _sequences(hook: Hook) -> list[tuple[Write, object]]:
    return [(write, printed[_FIELD]) for write, printed in hook.objects if _FIELD in printed]


@rule(
    "hook-no-terminal",
    "warning",
    on=hooks,
    bad=inline("Stop", "printf '\\a' > /dev/tty"),
    good=printing("Stop", _BELL),
)
def no_terminal(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook opens `/dev/tty`, or prints a bell or title sequence to stdout.

    Hooks run without a terminal. Claude Code emits a sequence for them if they return it as
    `terminalSequence`. A script that does that too, and keeps `/dev/tty` for old versions, is left alone.
    """
    is_old = is_after_target(observed.HOOKS_DETACHED_IN, hook.document)
    if is_old or not facts.names(_ALLOWLIST) or _sequences(hook):
        return
    help = f"print JSON with the sequence in `{_FIELD}`, or with text in `systemMessage`"
    for at in hook.script.terminal_uses[:1]:
        message = "a hook has no terminal, so opening `/dev/tty` fails"
        yield hook.problem(at, "/dev/tty", message, help, "script-terminal")
    for write in hook.script.writes if not hook.script.terminal_uses else ():
        if isinstance(write.value, str) and write.value.startswith(("\a", "\x1b]")):
            message = f"a hook's {write.stream} is not the terminal, so this sequence never gets there"
            yield hook.problem(write.at, "", message, help, "script-terminal")
            return


def _refused(sequence: str, allowed: frozenset[str]) -> tuple[str, str] | None:
    """The first thing in it that is not allowed, and the text by which to find that."""
    position = 0
    while found := _ALLOWED_FORM.match(sequence, position):
        if found[1] and f"OSC {found[1]}" not in allowed:
            return f"OSC {found[1]}", f"]{found[1]};"
        position = found.end()
    rest = sequence[position:]
    if rest.startswith("\x1b["):
        return "a CSI sequence", rest[1:3]
    if rest.startswith("\x1bP"):
        return "a DCS sequence", "Ptmux"
    return ("plain text", _FIELD) if rest and is_known(sequence) and "\\" not in rest else None


@rule(
    "hook-terminal-sequence",
    "error",
    on=hooks,
    bad=printing("Stop", '{terminalSequence: "\\u001b]1337;RequestAttention=yes\\u0007"}'),
    good=printing("Stop", '{terminalSequence: "\\u001b]9;Done\\u0007"}'),
)
def terminal_sequence(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """`terminalSequence` holds something outside the allowlist.

    Only titles, notifications and the bell are allowed. With anything else in it, the whole field is
    ignored.
    """
    allowed = facts.names(_ALLOWLIST)
    for write, value in _sequences(hook) if allowed else ():
        for sequence in options(value):
            refused = _refused(sequence, allowed) if isinstance(sequence, str) else None
            if refused and (hook.is_whole or refused[1] != _FIELD):
                message = (
                    f"{refused[0]} is outside the allowlist, so Claude Code ignores the whole `{_FIELD}`"
                )
                help = f"use only {listed(facts.value(_ALLOWLIST))}"
                yield hook.problem(write.at, refused[1], message, help, _ALLOWLIST, by_absence=True)


def _headless_runs(source: Source) -> list[str]:
    runs = _HEADLESS.finditer(source.text) if "claude" in source.text else ()
    return [run[0] for run in runs if not _is_comment(source, run.start())]


def _is_comment(source: Source, offset: int) -> bool:
    return source.lines[source.position(offset)[0] - 1].lstrip().startswith("#")


def _jobs(tree: Tree) -> list[tuple[str, str]]:
    """Each `claude -p` command of the repository's CI, after the file that holds it."""
    sources = filter(None, map(tree.source, filter(_JOB_FILE.fullmatch, tree.files)))
    return [(source.path, run) for source in sources for run in _headless_runs(source)]


def _headless_uses(document: Document) -> list[Hook | Document]:
    is_job = may_be_job(document) and _headless_runs(document.source)
    return [document] if is_job else [hook for hook in document.derived(hooks) if _sequences(hook)]


@rule(
    "hook-terminal-sequence-headless",
    "warning",
    on=_headless_uses,
    bad=printing("Stop", _BELL) | _JOB,
    good=printing("Stop", '{systemMessage: "Done"}') | _JOB,
)
def headless(subject: Hook | Document, facts: Facts) -> Iterator[Problem]:
    """A hook returns `terminalSequence` in a `claude -p` job.

    Claude Code emits the sequence only in an interactive session. Where the hook may as well be meant for
    people's own sessions, this is a note.
    """
    help = "notify from the job itself, or with a webhook"
    if isinstance(subject, Document):
        start = subject.text.rindex(_FIELD)
        if not _is_comment(subject.source, start):
            message = f"this job runs `claude -p`, which ignores `{_FIELD}`"
            yield Problem(Span(start, start + len(_FIELD)), message, help, "script-headless")
        return
    homes = [each.config.document for each in subject.handlers if not each.config.is_example]
    for path, run in subject.document.tree.shared(_jobs) if homes else ():
        is_named = any(home.path in run for home in homes)
        is_loaded = "--bare" not in run and any(home.role.scope == "project" for home in homes)
        if is_named or is_loaded:
            is_meant = is_named or _MEANT_FOR_JOB.search(subject.text)
            message = f"`{path}` runs this hook under `claude -p`, which ignores `{_FIELD}`"
            at = _sequences(subject)[0][0].at
            yield subject.problem(at, _FIELD, message, help, "script-headless", None if is_meant else "note")
            return
