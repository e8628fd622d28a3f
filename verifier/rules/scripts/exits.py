"""Exit statuses that do not do what the script says."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.examples import guard, inline, script
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import Exit, as_text
from verifier.rules.scripts.subjects import hooks
from verifier.text import pattern

_REFUSES = pattern(
    r"(?i)[🚫⛔🛑]"
    r"|(?<!non-)(?<!not )(?<!permission )\b(?:"
    r"block(?:ed|ing)|refus\w+|den(?:y|ied|ying)|reject\w*"
    r"|forbid\w*|prohibit\w*|disallow\w*|not (?:allowed|permitted)"
    r")\b"
)
_CANNOT_CHECK = pattern(r"(?i)\b(?:cannot|can't|unable to|skipping) (?:the )?(?:check|scan)")
_OBJECTS = pattern(
    r"(?i)\b(?:dangerous|protected|unsafe|destructive|must|never|do not|don't"
    r"|cannot (?:edit|modify|write|commit|push)"
    r"|before (?:stopping|finishing|commit\w*|push\w*|complet\w+)|instead"
    r"|(?:tests?|lint\w*|checks?|build) (?:are )?fail\w*)\b"
)
_IS_TROUBLE = pattern(
    r"(?i)\b(?:warn\w*|usage|install\w*|not found|missing|required"
    r"|invalid (?:json|input)|pars(?:e|ing)|no input)\b"
)
_TESTS_PRESENCE = pattern(
    r"-[zfdexn] |command -v|\bwhich\b|^cd |^not [\w.]+$|is None|^!\w+$|exists|isinstance"
)
_MATCHES = pattern(
    r"(?i)^case |grep|=~|==|(?<!not) in |search\(|match|swith\(|includes\(|\.test\("
    r"|danger|unsafe|forbid|block|protect|violat|secret|^(?:found|issues|problems|hits)$"
)
_RUNS_CHECK = pattern(
    r"\b(?:(?:npm|pnpm|yarn|bun|make|cargo|go|just)(?: run)? (?:test|lint|check)"
    r"|pytest|ruff|tsc|eslint)\b"
)


def _said(exit: Exit) -> str:
    return " ".join(as_text(write.value) for write in exit.said)


def _is_about_failure(exit: Exit) -> bool:
    return any(condition.is_failure for condition in exit.conditions)


def _means_to_block(exit: Exit, hook: Hook) -> bool:
    said = _said(exit)
    if _is_about_failure(exit) or any(isinstance(write.value, dict) for write in exit.earlier):
        return False
    if _REFUSES.search(said) and not _CANNOT_CHECK.search(said):
        return True
    # A script that blocks elsewhere knows the difference.
    if (
        _IS_TROUBLE.search(said)
        or hook.objects
        or any(each.status in (2, None) for each in hook.script.exits)
    ):
        return False
    if not exit.conditions:
        return bool(said) and hook.is_inline
    test = exit.conditions[-1]
    if _TESTS_PRESENCE.search(test.text):
        return bool(_OBJECTS.search(said)) and "must be" not in said
    is_bare_echo = hook.is_inline and test.text.startswith("echo ") and "|" not in test.text
    is_filter = test.is_about_input and bool(_MATCHES.search(test.text))
    return is_filter or is_bare_echo or bool(_OBJECTS.search(said) or _RUNS_CHECK.search(test.text))


@rule(
    "hook-guard-exit-status",
    "warning",
    on=hooks,
    bad=guard("PreToolUse", "echo 'Blocked: open a pull request' >&2", "exit 1"),
    good=guard("PreToolUse", "echo 'Blocked: open a pull request' >&2", "exit 2"),
)
def guard_exit_status(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook that is written to refuse exits with another status than 2.

    Only 2 blocks. Any other failure is a non-blocking error, and the action goes ahead. An exit after a
    JSON decision, or for trouble of the script's own, is left alone.
    """
    fails_closed = any(handler.node.string_at("onFailure") == "block" for handler in hook.handlers)
    if fails_closed or "any failure blocks" in hook.each("exit_2") or hook.sets("async"):
        return
    for exit in hook.script.exits:
        if exit.status in (0, 2, None) or not _means_to_block(exit, hook):
            continue
        refuses = bool(_REFUSES.search(_said(exit)))
        if all(hook.each("can_block")) and (hook.events or refuses):
            help = "exit 2, with the reason on stderr"
        elif refuses and hook.events and not any(hook.each("can_block")):
            help = _how_to_block(hook)
        else:
            continue
        message = f"exit {exit.status} is a non-blocking error, so the action goes ahead"
        yield hook.problem(exit.at, f"exit {exit.status}", message, help, "script-exit-1")


def _how_to_block(hook: Hook) -> str:
    if "decision" in hook.union("output_fields"):
        return 'print `"decision": {"behavior": "deny"}` in `hookSpecificOutput`'
    return "refuse from an event that can block, such as `PreToolUse`, with exit 2"


@rule(
    "hook-cannot-block",
    "warning",
    on=hooks,
    bad=guard("PermissionRequest", "echo 'Blocked: open a pull request' >&2", "exit 2"),
    good=guard("PreToolUse", "echo 'Blocked: open a pull request' >&2", "exit 2"),
)
def cannot_block(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook exits 2 on an event that cannot be blocked.

    Some of those events ignore the status. Others show stderr, and there the hook is reported only if
    its message says that it refuses.
    """
    if set(hook.each("can_block")) != {False} or hook.sets("asyncRewake"):
        return
    is_ignored = set(hook.each("exit_2")) == {"ignored"}
    for exit in hook.script.exits:
        is_decided = any(isinstance(write.value, dict) and write.stream == "stdout" for write in exit.earlier)
        if exit.status != 2 or is_decided or _is_about_failure(exit):
            continue
        if _REFUSES.search(_said(exit)) or (is_ignored and not _IS_TROUBLE.search(_said(exit))):
            effect = "is ignored" if is_ignored else "only shows the message"
            message = f"{hook.named} cannot be blocked by an exit status, so exit 2 {effect}"
            cited = f"hooks.event.{hook.events[0]}.can_block"
            yield hook.problem(exit.at, "exit 2", message, _how_to_block(hook), cited)


@rule(
    "hook-stop-loop",
    "warning",
    on=hooks,
    bad=inline("Stop", "echo 'Update the changelog' >&2; exit 2"),
    good=script(
        "Stop", "jq -e .stop_hook_active >/dev/null && exit 0", "echo 'Update the changelog' >&2", "exit 2"
    ),
)
def stop_loop(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A stop hook blocks every time.

    Claude is sent back to work again and again, until Claude Code overrides the hook.
    """
    script = hook.script
    is_stop = hook.handlers and hook.all_have("input_fields", "stop_hook_active")
    if not is_stop or hook.sets("once") or hook.sets("async") or script.loads_code or script.has_branches:
        return
    blocks = [exit.at for exit in script.exits if exit.status == 2]
    blocks += [w.at for w, printed in hook.objects if printed.get("decision") == "block"]
    if blocks and not script.takes_input:
        message = "this blocks every stop, so Claude goes on until Claude Code overrides the hook"
        help = "exit 0 when the input's `stop_hook_active` is true"
        yield hook.problem(blocks[0], "exit 2", message, help, "script-stop-loop")
