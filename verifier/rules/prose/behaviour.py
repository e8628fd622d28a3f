"""Other statements of behaviour that the facts settle."""

import re
from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.facts.wording import NUMBER, number_of, stems
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import EVENTS, events_in
from verifier.rules.rule import Problem, rule
from verifier.text import listed, pattern

_FIRST_ARGUMENT = pattern(
    r"(?i)\$(?:ARGUMENTS\[)?(?P<index>\d)\]?(?: is| holds| gets| becomes| for| =| ?[:→(—–-]+| refers to|"
    r" expands to)?"
    r" ?(?:the )?first(?: positional| arg|[.,]| and)"
    r"|first (?:positional )?argument(?: is| as| in| with|:| \()(?: available as)? ?\$(?P<after>\d)"
)
_OF_SKILLS = pattern(
    r"(?i)\$ARGUMENTS|skill|slash command|command file|custom command|claude code command|positional arg"
)
_OF_SCRIPTS = pattern(r"(?i)\b(?:scripts?|shell|bash|awk)\b")
_IMPORT_DEPTH = pattern(
    rf"(?i)\b(?:depth (?:of |is )?|up to |at most |max(?:imum)? (?:of )?)({NUMBER}) (?:hops|levels)"
)
_TIMEOUT = pattern("timeout")
_TIMEOUT_FIELD = pattern(r"(?i)`timeout`|hook timeouts? (?:is|are)")
_IN_MILLISECONDS = pattern(r"(?i)\b(?:in |^)(?:milliseconds|ms)\b|\((?:ms|milliseconds)\)")
_OTHER_TIMEOUTS = pattern(r"(?i)\b(?:in|not) seconds|_MS|\b(?:bash|powershell|mcp)\b|tool.input")
_ONLY_ON_EVENTS = pattern(
    r"(?i)\b(?P<type>\w+)(?:-based)?(?: type)? hooks? (?:\w+ ){0,2}?"
    r"(?:only (?:\w+ ){1,2}|(?:work|run|supported|available) only \w+ |limited to )"
)
_IN_SEQUENCE = pattern(
    r"(?i)\b(?:matching hooks|(?:multiple|all|several) (?:matching )?hooks"
    r"(?: (?:on|for) (?:\w+ ){1,2}event)?|^hooks) "
    r"(?:run|execute|are (?:run|executed)) (sequentially|one after|in sequence|in order(?! to)|"
    r"in the order (?:they|listed|defined|in which))"
)
_SUPPORTS_MATCHERS = pattern(
    r"\b(?P<event>[A-Z]\w+)(?: hooks?| event)? (?P<not>do(?:es)?(?: not|n't) )?supports? (?:a )?matchers?"
    r"(?:[.,;]|$)"
)
_GIVEN_A_MATCHER = pattern(
    r"^(?:Use|Add|Set|Put) (?:a|the) matcher (?:on|to|for|with) (?:the |an? |your )?"
    r"(?P<event>[A-Z]\w+)(?P<not>)"
)
_SCOPE = r"(managed|local|project|user)(?:-level)?"
_OVERRIDES = pattern(
    rf"\W*{_SCOPE} settings (?:always )?(?:override|take (?:precedence|priority) over) {_SCOPE} "
    r"(?:settings|ones)\W*$"
)
_CUES = (
    "support matcher", "supports matcher", " a matcher", "the matcher ", "matchers are case", "first arg",
    "` is the first", "first positional", " hops", " levels deep", " at startup", "settings override",
    "settings take pr", "settings always", "s agents.md", "s `agents.md",
)  # fmt: skip
_HOOKS_RUN = pattern(r"hooks.{0,30} (?:run|execute)")
_RESTRICTS = pattern(r"hooks?\W{1,3}(?:\w+ ){0,2}(?:only|limited)")


class Contrary(Struct, frozen=True):
    """Words that are wrong while a fact has a certain value."""

    cue: str
    said: re.Pattern[str]
    key: str
    value: str
    truth: str
    help: str


_CONTRARIES = (
    Contrary(
        "hooks",
        _IN_SEQUENCE,
        "behaviour.hook_order",
        "parallel",
        "the hooks that match an event run in parallel, in no order",
        "put steps that need an order in one hook",
    ),
    Contrary(
        "insensitive",
        pattern(r"(?i)^\W*(?:hook )?matchers are (case.insensitive)"),
        "behaviour.matcher_case",
        "sensitive",
        "matchers are case-sensitive",
        "write each name as Claude Code spells it",
    ),
    Contrary(
        "at startup",
        pattern(r"(?i)(?:^hooks are (?:only )?(?:read once|snapshott?ed)|snapshot of hooks) (at startup)"),
        "behaviour.hook_reload",
        "automatically",
        "Claude Code picks up edits to hooks in settings files while it runs",
        "remove the claim",
    ),
    Contrary(
        "agents.md",
        pattern(
            r"Claude Code (?=.*(?:automatically|natively|by default))(?:\w+ ){0,2}?(?:reads|loads|supports) "
            r"(AGENTS\.md)(?: \w+ly| by default)?\W*$"
        ),
        "behaviour.unread_memory_file",
        "AGENTS.md",
        "Claude Code reads `CLAUDE.md`, not `AGENTS.md`",
        "import it from `CLAUDE.md` with `@AGENTS.md`",
    ),
)


def statements(document: Document) -> list[Passage]:
    scanned = scan(document)
    dropped = scanned.words.intersection(name.lower() for name in document.facts.vocabulary.dropped)
    return scanned.wording_at(
        [
            *scanned.offsets([*_CUES, *dropped]),
            *scanned.offsets(("millisecond", "(ms)", " in ms"), _TIMEOUT),
            *scanned.offsets(("only ", "limited to"), _RESTRICTS, reach=30),
            *scanned.offsets(("sequen", "one after", " order"), _HOOKS_RUN, reach=50),
        ]
    )


