"""What the real client was seen to do where the docs are silent or say otherwise. It wins over them."""

from typing import Literal

from msgspec import Struct

OLDER, NEWER = VERSIONS = ("2.1.240", "2.1.358")
SEEN = f"seen on Claude Code {OLDER} and {NEWER}"

Fault = Literal[
    "trailing comma", "comment", "bom", "duplicate key",
    "unknown setting", "wrong setting type", "wrong setting value", "number in env",
    "malformed permission rule", "malformed hook", "malformed guard", "unknown event", "event is no array",
    "event outside hooks", "comment key in hooks", "unknown hook field", "dead hook",
]  # fmt: skip


class Loss(Struct, frozen=True):
    """The versions on which one fault cost the whole file."""

    settings: tuple[str, ...] = ()
    plugin_hooks: tuple[str, ...] = ()


LOSSES: dict[Fault, Loss] = {
    "trailing comma": Loss(VERSIONS, VERSIONS),
    "comment": Loss(VERSIONS, VERSIONS),
    "bom": Loss(plugin_hooks=VERSIONS),
    "duplicate key": Loss(),  # the file loads, with only the last member of that name
    "unknown setting": Loss(),  # a `"// comment"` key, or any `$schema`, included
    "wrong setting type": Loss(settings=VERSIONS),
    "wrong setting value": Loss(settings=VERSIONS),  # seen with `permissions.defaultMode`
    "number in env": Loss(),
    "malformed permission rule": Loss(),
    # A group or handler with a wrong shape, type or field value. NEWER drops only that one, but for a guard.
    "malformed hook": Loss((OLDER,), (OLDER,)),
    "malformed guard": Loss(VERSIONS, VERSIONS),
    "unknown event": Loss(plugin_hooks=(OLDER,)),
    "event is no array": Loss(plugin_hooks=(OLDER,)),
    "event outside hooks": Loss((NEWER,), (NEWER,)),  # seen with the guard event
    "comment key in hooks": Loss(plugin_hooks=(OLDER,)),
    "unknown hook field": Loss(),
    "dead hook": Loss(),  # a matcher or an `if` that matches nothing, or a missing script
}
GUARD_EVENT = "PreToolUse"
# Hooks have had no terminal since this release. Only the changelog says so.
HOOKS_DETACHED_IN = "2.1.139"

# The exact-match set, for docs from before they stated one.
EXACT_CHARACTERS = ("letters", "digits", "_", "|")
# In `if`, unlike in a permission rule, each of these covers only its own calls: `Edit(*.ts)` misses a Write.
FILE_TOOLS = ("Edit", "Write", "Read", "NotebookEdit")
# Newer docs say that `Bash(…)` in `if` also covers the commands of this tool.
RUNS_BASH_COMMANDS = "Monitor"
# `if` never matched these with a specifier, whatever it held.
IF_IGNORES_SPECIFIER = ("Agent",)

# The variables that hook processes were given on either version, beyond those that they inherit.
HOOK_VARIABLES = frozenset({
    "AI_AGENT", "CLAUDECODE", "CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_CHILD_SESSION",
    "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_PERSONS_COREDUMP_FILTER",
    "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
    "CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT",
    "COREPACK_ENABLE_AUTO_PIN", "NoDefaultCurrentDirectoryInExePath",
})  # fmt: skip
PLUGIN_HOOK_VARIABLES = frozenset({"CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT"})
# The events that went without one of them, where the docs do not say so.
NOT_GIVEN_TO = {"CLAUDE_EFFORT": frozenset({"SessionStart", "UserPromptSubmit"})}


def hook_fault(event: str | None) -> Fault:
    return "malformed guard" if event == GUARD_EVENT else "malformed hook"


def lost_on(fault: Fault, kind: str) -> tuple[str, ...]:
    """The versions on which `fault` costs a whole file. `kind` is the file's role."""
    loss = LOSSES[fault]
    return {"settings": loss.settings, "plugin-hooks": loss.plugin_hooks}.get(kind, ())


def consequence(fault: Fault, kind: str) -> str:
    """A clause for a message; empty where the rest of the file survives, or nothing was seen."""
    if not (versions := lost_on(fault, kind)):
        return ""
    lost = "the whole settings file, deny rules included" if kind == "settings" else "every hook in the file"
    like = "for several keys " if fault == "wrong setting type" else ""
    return f"Claude Code drops {lost} (seen {like}on {' and '.join(versions)})"


def is_comment_key(name: str) -> bool:
    """People write comments in JSON as members; the client skips them as it does any unknown key."""
    return name.startswith(("//", "#", "_", "$comment")) or name.lower() in ("comment", "comments")
