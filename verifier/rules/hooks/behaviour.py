"""Valid handler fields that do not do what their author expects."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.hooks.examples import command, project
from verifier.rules.hooks.subjects import Handler, handlers
from verifier.rules.rule import Problem, rule


def _seconds(handler: Handler) -> float:
    node = handler.node.get("timeout")
    return node.value if node and node.type_name == "number" and node.value < 1e15 else 0


def _looks_like_milliseconds(seconds: float) -> bool:
    # 18,000 is also five hours, but nobody waits that long for a hook.
    return seconds >= 1000 and seconds % 1000 == 0


@rule(
    "hook-timeout-milliseconds",
    "warning",
    on=handlers,
    bad=project("Stop", None, command(timeout=30000)),
    good=project("Stop", None, command(timeout=30)),
)
def timeout_milliseconds(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A timeout in whole thousands was probably meant as milliseconds.

    The unit is seconds, so a hook that hangs holds up the session for hours. A long limit such as 1800
    is left alone.
    """
    if _looks_like_milliseconds(seconds := _seconds(handler)):
        span = f"{seconds / 3600:,.1f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} minutes"
        message = f"`timeout` is in seconds, so this lets the hook run for {span}"
        help = f"write `{seconds // 1000:.0f}` if milliseconds were meant"
        yield Problem(handler.node.members["timeout"], message, help, "hook-timeout-seconds")


@rule(
    "hook-timeout-capped",
    "warning",
    on=handlers,
    bad=project("SessionEnd", None, command(timeout=300)),
    good=project("SessionEnd", None, command(timeout=30)),
)
def timeout_capped(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A timeout is longer than the event's shared budget can be.

    `SessionEnd` hooks share one short budget. A timeout in settings raises it only so far, and one in a
    plugin does not raise it at all.
    """
    key, seconds = f"hooks.event.{handler.event}.longest_timeout", _seconds(handler)
    longest = facts.value(key)
    if not longest or _looks_like_milliseconds(seconds) or handler.sets("async"):
        return
    help = "start longer work as a detached process"
    budget = facts.value(f"hooks.event.{handler.event}.timeout")
    if handler.config.home == "plugin" and budget and seconds > budget:
        message = (
            f"a plugin cannot raise this event's budget, so the hook is cancelled after {budget} seconds"
        )
        yield Problem(handler.node.members["timeout"], message, help, "hook-plugin-budget")
    elif seconds > longest:
        message = (
            f"`{handler.event}` hooks are cancelled after {longest} seconds at most, whatever `timeout` says"
        )
        yield Problem(handler.node.members["timeout"], message, f"write `{longest}` or less, and {help}", key)


@rule(
    "hook-once-ignored",
    "warning",
    on=handlers,
    bad=project("Stop", None, command(once=True)),
    good=project("Stop", None),
)
def once_ignored(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """`once` is set outside a skill's front matter.

    Only skills honour it. Anywhere else the hook runs every time that its event fires.
    """
    config = handler.config
    may_be_skill = config.home == "skill" or (config.is_yaml and config.home == "unknown")
    is_documented = "once" in facts.names(f"hooks.handler.{handler.type}.fields")
    if is_documented and handler.sets("once") and not may_be_skill and config.level != "handler":
        message = "`once` works only in a skill's front matter, so this hook runs every time"
        help = "remove it, or have the command keep a marker file for the session"
        yield Problem(handler.node.members["once"].name_span, message, help, "hook-once")


@rule(
    "hook-verdict-ignored",
    "warning",
    on=handlers,
    bad=project("PermissionRequest", "Bash", {"type": "prompt", "prompt": "Is this command safe?"}),
    good=project("PreToolUse", "Bash", {"type": "prompt", "prompt": "Is this command safe?"}),
)
def verdict_ignored(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """A prompt or agent handler runs on an event that discards its verdict.

    The model is asked, and its refusal changes nothing.
    """
    key = "hooks.verdict_ignored_events"
    asks_model = "prompt" in facts.names(f"hooks.handler.{handler.type}.required")
    runs = handler.type in facts.names(f"hooks.event.{handler.event}.handler_types")
    if asks_model and runs and handler.event in facts.names(key):
        message = f"`{handler.event}` discards a `{handler.type}` handler's verdict, so it decides nothing"
        help = "move it to `PreToolUse`, or use a `command` handler that prints the decision"
        yield Problem(handler.node.members["type"], message, help, key)
