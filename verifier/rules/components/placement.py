"""Config in a place where Claude Code never looks for it."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.plugins import MANIFEST, declared_paths, is_plugin, json_object, plugins_around
from verifier.repo.roles import COMPONENT_FOLDERS, meant_folder
from verifier.repo.source import Span
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.stray_skills import Stray, stray_skill
from verifier.rules.rule import Problem, rule
from verifier.text import listed, pattern

_FOLDERS = ("skills", *COMPONENT_FOLDERS)
# The names that people guess. Any other may be meant for `--settings` or `--mcp-config`.
_GUESSED_MCP = pattern(r"\.?mcp(?:[-_]servers)?\.json")
_GUESSED_SETTINGS = pattern(
    r"(?:config|permissions|setting|local\.settings|settings[-_]local)\.json"
    r"|(?:settings|config)(?:\.local)?\.(?:ya?ml|toml|jsonc)"
)
_SETTINGS_KEY = pattern(r"(?m)^\W{0,8}(?:permissions|hooks|allow|deny|env|allowedTools)\W")
_OTHER_MANIFESTS = (
    "plugin.json", ".plugin", ".cursor-plugin", ".codex-plugin", ".github/plugin", ".factory-plugin",
    "gemini-extension.json", "POWER.md",
)  # fmt: skip
_AT_PLUGIN_ROOT = {"hooks.json": "hooks/hooks.json", "mcp.json": ".mcp.json"}


def strays(document: Document) -> list[tuple[Document, Stray]]:
    for find in (_in_manifest_folder, stray_skill, _in_claude_folder, _at_plugin_root, _by_name):
        if stray := find(document):
            return [] if _is_declared(document) else [(document, stray)]
    return []


@rule(
    "file-never-read",
    "error",
    on=strays,
    bad={".claude/skills/notes.md": "---\ndescription: Drafts release notes\n---\nDraft the notes.\n"},
    good=examples.skill(),
)
def never_read(found: tuple[Document, Stray], facts: Facts) -> Iterator[Problem]:
    """A file of config lies where Claude Code does not look, or has a name that it does not look for.

    A skill is `skills/NAME/SKILL.md`. `.mcp.json` lies at the project's root. A project's hooks are
    part of its settings. `.claude-plugin/` holds only manifests. Nothing reports such a mistake.
    """
    document, stray = found
    first_line = Span(0, len(document.source.lines[0]))
    yield Problem(
        first_line, stray.message, stray.help, stray.fact, severity=None if stray.is_sure else "warning"
    )


def _is_declared(document: Document) -> bool:
    """Whether a manifest points Claude Code at the file. A folder of skills does not cover loose files."""
    folder = document.path.rpartition("/")[0]
    places = {document.path, folder, folder.rpartition("/")[0]}
    if document.role.kind != "skill" and ("skills/" in document.path or document.is_json):
        places = {document.path}
    declared = (declared_paths(plugin, document.tree) for plugin in plugins_around(folder, document.tree))
    return any(not places.isdisjoint(paths) for paths in declared)


def _in_manifest_folder(document: Document) -> Stray | None:
    _, marker, within = f"/{document.path}".partition("/.claude-plugin/")
    meant = _AT_PLUGIN_ROOT.get(within, within)
    is_component = within.partition("/")[0] in (*_FOLDERS, "themes") and document.suffix in ("md", "json")
    is_config = meant in (
        "hooks/hooks.json",
        "monitors/monitors.json",
        ".mcp.json",
        ".lsp.json",
        "settings.json",
    )
    is_in_skill = within.startswith("skills/") and within.count("/") > 1 and not within.endswith("/SKILL.md")
    if not marker or not (is_component or is_config) or is_in_skill or within.endswith("README.md"):
        return None
    message = "Claude Code reads only manifests from `.claude-plugin/`, so this file does not load"
    return Stray(message, f"move it to `{meant}` at the plugin's root", "plugins.layout", is_sure=True)


def _in_claude_folder(document: Document) -> Stray | None:
    _, marker, within = f"/{document.path}".rpartition("/.claude/")
    if not marker:
        return None
    if _GUESSED_MCP.fullmatch(within) and "ervers" in document.text:
        message = "Claude Code does not read MCP servers from `.claude/`, so these do not load"
        advice = "move it to `.mcp.json` at the project's root"
        return Stray(message, advice, "mcp.wrapper", is_sure=within == ".mcp.json")
    if within in ("hooks.json", "hooks/hooks.json") and _has_events(document):
        message = "only plugins have a file of their own for hooks, so these never run"
        return Stray(
            message, "move them under `hooks` in `.claude/settings.json`", "hooks.no_standalone_file"
        )
    if _GUESSED_SETTINGS.fullmatch(within) and _SETTINGS_KEY.search(document.text):
        message = f"Claude Code does not read `.claude/{within}`, so these settings do not apply"
        return Stray(message, "move them to `.claude/settings.json`", "paths.config")
    top, _, rest = within.partition("/")
    return _in_other_format(document, top) or (_in_misnamed_folder(document, top) if rest else None)


def _has_events(document: Document) -> bool:
    return any(f'"{event}"' in document.text for event in document.facts.names("hooks.events"))


def _in_other_format(document: Document, top: str) -> Stray | None:
    text, is_direct = document.text, document.path.rpartition("/")[0].endswith(f".claude/{top}")
    is_data = top == "agents" and document.suffix in ("yaml", "yml", "json", "toml")
    is_text = top in COMPONENT_FOLDERS and document.suffix in ("mdc", "mdx", "markdown", "txt")
    has_fields = "description" in text[:500] and "name" in text[:200]
    if is_direct and ((is_data and has_fields) or (is_text and text.startswith("---"))):
        message = f"Claude Code reads only `.md` files from `.claude/{top}/`, so this one does not load"
        return Stray(message, "write it as a `.md` file with front matter", "paths.config")
    return None


def _in_misnamed_folder(document: Document, top: str) -> Stray | None:
    read = document.facts.names("paths.config")
    if document.suffix != "md" or not read or any(path.startswith(f".claude/{top}/") for path in read):
        return None
    meant = meant_folder(top)
    if (
        not meant
        or document.path.endswith("README.md")
        or (meant == "skills" and document.role.kind != "skill")
    ):
        return None
    message = f"Claude Code does not read `.claude/{top}/`, so this file does not load"
    return Stray(message, f"rename the folder to `{meant}`", "paths.config")


def _at_plugin_root(document: Document) -> Stray | None:
    folder, _, name = document.path.rpartition("/")
    # At the root of a repository, CLAUDE.md is for the plugin's contributors.
    if name == "CLAUDE.md" and folder and is_plugin(folder, document.tree):
        message = "a `CLAUDE.md` at a plugin's root does not load for the plugin's users"
        return Stray(message, "put what they need into a skill", "plugins.no_memory")
    meant = _AT_PLUGIN_ROOT.get(name)
    if meant and is_plugin(folder, document.tree) and _is_for_claude(document, folder):
        message = f"Claude Code looks for `{meant}` in a plugin, so this file does not load"
        is_only_one = not document.tree.exists(joined(folder, meant))
        return Stray(message, f"move it to `{meant}`", "plugins.layout") if is_only_one else None
    return None


def _is_for_claude(document: Document, plugin: str) -> bool:
    """Other agents do read these names at a plugin's root."""
    if "CLAUDE_PLUGIN_ROOT" in document.text:
        return True
    is_shared = any(document.tree.exists(joined(plugin, each)) for each in _OTHER_MANIFESTS)
    is_config = '"mcpServers"' in document.text or _has_events(document)
    return is_config and not is_shared and "$schema" not in document.text


def _by_name(document: Document) -> Stray | None:
    folder, _, name = document.path.rpartition("/")
    if name == ".claudeignore" and name not in document.facts.names("paths.config"):
        message = "the docs know no `.claudeignore`, so nothing keeps these files from Claude"
        return Stray(message, "list them as `Read(...)` rules under `permissions.deny`", "paths.config")
    is_miscased = name.lower() == "claude.md" and folder in ("", ".claude") and name != "CLAUDE.md"
    if is_miscased and joined(folder, "CLAUDE.md") not in document.tree.files:
        message = "Claude Code looks for `CLAUDE.md`, so this does not load where names are case-sensitive"
        return Stray(message, "rename it to `CLAUDE.md`", "paths.config")
    if name in ("plugin.json", "marketplace.json") and _is_stray_manifest(document, folder, name):
        message = f"Claude Code looks for `{name}` in `.claude-plugin/`, so it does not read this one"
        return Stray(message, f"move it to `.claude-plugin/{name}`", "plugins.manifest_place")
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
