"""Definitions that name each other."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.plugins import manifests_of, plugin_name
from verifier.repo.roles import Kind, role_of
from verifier.repo.source import Span
from verifier.repo.tree import Tree, joined
from verifier.repo.yaml_nodes import front_matter_span, parse_yaml
from verifier.rules.components import examples
from verifier.rules.components.definitions import own_definition
from verifier.rules.components.part import Part, as_boolean, span_of, strings_in
from verifier.rules.permission_syntax import split_rules
from verifier.rules.rule import Problem, rule
from verifier.text import closest, shortened


def loaded(document: Document) -> list[Part]:
    return [
        part for part in document.derived(own_definition) if part.is_loaded and part.role.base is not None
    ]


def _front_matter(tree: Tree, path: str) -> Node:
    source = tree.source(path)
    span = front_matter_span(source.text) if source else None
    root = parse_yaml(source.text[span.start : span.end]).root if source and span else None
    return root or Node(None, 0, 0)


def _defined(tree: Tree, kind: Kind) -> dict[str, list[str]]:
    """The paths of the repository's skills or subagents, under each name that they answer to."""
    kinds = ("skill", "command") if kind == "skill" else (kind,)
    paths: dict[str, list[str]] = {}
    for path in tree.files:
        if path.endswith(".md") and (role := role_of(path, tree)).kind in kinds:
            stem = path.removesuffix("/SKILL.md").removesuffix(".md").rpartition("/")[2]
            name = tree.shared(_front_matter, path).string_at("name") or stem
            # A project's subagent answers to its `name` alone.
            for alias in {name} if (kind, role.scope) == ("agent", "project") else {name, stem}:
                paths.setdefault(alias, []).append(path)
    return paths


def _references(part: Part, facts: Facts) -> Iterator[tuple[Kind, str, Span]]:
    """The skills that a subagent preloads, and the subagent that a skill forks into."""
    is_agent = part.schema == "agents"
    if not is_agent and (part.schema != "skills" or part.node.string_at("context") != "fork"):
        return
    for node in strings_in(part.node.get("skills" if is_agent else "agent")):
        for offset, name in split_rules(node.value) if is_agent else [(0, node.value)]:
            yield "skill" if is_agent else "agent", name, span_of(name, node, part.document, offset)


def _local_name(part: Part, name: str) -> str | None:
    """The name without its plugin's prefix; None where it is another plugin's."""
    owner, _, local = name.rpartition(":")
    is_own = part.plugin is not None and owner.partition(":")[0] == plugin_name(
        part.plugin, part.document.tree
    )
    return local if is_own or not owner else None


def _may_come_from_a_plugin(part: Part) -> bool:
    tree = part.document.tree
    if part.plugin is not None:
        return any(manifest.get("dependencies") for manifest in manifests_of(part.plugin, tree))
    return bool(part.project_settings.get("enabledPlugins"))


@rule(
    "component-reference-missing",
    "warning",
    on=loaded,
    bad=examples.skill() | examples.agent("skills:\n  - note"),
    good=examples.skill() | examples.agent("skills:\n  - notes"),
)
def missing_reference(part: Part, facts: Facts) -> Iterator[Problem]:
    """A subagent preloads a skill, or a skill forks into a subagent, that the repository lacks.

    Claude Code carries on without it. A definition in `~/.claude` would serve only its owner.
    """
    for kind, name, at in _references(part, facts):
        local = _local_name(part, name)
        built_in = facts.names("agents.builtin" if kind == "agent" else "commands.names")
        if not local or not built_in or local in built_in or f"/{local}" in built_in:
            continue
        defined = part.document.tree.shared(_defined, kind)
        if local in defined:
            continue
        meant = closest(local.rpartition("/")[2], [*defined, *built_in] if kind == "agent" else defined)
        if meant or not _may_come_from_a_plugin(part):
            noun, outcome = (
                ("skill", "it is not preloaded")
                if kind == "skill"
                else ("subagent", "the skill cannot run in it")
            )
            message = f"this repository has no {noun} `{shortened(name)}`, so {outcome}"
            advice = f"write `{meant}`" if meant else f"add the {noun}, or remove the name"
            yield part.problem(
                at, message, advice, "agents.missing_skill" if kind == "skill" else "skills.fork_agent"
            )


@rule(
    "agent-preloads-manual-skill",
    "error",
    on=loaded,
    bad=examples.skill("disable-model-invocation: true") | examples.agent("skills:\n  - notes"),
    good=examples.skill("user-invocable: false") | examples.agent("skills:\n  - notes"),
)
def manual_skill(part: Part, facts: Facts) -> Iterator[Problem]:
    """A subagent preloads a skill that sets `disable-model-invocation`, so it starts without it."""
    tree = part.document.tree
    for kind, name, at in _references(part, facts):
        paths = tree.shared(_defined, kind).get(_local_name(part, name) or "", []) if kind == "skill" else []
        nearby = [path for path in paths if role_of(path, tree).base == part.role.base]
        flags = [tree.shared(_front_matter, path).get("disable-model-invocation") for path in nearby]
        if flags and all(as_boolean(flag, facts) for flag in flags):
            message = f"`{name}` sets `disable-model-invocation`, so the subagent starts without it"
            advice = f"remove that field from {nearby[0]}, or the skill from this list"
            yield part.problem(at, message, advice, "agents.manual_skill")


@rule(
    "component-name-taken",
    "warning",
    on=loaded,
    bad=examples.agent() | examples.agent(path=".claude/agents/sql.md"),
    good=examples.agent() | examples.agent(name="sql-reviewer", path=".claude/agents/sql.md"),
)
def name_taken(part: Part, facts: Facts) -> Iterator[Problem]:
    """Two definitions of a project have one name, so only one of them loads.

    Of two subagents, the order of the files on disk decides. A skill wins over a command.
    """
    tree, path, name = part.document.tree, part.document.path, part.node.get("name")
    folder = joined(part.role.base or "", ".claude")
    if part.plugin is not None:
        return
    if part.schema == "agents" and name and name.string:
        paths = tree.shared(_defined, "agent").get(name.string, [])
        others = [
            p
            for p in paths
            if p != path and p.startswith(f"{folder}/agents/") and tree.real(p) != tree.real(path)
        ]
        if others and tree.shared(_front_matter, others[0]).get("name"):
            message = f"{others[0]} has this name too, and Claude Code loads only one of the two"
            yield part.problem(name, message, "give each subagent a name of its own", "agents.same_name")
    elif part.noun == "command":
        stem = path.removeprefix(f"{folder}/commands/").removesuffix(".md")
        if tree.exists(skill := f"{folder}/skills/{stem}/SKILL.md") and tree.real(skill) != tree.real(path):
            message = f"`/{stem}` runs {skill}, so this command never does"
            yield part.problem(Span(0, 3), message, "remove or rename one of the two", "skills.over_commands")
