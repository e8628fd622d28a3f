"""Environment variables that a hook expects of Claude Code and does not get."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.source import Span
from verifier.rules import observed
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.examples import inline
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import Variable
from verifier.rules.scripts.programs import language_of
from verifier.rules.scripts.subjects import hooks
from verifier.text import closest, listed, pattern

_PREFIX = pattern(r"(?i)^(?:claude_(?:code_)?)?(?:hook_)?")
_PROJECT_FOLDER = pattern(r"CLAUDE_(?:CODE_)?(?:PROJECT|WORKSPACE|WORKING|REPO)(?:_(?:ROOT|PATH|DIR\w*))?")
_PLUGIN_FOLDER = pattern(r"CLAUDE_(?:CODE_)?PLUGINS?_(?:PATH|DIR|HOME)|PLUGIN_ROOT")
_PLUGIN_TESTED = pattern(
    r"(?:-[nzd] |\bif\b[^\n]{0,40}|\.get\(|getenv\()\W{0,3}CLAUDE_PLUGIN_|CLAUDE_PLUGIN_\w+:?[-+]"
)
_LAST_EXPORT = pattern(r"(?:^|\n|&& |; )export (\w+)=[^\n;&|>]*+(?:\s+exit 0)?\s*$")
_TESTS_FLAG = pattern(r"""(?:=| in) ["'(\[]{0,2}--?[a-z]|--?[a-z-]{1,30}\)""")
# The names that people guess for parts of the event, and where each part really is.
_GUESSES = {
    "tool_input.file_path": pattern(
        r"(?:tool_(?:input_)?|(?:edited|changed|modified)_)?file(?:_?(?:path|name))?s?"
    ),
    "tool_input.command": pattern(r"(?:tool_(?:input_)?|bash_)?(?:command|cmd)"),
    "tool_input": pattern(r"tool_(?:input\w*|args|arguments|params|parameters)"),
    "tool_response": pattern(r"tool_(?:output|result|response|exit_code)\w*"),
    "tool_name": pattern(r"tool"),
    "prompt": pattern(r"user_(?:prompt|message|input)"),
    "hook_event_name": pattern(r"event(?:_name|_type)?"),
    "message": pattern(r"notification(?:_message)?"),
    "": pattern(r"input|payload|(?:event_)?data"),
}


def _inherited(hook: Hook) -> Iterator[Variable]:
    """The first use of each variable that has to come from the environment."""
    first: dict[str, Variable] = {}
    for variable in hook.script.variables:
        first.setdefault(variable.name, variable)
    return (first[name] for name in first if name not in hook.script.assigned and name not in hook.provided)


def _is_real(name: str, facts: Facts) -> bool:
    given = facts.names("hooks.env") | observed.HOOK_VARIABLES | observed.PLUGIN_HOOK_VARIABLES
    prefixes = tuple(each[:-1] for each in given if each.endswith("*"))
    return name in given or name.startswith((*prefixes, "BASH_")) or name in facts.names("env.names")


def _field_meant(name: str, hook: Hook) -> str | None:
    """The part of the event that a variable is named after."""
    bare = _PREFIX.sub("", name).lower()
    fields = hook.union("input_fields") | hook.facts.names("hooks.input.common")
    guess = next((field for field, names in _GUESSES.items() if names.fullmatch(bare)), None)
    if bare in fields and (hook.events or not guess):
        # A name such as `URL` or `MODE` may well be the user's own.
        return bare if "_" in name or bare in ("prompt", "message", "cwd") else None
    if _is_claudes(name):
        return "model" if bare == "model" else guess
    return guess if guess is not None and guess.partition(".")[0] in (*fields, "") else None


def _is_claudes(name: str) -> bool:
    return name.startswith(("CLAUDE_", "TOOL_", "HOOK_"))


def _is_deliberate(variable: Variable, field: str, hook: Hook) -> bool:
    """Whether it is a setting of the author's own, or only a second way to the same value."""
    script = hook.script
    if any(".".join(read.path) == field for read in script.reads) or (not field and script.takes_input):
        return variable.has_fallback or not _is_claudes(variable.name) or script.takes_input
    if variable.name.startswith("CLAUDE_"):
        twins = (each.name for each in script.variables if each.name.endswith(f"_{field.upper()}"))
        return variable.has_fallback and any(_is_real(name, hook.facts) for name in twins)
    is_open = script.loads_code or not hook.is_whole
    return is_open or (
        variable.has_fallback and (script.takes_input or not variable.name.startswith("TOOL_"))
    )


