"""Front matter that Claude Code cannot read, and definitions that it skips or nobody can reach."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Edit, Span
from verifier.rules.components import examples
from verifier.rules.components.definitions import definitions, kind_of, part_for, standing_of
from verifier.rules.components.part import Part, as_boolean, strings_in
from verifier.rules.rule import Problem, rule
from verifier.text import counted, pattern, shortened

_LATE = pattern(r"(?ms)((?:\s|<!--.{0,2000}?-->|#[^\n]{0,200}\n){1,40}+)^---[ \t]*\n(?=([\w-]+):)")
_KEY = pattern(r"(?m)^([\w-]+):")
_UNCLOSED = pattern(r"---[ \t]*\n([\w-]+):")
_UNFENCED = pattern(r"(name|description): .*\n(?:[\w-]+:.*\n)+")
_STRAY_BRACKET = pattern(r"(?<!\\)\[[^\]]*$")
_PLACE = "skills.front_matter_place"
_WITHOUT_FIELDS = {
    "skill": "loads the skill with no fields, not even its description",
    "command": "loads the command with no fields",
    "subagent": "skips the subagent",
    "rule": "loads the rule in every session, as if it had no `paths`",
    "output style": "loads the style with no fields",
}


def unread(document: Document) -> list[Part]:
    """A definition without front matter that parses."""
    kind = document.derived(kind_of)
    if not kind or (document.front_matter and not document.front_matter.flaws):
        return []
    return [part_for(document, kind, Node(None, 0, 0), standing_of(document))]


def _outcome(part: Part) -> str:
    if part.schema == "agents" and part.plugin is not None:
        return "Claude Code loads the subagent with no description and every tool"
    return f"Claude Code {_WITHOUT_FIELDS[part.noun]}"


@rule(
    "front-matter-unparsed",
    "error",
    on=unread,
    bad={".claude/rules/tests.md": "---\npaths:\n  - **/*.test.ts\n---\nUse fixtures.\n"},
    good={".claude/rules/tests.md": '---\npaths:\n  - "**/*.test.ts"\n---\nUse fixtures.\n'},
)
def unparsed(part: Part, facts: Facts) -> Iterator[Problem]:
    """Front matter that is not YAML, so that Claude Code reads none of its fields.

    Claude Code forgives a value on one line that needed quotes, such as `argument-hint: [a] [b]`
    or a description with a colon. It does not forgive that in a list or over several lines.
    """
    parsed, span = part.document.front_matter, part.document.front_matter_span
    text = part.document.text[span.start : span.end] if span else ""
    # Two rules around prose are no front matter, and a template's is not YAML yet.
    if not parsed or "{{" in text or facts.names(f"{part.schema}.fields").isdisjoint(_KEY.findall(text)):
        return
    for flaw in parsed.flaws:
        if flaw.kind == "syntax":
            message = f"the front matter is not valid YAML ({flaw.detail}), so {_outcome(part)}"
            advice = "quote the value, or indent a text of several lines under `|`"
            cited = "agents.unparsed" if part.schema == "agents" else "skills.unparsed"
            yield part.problem(flaw.span, message, advice, cited)


@rule(
    "front-matter-misplaced",
    "error",
    on=unread,
    bad={
        ".claude/skills/notes/SKILL.md": "<!-- Ours -->\n---\ndescription: Drafts notes\n---\nDraft them.\n"
    },
    good=examples.skill(),
)
def misplaced(part: Part, facts: Facts) -> Iterator[Problem]:
    """Front matter that does not open on the first line, or never closes.

    Claude Code then takes the fields for text.
    """
    text, known = part.document.text, facts.names(f"{part.schema}.fields")
    if part.document.front_matter_span:
        return
    if (late := _LATE.match(text)) and late[2] in known and not part.document.path.endswith("README.md"):
        message = f"the front matter does not open on the first line, so {_outcome(part)}"
        is_blank = late[1].isspace()
        fix = Fix([Edit(0, late.end(1), "")], wakes_command="hooks:" in text) if is_blank else None
        at = Span(late.end(1), late.end(1) + 3)
        is_sure = not late[1].lstrip().startswith("#")
        yield part.problem(at, message, "move `---` to line 1", _PLACE, is_sure=is_sure, fix=fix)
    elif (opened := _UNCLOSED.match(text)) and opened[1] in known:
        message = f"the front matter never closes, so {_outcome(part)}"
        # Claude Code also accepts a closing marker that has text beside it.
        if "---" not in text[3:]:
            yield part.problem(Span(0, 3), message, "end it with a line of `---`", _PLACE)
    elif (bare := _UNFENCED.match(text)) and bare[1] in known:
        message = f"these fields have no `---` line above them, so {_outcome(part)}"
        yield part.problem(Span(*bare.span(1)), message, "put them between lines of `---`", _PLACE)


@rule(
    "front-matter-duplicate",
    "warning",
    on=definitions,
    bad=examples.agent("tools: Read\ntools: Grep"),
    good=examples.agent("tools: Read, Grep"),
)
def duplicate_field(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field is given twice with different values, so the first is lost."""
    for name, node in part.node.members.items():
        is_lost = node.replaces and node.replaces.plain() != node.plain()
        if is_lost and part.standing != "example" and name in facts.names(f"{part.schema}.fields"):
            message = f"`{name}` is given twice, so its first value is lost"
            yield part.problem(node.name_span, message, "keep one of them", f"{part.schema}.fields")


