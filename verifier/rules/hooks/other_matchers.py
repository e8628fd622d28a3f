"""Mistakes in a matcher that is tested against something other than a tool's name."""

from verifier.repo.tree import joined
from verifier.rules.hooks.diagnosis import Case, Mistakes
from verifier.rules.hooks.mcp_names import bundle_of
from verifier.rules.hooks.subjects import events
from verifier.rules.hooks.wording import code
from verifier.rules.tool_names import tool_aliases
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed, pattern

_NOT_LITERAL = pattern(r"[*?^$\\()\[\]{}]|, ?\.?\w+\.?|^\s|\s$")
_NAME_FIELD = pattern(r"""(?m)^name: *["']?([\w-]+)["']? *$""")
_MCP_PREFIX = pattern(r"mcp__([\w-]+?)(?:__|$)")
_MOST_NAMES = 50


def value_mistakes(case: Case) -> Mistakes:
    matcher, event = case.matcher, case.group.event
    key = f"hooks.matcher.{event}.values"
    values = case.facts.value(key, [])
    dead = [part for part in matcher.parts if not matcher.alone(part).fires_on(values)]
    if not values or not dead:
        return
    is_all_dead = len(dead) == len(matcher.parts)
    effect = ", so the hook never fires" if is_all_dead else ""
    names = [name for part in dead for name in part.replace(",", " ").split()]
    respelled = [closest(name, values, cutoff=1) for name in names]
    if names and all(respelled):
        meant = "|".join(
            dict.fromkeys([*(part for part in matcher.parts if part not in dead), *filter(None, respelled)])
        )
        reason = (
            f"`{event}` takes only `|` between values" if names == respelled else "values are matched exactly"
        )
        yield case.mistake(
            "unknown value", f"{reason}{effect}", f"write {code(meant)}", key, fix=case.becomes(meant)
        )
        return
    removed_key = f"hooks.matcher.{event}.removed_values"
    was_removed = case.facts.names(removed_key).issuperset(dead)
    near = closest(dead[0], values)
    yield case.mistake(
        "unknown value",
        f"`{event}` {'no longer' if was_removed else 'never'} has the value {listed(dead, 'or', 3)}{effect}",
        did_you_mean(near, f"use {listed(values, 'or')}, or leave the matcher out"),
        removed_key if was_removed else key,
        severity=None if is_all_dead else "warning",
        by_absence=not was_removed,
    )


def file_mistakes(case: Case) -> Mistakes:
    """The matcher is both a list of literal names to watch, and a filter on the changed file's base name."""
    matcher, config = case.matcher, case.group.config
    names = matcher.text.split("|")
    help = (
        "list the names, as in `.envrc|.env`; for a pattern, return `watchPaths` from a `SessionStart` hook"
    )
    siblings = [event for event in config.document.derived(events) if event.config is config]
    # A pattern still filters the files that another group, or a hook's `watchPaths`, has named.
    may_be_fed = any(
        "watchPaths" in case.facts.names(f"hooks.event.{event.name}.output_fields")
        and (event.name != case.group.event or len(event.node.items) > 1)
        for event in siblings
    )
    if matcher.kind == "invalid":
        message = (
            f"file names are literal here, so this watches a file called {code(names[0])} and never fires"
        )
        yield case.mistake("file pattern", message, help, "matcher-files", severity="error")
    elif matcher.kind == "all":
        if may_be_fed or config.is_example:
            return
        yield case.mistake(
            "file pattern",
            "this names no file to watch, so nothing makes the hook fire",
            help,
            "matcher-files",
        )
    elif (odd := next(filter(_NOT_LITERAL.search, names), None)) and not may_be_fed:
        message = f"file names are literal here, so this watches a file called {code(odd)}"
        yield case.mistake("file pattern", message, help, "matcher-files")
    elif nested := next((name for name in names if "/" in name), None):
        base = nested.rpartition("/")[2]
        if base not in names:
            message = f"the matcher is tested against a file's base name, so {code(nested)} never matches"
            yield case.mistake("file pattern", message, help, "matcher-base-name")


def _agent_type(case: Case, name: str) -> str | None:
    """An agent goes by its `name` field, not by its file's name."""
    config = case.group.config
    base, plugin = config.document.role.base, bundle_of(config).plugin
    path = joined(base or "", f"{'agents' if plugin else '.claude/agents'}/{name}.md")
    source = None if base is None or config.is_example else config.document.tree.source(path)
    if source is None:
        return closest(name, case.facts.names("agents.builtin"), cutoff=1)
    declared = _NAME_FIELD.search(source.text[:2000])
    own = declared[1] if declared else name
    return f"^{plugin}:{own}$" if plugin else own


def _real_name(case: Case, name: str) -> str | None:
    """What Claude Code calls the agent, command or server that `name` is plainly meant for."""
    if case.subject == "command name":
        return name[1:] if name.startswith("/") else None
    if case.subject == "server name":
        return server[1] if (server := _MCP_PREFIX.match(name)) else None
    return _agent_type(case, name) if case.subject == "agent type" else None


def name_mistakes(case: Case) -> Mistakes:
    matcher, facts, event = case.matcher, case.facts, case.group.event
    key = f"hooks.matcher.{event}.on"
    for part in matcher.parts[:_MOST_NAMES]:
        real = _real_name(case, part)
        if real and not matcher.fires_on([real.strip("^$")]):
            message = f"the {case.subject} is {code(real.strip('^$'))}, so {code(part)} does not match it"
            cited = "matcher-agent-type" if case.subject == "agent type" else key
            yield case.mistake("other name", message, f"write {code(real)}", cited)
        elif (
            case.subject == "model name" and matcher.kind == "list" and part in facts.names("models.aliases")
        ):
            message = f"`{event}` matches a model's full name, so the alias `{part}` never matches"
            yield case.mistake("other name", message, f"write `.*{part}.*`", key)
    tools = facts.names("tools.names") | tool_aliases(facts).keys()
    if tools.issuperset(matcher.parts) and facts.names("agents.builtin").isdisjoint(matcher.parts):
        message = f"`{event}` matches on the {case.subject}, not on a tool's name"
        yield case.mistake("other name", message, f"write the {case.subject}, or leave the matcher out", key)
