"""Placeholders and shell syntax in a kind of hook that does not expand them."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.rules.hooks.examples import command, plugin, project
from verifier.rules.hooks.subjects import Handler, handlers
from verifier.rules.hooks.wording import code
from verifier.rules.rule import Problem, rule
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed, pattern

_USER_CONFIG = pattern(r"\$\{user_config\.(\w+)\}")
_PLUGIN_PATH = pattern(r"\$(?:\{CLAUDE_PLUGIN_(?:ROOT|DATA)\}|CLAUDE_PLUGIN_(?:ROOT|DATA)\b)")
_PLUGIN_PATH_HANDLED = pattern(r"CLAUDE_PLUGIN_(?:ROOT|DATA)(?:=|:?[-=?+])|-[nzd] \W{1,3}CLAUDE_PLUGIN_")
_ARGUMENTS = pattern(r"\$ARGUMENTS\b|\$\{ARGUMENTS\}")
_VARIABLE = pattern(r"\$\{[A-Z]\w*\}|\$[A-Z]\w+")
_EVENT_VARIABLE = pattern(
    r"\$\{?(?:CLAUDE_)?(?:TOOL_(?:NAME|INPUT|OUTPUT|RESULT|RESPONSE)|USER_PROMPT)\w*\}?"
)
_INPUT_PATH = pattern(r"(?:\$\{|\{\{ ?)(tool[_.]\w+\.[\w.]+|(?<=\{\{)file_path) ?\}\}?")
_MCP_INPUT_PATH = pattern(r"\$\{(\w+)(?:\.[\w.]*)?\}")
_BARE_PATH = pattern(r"\$(CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|PLUGIN_DATA))\b")
_NEEDS_SHELL = pattern(r"""^"?(?:~/|\$\{?HOME\b)|^(?:&&|\|\||\||>>?|2>&1|2?>/dev/null)$|^"\$\{CLAUDE_\w+\}""")
_INLINE_SCRIPT_FLAG = pattern(r"(?i)-[a-z]{0,2}[ce]|/c|-command|--eval")


def _is_exec_form(handler: Handler) -> bool:
    arguments = handler.node.get("args")
    return handler.type == "command" and arguments is not None and arguments.type_name == "array"


def _words(handler: Handler) -> list[Node]:
    return handler.words if handler.type == "command" else []


def _is_outside_plugin(handler: Handler) -> bool:
    config = handler.config
    is_projects = config.document.role.scope in ("project", "local", "user", "managed")
    return config.is_loaded and is_projects


@rule(
    "hook-user-config",
    "error",
    on=handlers,
    bad=plugin("Stop", None, command(command="notify ${user_config.channel}")),
    good=plugin("Stop", None, command(command='notify "$CLAUDE_PLUGIN_OPTION_CHANNEL"')),
)
def user_config(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """`${user_config.KEY}` stands in a shell command, or outside a plugin.

    Plugin options are substituted only in exec form, where no shell reads the value. A shell-form hook
    that names one fails instead of running.
    """
    for node in _words(handler):
        if not (found := _USER_CONFIG.search(node.value)):
            continue
        if _is_outside_plugin(handler):
            message = f"`{found[0]}` is filled in only in a plugin's hooks, so it has no value here"
            yield Problem(node, message, "read an environment variable instead", "hook-user-config")
        elif not _is_exec_form(handler) and "args" in facts.names("hooks.handler.command.fields"):
            message = f"a shell-form hook may not use `{found[0]}`, so it fails instead of running"
            help = f"read `$CLAUDE_PLUGIN_OPTION_{found[1].upper()}`, or move the arguments into `args`"
            yield Problem(node, message, help, "hook-user-config")


@rule(
    "hook-plugin-path-outside-plugin",
    "warning",
    on=handlers,
    bad=project("Stop", None, command(command='make -C "${CLAUDE_PLUGIN_ROOT}" lint')),
    good=project("Stop", None, command(command='make -C "${CLAUDE_PROJECT_DIR}" lint')),
)
def plugin_path_outside_plugin(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A hook that no plugin ships uses a plugin's path placeholder.

    `${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}` have a value only in a plugin's own hooks.
    """
    config = handler.config
    is_set_by_user = config.owner is not None and config.owner.get("env", "CLAUDE_PLUGIN_ROOT") is not None
    for node in _words(handler) if _is_outside_plugin(handler) and not is_set_by_user else ():
        if (found := _PLUGIN_PATH.search(node.value)) and not _PLUGIN_PATH_HANDLED.search(node.value):
            message = f"`{found[0]}` has a value only in a plugin's hooks, so this path is wrong"
            yield Problem(node, message, "start from `${CLAUDE_PROJECT_DIR}`", "hook-plugin-root")


