"""Tell Claude Code's settings from all other JSON, by where it lies, what introduces it and what it holds."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.exempt import OTHER_AGENTS
from verifier.repo.nodes import Node
from verifier.repo.plugins import is_plugin
from verifier.repo.roles import Scope
from verifier.repo.snippets import Snippet
from verifier.repo.tree import joined
from verifier.rules.observed import is_comment_key
from verifier.rules.settings.labels import file_named, label_of, scope_of
from verifier.text import pattern

RULE_LISTS = ("deny", "ask", "allow")  # in the order that they are evaluated
GLOBAL_CONFIG = ".claude.json"

_OTHER_PRODUCT = pattern(rf"(?i)(?<![a-z])(?:{OTHER_AGENTS}|vs ?code|vscode)(?![a-z])")
_OTHER_PROGRAMS_FILE = pattern(
    r"(?:^|/)(?:\.claude\.json|package|composer|deno|manifest|[jt]sconfig|devcontainer)[\w.-]*$"
)
_CAMEL_CASE = pattern(r"[a-z]+[A-Z][A-Za-z]*")
_EXPANDING_HEREDOC = pattern(r"<<-? ?\w")
_NAMED_AS_SETTINGS = pattern(r"claude(?:-code)?[/._-]settings(?:[.-](?!schema)\w+)*\.json(?:\.\w+)?$")
_UNMISTAKABLE = 3
_CURSOR_RULE = "Shell("
_HOME_FOLDERS = frozenset({"claude", "claude-code", "home", "user", "global", "dotfiles"})
_HOME_FILES = (".bashrc", ".zshrc", ".gitconfig", ".vimrc", ".tmux.conf")
_HOOK_FIELDS = frozenset({"matcher", "type", "command"})


class Settings(Struct, frozen=True, eq=False):
    """One object of settings: a whole file, a template or an example."""

    document: Document
    root: Node
    scope: Scope
    is_example: bool  # shown to a reader, and so maybe only a part
    under: str = ""  # for a fragment, the key whose value it shows
    is_expanded: bool = False  # a shell replaces its `$` references before it is written

    @property
    def is_loaded(self) -> bool:
        return self.document.role.kind == "settings" and not self.is_example

    def get(self, key: str) -> Node | None:
        """The value of a dotted key."""
        if self.under and not key.startswith(f"{self.under}."):
            return None
        return self.root.get(*key.removeprefix(f"{self.under}.").split("."))

    def items(self, key: str) -> list[Node]:
        node = self.get(key)
        return node.items if node else []


def settings_in(document: Document) -> list[Settings]:
    if document.is_json:
        return list(_in_file(document))
    return [settings for snippet in document.snippets for settings in _in_example(document, snippet)]


def _in_file(document: Document) -> Iterator[Settings]:
    role, facts = document.role, document.facts
    if role.kind not in ("settings", "other") or _OTHER_PROGRAMS_FILE.search(document.path):
        return
    if (root := document.snippets[0].root) is None:
        return
    folder, _, name = document.path.rpartition("/")
    if role.kind == "settings":
        yield Settings(document, root, "unknown" if _may_be_a_home(document) else role.scope, False)
    elif _is_plugin_default(document, root, folder, name):
        yield Settings(document, root, "plugin", False)
    elif _is_named_as_settings(document, root) or _looks_like_settings(
        root, facts, is_about_claude_code="claude" in document.path.lower() or ".claude/" in document.text
    ):
        yield Settings(document, root, "unknown", False)


def _may_be_a_home(document: Document) -> bool:
    """A dotfiles repository keeps `~/.claude/settings.json` where a project keeps its own."""
    role = document.role
    if role.scope != "project" or role.base is None:
        return False
    return role.base.rpartition("/")[2] in _HOME_FOLDERS or any(
        document.tree.exists(joined(role.base, name)) for name in _HOME_FILES
    )


def _is_named_as_settings(document: Document, root: Node) -> bool:
    return bool(_NAMED_AS_SETTINGS.search(document.path) and _known(root, document.facts))


def _is_plugin_default(document: Document, root: Node, folder: str, name: str) -> bool:
    return name == "settings.json" and is_plugin(folder, document.tree) and bool(_known(root, document.facts))


def _in_example(document: Document, snippet: Snippet) -> Iterator[Settings]:
    if '":' not in snippet.text or (root := snippet.root) is None:
        return
    facts, label = document.facts, label_of(document, snippet)
    named = file_named(label)
    scope = scope_of(named)
    is_other_product = _OTHER_PRODUCT.search(label) and "claude" not in label.lower()
    if named.endswith(GLOBAL_CONFIG) or (is_other_product and not scope):
        return
    several = root.items if not _opens_with("[", root, snippet) else []
    is_ours = document.derived(_names_settings_files) or all(
        word in label.lower() for word in ("claude", "setting")
    )
    is_expanded = bool(_EXPANDING_HEREDOC.search(label))
    for node in several or [root]:
        under = "" if scope and _opens_with("{", node, snippet) else _fragment_of(node, facts)
        if under or (scope and _could_be_settings(node, facts)):
            yield Settings(document, node, scope or "unknown", True, under, is_expanded)
        elif _looks_like_settings(node, facts, is_about_claude_code=is_ours):
            yield Settings(document, node, "unknown", True, "", is_expanded)


def _names_settings_files(document: Document) -> bool:
    return ".claude/settings" in document.text or "managed-settings" in document.text


def _opens_with(bracket: str, node: Node, snippet: Snippet) -> bool:
    """Whether the bracket was written, and not supplied by the parser."""
    return node.start >= snippet.start and snippet.text.startswith(bracket, node.start - snippet.start)


def global_configs(document: Document) -> list[Node]:
    """The objects that are shown as, or named, `~/.claude.json`."""
    if document.is_json:
        snippets = document.snippets if document.path.endswith(GLOBAL_CONFIG) else []
    else:
        snippets = [s for s in document.snippets if file_named(label_of(document, s)).endswith(GLOBAL_CONFIG)]
    return [snippet.root for snippet in snippets if snippet.root]


def _keys(node: Node) -> list[str]:
    return [name for name in node.members if not is_comment_key(name) and name != "$schema"]


def _known(node: Node, facts: Facts) -> list[str]:
    return [name for name in node.members if name in facts.names("settings.keys") and "." not in name]


def _could_be_settings(node: Node, facts: Facts) -> bool:
    """Beside a settings file's name, people also show one hook, its output, or one entry of a map."""
    keys = _keys(node)
    if not _HOOK_FIELDS.isdisjoint(keys):
        return False
    others = facts.names("hooks.output.common") | facts.names("hooks.input.common") | {"hookSpecificOutput"}
    return bool(_known(node, facts)) or (any(map(_CAMEL_CASE.fullmatch, keys)) and others.isdisjoint(keys))


