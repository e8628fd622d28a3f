"""Output that goes where nobody reads it, or that spoils the JSON beside it."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.hooks.subjects import handlers
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.examples import guard, inline, printing, script
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import FROM_INPUT, UNKNOWN, Write, is_known
from verifier.rules.scripts.subjects import hooks
from verifier.text import pattern

_FOR_A_READER = pattern(
    r"(?i)⚠"
    r"|\b(?:warn(?:ing)?|remind(?:er)?|remember|don'?t forget|consider|please|make sure|be sure|must|should"
    r"|tip|hint|caution|important|attention|suggest(?:ion)?|recommend\w*"
    r"|blocked|refused|not allowed|claude[:,])(?!\w)"
    r"|(?:^|[\]:.!-] )"
    r"(?:review|verify|ensure|remove|use|always|never|do not|don't|run|update|avoid|keep|preserve|follow)"
    r" [a-z`'\"]"
)
_IS_TROUBLE = pattern(
    r"(?i)not (?:found|installed|available|set)|skipping|could not|couldn't|failed to|unable to|timed? ?out"
)
_IS_SENTENCE = pattern(r"[A-Za-z]+ [^\n]*")
_OUTPUT_FIELD = pattern(
    r"\b(?:hookSpecificOutput|permissionDecision|decision|systemMessage|terminalSequence)\W{0,2}:"
)


def _first_words(write: Write) -> str:
    """The start of a text, by which it can be found in the script."""
    text = write.value if isinstance(write.value, str) else ""
    return text.replace(FROM_INPUT, UNKNOWN).strip().partition(UNKNOWN)[0].partition("\n")[0][:40].strip()


def _is_text(write: Write) -> bool:
    return bool(_first_words(write)) and not _first_words(write).startswith("{")


def _is_answer(write: Write) -> bool:
    fields = {"hookSpecificOutput", "decision", "systemMessage", "terminalSequence", "continue"}
    return isinstance(write.value, dict) and not fields.isdisjoint(write.value)


@rule(
    "hook-message-unseen",
    "warning",
    on=hooks,
    bad=inline("PostToolUse", "echo 'Remember to update the changelog'", "Edit"),
    good=inline("PostToolUse", "echo 'Remember to update the changelog' >&2; exit 2", "Edit"),
)
def message_unseen(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook prints a warning, a reminder or a trimmed report that goes only to the debug log.

    Plain stdout reaches Claude on a few events only, and stderr reaches nobody when the hook exits 0.
    Progress messages are left alone.
    """
    heard = facts.names("hooks.output.stdout_events")
    prints_json = hook.objects or any(_first_words(write).startswith("{") for write in hook.script.writes)
    if not heard or prints_json or not (hook.events or _is_tool_hook(hook)):
        return
    if hook.prints_a_path:
        return
    for write in hook.script.writes:
        if not _is_for_a_reader(write) or write.statuses - {0}:
            continue
        if write.stream == "stdout" and heard.isdisjoint(hook.events):
            message = (
                f"plain stdout of a {hook.named or 'tool'} hook goes to the debug log, so nobody sees this"
            )
            cited = "hooks.output.stdout_events"
        elif write.stream == "stderr" and (hook.is_whole or write.statuses):
            message = "stderr goes to the debug log when a hook exits 0, so nobody sees this"
            cited = "script-stderr"
        else:
            continue
        yield hook.problem(write.at, _first_words(write), message, _how_to_be_seen(hook), cited)
        return


def _is_for_a_reader(write: Write) -> bool:
    text = write.value if isinstance(write.value, str) and _is_text(write) else ""
    is_prose = write.stream == "stdout" and text.count(" ") > 8 and text.rstrip()[-2:].count(".") == 1
    return write.is_excerpt or bool((is_prose or _FOR_A_READER.search(text)) and not _IS_TROUBLE.search(text))


def _is_tool_hook(hook: Hook) -> bool:
    """For a matcher group that is shown without its event."""
    names = (name for handler in hook.handlers for name in (handler.matcher or "").split("|"))
    return not hook.facts.names("tools.names").isdisjoint(names)


