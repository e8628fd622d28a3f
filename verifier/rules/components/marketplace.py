"""A marketplace's entries: where each plugin comes from, and how it agrees with the plugin's manifest."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.plugins import MANIFEST, Json, json_object, source_folder
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.manifests import with_schema
from verifier.rules.components.part import Part, strings_in
from verifier.rules.rule import Problem, rule
from verifier.text import closest, listed, pattern, shortened

_REMOTE = pattern(r"[\w+-]+:|git@")
_GITHUB = pattern(r"(?:github:|https://github\.com/|git@github\.com:)([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_SHAPES = {
    ("github", "repo"): (pattern(r"[\w.-]+/[\w.-]+"), "of the form `owner/repo`"),
    ("url", "url"): (pattern(r"(?:[\w+]+://|[\w.-]+@).*"), "a full git address"),
    ("archive", "url"): (pattern(r"https://.*"), "an `https://` address"),
    ("archive", "sha256"): (pattern(r"[0-9a-fA-F]{64}"), "64 hex digits"),
    ("", "sha"): (pattern(r"[0-9a-fA-F]{40}"), "a full commit id of 40 hex digits"),
}
_COMPONENTS = ("commands", "agents", "skills", "hooks", "outputStyles")
_ALLOWED = "allowCrossMarketplaceDependenciesOn"
_DEPENDENT: dict[str, object] = {"dependencies": [{"name": "vault", "marketplace": "shared"}]}
_LOCAL = examples.plugin("tools/", version="1.1.0", skills="./") | examples.skill(folder="tools")


class Entry(Struct, frozen=True):
    marketplace: Part
    node: Node

    @property
    def bare_root(self) -> str | None:
        return self.marketplace.node.string_at("metadata", "pluginRoot")

    @property
    def folder(self) -> str | None:
        """Where its plugin lies, if that is in this repository."""
        source, base = self.node.string_at("source"), self.marketplace.plugin
        return None if source is None or base is None else source_folder(base, source, self.bare_root)

    @property
    def manifest(self) -> Json:
        tree, folder = self.marketplace.document.tree, self.folder
        return {} if folder is None else json_object(tree, joined(folder, MANIFEST))


def marketplaces(document: Document) -> list[Part]:
    return with_schema(document, "marketplace")


def entries(document: Document) -> list[Entry]:
    return [Entry(part, node) for part in marketplaces(document) for node in _entry_nodes(part)]


def _entry_nodes(part: Part) -> list[Node]:
    plugins = part.node.get("plugins")
    return plugins.items if plugins else []


@rule(
    "marketplace-source-invalid",
    "error",
    on=entries,
    bad=examples.marketplace({"source": "github:acme/tools"}),
    good=examples.marketplace({"source": {"source": "github", "repo": "acme/tools"}}),
)
def invalid_source(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A plugin's `source` is neither a `./` path inside the marketplace nor a known kind of object.

    A path starts at the folder that holds `.claude-plugin/`. Anything remote is an object whose own
    `source` names its kind.
    """
    part, source = entry.marketplace, entry.node.get("source")
    if entry.node.string is not None and not part.is_placeholder(entry.node):
        advice = 'write `{"name": "...", "source": "./..."}`'
        yield part.problem(
            entry.node,
            "a plugin entry must be an object, so this one is refused",
            advice,
            "marketplace.entry.required",
        )
    elif source and source.string and not part.is_placeholder(source):
        yield from _invalid_path(entry, source)
    elif source and isinstance(source.value, dict):
        yield from _invalid_object(part, source, facts)


def _invalid_path(entry: Entry, node: Node) -> Iterator[Problem]:
    part, written, fact = entry.marketplace, node.value, "marketplace.relative_source"
    shown, tree = shortened(written), entry.marketplace.document.tree
    is_bare = "/" not in written and (entry.bare_root is not None or part.standing == "example")
    if _REMOTE.match(written):
        github = _GITHUB.fullmatch(written)
        meant = f'"github", "repo": "{github[1]}"' if github else f'"url", "url": "{shown}"'
        message = f"a `source` that is a string must be a local path, so `{shown}` cannot be installed"
        yield part.problem(node, message, f'write `{{"source": {meant}}}`', "marketplace.source_types")
    elif ".." in written.split("/"):
        message = f"`{shown}` holds `..`, which Claude Code refuses"
        yield part.problem(node, message, "start the path at the folder that holds `.claude-plugin/`", fact)
    elif not written.startswith("./") and written != "." and not is_bare:
        is_there = entry.folder is not None and tree.is_dir(entry.folder) and "\\" not in written
        advice = f"write `./{shown}`" if is_there else "write a `./` path, or an object for a remote plugin"
        message = f"`{shown}` does not start with `./`, so the plugin cannot be installed"
        yield part.problem(
            node, message, advice, fact, fix=part.rewrite(node, f"./{written}") if is_there else None
        )
    elif entry.folder is not None and not tree.exists(entry.folder):
        message = f"there is no {shortened(entry.folder, 120)}, so the plugin cannot be installed"
        advice = "correct the path, which starts at the folder that holds `.claude-plugin/`"
        if entry.bare_root and not is_bare:
            advice = "write the whole path: `pluginRoot` applies only to a bare name"
        yield part.problem(node, message, advice, fact)
    elif entry.folder is not None and written.endswith(".json"):
        message = "`source` names a file and not the plugin's folder, so the plugin cannot be installed"
        yield part.problem(node, message, "name the folder that holds `.claude-plugin/`", fact)


