"""One file under check, with each reading of it made at most once, and only if something asks."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from verifier import markdown
from verifier.facts.model import Facts
from verifier.repo import exempt
from verifier.repo.nodes import Parsed
from verifier.repo.plugins import is_in_another_agents_plugin
from verifier.repo.roles import Role, role_of
from verifier.repo.snippets import Snippet, fenced, in_script
from verifier.repo.source import Source, Span
from verifier.repo.tree import Tree
from verifier.repo.yaml_nodes import front_matter_span, parse_yaml
from verifier.text import Searchable, searchable

MARKDOWN = frozenset({"md", "mdx", "markdown"})
PLAIN_TEXT = frozenset({"txt", "rst", "adoc"})
JSON = frozenset({"json", "jsonc", "json5"})
SHELL = frozenset({"sh", "bash", "zsh", ""})

T = TypeVar("T")


def suffix_of(path: str) -> str:
    """`json` for `a/b.json`, and for `b.json.example`."""
    *stem, suffix = path.rpartition("/")[2].lower().split(".")
    if len(stem) > 1 and suffix in ("example", "sample", "template", "tmpl", "dist"):
        return stem[-1]
    return suffix if stem else ""


class Document:
    def __init__(self, source: Source, tree: Tree, facts: Facts, target: str | None = None) -> None:
        self.source, self.tree, self.facts = source, tree, facts
        self.target = target  # the version of Claude Code that must understand it
        self.path, self.text = source.path, source.text
        self.searchable = searchable(source.text)
        self.suffix = suffix_of(source.path)
        self.is_markdown = self.suffix in MARKDOWN
        self.is_json = self.suffix in JSON
        self._derived: dict[object, Any] = {}

    def derived(self, read: Callable[["Document"], T]) -> T:
        """`read(document)`, made once for all the rules that want it."""
        if read not in self._derived:
            self._derived[read] = read(self)
        result: T = self._derived[read]
        return result

    @cached_property
    def role(self) -> Role:
        return role_of(self.path, self.tree)

    @cached_property
    def is_exempt(self) -> bool:
        """No rule applies: another agent's file, a changelog, a copy of the docs, or a saved report."""
        if exempt.belongs_to_another_agent(self.path) or is_in_another_agents_plugin(self.path, self.tree):
            return True
        is_copy = exempt.is_own_output(self.text) or (self.is_markdown and exempt.is_copied_docs(self.text))
        is_record = is_copy or exempt.is_history(self.path)
        return is_record and self.role.kind == "other"

    @cached_property
    def lowered(self) -> str:
        """The text in lower-case ASCII, with the same offsets: for cheap tests before any parsing."""
        return self.text.encode("ascii", "replace").lower().decode()

    @cached_property
    def searchable_lowered(self) -> Searchable:
        return searchable(self.lowered)

    @cached_property
    def front_matter_span(self) -> Span | None:
        return front_matter_span(self.text) if self.is_markdown else None

    @cached_property
    def front_matter(self) -> Parsed | None:
        span = self.front_matter_span
        return parse_yaml(self.text[span.start : span.end], span.start) if span else None

    @cached_property
    def blocks(self) -> list[markdown.Block]:
        """The body of a Markdown or plain text file."""
        if not self.is_markdown and self.suffix not in PLAIN_TEXT:
            return []
        body = self.front_matter_span.end + len("---") if self.front_matter_span else 0
        return markdown.parse(" " * body + self.text[body:])

    @cached_property
    def snippets(self) -> list[Snippet]:
        """Its JSON, less the examples that are labelled as wrong."""
        if self.is_json:
            return [Snippet(self.text, 0, is_example=False)]
        if self.is_markdown or self.suffix in PLAIN_TEXT:
            return list(fenced(self.blocks))
        # What a test writes is a fixture, and may be wrong on purpose.
        return list(
            in_script(self.text, with_heredocs=self.suffix in SHELL and not exempt.is_test(self.path))
        )
