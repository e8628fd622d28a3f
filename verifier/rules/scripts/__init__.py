"""Rules on what hook commands and their scripts do. They are read, and never run."""

from verifier.repo.document import Document
from verifier.rules.hooks import may_hold_hooks
from verifier.rules.rule import Gate
from verifier.text import pattern

SCRIPT_SUFFIXES = frozenset({"sh", "bash", "zsh", "py", "js", "mjs", "cjs", ""})
JOB_SUFFIXES = frozenset({"yml", "yaml", "sh", "bash", ""})
WORTH_PARSING = r"\b(?:echo|printf|jq|exit|tee|tput)\b| -\w?[ce] "
_PLAIN_COMMAND = rf'"(?:(?!{WORTH_PARSING})[\w :@-]|(?<= )\.(?=[ "]))*+"'
_NOT_PLAIN = pattern(rf'"args"|"command"(?!\s*[,}}]|\s*:\s*{_PLAIN_COMMAND})')
_MARKS = (
    "tool_input",
    "ToolUse",
    "hookSpecificOutput",
    "_hook_active",
    "hook_event_name",
    "terminalSequence",
)


def may_run_script(document: Document) -> bool:
    """A command of plain words, such as `npm run lint`, holds nothing for these rules to read."""
    has_hooks = document.derived(may_hold_hooks)
    return has_hooks and (not document.is_json or bool(_NOT_PLAIN.search(document.text)))


def may_show_script(document: Document) -> bool:
    if not document.is_markdown:
        return document.suffix in SCRIPT_SUFFIXES and _is_marked(document)
    return "hook" in document.searchable_lowered and _is_marked(document)


def _is_marked(document: Document) -> bool:
    return "#!" in document.searchable or any(mark in document.searchable for mark in _MARKS)


def may_be_job(document: Document) -> bool:
    return document.suffix in JOB_SUFFIXES and "terminalSequence" in document.searchable


_MODULES = ("variables", "inputs", "outputs", "ignored", "streams", "exits", "terminal", "target")
GATES: list[Gate] = [
    (may_run_script, ("paths", "background", *_MODULES)),
    (may_show_script, _MODULES),
    (may_be_job, ("terminal",)),
]
