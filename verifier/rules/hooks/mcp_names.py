"""MCP servers that a hook names otherwise than Claude Code does."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.hooks import edits
from verifier.rules.hooks.examples import plugin
from verifier.rules.hooks.subjects import Config, Group, Handler, groups, handlers_of
from verifier.rules.hooks.wording import code
from verifier.rules.mcp_servers import Bundle, bundle_around, misnamed
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

_FULL_TOOL_NAME = pattern(r"mcp__[\w-]{1,100}?__([\w-]{1,100})")


def bundle_of(config: Config) -> Bundle:
    return bundle_around(config.document) if config.is_loaded else Bundle()


@rule(
    "hook-mcp-name",
    "warning",
    on=groups,
    bad=plugin("PreToolUse", "mcp__db__.*"),
    good=plugin("PreToolUse", "mcp__plugin_kiln_db__.*"),
)
def mcp_name(group: Group, facts: Facts) -> Iterator[Problem]:
    """A hook names an MCP server of its own plugin or project in a way that does not match it.

    A plugin's server is scoped: its tools are `mcp__plugin_PLUGIN_SERVER__TOOL`, and an `mcp_tool` handler
    calls it `plugin:PLUGIN:SERVER`, and the tool by its bare name.
    Hyphens and case in a server's name are kept.
    """
    yield from _in_tool_names(group)
    for handler in handlers_of(group):
        if handler.type == "mcp_tool":
            yield from _in_call(handler)


def _in_tool_names(group: Group) -> Iterator[Problem]:
    config = group.config
    for node in filter(None, (group.matcher, *(handler.node.get("if") for handler in handlers_of(group)))):
        text = node.string or ""
        for written, real in misnamed(text, bundle_of(config)) if "mcp__" in text else ():
            if f"{written}__" in text:  # a server's name alone has a finding of its own
                message = f"this server's tools start with `{real}__`, so `{written}__` never matches them"
                mended = text.replace(f"{written}__", f"{real}__")
                fix = edits.waking(config, edits.rewritten(config, node, mended))
                cited = "hook-plugin-mcp" if "plugin_" in real else "hook-mcp-names"
                yield Problem(node, message, f"write {code(mended)}", cited, fix=fix)


def _in_call(handler: Handler) -> Iterator[Problem]:
    config, server, tool = handler.config, handler.node.get("server"), handler.node.get("tool")
    if server and (bundle := bundle_of(config)).plugin and server.value in bundle.servers:
        scoped = f"plugin:{bundle.plugin}:{server.value}"
        message = f"the plugin's server is registered as `{scoped}`, so `{server.value}` does not reach it"
        fix = edits.waking(config, edits.rewritten(config, server, scoped))
        yield Problem(server, message, f"write `{scoped}`", "hook-plugin-server", fix=fix)
    if tool and (full := _FULL_TOOL_NAME.fullmatch(tool.string or "")):
        message = "`tool` is the name that the server itself uses, with no `mcp__` prefix, so the call fails"
        fix = edits.waking(config, edits.rewritten(config, tool, full[1]))
        yield Problem(tool, message, f"write {code(full[1])}", "hook-mcp-tool", fix=fix)
