"""The one table that joins the readers to the facts: what prose calls each set of names."""

import re

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.text import pattern

_WORD = r"[a-z][\w-]*"
_FIELD = r"(?:yaml )?front ?-?matter (?:field|key|option|propert(?:y|ie))"


class Subject(Struct, frozen=True):
    """`called` and `briefly` are patterns for its noun; the short one counts only under its topic."""

    key: str
    noun: str
    called: str = ""
    briefly: str = ""
    topic: context.Topic = ""
    shape: str = _WORD  # what a name of this kind looks like
    is_closed: bool = False  # a name outside it is certainly wrong
    is_listed: bool = True  # guides give it in full, so a count or a full list can be judged
    also: tuple[str, ...] = ()  # facts with further names that work
    heads: tuple[str, ...] = ()  # each of its nouns holds one of these, which are cheaper to look for
    each: str = ""  # the prefix of the facts about one member

    @property
    def plural(self) -> str:
        head, of, tail = self.noun.partition(" of ")
        return f"{head}{'es' if head.endswith('s') else 's'}{of}{tail}"

    def members(self, facts: Facts) -> list[str]:
        value = facts.value(self.key)
        return [str(name) for name in value] if isinstance(value, list) else []

    def accepted(self, facts: Facts) -> frozenset[str]:
        return facts.derived(self._with_further_names) if self.also else facts.names(self.key)

    def _with_further_names(self, facts: Facts) -> frozenset[str]:
        return facts.names(self.key).union(*(facts.value(key, ()) for key in self.also))

    def accepts(self, name: str, facts: Facts) -> bool:
        return name in self.accepted(facts)

    def fits(self, name: str) -> bool:
        return bool(re.fullmatch(self.shape, name))


EVENTS = Subject(
    "hooks.events",
    "hook event",
    r"(?:hook|lifecycle)[ -](?:lifecycle )?(?:event|trigger|point)(?: type| name)?|lifecycle hook",
    r"event(?: type| name)?|hook(?: type)?",
    "hook",
    r"[A-Z][a-z]+(?:[A-Z][a-z]+)+|(?:pre|post|on|session|subagent|user)(?:[A-Z][a-z]+)+",
    is_closed=True,
    heads=("event", "hook", "lifecycle"),
)
HANDLER_TYPES = Subject(
    "hooks.handler_types",
    "hook handler type",
    r"hook[ -](?:handler )?type|(?:type|kind)s? of hook(?: handler)?",
    r"(?:handler )?type|(?:type|kind)s? of handler",
    "hook",
    is_closed=True,
    heads=("type", "kind"),
)
MODES = Subject(
    "permissions.modes",
    "permission mode",
    r"permissions?[ -]mode",
    "mode",
    is_closed=True,
    also=("permissions.mode_aliases",),
    heads=("mode",),
)
EFFORT_LEVELS = Subject(
    "models.effort_levels",
    "effort level",
    r"effort[ -](?:level|setting)|levels? of effort",
    "level",
    is_closed=True,
    also=("cli.flag.--effort.values", "env.CLAUDE_CODE_EFFORT_LEVEL.values"),
    heads=("level", "effort"),
)
TRANSPORTS = Subject(
    "mcp.transports",
    "MCP transport",
    r"mcp transport(?: type)?",
    r"transport(?: type)?",
    "mcp",
    is_closed=True,
    also=("mcp.field.type.values",),
    heads=("transport",),
)
SEQUENCES = Subject(
    "hooks.terminal_sequence.allowlist",
    "allowed terminal sequence",
    "",
    r"(?:sequence|type|code|allowlist)",
    shape=r"OSC \d+",
    is_closed=True,
    heads=("sequence", "type", "code", "allowlist"),
)
ALIASES = Subject(
    "models.aliases", "model alias", r"model alias(?:e(?=s))?", r"alias(?:e(?=s))?", heads=("alias",)
)
SKILL_FIELDS = Subject(
    "skills.fields",
    "skill front matter field",
    rf"skill(?:\.md)? {_FIELD}",
    rf"{_FIELD}|field",
    "skill",
    each="skills.field.",
    heads=("field", "matter"),
)
AGENT_FIELDS = Subject(
    "agents.fields",
    "subagent front matter field",
    rf"(?:sub-?)?agent {_FIELD}",
    rf"{_FIELD}|field",
    "agent",
    each="agents.field.",
    heads=("field", "matter"),
)
TOOLS = Subject(
    "tools.names",
    "built-in tool",
    r"(?:built-?in|native|claude code(?:'s)?) tool",
    "tool",
    shape=r"[A-Z][A-Za-z]+",
    also=("tools.aliases",),
    each="tools.",
    heads=("tool",),
)
VARIABLES = Subject(
    "env.names",
    "environment variable",
    r"env(?:ironment)?[ -]var(?:iable)?",
    "variable",
    shape=r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+",
    is_listed=False,
    also=("env.mentioned", "env.aliases", "hooks.env", "skills.variables"),
    each="env.",
    heads=("var",),
)
FLAGS = Subject(
    "cli.flags",
    "`claude` flag",
    r"(?:cli|command[ -]line|startup) (?:flag|option)",
    "flag|option",
    shape=r"--[a-z][\w-]+",
    is_listed=False,
    also=("cli.mentioned_flags",),
    each="cli.flag.",
    heads=("flag", "option"),
)
SUBCOMMANDS = Subject("cli.subcommands", "`claude` subcommand", is_listed=False)
COMMANDS = Subject(
    "commands.names",
    "built-in command",
    r"(?:built-?in|native) (?:claude code )?(?:slash )?command|"
    r"(?:slash )?command(?=s? (?:that )?(?:(?:ships?|comes?) with|built into) claude)",
    r"(?:slash )?command",
    shape=r"/[a-z][a-z-]+",
    is_listed=False,
    each="commands.",
    heads=("command",),
)
SETTINGS = Subject(
    "settings.keys",
    "settings key",
    r"settings?(?:\.json)? (?:key|option|field)|setting",
    r"key|option|field",
    "settings",
    r"[a-z][A-Za-z\d]*(?:\.[a-z][A-Za-z\d]*)*",
    is_listed=False,
    also=("settings.aliases",),
    each="settings.",
    heads=("setting", "key", "option", "field"),
)
PATHS = Subject("paths.config", "configuration path", is_listed=False)

