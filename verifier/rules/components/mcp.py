"""MCP servers, in `.mcp.json`, in plugins and in subagents."""

import json
from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Edit, Span
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.manifests import MCP_FILE, with_schema
from verifier.rules.components.part import Part, span_of, strings_in
from verifier.rules.components.spelling import meant_field
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, shortened

_URL = "https://tickets.example.com/mcp"
_EXPANDED = ("command", "args", "env", "url", "headers")
_REFERENCE = pattern(r"\$\{([^{}]{1,200})\}|\$([A-Z][A-Z0-9]*_[A-Z0-9_]+|HOME|PWD|TOKEN)\b")
_EDITOR_VARIABLE = pattern(r"(?:env|input|localEnv):(?!-)(.+)|workspaceFolder\w*|userHome")
_SHELLS = pattern(r"(?:^|/)(?:(?:ba|z|da|fi)?sh|cmd|pwsh|powershell|wsl|ssh|docker)(?:\.exe)?$")
_COMMAND_LINE = pattern(r"[\w.-]+ +\S")
_BUILT = pattern(r"(?:^|/)(?:node_modules|dist|build|target|bin|\.?venv)/")


def mcp_files(document: Document) -> list[Part]:
    return with_schema(document, MCP_FILE)


def servers(document: Document) -> list[Part]:
    return with_schema(document, "mcp")


@rule(
    "mcp-servers-key",
    "error",
    on=mcp_files,
    bad=examples.json_file(".mcp.json", {"servers": {"tickets": {"type": "http", "url": _URL}}}),
    good=examples.server(type="http", url=_URL),
)
def wrong_wrapper(part: Part, facts: Facts) -> Iterator[Problem]:
    """The servers of an MCP file are not in a map under `mcpServers`, so none of them loads.

    `servers` is what VS Code calls it. Only a plugin's file may leave the wrapper out.
    """
    members, wrapper = part.node.members, part.node.get("mcpServers")
    if wrapper and wrapper.items:
        message = "`mcpServers` is a list and must be a map, so no server loads"
        yield part.problem(wrapper.name_span, message, "key each server by its name", "mcp.wrapper")
    for name, node in members.items() if not wrapper else ():
        if any(map(_is_server, node.members.values())) and not _is_server(node):
            message = f"Claude Code reads `mcpServers` and not `{shortened(name)}`, so no server loads"
            fix = part.rewrite(node.name_span, "mcpServers", wakes_command=True)
            yield part.problem(node.name_span, message, "write `mcpServers`", "mcp.wrapper", fix=fix)
            return
        if _is_server(node) and part.role.scope != "plugin":
            message = "this server is not under `mcpServers`, so it does not load"
            yield part.problem(
                node.name_span, message, 'wrap the servers in `"mcpServers": {...}`', "mcp.wrapper"
            )
            return


def _is_server(node: Node) -> bool:
    return node.string_at("command") is not None or node.string_at("url") is not None


@rule(
    "mcp-server-incomplete",
    "error",
    on=servers,
    bad=examples.server(url=_URL),
    good=examples.server(type="http", url=_URL),
)
def incomplete_server(part: Part, facts: Facts) -> Iterator[Problem]:
    """A server lacks what its transport needs, so Claude Code skips it.

    Without `type` an entry is a local server, which needs a `command`. Every other type needs a `url`.
    """
    members, kind = part.node.members, part.node.string_at("type")
    given = {*members, *(meant_field(part, name, node, facts) for name, node in members.items())}
    if not facts.names("mcp.transports") or (
        "type" in members and kind not in facts.names("mcp.field.type.values")
    ):
        return
    needed = "command" if kind in (None, "stdio") else "url"
    if needed in given or ("type" in given and not kind):
        return
    if not kind and (url := members.get("url")):
        meant = _transport_of(url.string or "")
        message = (
            "this server has a `url` and no `type`, so Claude Code takes it for a local one and skips it"
        )
        yield part.problem(
            url.name_span,
            message,
            f'add `"type": "{meant}"`',
            "mcp.url_needs_type",
            fix=_typed(part, url, meant),
        )
    elif part.standing != "example" or given & {"url", "command"}:
        message = f"a server of type `{kind or 'stdio'}` needs a `{needed}`, so Claude Code skips this one"
        at = members.get("type") or part.node.name_span
        yield part.problem(at, message, f"add `{needed}`, or correct `type`", "mcp.transports")


