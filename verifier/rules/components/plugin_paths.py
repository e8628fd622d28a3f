"""The paths by which a manifest says where a plugin's components lie."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.plugins import declared_paths, source_folder
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.manifests import with_schema
from verifier.rules.components.part import Part, strings_in
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, shortened

_CAPITAL = pattern(r"[A-Z]")
_MAY_BE_INLINE = ("hooks", "mcpServers", "lspServers", "monitors", "experimental.monitors")
_AGENT = examples.agent(path="team/reviewer.md")


class Paths(Struct, frozen=True):
    """A field that says where a plugin's components lie."""

    part: Part
    field: str
    node: Node
    plugin: str | None  # its folder, where that is in this repository


def path_fields(document: Document) -> list[Paths]:
    """A field takes paths when it takes one string or a list of them."""
    facts = document.facts
    names = [
        n
        for n in sorted(facts.names("plugins.fields"))
        if facts.value(f"plugins.field.{n}.type", "").startswith("string or")
    ]
    return [
        Paths(part, name, node, _folder_of(part))
        for part in with_schema(document, "plugins", "marketplace.entry")
        for name in names
        if (node := part.node.get(*name.split("."))) and name != "experimental.evals"
    ]


def _folder_of(part: Part) -> str | None:
    if part.schema == "plugins" or part.plugin is None:
        return part.plugin
    source, root = part.node.string_at("source"), part.document.snippets[0].root
    folder = source and root and source_folder(part.plugin, source, root.string_at("metadata", "pluginRoot"))
    return folder if isinstance(folder, str) and part.document.tree.is_dir(folder) else None


@rule(
    "plugin-path-invalid",
    "error",
    on=path_fields,
    bad=examples.plugin(agents=["team/reviewer.md"]) | _AGENT,
    good=examples.plugin(agents=["./team/reviewer.md"]) | _AGENT,
)
def invalid_path(paths: Paths, facts: Facts) -> Iterator[Problem]:
    """A component path in a manifest is not a `./` path to something inside the plugin.

    Paths start at the plugin's root, not at `.claude-plugin/`. Only the plugin's own folder is
    copied when it is installed.
    """
    part, tree = paths.part, paths.part.document.tree
    inline = next((item for item in paths.node.items if item.members), None)
    if inline and paths.field not in _MAY_BE_INLINE:
        message = f"a list in `{paths.field}` holds paths and not objects, so the plugin fails to load"
        advice = "write each as its `./` path alone"
        yield part.problem(inline, message, advice, f"plugins.field.{paths.field}.type")
    for node in strings_in(paths.node):
        written: str = node.value
        shown, path = shortened(written), joined(paths.plugin or "", written)
        is_exempt = (paths.field, written[:8]) in (("skills", "."), ("mcpServers", "https://"))
        if is_exempt or part.is_placeholder(node):
            continue
        if joined("", written).partition("/")[0] == "..":
            message = f"`{shown}` leaves the plugin's folder, so it is not there once the plugin is installed"
            yield part.problem(
                node, message, "move it into the plugin, and name it from the root", "plugins.outside"
            )
        elif not written.startswith("./"):
            yield _not_relative(paths, node)
        elif paths.plugin is not None and not tree.exists(path):
            message = f"there is no {shortened(path, 120)}, so Claude Code loads nothing from this path"
            is_built = written.endswith((".mcpb", ".dxt")) or "dist/" in written
            advice = "correct the path, which starts at the plugin's root"
            yield part.problem(node, message, advice, "plugins.relative_paths", is_sure=not is_built)


def _not_relative(paths: Paths, node: Node) -> Problem:
    part, written = paths.part, node.value
    meant = "./" if written == "." else "./" + written.removeprefix("${CLAUDE_PLUGIN_ROOT}/")
    advice, fix = "name it from the plugin's root", None
    if "*" in written:
        advice = "write the `./` path of the folder or of each file: a pattern is not expanded"
    elif written[:1] not in "/~":
        advice = f"write `{shortened(meant)}`"
        if paths.plugin is not None and part.document.tree.exists(joined(paths.plugin, meant)):
            fix = None if "\\" in meant else part.rewrite(node, meant, wakes_command=_runs_commands(paths))
    message = f"`{shortened(written)}` does not start with `./`, so the plugin fails to load"
    return part.problem(node, message, advice, "plugins.relative_paths", fix=fix)


def _runs_commands(paths: Paths) -> bool:
    """Whether a plugin would start anything, once it loads."""
    defaults = (
        joined(paths.plugin or "", path)
        for path in ("hooks/hooks.json", ".mcp.json", ".lsp.json", "monitors")
    )
    declares = not paths.part.node.members.keys().isdisjoint(
        ("hooks", "mcpServers", "lspServers", "experimental")
    )
    return declares or any(map(paths.part.document.tree.exists, defaults))


@rule(
    "plugin-path-kind",
    "warning",
    on=path_fields,
    bad=examples.plugin(agents="./team/") | _AGENT,
    good=examples.plugin(agents="./team/reviewer.md") | _AGENT,
)
def wrong_kind_of_path(paths: Paths, facts: Facts) -> Iterator[Problem]:
    """A manifest names a folder where a file belongs, or the other way round.

    `agents` takes files, `skills` takes folders, and `hooks` takes files other than the default one.
    """
    part, tree = paths.part, paths.part.document.tree
    for node in strings_in(paths.node) if paths.plugin is not None and part.schema == "plugins" else ():
        path, fact = joined(paths.plugin or "", node.value), f"plugins.field.{paths.field}.type"
        if not node.value.startswith("./") or not tree.exists(path):
            continue
        if paths.field in ("agents", "hooks", "mcpServers") and tree.is_dir(path):
            message = f"`{paths.field}` takes files, and with a folder the plugin fails to load"
            yield part.problem(
                node, message, "list each file, or use the default place and remove the field", fact
            )
        elif paths.field == "skills" and path.endswith(".md"):
            message = "`skills` takes folders, so this skill does not load"
            yield part.problem(node, message, f"write `{node.value.rpartition('/')[0]}/`", fact)
        elif paths.field == "hooks" and joined("", node.value) == "hooks/hooks.json":
            message = "Claude Code loads this file by itself, and some versions report it as a duplicate here"
            yield part.problem(node, message, "remove it from `hooks`", fact)


@rule(
    "plugin-default-folder-ignored",
    "warning",
    on=path_fields,
    bad=examples.plugin(agents=["./team/reviewer.md"])
    | _AGENT
    | examples.agent(name="tester", path="agents/tester.md"),
    good=examples.plugin(agents=["./team/reviewer.md"]) | _AGENT,
)
def default_folder_ignored(paths: Paths, facts: Facts) -> Iterator[Problem]:
    """A manifest field replaces a default folder that the plugin also has, so that folder is not read."""
    tree, fact = paths.part.document.tree, "plugins.replacing_fields"
    if paths.plugin is None or paths.part.schema != "plugins" or paths.field not in facts.names(fact):
        return
    name = _CAPITAL.sub(lambda letter: f"-{letter[0].lower()}", paths.field.rpartition(".")[2])
    default = joined(paths.plugin, name)
    named = [joined(paths.plugin, node.value) for node in strings_in(paths.node)]
    named += declared_paths(paths.plugin, tree)
    if (
        strings_in(paths.node)
        and tree.is_dir(default)
        and not any(f"{p}/".startswith(f"{default}/") for p in named)
    ):
        message = f"`{paths.field}` replaces the default folder, so nothing in `{name}/` loads"
        advice = f"list what `{name}/` holds too, or move it"
        yield paths.part.problem(paths.node.name_span, message, advice, fact)