@rule(
    "agent-name-invalid",
    "error",
    on=definitions,
    bad=examples.agent(name="team:reviewer"),
    good=examples.agent(name="team-reviewer"),
)
def invalid_name(part: Part, facts: Facts) -> Iterator[Problem]:
    """A subagent's `name` starts with `-` or holds `:`, so Claude Code skips the file.

    The colon is reserved for the names that plugins give their subagents.
    """
    node = part.node.get("name") if part.schema == "agents" and part.plugin is None else None
    if (
        node
        and node.string
        and (":" in node.string or node.string[0] == "-")
        and not part.is_placeholder(node)
    ):
        fault = "holds `:`" if ":" in node.string else "starts with `-`"
        advice = f"write `{shortened(node.string.replace(':', '-').lstrip('-'))}`"
        yield part.problem(
            node, f"this name {fault}, so Claude Code skips the subagent", advice, "agents.bad_name"
        )


@rule(
    "skill-unreachable",
    "warning",
    on=definitions,
    bad=examples.skill("disable-model-invocation: true\nuser-invocable: false"),
    good=examples.skill("disable-model-invocation: true"),
)
def unreachable(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill that is closed to Claude and to the user, so that nobody can invoke it."""
    by_user = (
        part.node.get("user-invocable") if part.schema == "skills" and part.standing != "example" else None
    )
    if (
        by_user
        and as_boolean(by_user, facts) is False
        and as_boolean(part.node.get("disable-model-invocation"), facts)
    ):
        message = (
            f"with `disable-model-invocation` set too, neither you nor Claude can invoke this {part.noun}"
        )
        yield part.problem(
            by_user.name_span, message, "remove one of the two", "skills.field.user-invocable.default"
        )


@rule(
    "skill-description-cut",
    "warning",
    on=definitions,
    bad=examples.skill("when_to_use: " + "Use it before a release. " * 70),
    good=examples.skill(),
)
def description_cut(part: Part, facts: Facts) -> Iterator[Problem]:
    """A skill's description is longer than the listing that Claude chooses skills from.

    `description` and `when_to_use` count together. What follows the limit never triggers the skill.
    """
    limit = facts.value("skills.listing_characters")
    if part.schema != "skills" or not limit or part.node.end - part.node.start <= limit:
        return
    texts = [*strings_in(part.node.get("description")), *strings_in(part.node.get("when_to_use"))]
    length = sum(len(node.value.strip()) for node in texts)
    if length > limit and not as_boolean(part.node.get("disable-model-invocation"), facts):
        message = (
            f"the description has {counted(length, 'character')}, and Claude sees only the first {limit:,}"
        )
        yield part.problem(
            texts[0].name_span, message, "shorten it, with the key use first", "skills.listing_characters"
        )


@rule(
    "paths-pattern-invalid",
    "error",
    on=definitions,
    bad={".claude/rules/photos.md": '---\npaths:\n  - "photos [2024/**"\n---\nKeep EXIF data.\n'},
    good={".claude/rules/photos.md": "---\npaths:\n  - 'photos \\[2024/**'\n---\nKeep EXIF data.\n"},
)
def invalid_pattern(part: Part, facts: Facts) -> Iterator[Problem]:
    """A pattern in `paths` opens a bracket expression and never closes it, so it matches no file."""
    for node in strings_in(part.node.get("paths")) if part.schema in ("rules", "skills") else ():
        if _STRAY_BRACKET.search(node.value[-500:]):
            message = "this pattern has a `[` that is never closed, so it matches no file"
            yield part.problem(
                node, message, "close the bracket, or write `\\[` in single quotes", "rules.bad_pattern"
            )
