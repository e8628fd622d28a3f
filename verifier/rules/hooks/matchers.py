"""Matchers that never fire, always fire or are ignored."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.rules.hooks import patterns
from verifier.rules.hooks.diagnosis import Case, Kind, Mistake, Mistakes
from verifier.rules.hooks.examples import project, when
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.hooks.other_matchers import file_mistakes, name_mistakes, value_mistakes
from verifier.rules.hooks.rule_as_matcher import permission_rules
from verifier.rules.hooks.subjects import groups
from verifier.rules.hooks.tool_matchers import tool_mistakes
from verifier.rules.hooks.wording import code, is_placeholder
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

_EXPRESSION = pattern(r"""[\w"') ](?:==|!=|=~|&&)|\w (?:matches|contains|in) ["'/\[]|\btool_input\.\w""")
_BY_SUBJECT = {"tool name": tool_mistakes, "listed value": value_mistakes}
_COMPARED_TOOL = pattern(r"""\btool(?:_name)? ?===? ?["']?(\w+)""")


def mistakes(document: Document) -> list[Mistake]:
    found: list[Mistake] = []
    for group in document.derived(groups):
        # An omitted matcher is an empty one, and is reported at the start of its group.
        node = group.matcher or Node("", group.node.start, group.node.start + 1)
        if node.string is not None and not is_placeholder(group.config, node.string):
            matcher = read_matcher(node.string, group.event, document.facts)
            found += _diagnose(Case(group, node, matcher, document.facts))
    return found


def _diagnose(case: Case) -> Mistakes:
    matcher, subject = case.matcher, case.subject
    if subject == "file name":
        yield from file_mistakes(case)
    elif matcher.kind == "all" or matcher.text in (".*", ".+", "^.*$"):
        return
    elif subject == "nothing":
        yield from _ignored(case)
    elif mistake := _expression(case) or (permission_rules(case) if subject in ("tool name", None) else None):
        yield mistake
    elif matcher.kind == "invalid":
        yield _invalid(case)
    elif matcher.kind == "unchecked":
        message = "this matcher was not checked: it is very long, or a regex that may backtrack without end"
        yield case.mistake(
            "unchecked", message, "shorten it, and do not repeat a group that has repeats or choices in it"
        )
    elif subject and not matcher.parts:
        yield case.mistake(
            "never fires", "the matcher names nothing, so the hook never fires", 'write `"*"` to match all'
        )
    elif subject:
        yield from _BY_SUBJECT.get(subject, name_mistakes)(case)


def _ignored(case: Case) -> Mistakes:
    event = case.group.event
    if not case.group.may_be_subagent_stop:  # which has a matcher
        message = f"`{event}` ignores matchers, so the hook fires every time"
        help = "remove the matcher, and make the test in the command"
        yield case.mistake("ignored", message, help, f"hooks.matcher.{event}.on")


def _expression(case: Case) -> Mistake | None:
    text = case.matcher.text
    if not case.matcher.parts or not _EXPRESSION.search(text):
        return None
    tools = "|".join(dict.fromkeys(_COMPARED_TOOL.findall(text)))
    help = (
        f"write {code(tools) if tools else 'tool names'}, and test the arguments with `if` or in the command"
    )
    if case.matcher.kind != "invalid" and "" in case.matcher.parts:
        message = "a matcher is not an expression: in a regex `||` matches anything, so the hook always fires"
        return case.mistake("always fires", message, help, severity="error")
    is_live = case.matcher.kind != "invalid" and not patterns.foreign_character(text)
    effect = "its conditions are never tested" if is_live else "the hook never fires"
    return case.mistake(
        "expression", f"a matcher is not an expression: this is read as a regex on a name, so {effect}", help
    )


def _invalid(case: Case) -> Mistake:
    text = case.matcher.text
    help = "write names joined by `|`, or a JavaScript regex; `.*` stands for any text"
    if text.startswith("(?i)"):
        help = "JavaScript has no `(?i)`: write each name in its exact case"
    elif text.startswith(("*.", "**/")):
        help = f"name the tools here, and move the pattern into `if`, as in {code(f'Edit({text})')}"
    message = f"the matcher is not a valid JavaScript regex ({case.matcher.error}), so the hook never fires"
    return case.mistake("invalid", message, help)


def _of(kind: Kind, mistake: Mistake) -> Iterator[Problem]:
    if mistake.kind == kind:
        yield mistake.problem


_EDITS = project("PostToolUse", "Edit|Write")


@rule(
    "matcher-permission-rule",
    "error",
    on=mistakes,
    bad=project("PostToolUse", "Write(*.ts)|Edit(*.ts)"),
    good=project("PostToolUse", "Write|Edit", when("Write(*.ts)"), when("Edit(*.ts)")),
)
def permission_rule(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher is written as a permission rule.

    A matcher sees only the tool's name, so `Write(*.ts)` is read as a regex, and matches nothing. Name the
    tools in the matcher, and give each rule a handler of its own, with the rule as its `if`.
    """
    return _of("permission rule", mistake)


@rule("matcher-expression", "error", on=mistakes, bad=project("PostToolUse", 'tool == "Edit"'), good=_EDITS)
def expression(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher is written as an expression.

    Claude Code has no such language. The text is read as a regex, and tested against a name.
    """
    return _of("expression", mistake)


@rule("matcher-invalid-regex", "error", on=mistakes, bad=project("PostToolUse", "*Edit"), good=_EDITS)
def invalid_regex(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher is not a valid JavaScript regular expression.

    Anything but a plain list of names is read as one. An invalid one matches nothing, in any of its
    alternatives. Shell globs and Python's `(?i)` are common causes.
    """
    return _of("invalid", mistake)


@rule("matcher-unchecked", "note", on=mistakes, bad=project("PostToolUse", r"^(\w+)+t$"), good=_EDITS)
def unchecked(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher's regex could backtrack for a very long time, so it was not evaluated.

    Claude Code tests it on every event, with an engine that backtracks too.
    """
    return _of("unchecked", mistake)


@rule("matcher-always-fires", "warning", on=mistakes, bad=project("PostToolUse", "Edit.*|"), good=_EDITS)
def always_fires(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher looks like a filter, but lets nearly everything through.

    In a regex, `||` and a `|` at either end leave an empty alternative, brackets match single letters,
    and an exclusion needs `^` before it.
    """
    return _of("always fires", mistake)


@rule("matcher-wrong-case", "error", on=mistakes, bad=project("PostToolUse", "edit|write"), good=_EDITS)
def wrong_case(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher spells a tool's name in the wrong case.

    Names are compared exactly, so `bash` does not match `Bash`.
    """
    return _of("wrong case", mistake)


@rule("matcher-never-fires", "error", on=mistakes, bad=project("PostToolUse", "Edit Write"), good=_EDITS)
def never_fires(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher asks for something that no tool's name has.

    It sees only the name, never a command or a path. Names are separated by `|`; commas and spaces
    around them work only in a plain list, not beside a regex.
    """
    return _of("never fires", mistake)


@rule("matcher-unknown-tool", "warning", on=mistakes, bad=project("PostToolUse", "Edit|Wrte"), good=_EDITS)
def unknown_tool(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher names a tool that the docs do not list.

    It is a slip, or the tool is gone. A former tool beside ones that work is only a note.
    """
    return _of("unknown tool", mistake)


@rule(
    "matcher-mcp-server",
    "error",
    on=mistakes,
    bad=project("PreToolUse", "mcp__tickets"),
    good=project("PreToolUse", "mcp__tickets__.*"),
)
def mcp_server(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher names an MCP server instead of its tools.

    Unlike in a permission rule, `mcp__SERVER` is compared as a whole tool name. Add `__.*`.
    """
    return _of("mcp", mistake)


@rule(
    "matcher-ignored",
    "warning",
    on=mistakes,
    bad=project("UserPromptSubmit", "deploy"),
    good=project("UserPromptSubmit", None),
)
def ignored(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher stands on an event that has none.

    Claude Code ignores it without a word, and the hook fires on every occurrence.
    """
    return _of("ignored", mistake)


@rule(
    "matcher-unknown-value",
    "error",
    on=mistakes,
    bad=project("SessionStart", "start"),
    good=project("SessionStart", "startup"),
)
def unknown_value(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher names a value that its event never has.

    Events such as `SessionStart` and `Notification` match on a closed set of values, not on tools.
    """
    return _of("unknown value", mistake)


@rule(
    "matcher-file-pattern",
    "warning",
    on=mistakes,
    bad=project("FileChanged", "*.toml"),
    good=project("FileChanged", "pyproject.toml|ruff.toml"),
)
def file_pattern(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A `FileChanged` matcher is a pattern or a path, not a list of file names.

    Each part between `|` is watched as a literal name in the working directory.
    """
    return _of("file pattern", mistake)


@rule(
    "matcher-other-name",
    "warning",
    on=mistakes,
    bad=project("UserPromptExpansion", "/deploy"),
    good=project("UserPromptExpansion", "deploy"),
)
def other_name(mistake: Mistake, facts: Facts) -> Iterator[Problem]:
    """A matcher calls an agent, a command or a server otherwise than the event does.

    An agent goes by its `name` field, after `PLUGIN:` if a plugin ships it. A command has no slash, and a
    server no `mcp__`.
    """
    return _of("other name", mistake)