@rule(
    "hook-variable-not-set",
    "warning",
    on=hooks,
    bad=inline("PostToolUse", 'ruff format "$CLAUDE_FILE_PATH"', "Edit"),
    good=inline("PostToolUse", 'ruff format "$(jq -r .tool_input.file_path)"', "Edit"),
)
def not_set(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook reads a variable that Claude Code does not set.

    The event arrives as JSON on stdin, never in variables such as `$FILE` or `$TOOL_INPUT`, nor as an
    argument. Variables that the script, its command or the settings' `env` set are left alone.
    """
    candidates = (
        each for each in _inherited(hook) if facts.names("hooks.env") and not _is_real(each.name, facts)
    )
    unset = [(each, help) for each in candidates if (help := _instead(each, hook))]
    # One command is one mistake, however many names it guesses.
    for group in [unset] if hook.is_inline and unset else [[each] for each in unset]:
        (first, help), names = group[0], [f"${each.name}" for each, _ in group]
        if first.name == "1":
            message = "Claude Code passes a hook no arguments, so the first one is missing"
            yield hook.problem(first.at, "$1", message, help, "script-stdin")
        else:
            message = f"Claude Code does not set {listed(names, 'or')}, so the hook gets no value"
            yield hook.problem(first.at, first.name, message, help, "script-stdin", by_absence=True)


def _instead(variable: Variable, hook: Hook) -> str | None:
    """What to write in place of a variable that is meant as Claude Code's."""
    name, whole_event = variable.name, "read the event's JSON from stdin"
    if name == "1":
        is_needed = not (hook.has_arguments or variable.has_fallback or hook.script.takes_input)
        return whole_event if is_needed and not _TESTS_FLAG.search(hook.text) else None
    if (field := _field_meant(name, hook)) is not None:
        if _is_deliberate(variable, field, hook):
            return None
        if field == "model" and field not in hook.union("input_fields"):
            return "save the `model` of a `SessionStart` hook's input, and read that"
        is_shell = language_of(hook.source.path, hook.text) in (None, "shell")
        how = f"`jq -r .{field}`" if is_shell else f"its `{field}` field"
        return f"read it from the JSON on stdin: {how}" if field else whole_event
    if variable.has_fallback or hook.script.loads_code or hook.names_other_agent:
        return None
    if _PROJECT_FOLDER.fullmatch(name) or _PLUGIN_FOLDER.fullmatch(name):
        return f"write `{'CLAUDE_PLUGIN_ROOT' if 'PLUGIN' in name else 'CLAUDE_PROJECT_DIR'}`"
    meant = closest(name, hook.facts.names("hooks.env"), cutoff=0.9) if name.startswith("CLAUDE_") else None
    return f"did you mean `{meant}`?" if meant else None


@rule(
    "hook-variable-not-given",
    "warning",
    on=hooks,
    bad=inline("Stop", "echo 'export STAGE=dev' >> \"$CLAUDE_ENV_FILE\""),
    good=inline("SessionStart", "echo 'export STAGE=dev' >> \"$CLAUDE_ENV_FILE\""),
)
def not_given(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook reads a variable that only other hooks are given.

    `CLAUDE_ENV_FILE` exists for a few events, a plugin's variables only in its own hooks, and the
    `OTEL_*` exporter variables in none.
    """
    scopes = {handler.config.document.role.scope for handler in hook.handlers}
    is_projects = bool(scopes) and scopes <= {"project", "local"} and not hook.is_inline
    for variable in _inherited(hook):
        name, at = variable.name, variable.at
        given = [
            e for e in sorted(facts.names("hooks.events")) if name in facts.names(f"hooks.event.{e}.env")
        ]
        if variable.has_fallback:
            continue
        if given and hook.events and name not in hook.union("env"):
            message = f"`{name}` is not set for {hook.named} hooks"
            help = f"move this to a {listed(given, 'or')} hook"
            yield hook.problem(at, name, message, help, f"hooks.event.{given[0]}.env")
        elif hook.events and observed.NOT_GIVEN_TO.get(name, frozenset()).issuperset(hook.events):
            message = f"`{name}` is not set for {hook.named} hooks ({observed.SEEN})"
            yield hook.problem(at, name, message, "read it in a tool or `Stop` hook", "hooks.env")
        elif name.startswith("CLAUDE_PLUGIN_") and is_projects and not _PLUGIN_TESTED.search(hook.text):
            message = f"`{name}` is set only for a plugin's hooks, and this script is run by a project's"
            yield hook.problem(at, name, message, "start from `CLAUDE_PROJECT_DIR`", "hook-plugin-root")
        elif name == "CLAUDE_SKILL_DIR" and hook.handlers and name not in facts.names("hooks.env"):
            message = f"`{name}` is filled in only in a skill's text and `allowed-tools`, so here it is empty"
            help = "start from `CLAUDE_PROJECT_DIR`, or in a plugin from `CLAUDE_PLUGIN_ROOT`"
            yield hook.problem(at, name, message, help, "script-skill-folder", by_absence=True)
        elif name.startswith("OTEL_EXPORTER_"):
            message = f"Claude Code removes `{name}` from a hook's environment"
            yield hook.problem(at, name, message, "pass the value under another name", "script-no-telemetry")


@rule(
    "hook-export-lost",
    "warning",
    on=hooks,
    bad=inline("SessionStart", "export STAGE=dev"),
    good=inline("SessionStart", "echo 'export STAGE=dev' >> \"$CLAUDE_ENV_FILE\""),
)
def export_lost(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook ends by exporting a variable, which goes with the hook's own process.

    Only what it writes to `CLAUDE_ENV_FILE` reaches Claude's later commands.
    """
    text = hook.handlers[0].node.string_at("command") if hook.is_inline else hook.text
    if text and hook.handlers and "export " in text and "CLAUDE_ENV_FILE" not in text:
        found = _LAST_EXPORT.search(text, max(0, len(text) - 500))
        if found and found[1] in hook.script.assigned and "CLAUDE_ENV_FILE" in hook.union("env"):
            message = f"`{found[1]}` ends with the hook's own process, so Claude's commands never see it"
            help = 'append the `export` line to "$CLAUDE_ENV_FILE"'
            yield hook.problem(Span(*found.span(1)), found[1], message, help, "script-env-file")
