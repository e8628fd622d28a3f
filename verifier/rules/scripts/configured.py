"""The commands of a document's handlers, and the scripts in the repository that they run."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.plugins import json_object
from verifier.repo.source import Source, Span
from verifier.repo.tree import joined
from verifier.rules.hooks.subjects import Handler, handlers
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import UNKNOWN, Input, Run, Script
from verifier.rules.scripts.places import split_root
from verifier.rules.scripts.programs import language_of
from verifier.rules.scripts.reading import read_command, read_script
from verifier.rules.scripts.trace import Wiring

_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
_CONFIGS = (*_SETTINGS, "hooks/hooks.json", ".claude-plugin/plugin.json", "SKILL.md")


class Command(Struct, frozen=True, eq=False):
    handler: Handler
    span: Span
    script: Script

    @property
    def base(self) -> str | None:
        """The folder of the project or plugin whose hook this is; None for an example or a template."""
        config = self.handler.config
        role = config.document.role
        return role.base if config.is_loaded and role.kind != "marketplace" else None

    def file_of(self, run: Run) -> str | None:
        """The path in the repository that `run` is meant to start."""
        root, rest = split_root(run.path)
        return None if root is None or self.base is None else joined(self.base, rest)


Use = tuple[Command, Run]


def commands(document: Document) -> list[Command]:
    found = []
    for handler in document.derived(handlers):
        node, args = handler.node.get("command"), handler.node.get("args")
        is_shell = handler.node.string_at("shell") != "powershell"
        if node and node.string and handler.type in ("command", None) and is_shell:
            script = read_command(
                node.string, tuple(each.string or UNKNOWN for each in args.items) if args else None
            )
            end = max(node.end, args.end) if args else node.end
            found.append(Command(handler, Span(node.start, end), script))
    return found


def configured_hooks(document: Document) -> Iterator[Hook]:
    own: dict[str, list[Use]] = {}
    for command in document.derived(commands):
        yield Hook(
            document=document,
            source=document.source,
            span=command.span,
            script=command.script,
            events=_events([command.handler], document.facts),
            handlers=(command.handler,),
            provided=_in_settings(command),
            is_inline=True,
            has_arguments=False,
        )
        for run in command.script.runs:
            if path := command.file_of(run):
                own.setdefault(path, []).append((command, run))
    for path, uses in own.items():
        if (source := document.tree.source(path)) and source.text:
            yield from hook_in_file(document, source, uses + uses_nearby(document, path))


def uses_nearby(document: Document, path: str) -> list[Use]:
    """How the other config files in the folders around a script run it."""
    folders, name = path.split("/")[:-1], path.rpartition("/")[2]
    uses: list[Use] = []
    for config in (joined("/".join(folders[:n]), each) for n in range(len(folders) + 1) for each in _CONFIGS):
        source = document.tree.source(config) if config != document.path else None
        if source and name in source.text:
            other = commands(Document(source, document.tree, document.facts))
            uses += [(each, run) for each in other for run in each.script.runs if each.file_of(run) == path]
    return uses


def hook_in_file(document: Document, source: Source, uses: list[Use]) -> Iterator[Hook]:
    runs = [run for _, run in uses]
    if not (language := runs[0].language or language_of(source.path, source.text)):
        return
    wiring = Wiring(
        stdin=Input() if all(run.gets_input for run in runs) else UNKNOWN,
        stdout="stdout" if all(run.is_heard for run in runs) else None,
        decides=all(run.decides for run in runs),
    )
    script = read_script(language, source.text, 0, wiring)
    users = tuple(command.handler for command, _ in uses)
    provided = (command.script.assigned | _in_settings(command) for command, _ in uses)
    yield Hook(
        document=document,
        source=source,
        span=Span(0, len(source.text)),
        script=script,
        events=with_dispatched(_events(list(users), document.facts), script, source.text, document.facts),
        handlers=users,
        provided=frozenset().union(*provided),
        has_arguments=any(run.has_arguments for run in runs),
        is_whole=not any(command.script.loads_code for command, _ in uses),
    )


def _events(users: list[Handler], facts: Facts) -> tuple[str, ...]:
    events = {handler.event or "" for handler in users}
    if any(each.group.may_be_subagent_stop for each in users):
        events.add("SubagentStop")
    return tuple(sorted(events)) if events <= facts.names("hooks.events") else ()


def with_dispatched(events: tuple[str, ...], script: Script, text: str, facts: Facts) -> tuple[str, ...]:
    """A script that asks which event it got has branches for the others that it names."""
    if not events or not any(read.path == ("hook_event_name",) for read in script.reads):
        return events
    return tuple(sorted({*events, *(event for event in facts.names("hooks.events") if event in text)}))


def _in_settings(command: Command) -> frozenset[str]:
    config = command.handler.config
    own = config.owner.get("env") if config.owner else None
    names = set(own.members if own else ())
    for name in _SETTINGS if command.base is not None else ():
        env = json_object(config.document.tree, joined(command.base or "", name)).get("env")
        names.update(env if isinstance(env, dict) else ())
    return frozenset(names)
