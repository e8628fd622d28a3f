"""A part: one object of config, such as a skill's front matter or an MCP server, with its schema."""

from typing import Any, Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Fix, Severity
from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.json_nodes import ELIDED
from verifier.repo.nodes import Node
from verifier.repo.plugins import json_object
from verifier.repo.roles import Role
from verifier.repo.source import Edit, Span
from verifier.repo.tree import joined
from verifier.rules.rule import Problem
from verifier.text import pattern

Standing = Literal["loaded", "template", "example"]
"""Claude Code reads it where it lies; it is a file to be copied into place; or it is shown in a fence."""

_PLACEHOLDER = pattern(r"<[^<>]{0,200}>|\.\.\.|…|^\[|\||^[A-Z]+_[A-Z_]+$|^\$\{|^%|^@\w+@$")
_TEMPLATE_FOLDER = pattern(r"(?i)(?:template|example|sample|fixture|starter|scaffold|skel)[^/]{0,80}/")


class Part(Struct, frozen=True, eq=False):
    document: Document
    schema: str  # the prefix of the facts that describe it
    noun: str  # what a message calls it
    node: Node
    role: Role
    standing: Standing
    name: str = ""  # its key, where it is a member of a map

    @property
    def is_loaded(self) -> bool:
        return self.standing == "loaded"

    @property
    def is_front_matter(self) -> bool:
        return self.schema in ("skills", "agents", "rules", "output_styles")

    @property
    def plugin(self) -> str | None:
        """The folder of the plugin that it belongs to."""
        return self.role.base if self.is_loaded and self.role.scope == "plugin" else None

    @property
    def stem(self) -> str:
        """The name of its file, less `.md`."""
        return self.document.path.rpartition("/")[2].removesuffix(".md")

    @property
    def project_settings(self) -> dict[str, Any]:
        """The shared settings of the project or plugin that it is loaded from."""
        if self.role.base is None:
            return {}
        name = ".claude/settings.json" if self.plugin is None else "settings.json"
        return json_object(self.document.tree, joined(self.role.base, name))

    def is_placeholder(self, node: Node) -> bool:
        """Whether a value stands for one that the reader fills in."""
        text, written = node.string or "", self.document.text[node.start : node.start + 2]
        if text == ELIDED or "{{" in text or written == "{{":
            return True
        if self.is_loaded and not is_in_template_folder(self.document.path):
            return False
        # YAML reads `[n]` as a list.
        return (self.is_front_matter and written.startswith("[")) or bool(_PLACEHOLDER.search(text[:300]))

    def problem(
        self,
        at: Span | Node,
        message: str,
        help: str,
        fact: str,
        *,
        is_sure: bool = True,
        by_absence: bool = False,
        fix: Fix | None = None,
    ) -> Problem:
        """Where only its content says that it is Claude Code's, a fault is never more than a warning."""
        severity: Severity | None = None if is_sure and self.is_loaded else "warning"
        return Problem(at, message, help, fact, severity=severity, by_absence=by_absence, fix=fix)

    def rewrite(self, at: Span | Node, text: str, *, wakes_command: bool = False) -> Fix:
        """Replaces a name or a string, and keeps its quotes."""
        quoted = self.document.text[at.start] in "\"'"
        return Fix([Edit(at.start + quoted, at.end - quoted, text)], wakes_command)


def is_in_template_folder(path: str) -> bool:
    """Whether a file lies in a project that is there to be copied and completed."""
    return _TEMPLATE_FOLDER.search(path.partition(".claude/")[0].partition("skills/")[0]) is not None


def as_boolean(node: Node | None, facts: Facts) -> bool | None:
    """A front matter value as Claude Code reads a boolean; None when it is not one."""
    word = str(node.value).lower() if node and not node.members and not node.items else ""
    if word not in ("true", "false") and word not in facts.names("skills.boolean_words"):
        return None
    return word in ("true", "yes", "on", "1")


def strings_in(node: Node | None) -> list[Node]:
    """A value that is one string or a list of them."""
    return [item for item in (node.items or [node] if node else ()) if item.string is not None]


def span_of(text: str, node: Node, document: Document, after: int = 0) -> Span:
    """Where `text`, which a string holds from index `after`, is written; the whole value if it is escaped."""
    start = document.text.find(text, node.start + after, node.end)
    return Span(start, start + len(text)) if start >= 0 else Span(node.start, node.end)


def introduction(document: Document, block: Block) -> str:
    """What says which file an example shows: its heading, the text above it, and its opening comment."""
    start = block.start - len(block.info) - 300
    above = document.text[max(start, block.heading.end if block.heading else 0, 0) : block.start]
    above = above[: above.rfind("```")].rpartition("```")[2]
    opening = block.text.lstrip().partition("\n")[0]
    comment = opening[:200] if opening.startswith(("#", "//", "<!--")) else ""
    return " ".join([block.heading.text[:200] if block.heading else "", above, block.info, comment])


def folded(name: str) -> str:
    """`allowedTools`, `allowed_tools` and `allowed-tools` alike."""
    return name.lower().replace("_", "").replace("-", "").replace(" ", "")


def is_aside(name: str) -> bool:
    """A key for readers or editors, such as a comment or `$schema`."""
    return name.startswith(("//", "_", "$"))
