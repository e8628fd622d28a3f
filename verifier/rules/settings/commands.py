"""The commands that settings name outside hooks: the status line, file suggestions and credential helpers."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.tree import joined
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, known_entries, project
from verifier.text import pattern

_COMMAND_KEY = pattern(r"(?:\w+Line|fileSuggestion)\.command$|\w+(?:Helper|AuthRefresh|CredentialExport)$")
# Only a command that opens by running the script: after a `cd` or a test, its place is anyone's guess.
_PROJECT_SCRIPT = pattern(
    r"(?:(?:bash|sh|zsh|node|python3?|bun|ruby) )?(?:\$\{?CLAUDE_PROJECT_DIR\}?/|\./|(?=\.claude/))"
    r"(?P<path>[\w./-]{1,200})(?: [\w -]{0,200})?$"
)
_BUILT = ("node_modules/", "dist/", "build/", "target/", "bin/", ".venv/", "vendor/")
_STATUS_LINE = project(statusLine={"type": "command", "command": "bash .claude/status.sh"})


@rule(
    "setting-script-missing",
    "warning",
    on=known_entries,
    bad=_STATUS_LINE,
    good=_STATUS_LINE | {".claude/status.sh": "git branch --show-current\n"},
)
def script_missing(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A status line or a helper runs a script that is not there.

    The command fails each time, and a status line just stays empty. `CLAUDE_PLUGIN_ROOT` is set only for a
    plugin's own commands, so a path built on it leads nowhere from a settings file.
    """
    settings, command = entry.settings, (entry.text or "").replace('"', "")
    if not settings.is_loaded or not _COMMAND_KEY.match(entry.key):
        return
    base, script = settings.document.role.base, _PROJECT_SCRIPT.match(command)
    cited = f"settings.{entry.key.removesuffix('.command')}.type"
    if "${CLAUDE_PLUGIN_ROOT}/" in command or "$CLAUDE_PLUGIN_ROOT/" in command:
        message = f"`CLAUDE_PLUGIN_ROOT` is not set for {entry.subject}, so its script is not found"
        yield Problem(entry.node, message, "write the script's own path", cited)
    elif script and base is not None and settings.scope in ("project", "local"):
        path = script["path"]
        is_own = ".." not in path and not any(folder in path for folder in _BUILT)
        if is_own and not settings.document.tree.exists(joined(base, path)):
            message = f"`{path}` is not in the project, so {entry.subject} fails"
            yield Problem(entry.node, message, "add the script, or correct the path", cited)
