"""The `@path` imports of CLAUDE.md files and rules."""

from collections.abc import Iterator
from posixpath import dirname, relpath

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.source import Edit, Span
from verifier.repo.tree import joined
from verifier.rules.components.in_code import is_in_code
from verifier.rules.components.part import is_in_template_folder
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, shortened

_IMPORT = pattern(r"@(?<!\S@)((?:[\w.]|\\ )(?:[\w./*-]|\\ ){0,300})(?![\w/<{$@-])")
# Without one of these, it is more likely a package, a decorator or a person.
_NAMES_A_FILE = pattern(r"^\.{1,2}/|^\.claude/|\.(?:mdx?|mdc|txt|rst)$|^[^/]*\.(?:json|ya?ml|toml)$|^README$")
_NOT_COMMITTED = pattern(r"(?i)\blocal\b|node_modules/|path/to/")


class Import(Struct, frozen=True):
    document: Document
    written: str
    at: Span

    @property
    def path(self) -> str:
        return joined(dirname(self.document.path), self.written.replace("\\ ", " "))


def imports(document: Document) -> list[Import]:
    """Those that stay in the repository. A template's imports are files of the project it is copied to."""
    if is_in_template_folder(document.path):
        return []
    found = (
        Import(document, written, Span(match.start(1), match.start(1) + len(written)))
        for match in _IMPORT.finditer(document.text)
        if (written := match[1].rstrip(".*")) and not is_in_code(document, match.start())
    )
    return [each for each in found if not each.path.startswith("..")]


@rule(
    "import-missing",
    "warning",
    on=imports,
    bad={".claude/CLAUDE.md": "Follow @docs/style.md\n", "docs/style.md": "Be brief.\n"},
    good={".claude/CLAUDE.md": "Follow @../docs/style.md\n", "docs/style.md": "Be brief.\n"},
)
def missing_import(imported: Import, facts: Facts) -> Iterator[Problem]:
    """An `@path` import leads to no file, so its instructions never load.

    A path starts at the file that holds the import, not at the project's root. It names one file:
    not a folder, and not a pattern.
    """
    written, tree, fact = imported.written, imported.document.tree, "memory.import_paths"
    if not _is_meant_as_path(imported):
        return
    if tree.is_dir(imported.path) or "*" in written:
        message = f"`@{shortened(written)}` is not one file, so nothing is imported"
        yield Problem(imported.at, message, "import each file by its name", fact)
    elif not tree.exists(imported.path):
        message = f"there is no {shortened(imported.path, 120)}, so nothing is imported"
        advice, fix = "correct the path, or put it in backticks if it is no import", None
        if tree.exists(from_root := joined("", written)):
            meant = relpath(f"/{from_root}", f"/{dirname(imported.document.path)}")
            advice = f"write `@{meant}`: the path starts at this file's folder"
            fix = Fix([Edit(imported.at.start, imported.at.end, meant)])
        yield Problem(imported.at, message, advice, fact, fix=fix)


def _is_meant_as_path(imported: Import) -> bool:
    """`@docs/` is one where the repository has that folder. `@types/node` is a package."""
    written = imported.written
    top, slash, rest = written.partition("/")
    is_in_folder = (
        bool(slash) and (not rest or "." in rest or rest.endswith("/")) and imported.document.tree.is_dir(top)
    )
    return bool(_NAMES_A_FILE.search(written) or is_in_folder) and not _NOT_COMMITTED.search(written)


@rule(
    "import-too-deep",
    "warning",
    on=imports,
    bad={"CLAUDE.md": "@1.md\n", **{f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)}, "5.md": "Be brief.\n"},
    good={"CLAUDE.md": "@1.md\n", "1.md": "Be brief.\n"},
)
def too_deep(imported: Import, facts: Facts) -> Iterator[Problem]:
    """A chain of imports is longer than Claude Code follows, so its last file never loads."""
    document, hops = imported.document, facts.value("memory.import_hops")
    if not hops:
        return
    beyond = document.derived(_beyond_reach)
    if last := beyond.get(imported.path):
        message = f"this import leads to {last} in more than {hops} hops, so that file never loads"
        yield Problem(imported.at, message, "import it from a file nearer to this one", "memory.import_hops")


def _beyond_reach(document: Document) -> dict[str, str]:
    """A file that no chain reaches in time, under the direct import that its chain starts with."""
    tree = document.tree
    level = {each.path: each.path for each in document.derived(imports)}
    seen = {document.path, *level}
    for _ in range(document.facts.value("memory.import_hops")):
        sources = ((tree.source(path), first) for path, first in level.items())
        documents = [
            (Document(s, tree, document.facts), first) for s, first in sources if s and "@" in s.text
        ]
        level = {
            each.path: first for inner, first in documents for each in imports(inner) if each.path not in seen
        }
        seen.update(level)
    return {first: path for path, first in level.items() if tree.source(path)}
