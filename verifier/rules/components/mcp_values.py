"""The strings in an MCP server's config: variables, commands and paths."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.nodes import Node
from verifier.repo.source import Edit, Span
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.manifests import servers
from verifier.rules.components.part import Part, span_of, strings_in
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, shortened

_EXPANDED = ("command", "args", "env", "url", "headers")
_REFERENCE = pattern(r"\$\{([^{}]{1,200})\}|\$([A-Z][A-Z0-9]*_[A-Z0-9_]+|HOME|PWD|TOKEN)\b")
_EDITOR_VARIABLE = pattern(r"(?:env|input|localEnv):(?!-)(.+)|workspaceFolder\w*|userHome")
_SHELLS = pattern(r"(?:^|/)(?:(?:ba|z|da|fi)?sh|cmd|pwsh|powershell|wsl|ssh|docker)(?:\.exe)?$")
_COMMAND_LINE = pattern(r"[\w.-]+ +\S")
_SUBSTITUTION = pattern(r"(?:^| )\$\([a-z][^()]{0,300}\)$")
_HOST_ALONE = pattern(r"(?:localhost|[\w-]+\.[\w.-]+)(?::\d+)?(?:/.*)?")
_BUILT = pattern(r"(?:^|/)(?:node_modules|dist|build|target|bin|\.?venv)/")

Fault = tuple[Span | Node, str, str, str]
"""The place, the message, the advice and the evidence."""


def _values(part: Part) -> Iterator[tuple[str, Node]]:
    """The strings in which Claude Code expands variables, each with its field."""
    for field in _EXPANDED:
        if value := part.node.get(field):
            yield from ((field, node) for node in value.walk() if node.string)


@rule(
    "mcp-variable-unexpanded",
    "warning",
    on=servers,
    bad=examples.server(command="tickets", env={"TOKEN": "$TICKETS_TOKEN"}),
    good=examples.server(command="tickets", env={"TOKEN": "${TICKETS_TOKEN}"}),
)
def unexpanded_variable(part: Part, facts: Facts) -> Iterator[Problem]:
    """A server's config refers to a variable that Claude Code leaves as text.

    It expands `${NAME}` and `${NAME:-default}` from its own environment, and no other form. That
    environment has no `CLAUDE_PROJECT_DIR`, and only a plugin gets `CLAUDE_PLUGIN_ROOT`.
    """
    has_shell = _SHELLS.search(part.node.string_at("command") or "")
    for field, node in _values(part):
        for found in _REFERENCE.finditer(node.value) if field != "args" or not has_shell else ():
            if fault := _unexpanded(part, found[1], found[2]):
                reason, meant, fact = fault
                at = span_of(found[0], node, part.document, found.start())
                is_mechanical = meant.startswith("$") and at.end - at.start == len(found[0])
                fix = (
                    Fix([Edit(at.start, at.end, meant)], field in ("command", "args"))
                    if is_mechanical
                    else None
                )
                message = f"{reason}, so the server gets `{shortened(found[0])}` as text"
                yield part.problem(
                    at, message, f"write `{meant}`" if meant[0] == "$" else meant, fact, fix=fix
                )


def _unexpanded(part: Part, braced: str | None, bare: str | None) -> tuple[str, str, str] | None:
    """Why a reference stays as written, what to write instead, and the evidence."""
    if not braced:
        return "Claude Code expands a variable only in braces", f"${{{bare}}}", "mcp.expansion"
    if editors := _EDITOR_VARIABLE.fullmatch(braced):
        meant = (
            f"${{{editors[1]}}}"
            if braced.startswith("env:")
            else "use `${NAME}` with a variable of the environment"
        )
        return "this form of variable is an editor's and not Claude Code's", meant, "mcp.expansion"
    if part.is_loaded and part.role.scope != "plugin" and braced == "CLAUDE_PROJECT_DIR":
        return (
            "only the server's own environment has this variable",
            "${CLAUDE_PROJECT_DIR:-.}",
            "mcp.project_dir",
        )
    if (
        part.is_loaded
        and part.role.scope != "plugin"
        and braced in ("CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA")
    ):
        return "this server is not a plugin's", "name the file from the project's root", "mcp.expansion"
    return None


@rule(
    "mcp-value-ineffective",
    "warning",
    on=servers,
    bad=examples.server(command="npx -y tickets"),
    good=examples.server(command="npx", args=["-y", "tickets"]),
)
def ineffective_value(part: Part, facts: Facts) -> Iterator[Problem]:
    """A value in a server's config does not do what it seems to.

    `command` is one program and no shell reads it. Stray whitespace is sent as written. Other
    clients' `disabled` does not stop a server.
    """
    faults = (*_unreachable(part), *_ineffective_strings(part), *_ineffective_oauth(part))
    for fault in (*faults, *_ineffective_fields(part, facts)):
        yield part.problem(*fault, by_absence=fault[3] == "mcp.fields")


def _unreachable(part: Part) -> Iterator[Fault]:
    command = part.node.get("command")
    if command and _COMMAND_LINE.match(command.string or "") and not part.is_placeholder(command):
        message = "`command` is the path of one program, and no program has this whole line as its name"
        yield command, message, "move the arguments to `args`", "mcp.command"
    elif command and (command.string or "").startswith("~/"):
        message = "no shell reads `command`, so `~` is not expanded and the server does not start"
        yield command, message, "write `${HOME}/`", "mcp.expansion"
    url = part.node.get("url")
    if url and _HOST_ALONE.fullmatch(url.string or "") and not part.is_placeholder(url):
        message = "this address has no scheme, so Claude Code cannot connect"
        yield url, message, "start it with `https://` or `http://`", "mcp.field.url.type"


def _ineffective_strings(part: Part) -> Iterator[Fault]:
    for field, node in _values(part):
        if field in ("env", "headers") and _SUBSTITUTION.search(node.value):
            message = f"no shell reads `{field}`, so the server gets this command as text and not its output"
            advice = "use `headersHelper`" if field == "headers" else "export the value, and write `${NAME}`"
            yield node, message, advice, "mcp.expansion"
        if node.value != (trimmed := node.value.strip()) and trimmed and "\n" not in trimmed:
            message = f"this value in `{field}` starts or ends with whitespace, which Claude Code keeps"
            yield node, message, "remove the whitespace", "mcp.whitespace"
    for field, shape in (("args", "array"), ("env", "object"), ("headers", "object")):
        value = part.node.get(field)
        if value and value.type_name == shape and part.standing != "example":
            for node in value.items or value.members.values():
                if node.string is None:
                    message = f"`{field}` takes only strings, so Claude Code refuses this server"
                    yield node, message, "put the value in quotes", f"mcp.field.{field}.type"


def _ineffective_fields(part: Part, facts: Facts) -> Iterator[Fault]:
    members, kind = part.node.members, part.node.string_at("type")
    known = facts.names("mcp.fields")
    for name in ("autoApprove", "alwaysAllow") if known and part.is_loaded else ():
        if (tools := members.get(name)) and tools.items and name not in known:
            message = f"an MCP server has no field `{name}`, so these tools still ask for permission"
            yield tools.name_span, message, "list them under `permissions.allow`", "mcp.fields"
    for name, off in (("disabled", True), ("enabled", False)):
        if (switch := members.get(name)) and switch.value is off and known and name not in known:
            message = f"an MCP server has no field `{name}`, so this one is not switched off"
            advice = "remove the server, or list it in the `disabledMcpjsonServers` setting"
            yield switch.name_span, message, advice, "mcp.fields"
    is_local = "command" in members and kind in (None, "stdio")
    is_remote = "url" in members and kind not in (None, "stdio") and "headersHelper" not in members
    if is_remote and (env := members.get("env")) and env.members:
        message = "`env` is for a process that Claude Code starts, so a remote server never sees it"
        yield env.name_span, message, "send the values in `headers`", "mcp.env"
    if is_local and (headers := members.get("headers")) and headers.members:
        message = "`headers` are for a remote server, so a local one never sees them"
        yield headers.name_span, message, "pass the values in `env`", "mcp.headers"


def _ineffective_oauth(part: Part) -> Iterator[Fault]:
    scopes, metadata = (part.node.get("oauth", name) for name in ("scopes", "authServerMetadataUrl"))
    if scopes and scopes.items:
        message = "`scopes` is one string and not a list, so Claude Code refuses this server"
        yield scopes.name_span, message, "join the scopes with spaces", "mcp.oauth_scopes"
    if metadata and (metadata.string or "").startswith("http://"):
        message = "this address must use `https://`, so Claude Code refuses this server"
        yield metadata, message, "write an `https://` address", "mcp.oauth_metadata"
    if part.node.string_at("type") == "ws" and (oauth := part.node.get("oauth")):
        message = "a WebSocket server cannot use OAuth, so this has no effect"
        yield oauth.name_span, message, "send a token in `headers`", "mcp.ws_authentication"


@rule(
    "mcp-plugin-path",
    "warning",
    on=servers,
    bad=examples.plugin("tools/", mcpServers={"tickets": {"command": "node", "args": ["./server.js"]}})
    | {"tools/server.js": ""},
    good=examples.plugin(
        "tools/", mcpServers={"tickets": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/server.js"]}}
    )
    | {"tools/server.js": ""},
)
def plugin_path(part: Part, facts: Facts) -> Iterator[Problem]:
    """A plugin's server names a file of the plugin in a way that will not find it.

    A server starts in the user's project, so the plugin's files need `${CLAUDE_PLUGIN_ROOT}`.
    """
    if part.plugin is None or "cwd" in part.node.members:
        return
    tree, root = part.document.tree, "${CLAUDE_PLUGIN_ROOT}/"
    words = [*strings_in(part.node.get("command")), *strings_in(part.node.get("args"))]
    is_anchored = any("CLAUDE_PLUGIN_ROOT" in node.value for node in words)
    for node in words:
        relative = node.value.removeprefix(root)
        path = joined(part.plugin, relative)
        if (
            any(mark in relative for mark in " $*")
            or "." not in relative.rpartition("/")[2][1:]
            or path.startswith(("/", ".."))
        ):
            continue
        if relative != node.value and not tree.exists(path) and not _BUILT.search(relative):
            message = f"there is no {shortened(path, 120)}, so the server cannot start"
            yield part.problem(
                node, message, "correct the path, which starts at the plugin's root", "mcp.plugin_root"
            )
        elif not is_anchored and tree.exists(path) and not tree.is_dir(path):
            meant = root + joined("", relative)
            message = "the server starts in the user's project, where this file of the plugin is not"
            fix = (
                part.rewrite(Span(node.start, node.end), meant, wakes_command=True)
                if "\\" not in meant and '"' not in meant
                else None
            )
            yield part.problem(node, message, f"write `{shortened(meant, 120)}`", "mcp.plugin_root", fix=fix)
