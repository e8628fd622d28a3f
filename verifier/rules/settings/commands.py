"""The commands that settings name outside hooks: the status line, file suggestions and credential helpers."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, known_entries, project
from verifier.text import pattern

_COMMAND_KEY = pattern(r"(?:\w+Line|fileSuggestion)\.command$|\w+(?:Helper|AuthRefresh|CredentialExport)$")
_PLUGIN_PATH = pattern(r'\$\{?CLAUDE_PLUGIN_ROOT\}?"?/')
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
    settings, command = entry.settings, entry.text or ""
    if not settings.is_loaded or not _COMMAND_KEY.match(entry.key):
        return
    base = settings.document.role.base
    cited = f"settings.{entry.key.removesuffix('.command')}.type"
    if _PLUGIN_PATH.search(command):
        message = f"`CLAUDE_PLUGIN_ROOT` is not set for {entry.subject}, so its script is not found"
        yield Problem(entry.node, message, "write the script's own path", cited)
    elif base is not None and settings.scope in ("project", "local"):
        from verifier.rules.scripts.places import is_missing, started
        from verifier.rules.scripts.reading import read_command

        for _, path in started(command, read_command(command, None), base):
            if is_missing(settings.document.tree, base, path):
                message = f"`{path}` is not in the project, so {entry.subject} fails"
                yield Problem(entry.node, message, "add the script, or correct the path", cited)
