"""The text of a skill or command: its placeholders, injected commands and bundled files."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.repo.tree import joined
from verifier.rules.components import examples
from verifier.rules.components.definitions import part_for
from verifier.rules.components.in_code import is_in_code
from verifier.rules.components.part import Part
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, shortened

_GLUED_COMMAND = pattern(r"!`(?<=[=:(\"']!`)[a-z][^`\n]{1,300}`")
_PLUGIN_VARIABLE = pattern(r"\$\{(CLAUDE_PLUGIN_\w+)\}/\w")
_BUNDLED = pattern(r"\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}\"?/([\w./-]{1,200}\.\w{1,5})(?![\w/*<{$-])")
_LINK = pattern(r"\]\(((?:\./)?\w[\w./%-]{0,200}\.\w{1,5})(?:#[\w-]*)?\)")
_GENERATED = pattern(r"(?:^|/)(?:dist|build|node_modules|target|\.venv)/|\.local\.|\.env$")


def bodies(document: Document) -> list[Part]:
    role = document.role
    is_loaded = role.kind in ("skill", "command") and role.scope != "unknown"
    return [part_for(document, role.kind, Node(None, 0, 0), "loaded")] if is_loaded else []


@rule(
    "skill-command-not-run",
    "warning",
    on=bodies,
    bad=examples.skill(body="BRANCH=!`git branch --show-current`"),
    good=examples.skill(body="Branch: !`git branch --show-current`"),
)
def glued_command(part: Part, facts: Facts) -> Iterator[Problem]:
    """An injected command follows another character, so it stays text and never runs.

    Claude Code sees the `!` only at the start of a line or after whitespace.
    """
    for found in _GLUED_COMMAND.finditer(part.document.text):
        if not is_in_code(part.document, found.start()):
            message = (
                "this `!` does not follow whitespace, so Claude gets the command as text and not its output"
            )
            yield part.problem(Span(*found.span()), message, "put a space before `!`", "skills.glued_command")


@rule(
    "skill-plugin-variable",
    "warning",
    on=bodies,
    bad=examples.skill(body="Run ${CLAUDE_PLUGIN_ROOT}/draft.sh") | {".claude/skills/notes/draft.sh": ""},
    good=examples.skill(body="Run ${CLAUDE_SKILL_DIR}/draft.sh") | {".claude/skills/notes/draft.sh": ""},
)
def plugin_variable(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill outside any plugin uses a path variable that only plugins get."""
    found = _PLUGIN_VARIABLE.search(part.document.text) if part.plugin is None else None
    # A skill that teaches how to write plugins shows these variables on purpose.
    if found and found[1] in facts.names("skills.variables") and "plugin" not in part.document.text:
        message = f"`${{{found[1]}}}` is replaced only in a plugin's skills, so here it stays as written"
        advice = "write `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PROJECT_DIR}`"
        yield part.problem(Span(found.start(), found.end(1) + 1), message, advice, "skills.plugin_variables")


@rule(
    "skill-file-missing",
    "warning",
    on=bodies,
    bad=examples.skill(body="Follow [the style](style.md)."),
    good=examples.skill(body="Follow [the style](style.md).")
    | {".claude/skills/notes/style.md": "Be brief.\n"},
)
def missing_file(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill sends Claude to a supporting file that is not there."""
    document, seen = part.document, set()
    for found, path in _named_files(part):
        if path not in seen and not _GENERATED.search(path) and not document.tree.exists(path):
            seen.add(path)
            message = f"there is no {shortened(path, 120)}, so Claude cannot read or run it"
            at = Span(*found.span(found.lastindex or 0))
            yield part.problem(at, message, "add the file, or correct the path", "skills.supporting_files")


def _named_files(part: Part) -> Iterator[tuple[re.Match[str], str]]:
    document, tree = part.document, part.document.tree
    folder = document.path.rpartition("/")[0]
    roots = {"CLAUDE_SKILL_DIR": folder if part.noun == "skill" else None, "CLAUDE_PLUGIN_ROOT": part.plugin}
    for found in _BUNDLED.finditer(document.text):
        root = roots[found[1]]
        if (
            root is not None
            and "plugin.json" not in document.text
            and not (path := joined(root, found[2])).startswith("..")
        ):
            yield found, path
    for found in _LINK.finditer(document.text) if part.noun == "skill" else ():
        # Claude also finds a file that is named from the root of the project.
        places = [joined(start, unquote(found[1])) for start in (folder, part.role.base or "")]
        if not any(map(tree.exists, places)) and not is_in_code(document, found.start()):
            yield found, places[0]