@rule(
    "hook-placeholder",
    "warning",
    on=handlers,
    bad=project("PostToolUse", "Edit", command(command="ruff format ${tool_input.file_path}")),
    good=project("PostToolUse", "Edit", command(command="jq -r .tool_input.file_path | xargs ruff format")),
)
def placeholder(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler uses a placeholder that belongs to another type of handler.

    `$ARGUMENTS` is for prompts, and `${tool_input.…}` for an MCP tool's `input`. A command reads the
    event from its standard input, and an HTTP hook receives it as the body.
    """
    ways = {
        "command": "read the event's JSON from stdin, with `jq` for example",
        "prompt": "write `$ARGUMENTS`",
    }
    for name in ("command", "args", "prompt", "url"):
        field = (
            handler.node.get(name) if name in facts.names(f"hooks.handler.{handler.type}.fields") else None
        )
        help = ways.get(name.replace("args", "command"), "read the event's JSON from the request's body")
        for node in (node for node in field.walk() if node.string) if field else ():
            # In JavaScript, `${tool_input.x}` between backticks is the script's own template.
            if (found := _INPUT_PATH.search(node.value)) and "`" not in node.value[: found.start()]:
                message = (
                    f"only an `mcp_tool` handler's `input` fills in fields, so {code(found[0])} gets no value"
                )
                yield Problem(node, message, help, "hook-input-substitution")
            elif (
                name != "prompt"
                and (found := _ARGUMENTS.search(node.value))
                and "ARGUMENTS=" not in node.value
            ):
                message = f"`{found[0]}` is filled in only in a prompt, so here it does not hold the event"
                yield Problem(node, message, help, "hook-arguments")
            elif name == "prompt" and (found := _EVENT_VARIABLE.search(node.value)):
                message = (
                    f"a prompt fills in only `$ARGUMENTS`, so the model gets {code(found[0])} as written"
                )
                yield Problem(node, message, help, "hook-arguments")
            elif name == "url" and not handler.config.is_example and (found := _VARIABLE.search(node.value)):
                message = (
                    f"variables are filled in only in `headers`, so the URL keeps `{found[0]}` as written"
                )
                yield Problem(node, message, "write the value, or send it in a header", "hook-header-values")


@rule(
    "hook-input-path",
    "warning",
    on=handlers,
    bad=project(
        "PostToolUse",
        "Edit",
        {"type": "mcp_tool", "server": "ci", "tool": "scan", "input": {"path": "${file_path}"}},
    ),
    good=project(
        "PostToolUse",
        "Edit",
        {"type": "mcp_tool", "server": "ci", "tool": "scan", "input": {"path": "${tool_input.file_path}"}},
    ),
)
def input_path(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """An MCP tool's `input` names a field that the event does not send.

    `${path}` is looked up in the event's JSON, from its top level.
    """
    key = f"hooks.event.{handler.event}.input_fields"
    arguments = handler.node.get("input")
    if handler.type != "mcp_tool" or not arguments or facts.get(key) is None:
        return
    sent = facts.names(key) | facts.names("hooks.input.common")
    for node in arguments.walk():
        for name in _MCP_INPUT_PATH.findall(node.string or ""):
            if name not in sent and name != "user_config" and not name.startswith("CLAUDE_"):
                meant = closest(name, sent)
                help = did_you_mean(meant, f"start from {listed(sorted(facts.names(key) or sent), 'or')}")
                message = (
                    f"`{handler.event}` sends no {code(name)} field, so the tool does not get that value"
                )
                yield Problem(node, message, help, key, by_absence=True)


@rule(
    "hook-exec-form",
    "error",
    on=handlers,
    bad=project("Stop", None, command(command="make lint", args=["--quiet"])),
    good=project("Stop", None, command(command="make", args=["lint", "--quiet"])),
)
def exec_form(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A handler with `args` is written as if a shell ran it.

    With `args` there is no shell: `command` is the program alone, and each argument is passed as it
    stands. Only `${…}` path placeholders are filled in, and `shell` is ignored.
    """
    if not _is_exec_form(handler) or "args" not in facts.names("hooks.handler.command.fields"):
        return
    program = handler.node.string_at("command") or ""
    first, *rest = program.split() or [""]
    if rest and "/" not in first and "\\" not in first:
        message = (
            f"with `args`, `command` is the program alone, and there is no program called {code(program)}"
        )
        help = f"write {code(first)}, and move the rest into `args`"
        yield Problem(handler.node.members["command"], message, help, "hook-exec-program")
        return
    for node in _words(handler):
        if _INLINE_SCRIPT_FLAG.fullmatch(node.value):
            break  # what follows is for another interpreter
        if bare := _BARE_PATH.search(node.value):
            message = f"with `args` there is no shell, so `{bare[0]}` is passed on as it is written"
            yield Problem(node, message, f"write `${{{bare[1]}}}`", "hook-exec-form", severity="warning")
        elif _NEEDS_SHELL.search(node.value):
            message = f"with `args` there is no shell, so {code(node.value)} is passed on as it is written"
            help = "write the plain value, or leave out `args` and write one shell command"
            yield Problem(node, message, help, "hook-exec-form", severity="warning")
    if shell := handler.node.get("shell"):
        message = "`shell` is ignored when `args` is set"
        yield Problem(
            shell.name_span, message, "remove one of them", "hook-shell-ignored", severity="warning"
        )


@rule(
    "hook-powershell-variable",
    "error",
    on=handlers,
    bad=project("Stop", None, command(command='Get-ChildItem "$CLAUDE_PROJECT_DIR"', shell="powershell")),
    good=project(
        "Stop", None, command(command='Get-ChildItem "$env:CLAUDE_PROJECT_DIR"', shell="powershell")
    ),
)
def powershell_variable(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A PowerShell hook spells an environment variable as a POSIX shell would.

    PowerShell reads `$CLAUDE_PROJECT_DIR` as a local variable that was never set, so the path loses its
    root.
    """
    is_powershell = handler.node.string_at("shell") == "powershell" and not _is_exec_form(handler)
    for node in _words(handler) if is_powershell else ():
        if (bare := _BARE_PATH.search(node.value)) and f"{bare[0]}=" not in node.value.replace(" ", ""):
            message = f"PowerShell reads `{bare[0]}` as an unset local variable, so it is empty"
            yield Problem(node, message, f"write `$env:{bare[1]}`", "hook-powershell")
