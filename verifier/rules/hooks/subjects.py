"""The hook config in a document, level by level: configs, events, matcher groups and handlers."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.exempt import labelled_wrong
from verifier.repo.json_nodes import ELIDED
from verifier.repo.nodes import Node
from verifier.repo.snippets import Snippet
from verifier.repo.yaml_nodes import parse_yaml
from verifier.rules.hooks import recognise
from verifier.rules.observed import is_comment_key
from verifier.text import pattern

Home = Literal["settings", "plugin", "skill", "agent", "unknown"]
Level = Literal["events", "stray events", "group", "handler"]

_HOMES: dict[str, Home] = {
    "settings": "settings",
    "plugin-hooks": "plugin",
    "plugin": "plugin",
    "marketplace": "plugin",
    "skill": "skill",
    "command": "skill",
    "agent": "agent",
}
_MARKS = ('"hooks"', '"matcher"', '"command"', '"prompt"')
_YAML_FENCES = frozenset({"yaml", "yml", "markdown", "md", ""})
_SHOWN_FRONT_MATTER = pattern(r"(?ms)^[ \t]*---[ \t]*\n(.*?)(?:^[ \t]*---|\Z)")
_NAMES_SETTINGS = pattern(r"\.claude/settings(?:\.local)?\.json")


class Config(Struct, frozen=True, eq=False):
    document: Document
    node: Node  # the value of `hooks`, or a fragment of it
    level: Level  # what `node` is; stray events are members of an object that should have them under `hooks`
    home: Home  # for an example, the file that its introduction names
    is_example: bool  # shown to a reader, not loaded by anything
    is_yaml: bool = False
    owner: Node | None = None  # the settings that hold it


class Event(Struct, frozen=True, eq=False):
    config: Config
    name: str
    node: Node


class Group(Struct, frozen=True, eq=False):
    config: Config
    event: str | None  # None for a fragment that is shown without its event
    node: Node

    @property
    def matcher(self) -> Node | None:
        return self.node.get("matcher")

    @property
    def is_flat(self) -> bool:
        """A handler's fields stand on the group itself, which is a mistake."""
        members = self.node.members
        return "hooks" not in members and any(
            name in members for name in ("type", "command", "prompt", "url")
        )


class Handler(Struct, frozen=True, eq=False):
    group: Group
    node: Node  # an object; that of the group too where the group is flat

    @property
    def config(self) -> Config:
        return self.group.config

    @property
    def event(self) -> str | None:
        return self.group.event

    @property
    def matcher(self) -> str | None:
        return self.group.node.string_at("matcher")

    @property
    def type(self) -> str | None:
        return self.node.string_at("type")


def is_elided(node: Node) -> bool:
    return node.string in (ELIDED, "...")


def configs(document: Document) -> list[Config]:
    """Rules share one result through `document.derived`, as they do for the levels below."""
    found = [config for snippet in document.snippets for config in _in_json(document, snippet)]
    return [*found, *_in_yaml(document)] if "hooks:" in document.text else found


def events(document: Document) -> list[Event]:
    known = document.facts.names("hooks.events")
    return [
        Event(config, name, member)
        for config in document.derived(configs)
        for name, member in config.node.members.items()
        if config.level == "events" or (config.level == "stray events" and name in known)
    ]


def groups(document: Document) -> list[Group]:
    under_events = [
        Group(event.config, event.name, node)
        for event in document.derived(events)
        for node in (event.node.items if not is_comment_key(event.name) else ())
        if isinstance(node.value, dict)
    ]
    fragments = (config for config in document.derived(configs) if config.level in ("group", "handler"))
    return under_events + [Group(config, None, config.node) for config in fragments]


def handlers(document: Document) -> list[Handler]:
    return [handler for group in document.derived(groups) for handler in handlers_of(group)]


def handlers_of(group: Group) -> list[Handler]:
    nodes = [group.node] if group.is_flat else (group.node.get("hooks") or group.node).items
    return [Handler(group, node) for node in nodes if isinstance(node.value, dict)]


def _in_json(document: Document, snippet: Snippet) -> Iterator[Config]:
    if not any(mark in snippet.text for mark in _MARKS) or not _mentions_hooks(document, snippet.text):
        return
    if (root := snippet.root) is None:
        return
    introduction = _introduction(document, snippet.block)
    if snippet.is_example:
        home: Home = "settings" if _NAMES_SETTINGS.search(introduction) else "unknown"
    else:
        home = _HOMES.get(document.role.kind, "unknown")
    context = f"{document.path} {introduction}"
    for node, level, is_at_home in _search(document, root, context, is_home=home != "unknown"):
        owner = root if root.get("hooks") is node else None
        yield Config(
            document, node, level, home if is_at_home else "unknown", snippet.is_example, owner=owner
        )
    if snippet.is_example and _is_lone_handler(document, root, introduction):
        yield Config(document, root, "handler", "unknown", is_example=True)