def _invalid_object(part: Part, source: Node, facts: Facts) -> Iterator[Problem]:
    kinds, kind = facts.names("marketplace.source_types"), source.get("source")
    if not kinds or (kind and part.is_placeholder(kind)):
        return
    if not kind or kind.string not in kinds:
        written = shortened(str(kind.value)) if kind and kind.string else ""
        fault = (
            f"`{written}` is not a kind of plugin source"
            if written
            else "this object has no `source` to name its kind"
        )
        meant = "url" if written == "git" else closest(written, kinds)
        advice = f"write `{meant}`" if meant else f"set its `source` to {listed(sorted(kinds), 'or')}"
        message = f"{fault}, so the plugin cannot be installed"
        at = kind or source.name_span
        yield part.problem(at, message, advice, "marketplace.source_types", by_absence=bool(written))
        return
    for name, node in source.members.items() if part.standing != "example" else ():
        shape, description = _SHAPES.get((kind.value, name)) or _SHAPES.get(("", name)) or (None, "")
        if shape and node.string and not shape.fullmatch(node.string) and not part.is_placeholder(node):
            message = f"`{name}` must be {description}, so the plugin cannot be installed"
            yield part.problem(
                node, message, f"write {description}", f"marketplace.source.{kind.value}.fields"
            )
        longest = facts.value(fact := f"marketplace.source.{kind.value}.field.{name}.maximum")
        if longest and node.type_name == "number" and node.value > longest:
            message = f"`{name}` is in seconds and at most {longest}, so the plugin cannot be installed"
            yield part.problem(node, message, f"write {longest} or less", fact)


@rule(
    "marketplace-entry-conflict",
    "warning",
    on=entries,
    bad=examples.marketplace({"source": "./tools", "version": "1.0.0"}) | _LOCAL,
    good=examples.marketplace({"source": "./tools"}) | _LOCAL,
)
def conflicting_entry(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A marketplace entry disagrees with its plugin's own manifest.

    The manifest's `version` wins. With `"strict": false` the entry is the whole definition, so an
    entry that lists components conflicts with a `plugin.json`.
    """
    part = entry.marketplace
    manifest = entry.manifest
    version, own = entry.node.get("version"), manifest.get("version")
    if version and version.string and isinstance(own, str) and own != version.string:
        message = f"the plugin's manifest says `{shortened(own)}`, and Claude Code goes by that version"
        yield part.problem(version, message, "keep the version in the manifest alone", "marketplace.version")
    strict = entry.node.get("strict")
    declared = [name for name in _COMPONENTS if name in entry.node.members]
    if strict and strict.value is False and declared and manifest:
        message = (
            f"this entry's {listed(declared)} and the plugin's own manifest conflict, so it fails to load"
        )
        yield part.problem(
            strict, message, "remove `strict`, or define the plugin in the entry alone", "marketplace.strict"
        )


@rule(
    "marketplace-name-clash",
    "error",
    on=marketplaces,
    bad=examples.marketplace({}, {}),
    good=examples.marketplace({}, {"name": "more-tools"}),
)
def clashing_names(part: Part, facts: Facts) -> Iterator[Problem]:
    """Two plugins of a marketplace share a name, or `renames` leads to a name that it does not have."""
    seen: set[str] = set()
    for name in filter(None, (node.get("name") for node in _entry_nodes(part))):
        if name.string in seen and not part.is_placeholder(name):
            message = (
                f"an earlier plugin is named `{shortened(name.value)}` too, so only one can be installed"
            )
            yield part.problem(name, message, "give each plugin a name of its own", "marketplace.duplicates")
        seen.update([name.string] if name.string else [])
    renames = part.node.get("renames") if part.standing != "example" else None
    for target in renames.members.values() if renames else ():
        if renames and target.string and target.string not in seen and target.string not in renames.members:
            message = (
                f"this marketplace has no plugin `{shortened(target.string)}`, so users are not moved to it"
            )
            advice = "name a plugin of this marketplace, or write `null` for one that is gone"
            yield part.problem(target, message, advice, "marketplace.field.renames.type")


@rule(
    "marketplace-dependency-blocked",
    "warning",
    on=entries,
    bad=examples.marketplace(_DEPENDENT),
    good=examples.marketplace(_DEPENDENT, **{_ALLOWED: ["shared"]}),
)
def blocked_dependency(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A plugin depends on one in a marketplace that this marketplace does not allow.

    Installing it fails, unless the user has installed the dependency first.
    """
    part = entry.marketplace
    if not part.is_loaded or _ALLOWED not in facts.names("marketplace.fields"):
        return
    allowed = {part.node.string_at("name"), *(node.value for node in strings_in(part.node.get(_ALLOWED)))}
    own = entry.node.get("dependencies")
    dependencies = own.plain() if own else entry.manifest.get("dependencies")
    for each in dependencies if isinstance(dependencies, list) else ():
        other = each.get("marketplace") if isinstance(each, dict) else None
        if isinstance(other, str) and other not in allowed:
            message = (
                f"this plugin depends on one from `{shortened(other)}`, which Claude Code will not install"
            )
            advice = f"list `{shortened(other)}` in `{_ALLOWED}`"
            yield part.problem(
                (own or entry.node).name_span, message, advice, f"marketplace.field.{_ALLOWED}.type"
            )
