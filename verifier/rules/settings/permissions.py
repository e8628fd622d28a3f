"""The permission rules in a document's settings."""

from msgspec import Struct

from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules.permission_syntax import PermissionRule, parse_rule
from verifier.rules.rule import Files
from verifier.rules.settings.entries import project, rewriting
from verifier.rules.settings.recognise import RULE_LISTS, Settings, settings_in
from verifier.rules.tool_names import tool_aliases
from verifier.text import pattern, shortened

_NO_RULE = pattern(r"\s*(?://|#|/\*|[-=_]{2}|<|\{\{|\.\.\.|…)")  # a comment, a divider or a placeholder


class Permission(Struct, frozen=True, eq=False):
    settings: Settings
    effect: str  # the list that it stands in
    node: Node
    rule: PermissionRule  # with a tool's old name replaced; for malformed text, the text is its tool
    neighbours: frozenset[str]  # every rule in its list, as written

    @property
    def text(self) -> str:
        return str(self.node.value)

    @property
    def quoted(self) -> str:
        return f"`{shortened(self.text)}`"

    @property
    def does_nothing(self) -> str:
        return {"allow": "approves nothing", "ask": "never prompts", "deny": "blocks nothing"}[self.effect]

    def dead_since(self, cause: str) -> str:
        return f"{cause}, so {self.quoted} {self.does_nothing}"

    def fix(self, meant: str) -> Fix | None:
        """An allow rule that starts to match widens what runs unasked."""
        if meant in self.neighbours:
            return None
        return rewriting(self.node, meant, wakes_command=self.effect == "allow")

    def advice(self, meant: str) -> str:
        is_there = meant in self.neighbours
        return f"remove it: `{shortened(meant)}` is there too" if is_there else f"write `{shortened(meant)}`"


def permissions_of(settings: Settings) -> list[Permission]:
    facts = settings.document.facts
    aliases = {old: new for old, new in tool_aliases(facts).items() if old not in facts.names("tools.names")}
    found = []
    for effect in RULE_LISTS:
        nodes = [node for node in settings.items(f"permissions.{effect}") if node.string is not None]
        neighbours = frozenset(node.value for node in nodes)
        for node in nodes:
            if not _NO_RULE.match(node.value) and not (settings.is_expanded and "$" in node.value):
                rule = parse_rule(node.value) or PermissionRule(node.value)
                rule = PermissionRule(aliases.get(rule.tool, rule.tool), rule.specifier)
                found.append(Permission(settings, effect, node, rule, neighbours))
    return found


def permissions(document: Document) -> list[Permission]:
    return [each for settings in document.derived(settings_in) for each in permissions_of(settings)]


def rules(**lists: list[str]) -> Files:
    """A repository with these permission rules, for a rule's examples."""
    return project(permissions=lists)
