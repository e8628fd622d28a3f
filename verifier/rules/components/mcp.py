"""MCP servers, in `.mcp.json`, in plugins and in subagents: whether each one loads."""

import json
from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Edit
from verifier.rules.components import examples
from verifier.rules.components.manifests import MCP_FILE, holds_servers, is_server, servers, with_schema
from verifier.rules.components.part import Part
from verifier.rules.components.schema import meant_field
from verifier.rules.rule import Problem, rule
from verifier.text import shortened

_URL = "https://tickets.example.com/mcp"


def mcp_files(document: Document) -> list[Part]:
    return with_schema(document, MCP_FILE)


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
        if holds_servers(node):
            message = f"Claude Code reads `mcpServers` and not `{shortened(name)}`, so no server loads"
            fix = part.rewrite(node.name_span, "mcpServers", wakes_command=True)
            yield part.problem(node.name_span, message, "write `mcpServers`", "mcp.wrapper", fix=fix)
            return
        if is_server(node) and part.role.scope != "plugin":
            message = "this server is not under `mcpServers`, so it does not load"
            yield part.problem(
                node.name_span, message, 'wrap the servers in `"mcpServers": {...}`', "mcp.wrapper"
            )
            return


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
