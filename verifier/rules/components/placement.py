"""Config in a place where Claude Code never looks for it."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.repo.plugins import MANIFEST, declared_paths, is_plugin, json_object, plugins_around
from verifier.repo.roles import COMPONENT_FOLDERS
from verifier.repo.source import Span
from verifier.repo.tree import Tree, joined
from verifier.rules.components import examples
from verifier.rules.rule import Problem, rule
from verifier.text import closest, counted, listed

_FOLDERS = ("skills", *COMPONENT_FOLDERS)
_IN_PLUGINS = ("skills", "commands", "agents", "output-styles", "hooks", "workflows", "themes", "monitors")


class Stray(Struct, frozen=True):
    message: str
    help: str
    fact: str
    severity: Severity = "warning"


def whole_file(document: Document) -> list[Document]:
    return [document] if document.derived(_stray) else []


@rule(
    "file-never-read",
    "error",
    on=whole_file,
    bad={".claude/skills/notes.md": "---\ndescription: Drafts release notes\n---\nDraft the notes.\n"},
    good=examples.skill(),
)
def never_read(document: Document, facts: Facts) -> Iterator[Problem]:
    """A file of config lies where Claude Code does not look, or has a name that it does not look for.

    A skill is `skills/NAME/SKILL.md`. `.mcp.json` lies at the project's root. `.claude-plugin/` holds
    only manifests. Nothing reports the mistake: the file is simply not loaded.
    """
    if stray := document.derived(_stray):
        at = Span(0, len(document.source.lines[0]))
        yield Problem(at, stray.message, stray.help, stray.fact, severity=stray.severity)


def _stray(document: Document) -> Stray | None:
    finders = (_in_manifest_folder, _stray_skill, _in_claude_folder, _by_name)
    stray = next(filter(None, (find(document) for find in finders)), None)
    return None if stray and _is_declared(document) else stray


def _is_declared(document: Document) -> bool:
    """Whether a manifest points Claude Code at the file, at its folder, or at the folder of that skill."""
    folder = document.path.rpartition("/")[0]
    places = {document.path, folder, folder.rpartition("/")[0]}
    if document.role.kind != "skill" and "skills/" in document.path:
        places = {document.path}
    declared = (declared_paths(plugin, document.tree) for plugin in plugins_around(folder, document.tree))
    return any(not places.isdisjoint(paths) for paths in declared)


def _in_manifest_folder(document: Document) -> Stray | None:
    _, marker, within = f"/{document.path}".partition("/.claude-plugin/")
    top = within.partition("/")[0]
    if marker and (top in _IN_PLUGINS or within in (".mcp.json", ".lsp.json", "hooks.json")):
        meant = "hooks/hooks.json" if within == "hooks.json" else within
        message = "Claude Code reads only manifests from `.claude-plugin/`, so this file does not load"
        is_config = document.suffix in ("md", "json") and not within.endswith("README.md")
        return (
            Stray(message, f"move it to `{meant}` at the plugin's root", "plugins.layout", "error")
            if is_config
            else None
        )
    return None


def _skills_folder(document: Document) -> str | None:
    """The innermost `skills` folder around a file that Claude Code scans."""
    parts = document.path.split("/")
    for depth in reversed(range(len(parts) - 1)):
        owner = "/".join(parts[:depth])
        if parts[depth] == "skills" and (f"/{owner}".endswith("/.claude") or is_plugin(owner, document.tree)):
            return joined(owner, "skills")
    return None


def _stray_skill(document: Document) -> Stray | None:
    root = _skills_folder(document) if document.suffix == "md" else None
    if root is None:
        return None
    *folders, name = document.path[len(root) + 1 :].split("/")
    tree, is_projects = document.tree, f"/{root}".endswith("/.claude/skills")
    if name == "SKILL.md" and len(folders) == 1:
        is_reserved = is_projects and folders[0].lower() in document.facts.names("skills.reserved_folders")
        message = f"the folder name `{folders[0]}` is reserved, so Claude Code skips this skill"
        return (
            Stray(message, "rename the folder", "skills.reserved_folders", "error") if is_reserved else None
        )
    above = ["/".join([root, *folders[: depth + 1]]) for depth in range(len(folders) - (name == "SKILL.md"))]
    if any(tree.exists(f"{folder}/SKILL.md") or is_plugin(folder, tree) for folder in above):
        return None
    if name == "SKILL.md":
        return _nested_skill(document, root) if folders else None
    if name.lower() not in ("skill.md", "skills.md") and not _describes_a_skill(
        document, name, folders, is_projects
    ):
        return None
    meant = f"{root}/{folders[-1] if folders else name.removesuffix('.md')}/SKILL.md"
    message = "Claude Code finds a skill only as `SKILL.md` in a folder of its own, so this one does not load"
    is_certain = not folders and document.front_matter_span is not None
    return Stray(message, f"move it to {meant}", "skills.layout", "error" if is_certain else "warning")


def _describes_a_skill(document: Document, name: str, folders: list[str], is_projects: bool) -> bool:
    """Folders of skills also hold READMEs and shared notes."""
    root = document.front_matter.root if document.front_matter else None
    if root and "description" in root.members:
        return name.lower() != "readme.md" or (bool(folders) and "name" in root.members)
    return (
        is_projects
        and not folders
        and name.islower()
        and name[0].isalpha()
        and name not in ("readme.md", "index.md")
    )


def _nested_skill(document: Document, root: str) -> Stray | None:
    """One finding for a folder of categories, on its first skill."""
    category = f"{root}/{document.path[len(root) + 1 :].partition('/')[0]}"
    nested = document.tree.shared(_skills_under, category)
    if nested and nested[0] != document.path:
        return None
    what = (
        "this skill does not"
        if len(nested) < 2
        else f"the {counted(len(nested), 'skill')} in {category}/ do not"
    )
    message = f"Claude Code looks for skills only one folder below `skills/`, so {what} load"
    advice = f"move each skill's folder up into {root}/"
    if document.role.scope == "plugin":
        advice += ", or list its parent under `skills` in the manifest"
    return Stray(message, advice, "skills.layout")


def _skills_under(tree: Tree, folder: str) -> list[str]:
    return [path for path in tree.files if path.startswith(f"{folder}/") and path.endswith("/SKILL.md")]


def _in_claude_folder(document: Document) -> Stray | None:
    _, marker, within = f"/{document.path}".rpartition("/.claude/")
    top, _, rest = within.partition("/")
    if not marker:
        return None
    if (
        within in (".mcp.json", "mcp.json", "mcp_servers.json", "mcp-servers.json")
        and "ervers" in document.text
    ):
        message = "Claude Code does not read MCP servers from `.claude/`, so these do not load"
        # A file of another name may be meant for `--mcp-config`.
        severity: Severity = "error" if within == ".mcp.json" else "warning"
        return Stray(message, "move it to `.mcp.json` at the project's root", "mcp.wrapper", severity)
    if (
        top in ("agents", "commands", "rules")
        and rest.count("/") == 0
        and _is_definition_in_another_format(document)
    ):
        message = f"Claude Code reads only `.md` files from `.claude/{top}/`, so this one does not load"
        return Stray(message, "write it as Markdown with front matter, in a `.md` file", "paths.config")
    meant = (
        closest(top.removeprefix("sub").removeprefix("slash").lstrip("-_"), _FOLDERS, 0.85)
        if rest and top not in _FOLDERS
        else None
    )
    is_listed = any(path.startswith(f".claude/{top}/") for path in document.facts.names("paths.config"))
    if (
        meant
        and document.suffix == "md"
        and not is_listed
        and not rest.endswith("README.md")
        and (meant != "skills" or rest.endswith("SKILL.md"))
    ):
        return Stray(
            f"Claude Code does not read `.claude/{top}/`, so this file does not load",
            f"rename the folder to `{meant}`",
            "paths.config",
        )
    return None


def _is_definition_in_another_format(document: Document) -> bool:
    if document.suffix in ("yaml", "yml", "json", "toml"):
        return "description" in document.text and "name" in document.text and "/rules/" not in document.path
    return document.suffix in ("mdc", "mdx", "markdown", "txt") and document.text.startswith("---")


def _by_name(document: Document) -> Stray | None:
    folder, _, name = document.path.rpartition("/")
    tree = document.tree
    if name == ".claudeignore":
        message = "the docs know no `.claudeignore`, so these files are not kept from Claude"
        return Stray(message, "list them as `Read(...)` rules under `permissions.deny`", "paths.config")
    if name.lower() == "claude.md" and name != "CLAUDE.md" and folder in ("", ".claude"):
        has_proper = joined(folder, "CLAUDE.md") in tree.files
        message = (
            "Claude Code looks for `CLAUDE.md`, so this file does not load where names are case-sensitive"
        )
        return None if has_proper else Stray(message, "rename it to `CLAUDE.md`", "paths.config")
    if name == "CLAUDE.md" and folder and is_plugin(folder, tree):
        message = "a `CLAUDE.md` at a plugin's root does not load for the plugin's users"
        return Stray(message, "put what they need into a skill", "plugins.no_memory")
    if name in ("plugin.json", "marketplace.json") and _is_stray_manifest(document, folder, name):
        message = f"Claude Code looks for `{name}` in `.claude-plugin/`, so it does not read this one"
        return Stray(message, f"move it to `.claude-plugin/{name}`", "plugins.layout")
    return None


def _is_stray_manifest(document: Document, folder: str, name: str) -> bool:
    """Many tools have a `plugin.json`, so something must show that this one is Claude Code's."""
    tree, content = document.tree, json_object(document.tree, document.path)
    parent, _, folder_name = folder.rpartition("/")
    if folder_name == ".claude-plugin" or "name" not in content:
        return False
    if folder_name in (".claude", "claude-plugin", ".claude_plugin", ".claude-plugins"):
        return not tree.exists(joined(parent, f".claude-plugin/{name}"))
    if folder_name.startswith(".") or tree.exists(joined(folder, f".claude-plugin/{name}")):
        return False
    if name == "marketplace.json":
        return not folder and "owner" in content and "plugins" in content
    has_components = any(tree.is_dir(joined(folder, top)) for top in ("skills", "commands", "agents"))
    return is_plugin(folder, tree) or (
        has_components and "$schema" not in content and "copilot" not in document.lowered
    )