def _transport_of(url: str) -> str:
    return "ws" if url.startswith(("ws:", "wss:")) else "sse" if url.rstrip("/").endswith("/sse") else "http"


def _typed(part: Part, url: Node, transport: str) -> Fix | None:
    """Adds `type` before `url`: on a line of its own, where `url` has one."""
    text, start = part.document.text, url.name_span.start
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    gap = f"\n{indent}" if indent.isspace() else " "
    edit = Edit(start, start, f'"type": {json.dumps(transport)},{gap}')
    return Fix([edit], wakes_command="headersHelper" in part.node.members) if text[start] == '"' else None


@rule(
    "mcp-name-reserved",
    "error",
    on=servers,
    bad=examples.server("workspace", command="files"),
    good=examples.server("files", command="files"),
)
def reserved_name(part: Part, facts: Facts) -> Iterator[Problem]:
    """A server has the name of one that is built in, so Claude Code skips it."""
    # A plugin's servers carry the plugin's name.
    if part.name in facts.names("mcp.reserved_names") and part.role.scope != "plugin":
        message = f"`{part.name}` is reserved for a built-in server, so Claude Code skips this one"
        yield part.problem(part.node.name_span, message, "choose another name", "mcp.reserved_names")


@rule(
    "mcp-timeout-ignored",
    "error",
    on=servers,
    bad=examples.server(command="tickets", timeout=120),
    good=examples.server(command="tickets", timeout=120000),
)
def timeout_in_seconds(part: Part, facts: Facts) -> Iterator[Problem]:
    """A server's `timeout` is in milliseconds, and one that is meant as seconds is ignored."""
    node, fact = part.node.get("timeout"), "mcp.field.timeout.minimum"
    if node and node.type_name == "number" and 0 < node.value < facts.value(fact, 0):
        meant = str(round(node.value * 1000))
        message = f"`timeout` is in milliseconds, and Claude Code ignores a value below {facts.value(fact)}"
        yield part.problem(
            node, message, f"write `{meant}` for {node.value} seconds", fact, fix=part.rewrite(node, meant)
        )


@rule(
    "mcp-transport-deprecated",
    "note",
    on=servers,
    bad=examples.server(type="sse", url=_URL),
    good=examples.server(type="http", url=_URL),
)
def deprecated_transport(part: Part, facts: Facts) -> Iterator[Problem]:
    """A server uses a transport that still works, and is deprecated."""
    node = part.node.get("type")
    if node and node.string and facts.value(fact := f"mcp.transport.{node.string}.status") == "deprecated":
        message = f"the `{node.string}` transport is deprecated"
        yield Problem(node, message, "use `http` if the server offers it", fact)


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
    members = part.node.members
    if (
        (command := members.get("command"))
        and _COMMAND_LINE.match(command.string or "")
        and not part.is_placeholder(command)
    ):
        message = "`command` is the path of one program, and no program has this whole line as its name"
        yield part.problem(command, message, "move the arguments to `args`", "mcp.command")
    for field, node in _values(part):
        if node.value != node.value.strip() and node.value.strip() and "\n" not in node.value.strip():
            message = (
                f"this value in `{field}` starts or ends with whitespace, which Claude Code does not trim"
            )
            yield part.problem(node, message, "remove the whitespace", "mcp.whitespace")
    for field in ("args", "env", "headers"):
        for node in (value.items or value.members.values()) if (value := members.get(field)) else ():
            if node.string is None and not part.is_placeholder(node) and part.standing != "example":
                message = f"`{field}` takes only strings, so Claude Code refuses this server"
                yield part.problem(node, message, "put the value in quotes", f"mcp.field.{field}.type")
    for name, off in (("disabled", True), ("enabled", False)):
        if (switch := members.get(name)) and switch.value is off and name not in facts.names("mcp.fields"):
            message = f"an MCP server has no field `{name}`, so this one is not switched off"
            advice = "remove the server, or list it in the `disabledMcpjsonServers` setting"
            yield part.problem(switch.name_span, message, advice, "mcp.fields", by_absence=True)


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
