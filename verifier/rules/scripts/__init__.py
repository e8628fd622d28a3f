"""Rules on what hook commands and their scripts do. They are read, and never run."""

from verifier.repo.document import Document
from verifier.rules.hooks import may_hold_hooks
from verifier.rules.rule import Gate

SCRIPT_SUFFIXES = frozenset({"sh", "bash", "zsh", "py", "js", "mjs", "cjs", ""})
JOB_SUFFIXES = frozenset({"yml", "yaml", "sh", "bash", ""})
_MARKS = (
    "tool_input",
    "ToolUse",
    "hookSpecificOutput",
    "_hook_active",
    "hook_event_name",
    "terminalSequence",
)


def may_show_script(document: Document) -> bool:
    if not document.is_markdown:
        return document.suffix in SCRIPT_SUFFIXES and _is_marked(document)
    return "hook" in document.lowered and _is_marked(document)


def _is_marked(document: Document) -> bool:
    return "#!" in document.text or any(mark in document.text for mark in _MARKS)


def may_be_job(document: Document) -> bool:
    return document.suffix in JOB_SUFFIXES and "terminalSequence" in document.text


_MODULES = ("variables", "inputs", "outputs", "ignored", "streams", "exits", "terminal", "target")
GATES: list[Gate] = [
    (may_hold_hooks, ("paths", *_MODULES)),
    (may_show_script, _MODULES),
    (may_be_job, ("terminal",)),
]
