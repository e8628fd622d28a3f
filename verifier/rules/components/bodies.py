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
from verifier.rules.components.in_code import is_in_code, is_in_fence
from verifier.rules.components.part import Part
from verifier.rules.rule import Problem, rule
from verifier.text import closest, pattern, shortened

_GLUED_COMMAND = pattern(r"!`(?<=[=:(\"']!`)[a-z][^`\n]{1,300}`")
_PATH_VARIABLE = pattern(r"(\$\{?(CLAUDE_(?:PLUGIN|SKILL|PROJECT)_[A-Z]{1,30})\}?)\"?/\w")
_FOREIGN_ARGUMENTS = pattern(r"\{\{ ?(?:args|arguments|ARGUMENTS) ?\}\}")
_HINT = pattern(r"\nargument-hint:(.{1,300})")
_SLOT = pattern(r"\[[^\[\]]*\]|<[^<>]*>")
_INDEXED = pattern(r"\$(?<!\\\$)([1-9])(?![\w}]|[.,]\d)")
_BUNDLED = pattern(r"\$\{(CLAUDE_SKILL_DIR|CLAUDE_PLUGIN_ROOT)\}\"?/([\w./-]{1,200}\.\w{1,5})(?![\w/*<{$-])")
_LINK = pattern(
    r"\]\(((?:\./)?[\w%-]{1,100}(?:/[\w./%-]{1,200})?\.(?!com|org|net|io|dev|ai)\w{1,5})(?:#[\w-]*)?\)"
)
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
    "skill-variable-unexpanded",
    "warning",
    on=bodies,
    bad=examples.skill(body="Run ${CLAUDE_PLUGIN_ROOT}/draft.sh") | {".claude/skills/notes/draft.sh": ""},
    good=examples.skill(body="Run ${CLAUDE_SKILL_DIR}/draft.sh") | {".claude/skills/notes/draft.sh": ""},
)
def unexpanded_variable(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill builds a path from a variable that Claude Code does not replace there.

    It replaces a few names, only in braces, and the plugin's variables only in a plugin.
    """
    text, known = part.document.text, facts.names("skills.variables")
    firsts: dict[str, re.Match[str]] = {}
    for found in _PATH_VARIABLE.finditer(text, _body_start(part.document)) if known else ():
        firsts.setdefault(found[1], found)
    for found in firsts.values():
        written, name = found.groups()
        # A skill may set the variable itself, or teach how to write plugins.
        if f"{name}=" in text or ("SKILL" not in name and _is_about_plugins(text)):
            continue
        if "PROJECT" in name and "hook" in part.document.lowered:
            continue
        at, stays = Span(*found.span(1)), f"so `{written}` stays as written"
        if name not in known:
            meant = closest(name, known) or "CLAUDE_SKILL_DIR"
            message = f"Claude Code replaces no variable of that name, {stays}"
            yield part.problem(at, message, f"write `${{{meant}}}`", "skills.variables", by_absence=True)
        elif "PLUGIN" in name and part.plugin is None:
            message = f"this {part.noun} is not a plugin's, {stays}"
            advice = "write `${CLAUDE_SKILL_DIR}` or `${CLAUDE_PROJECT_DIR}`"
            yield part.problem(at, message, advice, "skills.plugin_variables")
        elif "{" not in written:
            message = f"Claude Code replaces a variable only in braces, {stays}"
            fix = part.rewrite(at, f"${{{name}}}", wakes_command=True)
            yield part.problem(at, message, f"write `${{{name}}}`", "skills.variables", fix=fix)


@rule(
    "skill-arguments-unexpanded",
    "warning",
    on=bodies,
    bad=examples.skill(body="Draft the notes for {{args}}."),
    good=examples.skill(body="Draft the notes for $ARGUMENTS."),
)
def foreign_arguments(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill or command names its arguments in another tool's way, so the placeholder stays as text."""
    document = part.document
    found = _FOREIGN_ARGUMENTS.search(document.text, _body_start(document))
    if found and "$ARGUMENTS" not in document.text and not is_in_code(document, found.start()):
        message = f"Claude Code does not replace `{found[0]}`, and only appends the arguments at the end"
        yield part.problem(Span(*found.span()), message, "write `$ARGUMENTS`", "skills.variables")


def _body_start(document: Document) -> int:
    return document.front_matter_span.end if document.front_matter_span else 0


def _is_about_plugins(text: str) -> bool:
    return "plugin.json" in text or "hooks.json" in text or '"command"' in text


@rule(
    "skill-argument-index",
    "warning",
    on=bodies,
    bad=examples.skill("argument-hint: '[from] [to]'", "List the changes from $1 to $2."),
    good=examples.skill("argument-hint: '[from] [to]'", "List the changes from $0 to $1."),
)
def arguments_from_one(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill or command counts its arguments from `$1`, as a shell does.

    Claude Code counts from `$0`, so each placeholder gets the next argument and the last gets none.
    """
    document = part.document
    hint = _HINT.search(document.text, 0, _body_start(document))
    if not hint or "$1" not in document.text or not facts.names("skills.variables"):
        return
    used = [found for found in _INDEXED.finditer(document.text) if not is_in_fence(document, found.start())]
    count = len(_SLOT.findall(hint[1]))
    is_open_ended = "..." in hint[1] or "$0" in document.text or "ARGUMENTS[0]" in document.text
    if used and not is_open_ended and {int(found[1]) for found in used} == set(range(1, count + 1)):
        message = "Claude Code counts from `$0`, so `$1` is the second argument and not the first"
        yield part.problem(
            Span(*used[0].span()),
            message,
            "lower each number by one, or name the arguments in `arguments`",
            "skills.first_argument",
        )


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


def _uses_variables(text: str) -> bool:
    return "${CLAUDE_" in text and not _is_about_plugins(text)


def _named_files(part: Part) -> Iterator[tuple[re.Match[str], str]]:
    document, tree = part.document, part.document.tree
    folder = document.path.rpartition("/")[0]
    roots = {"CLAUDE_SKILL_DIR": folder if part.noun == "skill" else None, "CLAUDE_PLUGIN_ROOT": part.plugin}
    for found in _BUNDLED.finditer(document.text) if _uses_variables(document.text) else ():
        root = roots[found[1]]
        if root is not None and ".." not in found[2]:
            yield found, joined(root, found[2])
    for found in _LINK.finditer(document.text) if part.noun == "skill" else ():
        # Claude also finds a file that is named from the root of the project.
        places = [joined(start, unquote(found[1])) for start in (folder, part.role.base or "")]
        if not any(map(tree.exists, places)) and not is_in_code(document, found.start()):
            yield found, places[0]