SUBJECTS = (
    EVENTS, HANDLER_TYPES, MODES, EFFORT_LEVELS, TRANSPORTS, SEQUENCES, ALIASES,
    SKILL_FIELDS, AGENT_FIELDS, TOOLS, VARIABLES, FLAGS, COMMANDS, SETTINGS,
)  # fmt: skip

FRONT_MATTER = pattern(r"(?i)front ?-?matter")
_DISTINCTIVE = pattern(r"[a-z][A-Z]|[A-Z]_[A-Z]|^--\w|^/\w|\w[.-]\w")
_CAPITALISED = pattern(r"\b[A-Z][A-Za-z]+")


def is_distinctive(name: str) -> bool:
    """Whether it could not be an ordinary word."""
    return bool(_DISTINCTIVE.search(name))


def events_in(text: str, facts: Facts) -> list[str]:
    events = facts.names(EVENTS.key)
    return [word for word in dict.fromkeys(_CAPITALISED.findall(text)) if word in events]


def nearest_events(passage: Passage) -> list[str]:
    found = (events_in(text, passage.document.facts) for text in passage.near)
    return next(filter(None, found), [])


def input_fields(event: str) -> Subject:
    return Subject(
        f"hooks.event.{event}.input_fields",
        f"`{event}` input field",
        shape=r"[a-z]+(?:_[a-z]+)*",
        also=("hooks.input.common",),
    )


def essential(subject: Subject, facts: Facts) -> list[str]:
    """The members that a full list must have. It may leave out aliases and variants."""
    members = [name for name in subject.members(facts) if "[" not in name]
    if subject is ALIASES:
        return [name for name in members if name != "default"]  # which only clears the choice
    for base in (MODES, EFFORT_LEVELS, TRANSPORTS):
        if (core := facts.names(base.key)) and core < set(members):
            return [name for name in members if name in core]
    return members