def _how_to_be_seen(hook: Hook) -> str:
    if hook.all_have("discards", "systemMessage"):
        return "write it to a file, or print it from another event"
    help = "print JSON with `systemMessage` for the user"
    can_add = hook.all_have("output_fields", "additionalContext") or not hook.events
    return f"{help}, or `hookSpecificOutput.additionalContext` for Claude" if can_add else help


@rule(
    "hook-reason-on-stdout",
    "warning",
    on=hooks,
    bad=guard("PreToolUse", "echo 'Open a pull request instead'", "exit 2"),
    good=guard("PreToolUse", "echo 'Open a pull request instead' >&2", "exit 2"),
)
def reason_on_stdout(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook exits 2 with its reason on stdout.

    The message of exit 2 is taken from stderr, so the hook objects without saying why.
    """
    if hook.sets("asyncRewake") or (hook.events and set(hook.each("exit_2")) == {"ignored"}):
        return
    for exit in hook.script.exits:
        said = [write for write in exit.said if _is_text(write)]
        is_explained = any(write.stream == "stderr" or _is_answer(write) for write in exit.earlier)
        if exit.status == 2 and said and not is_explained:
            message = "the reason for exit 2 is taken from stderr, so this text is lost"
            yield hook.problem(
                said[0].at, _first_words(said[0]), message, "write it to stderr", "script-blocking-message"
            )


def _why_unread(write: Write, hook: Hook) -> tuple[str, str, str] | None:
    value = write.value
    if write.stream == "stderr":
        is_lost = _is_answer(write) and not write.statuses - {0} and not hook.objects
        return ("this JSON goes to stderr", "print it to stdout", "script-only-json") if is_lost else None
    if isinstance(value, str) and value.lstrip().startswith("{") and _OUTPUT_FIELD.search(value):
        is_whole = is_known(value) and value.count("{") == value.count("}")
        return (
            ("this is not valid JSON", "build it with `jq -n`", "script-invalid-json") if is_whole else None
        )
    if isinstance(value, dict) and hook.prints_a_path:
        return f"{hook.named} takes stdout as the path", "print only the path", "script-worktree-path"
    if not _is_answer(write):
        return None
    if write.after and _is_text(write.after):
        return "text is printed before this JSON", "send that text to stderr", "script-only-json"
    is_lost = bool(hook.events) and hook.facts.names("hooks.output.lost_on_exit_2").issuperset(hook.events)
    if is_lost and write.statuses == {2} and isinstance(value, dict) and "hookSpecificOutput" in value:
        return f"this {hook.named} hook then exits 2", "exit 0", "hooks.output.lost_on_exit_2"
    return None


@rule(
    "hook-json-unread",
    "warning",
    on=hooks,
    bad=script("Stop", "echo Checking", """jq -n '{systemMessage: "Checked"}'"""),
    good=printing("Stop", '{systemMessage: "Checked"}'),
)
def json_unread(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook prints JSON in such a way that Claude Code does not read it.

    Stdout must hold one valid JSON object and nothing else.
    """
    for write in hook.script.writes:
        if why := _why_unread(write, hook):
            yield hook.problem(write.at, "", f"{why[0]}, so its fields have no effect", *why[1:])


@rule(
    "hook-worktree-path-missing",
    "warning",
    on=hooks,
    bad=inline("WorktreeCreate", "jq -r .name >> worktrees.log"),
    good=script("WorktreeCreate", "folder=$(mktemp -d)", 'git worktree add "$folder" >&2', 'echo "$folder"'),
)
def worktree_path_missing(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook that replaces the creation of worktrees never prints a path, so each creation fails."""
    did, is_shell = hook.script, hook.is_inline or hook.source.path.endswith(".sh")
    is_known_whole = is_shell and (did.takes_input or did.writes) and not (did.runs or did.loads_code)
    if not (hook.handlers and is_known_whole and hook.prints_a_path):
        return
    printed = [write for write in did.writes if write.stream == "stdout"]
    is_alone = sum(each.event in hook.events for each in hook.document.derived(handlers)) == 1
    if is_alone and all(
        isinstance(w.value, str) and _IS_SENTENCE.fullmatch(w.value.strip()) for w in printed
    ):
        message = f"{hook.named} replaces git's own step and this prints no path, so no worktree is created"
        help = "create the folder, and print its path as the last line"
        yield hook.problem(
            printed[-1].at if printed else hook.span, "", message, help, "script-worktree-last"
        )
