"""The hook config in a document, level by level: configs, events, matcher groups and handlers."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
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

HANDLER_MARKS = ("type", "command", "prompt", "url")  # fields by which a handler is told from a group
_HOMES: dict[str, Home] = {
    "settings": "settings",
    "plugin-hooks": "plugin",
    "plugin": "plugin",
    "marketplace": "plugin",
    "skill": "skill",
    "command": "skill",
    "agent": "agent",
}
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

    @property
    def is_loaded(self) -> bool:
        """Claude Code reads it where it lies: it is no example, and no template."""
        return not self.is_example and self.home != "unknown"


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
    def may_be_subagent_stop(self) -> bool:
        """In a subagent's front matter, `Stop` stands for `SubagentStop`."""
        return self.event == "Stop" and self.config.is_yaml and self.config.home != "skill"

    @property
    def is_flat(self) -> bool:
        """A handler's fields stand on the group itself, which is a mistake."""
        members = self.node.members
        return "hooks" not in members and any(name in members for name in HANDLER_MARKS)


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

    @property
    def words(self) -> list[Node]:
        """The strings that it runs: its `command`, and then its `args`."""
        command, arguments = self.node.get("command"), self.node.get("args")
        return [node for node in (command, *(arguments.items if arguments else ())) if node and node.string]

    def sets(self, field: str) -> bool:
        """Whether it turns `field` on."""
        node = self.node.get(field)
        return node is not None and node.value is True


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
    if not recognise.may_be_hooks(snippet.text, document.facts) or (root := snippet.root) is None:
        return
    introduction = _introduction(document, snippet.block)
    context = f"{document.path} {introduction}"
    home = _HOMES.get(document.role.kind, "unknown")
    if snippet.is_example:
        home = "settings" if _is_shown_as_settings(root, introduction, document.facts) else "unknown"
    at_home = list(_read_by_client(document, root, home)) if home != "unknown" else []
    for node, level in at_home:
        yield Config(document, node, level, home, snippet.is_example, owner=root)
    for node, level in _by_content(root, context, document.facts, taken={node for node, _ in at_home}):
        if not (snippet.is_example and recognise.is_sketch(node)):
            owner = root if root.get("hooks") is node else None
            yield Config(document, node, level, "unknown", snippet.is_example, owner=owner)
    if snippet.is_example and recognise.is_lone_handler(root, context, document.facts):
        yield Config(document, root, "handler", "unknown", is_example=True)


def _introduction(document: Document, block: Block | None) -> str:
    """An example's heading, the block before it and its first line, which may be a comment."""
    if block is None:
        return ""
    before = (block.heading, document.derived(_predecessors).get(block))
    words = [each.text[-300:] for each in before if each and each.kind != "code"]
    return " ".join([*words, block.info, block.text.lstrip()[:200].partition("\n")[0]])


def _predecessors(document: Document) -> dict[Block, Block]:
    return {block: before for before, block in pairwise(document.blocks)}


def _is_shown_as_settings(root: Node, introduction: str, facts: Facts) -> bool:
    hooks = root.get("hooks")
    if hooks is None or not _NAMES_SETTINGS.search(introduction) or recognise.is_group(root, "", facts):
        return False
    return not recognise.is_another_agents(hooks, root, introduction) and not recognise.is_sketch(hooks)


def _read_by_client(document: Document, root: Node, home: Home) -> Iterator[tuple[Node, Level]]:
    """Where Claude Code looks for hooks, whatever stands there."""
    if home == "plugin" and document.role.kind != "plugin-hooks":
        # A manifest's `hooks` holds paths, inline config or a list of both.
        manifests = (root.get("plugins") or root).items or [root]
        for value in filter(None, (manifest.get("hooks") for manifest in manifests)):
            yield from (
                (entry.get("hooks") or entry, "events") for entry in value.items or [value] if entry.members
            )
        return
    if hooks := root.get("hooks"):
        yield hooks, "events"
    if recognise.is_event_map(root, document.facts):
        yield root, "stray events"


def _by_content(node: Node, context: str, facts: Facts, taken: set[Node]) -> Iterator[tuple[Node, Level]]:
    """`context` gathers the words that say whose hooks they are; `taken` the nodes that need no search."""
    hooks = node.get("hooks")
    found: list[tuple[Node, Level]] = []
    if hooks and recognise.is_hooks_value(hooks, facts):
        found.append((hooks, "events"))
    if recognise.is_event_map(node, facts):
        found.append((node, "stray events"))
    elif hooks not in taken and recognise.is_group(node, context, facts):
        found.append((node, "group"))
    for each, level in found:
        if each not in taken and not recognise.is_another_agents(each, node, context):
            yield each, level
    if (node, "group") in found:
        return
    taken = taken | {each for each, _ in found} if found else taken
    for name, child in node.members.items() or (("", item) for item in node.items):
        if child not in taken and not (node in taken and name in facts.names("hooks.events")):
            yield from _by_content(child, f"{context} {name[:100]}", facts, taken)


def _in_yaml(document: Document) -> Iterator[Config]:
    span = document.front_matter_span
    if span and "hooks:" in document.text[span.start : span.end] and document.front_matter:
        home, root = _HOMES.get(document.role.kind, "unknown"), document.front_matter.root
        if hooks := _yaml_hooks(document, root, "", is_home=home != "unknown"):
            yield Config(document, hooks, "events", home, is_example=False, is_yaml=True)
        if root and home != "unknown" and recognise.is_event_map(root, document.facts):
            yield Config(document, root, "stray events", home, is_example=False, is_yaml=True)
    if "command:" not in document.text and "prompt:" not in document.text:
        return
    for block in document.blocks:
        if block.kind == "code" and block.language in _YAML_FENCES and "hooks:" in block.text:
            shown = _SHOWN_FRONT_MATTER.search(block.text)
            root = parse_yaml(
                shown[1] if shown else block.text, block.start + (shown.start(1) if shown else 0)
            ).root
            hooks = _yaml_hooks(document, root, _introduction(document, block), is_home=False)
            if hooks and not labelled_wrong(block, document.derived(_predecessors).get(block)):
                yield Config(document, hooks, "events", "unknown", is_example=True, is_yaml=True)


def _yaml_hooks(document: Document, root: Node | None, introduction: str, is_home: bool) -> Node | None:
    hooks = root.get("hooks") if root else None
    if root is None or hooks is None or not hooks.value:
        return None
    is_ours = recognise.is_hooks_value(hooks, document.facts)
    context = f"{document.path} {introduction}"
    if is_home and document.role.scope != "unknown":
        return hooks
    return hooks if (is_home or is_ours) and not recognise.is_another_agents(hooks, root, context) else None