def _fragment_of(node: Node, facts: Facts) -> str:
    """The key whose members an example shows without their parent."""
    keys = set(_keys(node))
    for parent in ("permissions", "sandbox"):
        if keys and keys <= facts.names(f"settings.{parent}.members") - facts.names("settings.keys"):
            is_distinct = any(not key.islower() for key in keys) or _has_permission_rules(node, facts)
            return parent if is_distinct else ""
    return ""


def _has_permission_rules(node: Node | None, facts: Facts) -> bool:
    lists = [node.members[name] for name in RULE_LISTS if name in node.members] if node else []
    rules = [item.string for rules in lists for item in rules.items or [rules] if item.string]
    tools = facts.names("tools.names")
    return not any(rule.startswith(_CURSOR_RULE) for rule in rules) and any(
        rule.partition("(")[0] in tools or rule.startswith("mcp__") for rule in rules
    )


def _looks_like_settings(node: Node, facts: Facts, *, is_about_claude_code: bool) -> bool:
    if schema := node.string_at("$schema"):
        if "claude-code-settings" in schema:
            return True
        if "claude" not in schema.lower():
            return False
    known = _known(node, facts)
    if _has_permission_rules(node.get("permissions"), facts):
        return len(known) * 4 >= len(_keys(node)) and not {"name", "id"} & node.members.keys()
    if len(known) * 2 < len(_keys(node)) or not _HOOK_FIELDS.isdisjoint(node.members):
        return False
    weight = sum(_weight(name, node.members[name], facts) for name in known)
    return weight >= (1 if is_about_claude_code else _UNMISTAKABLE)


def _weight(name: str, value: Node, facts: Facts) -> int:
    """How surely a key is ours: `theme` not at all, `outputStyle` a little, `cleanupPeriodDays` fully."""
    if name == "env":
        if any(variable.startswith("CLAUDE_CODE_") for variable in value.members):
            return _UNMISTAKABLE
        known = facts.names("env.names").intersection(value.members)
        return int(any("_" in variable and not variable.endswith("_PROXY") for variable in known))
    names = [name, *facts.names(f"settings.{name}.members").intersection(value.members)]
    capitals = max(sum(map(str.isupper, each)) for each in names)
    has_own_shape = capitals and value.string_at("type") == "command"
    return _UNMISTAKABLE if capitals > 1 or has_own_shape else capitals