def plugin_settings(document: Document) -> list[Document]:
    folder, _, name = document.path.rpartition("/")
    return [document] if name == "settings.json" and document.tree.exists(joined(folder, MANIFEST)) else []


@rule(
    "plugin-setting-ignored",
    "warning",
    on=plugin_settings,
    bad=examples.plugin()
    | examples.json_file("settings.json", {"permissions": {"allow": ["Bash(npm test)"]}}),
    good=examples.plugin()
    | examples.json_file("settings.json", {"agent": "reviewer"})
    | examples.agent(path="agents/reviewer.md"),
)
def ignored_setting(document: Document, facts: Facts) -> Iterator[Problem]:
    """A plugin's `settings.json` holds a setting that plugins cannot set."""
    root, supported = document.snippets[0].root, facts.names("plugins.settings_keys")
    known = {key.partition(".")[0] for key in facts.names("settings.keys")}
    for name, node in root.members.items() if root and supported else ():
        if name in known and name not in supported:
            message = (
                f"Claude Code ignores `{name}` in a plugin's settings: only {listed(sorted(supported))} apply"
            )
            advice = (
                "move it to `hooks/hooks.json`"
                if name == "hooks"
                else "ask users to add it to their own settings"
            )
            yield Problem(node.name_span, message, advice, "plugins.settings_keys")
