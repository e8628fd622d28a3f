"""The front matter in a document that defines a skill, command, subagent, rule or output style."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.exempt import OTHER_AGENTS, labelled_wrong
from verifier.repo.nodes import Node
from verifier.repo.roles import COMPONENT_FOLDERS, Kind, Role
from verifier.repo.yaml_nodes import parse_yaml
from verifier.rules.components import shows_front_matter
from verifier.rules.components.part import Part, Standing, introduction, strings_in
from verifier.text import pattern

_SCHEMAS: dict[Kind, tuple[str, str]] = {
    "skill": ("skills", "skill"),
    "command": ("skills", "command"),
    "agent": ("agents", "subagent"),
    "rule": ("rules", "rule"),
    "output-style": ("output_styles", "output style"),
}
_FENCES = frozenset({"yaml", "yml", "markdown", "md", "text", ""})
_SHOWN = pattern(r"(?:[ \t]*(?:#|<!--).*\n){0,2}[ \t]*---\n((?:.*\n)+?)[ \t]*---")
_NAMED_PLACE = pattern(r"\.claude/(skills|commands|agents|rules|output-styles)\b|SKILL\.md")
_OTHER_AGENT = pattern(rf"(?i)\b(?:{OTHER_AGENTS}|openclaw|vs ?code)\b|\.github/|(?:^|/)\.agents/")
_WORD = pattern(r"\w+")


def definitions(document: Document) -> list[Part]:
    if not document.is_markdown:
        return []
    found = list(_shown(document)) if document.derived(shows_front_matter) else []
    return found + document.derived(own_definition)


def own_definition(document: Document) -> list[Part]:
    """The file's own front matter, unless that does not parse and so has no fields."""
    kind = document.derived(kind_of)
    parsed = document.front_matter if kind else None
    if not kind or not parsed or not parsed.root or not parsed.root.members or parsed.flaws:
        return []
    return [part_for(document, kind, parsed.root, standing_of(document))]


def part_for(document: Document, kind: Kind, node: Node, standing: Standing) -> Part:
    role = document.role if standing == "loaded" else Role(kind)
    return Part(document, *_SCHEMAS[kind], node, role, standing)


def standing_of(document: Document) -> Standing:
    return "template" if document.role.scope == "unknown" else "loaded"


def kind_of(document: Document) -> Kind | None:
    """By where the file lies or, in a folder that Claude Code does not read, by its name and content."""
    role = document.role
    if role.kind in _SCHEMAS and role.scope != "unknown":
        return role.kind
    folders = document.path.split("/")[:-1]
    kind = (
        "skill"
        if role.kind == "skill"
        else next(filter(None, map(COMPONENT_FOLDERS.get, folders[::-1])), None)
    )
    if not kind or not document.front_matter_span or _is_other_agents(document.path):
        return None
    if kind == "skill" or any(folder.endswith("claude") for folder in folders):
        return kind
    root = document.front_matter.root if document.front_matter and kind != "rule" else None
    return kind if root and _is_claudes(root, document.facts) else None


def _is_other_agents(path: str) -> bool:
    """Other agents read skills too, each with fields of its own. A skill may well be about one."""
    return bool(_OTHER_AGENT.search(path.rpartition("/")[0].partition("skills/")[0]))


def _is_claudes(root: Node, facts: Facts) -> bool:
    """Other agents have `agents` and `commands` folders too, but not these models, tools and fields."""
    model = root.string_at("model") or ""
    lists = (root.get(name) for name in ("tools", "allowed-tools", "allowedTools", "disallowedTools"))
    tools = (word for node in lists for item in strings_in(node) for word in _WORD.findall(item.value))
    return "description" in root.members and (
        model in facts.names("models.aliases")
        or not facts.names("tools.names").isdisjoint(tools)
        or _kind_by_fields(root, facts) is not None
    )


def _kind_by_fields(root: Node, facts: Facts) -> Kind | None:
    """The one kind that has its fields of several words. A single word could mean anything."""
    names = {name for name in root.members if not name.isalpha() or not name.islower()}
    kinds: tuple[Kind, ...] = ("skill", "agent", "output-style")
    fitting = [kind for kind in kinds if names & facts.names(f"{_SCHEMAS[kind][0]}.fields")]
    return fitting[0] if len(fitting) == 1 else None


def _shown(document: Document) -> Iterator[Part]:
    blocks = document.blocks
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        shown = _SHOWN.match(block.text) if block.kind == "code" and block.language in _FENCES else None
        if shown and not labelled_wrong(block, before, after):
            parsed = parse_yaml(shown[1], block.start + shown.start(1))
            if parsed.root and not parsed.flaws and (kind := _shown_kind(document, block, parsed.root)):
                yield part_for(document, kind, parsed.root, "example")


def _shown_kind(document: Document, block: Block, root: Node) -> Kind | None:
    context = introduction(document, block)
    if _OTHER_AGENT.search(context):
        return None
    named = {COMPONENT_FOLDERS.get(folder, "skill") for folder in _NAMED_PLACE.findall(context)}
    if len(named) == 1:
        return named.pop()
    kind = _kind_by_fields(root, document.facts)
    if kind == "skill" and "agent" in context.lower() and "context" not in root.members:
        return None
    is_agent = "agent" in context.lower() and "skill" not in context.lower() and "tools" in root.members
    return kind or ("agent" if is_agent and _is_claudes(root, document.facts) else None)
