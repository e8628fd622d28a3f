"""The three levels of hook config: events, matcher groups and handlers."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Fix
from verifier.repo.nodes import Node
from verifier.rules import observed
from verifier.rules.hooks import edits
from verifier.rules.hooks.examples import command, hook, project, settings
from verifier.rules.hooks.subjects import (
    HANDLER_MARKS,
    Config,
    Event,
    Group,
    configs,
    events,
    groups,
    is_elided,
)
from verifier.rules.hooks.wording import code, is_abridged, is_placeholder, outcome
from verifier.rules.rule import Problem, rule
from verifier.rules.wording import article, did_you_mean
from verifier.text import closest, pattern

_GROUP = '`{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}`'
_SESSION_ENDS = pattern(r"(?<=^Session)(?:Stop|Exit|Close)$")


def _is_not(config: Config, node: Node, type_name: str) -> bool:
    is_stand_in = config.is_example and (is_elided(node) or node.value in (0, None))
    return node.type_name != type_name and not is_stand_in and not is_placeholder(config, node.string)


@rule("hooks-not-an-object", "error", on=configs, bad=settings([command()]), good=project("Stop", None))
def hooks_not_an_object(config: Config, facts: Facts) -> Iterator[Problem]:
    """`hooks` is not an object from event names to matcher groups.

    Claude Code finds hooks by their event, so a list of hooks or the path of a file registers none.
    """
    if config.level == "events" and _is_not(config, config.node, "object"):
        lost = outcome(config, "wrong setting type", "none of it runs")
        message = f"`hooks` is {article(config.node.type_name)}, not an object of events, so {lost}"
        yield Problem(
            config.node.name_span, message, f'write `"hooks": {{"EVENT": [{_GROUP[1:-1]}]}}`', "hook-levels"
        )


@rule(
    "hook-event-outside-hooks",
    "error",
    on=events,
    bad=settings({}, **hook("Stop", None)),
    good=project("Stop", None),
)
def event_outside_hooks(event: Event, facts: Facts) -> Iterator[Problem]:
    """An event stands beside `hooks` instead of inside it.

    Settings files and a plugin's `hooks/hooks.json` both need the `hooks` object around their events.
    """
    config = event.config
    if config.level == "stray events" and (config.is_loaded or "hooks" in config.node.members):
        lost = "its hooks never run"
        if event.name == observed.GUARD_EVENT:
            lost = outcome(config, "event outside hooks", lost)
        message = f"`{event.name}` stands outside `hooks`, so {lost}"
        yield Problem(event.node.name_span, message, 'move it inside `"hooks": {…}`', "hook-levels")


@rule(
    "hook-unknown-event",
    "error",
    on=events,
    bad=project("PostToolCall", "Edit"),
    good=project("PostToolUse", "Edit"),
)
def unknown_event(event: Event, facts: Facts) -> Iterator[Problem]:
    """A name under `hooks` is not a hook event.

    Event names are a closed set, and case counts. Hooks under any other name never run.
    """
    config, known, at = event.config, facts.names("hooks.events"), event.node.name_span
    if not known or event.name in known or is_placeholder(config, event.name):
        return
    if observed.is_comment_key(event.name):
        lost = observed.consequence("comment key in hooks", config.document.role.kind)
        if lost and config.home == "plugin":
            message = f"the comment {code(event.name)} is read as an event, and {lost}"
            yield Problem(
                at, message, "move it to the top-level `description`", "hooks.events", severity="warning"
            )
        return
    lost = outcome(config, "unknown event", "nothing under it runs")
    message = f"{code(event.name)} is not a hook event, so {lost}"
    respelled = closest(event.name, known, cutoff=1)
    meant = respelled or closest(_in_the_docs_words(event.name), known, cutoff=0.7)
    help = did_you_mean(meant, "`verifier facts hooks.events` lists the events")
    if event.name == "hooks":
        help = "remove one of the two `hooks` levels"
    can_rename = respelled and respelled not in config.node.members
    fix = edits.waking(config, edits.rewritten(config, at, respelled)) if respelled and can_rename else None
    yield Problem(at, message, help, "hooks.events", by_absence=not respelled, fix=fix)


def _in_the_docs_words(event: str) -> str:
    """By its letters alone, `SessionStop` is nearest to its opposite."""
    return _SESSION_ENDS.sub("End", event)


@rule(
    "hook-event-not-a-list",
    "error",
    on=events,
    bad=settings({"Stop": {"hooks": [command()]}}),
    good=project("Stop", None),
)
def event_not_a_list(event: Event, facts: Facts) -> Iterator[Problem]:
    """An event's value is not a list of matcher groups.

    Even a single group goes in a list, and each entry of the list is an object.
    """
    config, node = event.config, event.node
    if event.name not in facts.names("hooks.events"):
        return
    if _is_not(config, node, "array") and not (config.is_yaml and node.value is None):
        lost = outcome(config, "event is no array", "it never runs")
        message = f"`{event.name}` is {article(node.type_name)}, not a list of matcher groups, so {lost}"
        fix = edits.waking(config, edits.listed(config, node)) if node.get("hooks") else None
        yield Problem(node.name_span, message, f"write a list of {_GROUP}", "hook-levels", fix=fix)
    for entry in node.items:
        if _is_not(config, entry, "object"):
            lost = outcome(config, observed.hook_fault(event.name), "it never runs")
            message = f"this entry is {article(entry.type_name)}, not a matcher group, so {lost}"
            yield Problem(entry, message, f"write {_GROUP}", "hook-levels")


@rule("hook-group-shape", "error", on=groups, bad=settings({"Stop": [command()]}), good=project("Stop", None))
def group_shape(group: Group, facts: Facts) -> Iterator[Problem]:
    """A matcher group has no list of handlers under `hooks`.

    An event holds matcher groups, and a group holds handler objects in its own `hooks` list. A handler
    that is written right on the group does not run, and can cost the whole file.
    """
    config, node, handlers = group.config, group.node, group.node.get("hooks")
    if config.level == "handler":
        return

    def malformed(at: Node, what: str, help: str, fix: Fix | None = None) -> Problem:
        lost = outcome(config, observed.hook_fault(group.event), "it never runs")
        return Problem(at.key or at, f"{what}, so {lost}", help, "hook-levels", fix=fix)

    if group.is_flat:
        first = next(node.members[name] for name in HANDLER_MARKS if name in node.members)
        kind = node.string_at("type") or ("command" if "command" in node.members else "")
        is_known = kind in facts.names("hooks.handler_types")
        fix = edits.waking(config, edits.nested(group, kind)) if is_known else None
        yield malformed(
            first, "the handler stands on the matcher group, not in its `hooks` list", f"write {_GROUP}", fix
        )
    elif handlers is None and (singular := node.get("hook")):
        what = "the matcher group has `hook`, not a `hooks` list"
        repair = [*edits.rewritten(config, singular.name_span, "hooks"), *edits.listed(config, singular)]
        yield malformed(singular, what, f"write {_GROUP}", edits.waking(config, repair))
    elif handlers is None:
        if not is_abridged(config, node) and not (config.is_example and list(node.members) == ["matcher"]):
            first = next(iter(node.members.values()), node)
            yield malformed(first, "the matcher group has no `hooks` list", f"write {_GROUP}")
    elif _is_not(config, handlers, "array"):
        yield malformed(
            handlers, f"`hooks` is {article(handlers.type_name)}, not a list of handlers", f"write {_GROUP}"
        )
    for entry in handlers.items if handlers else ():
        if _is_not(config, entry, "object"):
            what = f"this handler is {article(entry.type_name)}, not an object"
            yield malformed(entry, what, 'write `{"type": "command", "command": "…"}`')


@rule(
    "matcher-not-a-string",
    "error",
    on=groups,
    bad=settings({"PostToolUse": [{"matcher": ["Edit", "Write"], "hooks": [command()]}]}),
    good=project("PostToolUse", "Edit|Write"),
)
def matcher_not_a_string(group: Group, facts: Facts) -> Iterator[Problem]:
    """A matcher is a list, an object or null.

    A matcher is one string, with `|` between names. Any other value fails validation, which can cost
    the whole file.
    """
    config, matcher = group.config, group.matcher
    if matcher is None or not _is_not(config, matcher, "string"):
        return
    names = [item.string or "" for item in matcher.items]
    joined = "|".join(names) if names and all(names) else ""
    lost = outcome(config, observed.hook_fault(group.event), "the hook never runs")
    yield Problem(
        matcher.name_span,
        f"the matcher is {article(matcher.type_name)}, not a string, so {lost}",
        f"write {code(joined)}"
        if joined
        else "write one string such as `Edit|Write`, or leave `matcher` out",
        "matcher-array",
        fix=edits.waking(config, edits.rewritten(config, matcher, joined)) if joined else None,
    )
