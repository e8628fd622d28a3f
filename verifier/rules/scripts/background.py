"""Guards that run in the background."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.hooks.examples import command, project
from verifier.rules.hooks.subjects import handlers
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.configured import Command, commands
from verifier.rules.scripts.model import Run, Script
from verifier.text import pattern

_NAMED_FILE = pattern(
    r"(?<![\w/.~-])(?:\$\{?(?:env:)?CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\}?\"?/)?([\w./-]{1,200}\.\w{1,4})\b"
)
_MOST_FILES = 10
_REFUSAL = pattern(r"""(?m)^[^#\n]{0,300}?(?:\bexit[ (]2\b|[dD]ecision\W{1,8}(?:deny|block)\b)""")


def _in_any_shell(document: Document) -> list[Command]:
    """PowerShell is not parsed, so every file that its command names counts as run."""
    found = list(document.derived(commands))
    for handler in document.derived(handlers):
        if handler.node.string_at("shell") == "powershell" and handler.words:
            line = " ".join(word.value for word in handler.words).replace("\\", "/")
            script = Script(runs=[Run(path) for path in _NAMED_FILE.findall(line)[:_MOST_FILES]])
            found.append(Command(handler, Span(handler.words[0].start, handler.words[-1].end), script))
    return found


def _refuses(each: Command) -> bool:
    """Whether it, or a script that it runs, exits 2 or prints a refusal. By the text, for any language."""
    document = each.handler.config.document
    paths = filter(None, map(each.file_of, each.script.runs))
    texts = [script.text for script in filter(None, map(document.tree.source, paths))]
    return any(map(_REFUSAL.search, [*(word.value for word in each.handler.words), *texts]))


@rule(
    "hook-async-guard",
    "warning",
    on=_in_any_shell,
    bad=project("PreToolUse", "Bash", {**command(command="make check >&2 || exit 2"), "async": True}),
    good=project("PreToolUse", "Bash", command(command="make check >&2 || exit 2")),
)
def async_guard(each: Command, facts: Facts) -> Iterator[Problem]:
    """A hook that is written to block runs in the background.

    Claude Code does not wait for an `async` hook, so the action has gone ahead before it refuses.
    """
    handler = each.handler
    fields = facts.names(f"hooks.event.{handler.event}.output_fields")
    can_refuse = facts.value(f"hooks.event.{handler.event}.can_block") or "decision" in fields
    if can_refuse and handler.sets("async") and not handler.sets("asyncRewake") and _refuses(each):
        message = f"this hook refuses, but `async` lets `{handler.event}` go ahead without waiting for it"
        yield Problem(handler.node.members["async"].name_span, message, "remove `async`", "hook-async")