def _mentions_hooks(document: Document, text: str) -> bool:
    names = ("hooks", "matcher", "if", "async", *document.facts.names("hooks.events"))
    return "CLAUDE_P" in text or any(f'"{name}"' in text for name in names)


def _introduction(document: Document, block: Block | None) -> str:
    """An example's heading, the block before it and its first line, which may be a comment."""
    if block is None or block not in document.blocks:
        return ""
    index = document.blocks.index(block)
    before = [each for each in (block.heading, *document.blocks[max(index - 1, 0) : index]) if each]
    words = [each.text[-300:] for each in before if each.kind != "code"]
    return " ".join([*words, block.info, block.text.lstrip()[:200].partition("\n")[0]])


def _is_lone_handler(document: Document, root: Node, introduction: str) -> bool:
    """A status line has the same shape, and so has an MCP server."""
    is_shown_as_hook = "if" in root.members or (
        root.string_at("type") == "command" and "hook" in introduction.lower()
    )
    return is_shown_as_hook and "matcher" not in root.members and recognise.is_handler(root, document.facts)


def _search(
    document: Document, node: Node, context: str, is_home: bool
) -> Iterator[tuple[Node, Level, bool]]:
    """Where `is_home`, Claude Code reads `hooks` whatever it holds. Elsewhere the content decides."""
    facts, hooks = document.facts, node.get("hooks")
    if is_home and hooks and document.role.scope == "plugin" and document.role.kind != "plugin-hooks":
        yield from _inline_in_manifest(hooks)
    elif is_home and hooks and not recognise.is_group(node, facts):
        yield hooks, "events", True
    elif hooks and (recognise.is_event_map(hooks, facts) or recognise.has_nested_groups(hooks, facts)):
        if not recognise.is_another_agents(hooks, node, context):
            yield hooks, "events", False
    elif recognise.is_group(node, facts):
        if not recognise.is_another_agents(node, node, context):
            yield node, "group", False
        return
    else:
        hooks = None
    has_events = recognise.is_event_map(node, facts)
    if has_events and (is_home or not recognise.is_another_agents(node, node, context)):
        yield node, "stray events", is_home
    for name, child in node.members.items() or (("", item) for item in node.items):
        if child is not hooks and not (has_events and (child.items or name in facts.names("hooks.events"))):
            is_entry = is_home and document.role.kind == "marketplace" and name in ("plugins", "")
            yield from _search(document, child, f"{context} {name}", is_entry)


def _inline_in_manifest(hooks: Node) -> Iterator[tuple[Node, Level, bool]]:
    """A manifest's `hooks` holds paths, inline config or a list of both."""
    for entry in hooks.items or [hooks]:
        if entry.members:
            yield entry.get("hooks") or entry, "events", True


def _in_yaml(document: Document) -> Iterator[Config]:
    span = document.front_matter_span
    if span and "hooks:" in document.text[span.start : span.end] and document.front_matter:
        home = _HOMES.get(document.role.kind, "unknown")
        if hooks := _yaml_hooks(document, document.front_matter.root, "", is_home=home != "unknown"):
            yield Config(document, hooks, "events", home, is_example=False, is_yaml=True)
    if "command:" not in document.text and "prompt:" not in document.text:
        return
    for before, block in zip([None, *document.blocks], document.blocks, strict=False):
        if block.kind == "code" and block.language in _YAML_FENCES and "hooks:" in block.text:
            shown = _SHOWN_FRONT_MATTER.search(block.text)
            root = parse_yaml(
                shown[1] if shown else block.text, block.start + (shown.start(1) if shown else 0)
            ).root
            hooks = _yaml_hooks(document, root, _introduction(document, block), is_home=False)
            if hooks and not labelled_wrong(block, before):
                yield Config(document, hooks, "events", "unknown", is_example=True, is_yaml=True)


def _yaml_hooks(document: Document, root: Node | None, introduction: str, is_home: bool) -> Node | None:
    hooks = root.get("hooks") if root else None
    if root is None or hooks is None or hooks.value is None:
        return None
    is_ours = recognise.is_event_map(hooks, document.facts) or recognise.has_nested_groups(
        hooks, document.facts
    )
    context = f"{document.path} {introduction}"
    return hooks if is_home or (is_ours and not recognise.is_another_agents(hooks, root, context)) else None
