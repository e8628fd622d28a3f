"""A plugin's name, options and channels."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.plugins import manifests_of, mcp_server_names
from verifier.rules.components import examples
from verifier.rules.components.manifests import with_schema
from verifier.rules.components.part import Part, span_of, strings_in
from verifier.rules.components.schema import Field
from verifier.rules.rule import Problem, rule
from verifier.text import closest, pattern, shortened

_OPTION = pattern(r"\$\{user_config\.(\w+)\}")
_IDENTIFIER = pattern(r"[A-Za-z_]\w*")
_LOOKS_OFFICIAL = pattern(r"^official-(?:claude|anthropic)|^(?:claude|anthropic)-(?:official|plugins\b)")
_NOT_IN_NAMES = pattern(r"[ @:/]")
_TOKEN = {"token": {"type": "string", "title": "Token", "description": "An API token"}}


def named_parts(document: Document) -> list[Part]:
    return with_schema(document, "plugins", "marketplace", "marketplace.entry", "plugins.option")


@rule(
    "plugin-name-invalid",
    "error",
    on=named_parts,
    bad=examples.plugin(name="Release Tools"),
    good=examples.plugin(name="release-tools", displayName="Release Tools"),
)
def invalid_name(part: Part, facts: Facts) -> Iterator[Problem]:
    """The name of a plugin, a marketplace or an option is not one that Claude Code accepts.

    Names have no spaces, option keys are identifiers, and Anthropic's own marketplace names are reserved.
    """
    node = part.node.get("name")
    if part.schema == "plugins.option":
        if not _IDENTIFIER.fullmatch(part.name):
            message = f"`{shortened(part.name)}` is not an identifier, so the plugin fails to load"
            advice = "use letters, digits and `_`"
            yield part.problem(part.node.name_span, message, advice, "plugins.option_keys")
    elif node and node.string and not part.is_placeholder(node):
        if found := _NOT_IN_NAMES.search(node.string):
            is_space = found[0].isspace()
            held = "spaces" if is_space else f"`{found[0]}`"
            message = f"the name of a {part.noun.split()[0]} cannot hold {held}, so Claude Code refuses it"
            advice = f"write `{shortened('-'.join(_NOT_IN_NAMES.sub(' ', node.string.lower()).split()))}`"
            yield part.problem(node, message, advice, Field(part, "name", node).key("type"), is_sure=is_space)
        elif part.schema == "marketplace":
            yield from _taken_name(part, node, facts)


def _taken_name(part: Part, node: Node, facts: Facts) -> Iterator[Problem]:
    reserved, owner = facts.names(fact := "marketplace.reserved_names"), part.node.get("owner")
    is_anthropics = owner and "anthropic" in str(owner.plain()).lower()
    is_listed = node.value in reserved
    if reserved and not is_anthropics and (is_listed or _LOOKS_OFFICIAL.search(node.value.lower())):
        fault = "is reserved" if is_listed else "passes for one of Anthropic's names"
        message = f"`{shortened(node.value)}` {fault}, so Claude Code refuses this marketplace"
        cited = fact if is_listed else "marketplace.impersonation"
        yield part.problem(node, message, "choose another name", cited, is_sure=is_listed)


def option_users(document: Document) -> list[Part]:
    return (
        with_schema(document, "mcp", "plugins.lsp", "plugins.monitor")
        if "user_config." in document.text
        else []
    )


@rule(
    "plugin-option-unusable",
    "error",
    on=option_users,
    bad=examples.plugin() | examples.server(command="tickets", env={"TOKEN": "${user_config.token}"}),
    good=examples.plugin(userConfig=_TOKEN)
    | examples.server(command="tickets", env={"TOKEN": "${user_config.token}"}),
)
def unusable_option(part: Part, facts: Facts) -> Iterator[Problem]:
    """`${user_config.KEY}` names no option of the plugin, or stands in a command that a shell runs.

    Claude Code refuses to put a user's value into a monitor's `command` or a server's `headersHelper`.
    """
    declared = _options(part)
    for field, value in part.node.members.items():
        is_shell = field == "headersHelper" or (part.schema, field) == ("plugins.monitor", "command")
        for node in value.walk():
            for found in _OPTION.finditer(node.string or ""):
                at = span_of(found[0], node, part.document)
                if is_shell:
                    message = f"a shell runs `{field}`, so Claude Code rejects an option in it"
                    yield part.problem(
                        at, message, "have the script read the value from a file", "plugins.options_in_shell"
                    )
                elif declared is not None and found[1] not in declared:
                    meant = closest(found[1], declared)
                    message = (
                        f"the plugin has no option `{shortened(found[1])}`, so there is no value to fill in"
                    )
                    advice = f"write `{meant}`" if meant else "declare it under `userConfig`"
                    yield part.problem(at, message, advice, "plugins.field.userConfig.type")


def _options(part: Part) -> set[str] | None:
    """The keys of the plugin's options, those of its channels included; None where that is not known."""
    if part.plugin is None:
        return None
    owners = manifests_of(part.plugin, part.document.tree)
    channels = [c for owner in owners if isinstance(listed := owner.get("channels"), list) for c in listed]
    maps = (owner.get("userConfig") for owner in (*owners, *channels) if isinstance(owner, dict))
    return {key for options in maps if isinstance(options, dict) for key in options} if any(owners) else None


def plugins(document: Document) -> list[Part]:
    return with_schema(document, "plugins")


@rule(
    "plugin-channel-server",
    "error",
    on=plugins,
    bad=examples.plugin(channels=[{"server": "chat"}]) | examples.server(command="tickets"),
    good=examples.plugin(channels=[{"server": "tickets"}]) | examples.server(command="tickets"),
)
def channel_without_server(part: Part, facts: Facts) -> Iterator[Problem]:
    """A channel is not bound to one of the plugin's own MCP servers."""
    channels, tree = part.node.get("channels"), part.document.tree
    if (
        not channels
        or part.plugin is None
        or any(n.value.endswith((".mcpb", ".dxt")) for n in strings_in(part.node.get("mcpServers")))
    ):
        return
    for channel in channels.items:
        server = channel.get("server")
        if channel.members and (not server or server.string not in mcp_server_names(part.plugin, tree)):
            message = (
                "this channel's `server` is none of the plugin's MCP servers, so it delivers no messages"
            )
            advice = "set `server` to a key of the plugin's `mcpServers`"
            yield part.problem(server or channel.name_span, message, advice, "plugins.channel_server")