@rule(
    "prose-wrong-behaviour",
    "error",
    on=statements,
    bad={"README.md": "In a Claude Code skill, `$1` is the first argument.\n"},
    good={"README.md": "In a Claude Code skill, `$0` is the first argument.\n"},
)
@context.if_general
def wrong_behaviour(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text describes behaviour that the docs describe otherwise.

    It covers the numbering of a skill's arguments, the unit of a hook's timeout, the order and reloading
    of hooks, matchers, the events that take a handler type, which settings override which, the depth of
    imports, and what a command no longer does.
    """
    yield from _matcher_support(passage, facts)
    if not context.is_negated(passage):
        for judge in _JUDGES:
            yield from judge(passage, facts)


def _first_argument(passage: Passage, facts: Facts) -> Iterator[Problem]:
    key = "behaviour.first_argument"
    found = _FIRST_ARGUMENT.search(" ".join([*passage.cells[:1], passage.text]).replace("`", ""))
    if not found or not facts.get(key):
        return
    written, actual = f"${found['index'] or found['after']}", f"${facts.value(key)}"
    near = " ".join(passage.near)
    is_in_a_script = _OF_SCRIPTS.search(near) or passage.block.language in ("bash", "sh")
    if written != actual and _OF_SKILLS.search(near) and not is_in_a_script:
        message = f"the first argument is `{actual}`, not `{written}`"
        yield Problem(passage.span(written), message, f"number the arguments from `{actual}`", key)


def _timeout_unit(passage: Passage, facts: Facts) -> Iterator[Problem]:
    key = "hooks.handler.command.timeout"
    found = _IN_MILLISECONDS.search(passage.bare)
    if found and ("timeout" in passage.keys or _TIMEOUT_FIELD.search(passage.text)) and facts.get(key):
        is_of_hooks = context.topics(passage) == ["hook"] and not context.is_own(passage)
        if is_of_hooks and not any(map(_OTHER_TIMEOUTS.search, [*passage.near, *passage.headings])):
            yield Problem(passage.span(found[0]), "a hook's `timeout` is in seconds", "write seconds", key)


def _import_depth(passage: Passage, facts: Facts) -> Iterator[Problem]:
    key = "memory.import_hops"
    found, actual = _IMPORT_DEPTH.search(passage.bare), facts.value(key)
    if found and actual and number_of(found[1]) != actual and "import" in passage.bare.lower():
        message = f"imports in CLAUDE.md are followed to a depth of {actual}"
        yield Problem(passage.span(found[1]), message, f"write {actual}", key, severity="warning")


def _handler_events(passage: Passage, facts: Facts) -> Iterator[Problem]:
    found = _ONLY_ON_EVENTS.search(passage.bare)
    if found and (named := events_in(passage.bare[found.end() :], facts)) and not context.is_own(passage):
        kind = found["type"].lower()
        keys = {event: f"hooks.event.{event}.handler_types" for event in EVENTS.members(facts)}
        if others := [
            event for event, key in keys.items() if kind in facts.names(key) and event not in named
        ]:
            message = f"`{kind}` hooks also run on {listed(others, most=5)}"
            yield Problem(passage.span(), message, "drop the restriction", keys[others[0]])


def _matcher_support(passage: Passage, facts: Facts) -> Iterator[Problem]:
    for found in (*_SUPPORTS_MATCHERS.finditer(passage.bare), *_GIVEN_A_MATCHER.finditer(passage.bare)):
        key = f"hooks.matcher.{found['event']}.on"
        has_one = facts.value(key) != "nothing"
        if facts.get(key) and has_one == bool(found["not"]):
            truth = "takes a matcher" if has_one else "ignores its matcher"
            yield Problem(
                passage.span(found["event"]), f"`{found['event']}` {truth}", f"say that it {truth}", key
            )


def _contraries(passage: Passage, facts: Facts) -> Iterator[Problem]:
    for contrary in _CONTRARIES:
        found = contrary.cue in passage.bare.lower() and contrary.said.search(passage.bare)
        if found and facts.value(contrary.key) == contrary.value and context.is_of_claude_code(passage):
            at = passage.span(found[1])
            yield Problem(at, contrary.truth, contrary.help, contrary.key, severity="warning")


def _precedence(passage: Passage, facts: Facts) -> Iterator[Problem]:
    key = "behaviour.settings_precedence"
    found, order = _OVERRIDES.match(passage.bare.lower()), facts.value(key, "").split(" > ")
    if not found or not {*found.groups()} <= {*order} or not context.is_of_claude_code(passage):
        return
    if order.index(found[1]) > order.index(found[2]):
        message = f"{found[2]} settings override {found[1]} settings"
        yield Problem(passage.span(), message, f"the order is {facts.value(key)}", key, severity="warning")


def _dropped(passage: Passage, facts: Facts) -> Iterator[Problem]:
    for name, remark in facts.vocabulary.dropped.items():
        if not re.search(rf"(?<![\w./~]){re.escape(name)}(?![\w/])", passage.text):
            continue
        said = " ".join([passage.bare, *passage.cells])
        is_aware = remark.version in said or context.is_disowned(passage) or context.is_own(passage)
        if len(stems(said).intersection(remark.words)) > 1 and not is_aware:
            message = f"`{name}` no longer does this, as of Claude Code v{remark.version}"
            yield Problem(
                passage.span(name), message, "describe what it does now", url=remark.url, severity="warning"
            )


_JUDGES = (_first_argument, _timeout_unit, _import_depth, _handler_events, _contraries, _precedence, _dropped)
