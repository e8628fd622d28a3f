"""Input fields that an event does not send, and values that they never have."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules import observed
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.examples import script
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.model import Comparison, Path
from verifier.rules.scripts.subjects import hooks
from verifier.rules.tool_names import tool_aliases
from verifier.text import closest, listed, pattern

# What people write for a field, where spelling does not lead to it.
_MEANT = {
    "tool_response": ("tool_output", "tool_result", "output", "result", "response", "exit_code", "stdout"),
    "tool_input": ("input", "parameters", "params", "args", "arguments", "tool_args", "tool_params"),
    "tool_name": ("tool", "name"),
    "prompt": ("user_prompt", "user_message", "user_input", "message", "text"),
    "hook_event_name": ("event", "event_name", "hook_type", "hook_event", "hook_name"),
    "last_assistant_message": ("response", "message", "output"),
    "file_path": ("path", "file", "filename", "file_name", "target_file", "paths", "files"),
    "command": ("cmd", "script"),
    "new_string": ("new_str", "new_text", "new_content", "content"),
    "old_string": ("old_str", "old_text", "old_content"),
    "content": ("text", "contents", "file_text", "new_string"),
    "subagent_type": ("agent_type", "agent", "agent_name"),
    "agent_type": ("subagent_type", "agent_name", "subagent_name"),
}
# The docs' tables leave out some options of a tool, but never what the tool acts on.
_OBJECTS_OF_TOOLS = frozenset(
    {"command", "file_path", "content", "new_string", "old_string", "url", "pattern"}
)
_STAND_INS = ("null", "None", "undefined", "unknown", "N/A")  # what a script sees or puts for a missing field
_STATUS = pattern(r"(?i)(?:exit|return)_?(?:code|status)")
_RELATIVE_PATH = pattern(r"\.\w|[\w-]{1,99}[./]")


def _meant(name: str, known: frozenset[str]) -> str | None:
    return next((field for field, guesses in _MEANT.items() if name in guesses and field in known), None) or (
        closest(name, known, cutoff=0.85)
    )


def _tools(hook: Hook) -> list[str]:
    """The tools that it is run for or asks about; none where there may be others."""
    facts, tools = hook.facts, set()
    for handler in hook.handlers:
        matcher = read_matcher(handler.matcher or "", handler.event, facts)
        fired = matcher.fires_on([*facts.names("tools.names"), "mcp__a__b"], tool_aliases(facts))
        if not fired or "mcp" in matcher.text or "mcp__a__b" in fired:
            return []
        tools.update(fired)
    if tools and any(read.path == ("tool_name",) for read in hook.script.reads):
        tools.update(name for name in facts.names("tools.names") if name in hook.text)
    return sorted(tools)


def _dead_reads(hook: Hook, known: frozenset[str], under: Path) -> Iterator[tuple[str, str | None, int]]:
    """Each unknown member of `under` that is read with no fallback, what was meant, and its index."""
    reads, seen = hook.script.reads, set(hook.script.assigned if not under else ())
    all_paths = {read.path for read in reads}
    for index, read in enumerate(reads):
        name = read.path[-1]
        if read.path[:-1] != under or name in known or name in seen:
            continue
        meant = _meant(name, known)
        others = (path for path in read.alternatives if path[: len(under)] == under and path[len(under) :])
        if not any(path[len(under)] in known for path in others) and (*under, meant) not in all_paths:
            seen.add(name)
            yield name, meant, index


@rule(
    "hook-input-field",
    "warning",
    on=hooks,
    bad=script("PostToolUse", "jq -r .tool_output >> results.log"),
    good=script("PostToolUse", "jq -r .tool_response >> results.log"),
)
def input_field(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook reads a field that its event, or the matched tool, does not send.

    The value is always missing, so a test on it never holds. A field that is tried beside the right one
    is left alone.
    """
    common, reads = facts.names("hooks.input.common"), hook.script.reads
    if not reads or not common or None in hook.each("input_fields") or hook.names_other_agent:
        return
    sent = common | hook.union("input_fields")
    key = f"hooks.event.{hook.events[0]}.input_fields" if hook.events else "hooks.input.common"
    of_tools = frozenset().union(*(facts.names(f"hooks.tool_input.{t}") for t in facts.names("tools.names")))
    for name, meant, index in _dead_reads(hook, sent, ()):
        if not meant and name in of_tools and "tool_input" in sent:
            meant = f"tool_input.{name}"
        # With no event to go by, the JSON may as well be a log of events.
        if any(".".join(read.path) == meant for read in reads) or not (meant or hook.events):
            continue
        sender = f"{hook.named} sends no" if hook.events else "no event sends the"
        help = f"read `{meant}`" if meant else f"it sends {listed(sorted(sent - common or sent))}"
        message = f"{sender} `{name[:60]}` field, so this reads nothing"
        yield hook.problem(reads[index].at, name, message, help, key, by_absence=True)
    if "tool_input" in sent and any(read.path[1:] for read in reads):
        yield from _tool_fields(hook, facts)
        yield from _exit_status_reads(hook)


def _tool_fields(hook: Hook, facts: Facts) -> Iterator[Problem]:
    reads, tools = hook.script.reads, _tools(hook)
    fields = frozenset().union(*(facts.names(f"hooks.tool_input.{tool}") for tool in tools))
    for name, meant, index in _dead_reads(hook, fields, ("tool_input",)) if tools else ():
        is_documented = all(facts.names(f"hooks.tool_input.{tool}") for tool in tools)
        is_foreign = name in _OBJECTS_OF_TOOLS and not any(read.path[-1] in fields for read in reads)
        if (meant or is_foreign) if is_documented else closest(name, fields, cutoff=0.99):
            message = f"the input of {listed(tools, 'or', most=4)} has no `{name}`, so this reads nothing"
            help = f"read `tool_input.{meant}`" if meant else f"it has {listed(sorted(fields))}"
            cited = next(filter(facts.get, (f"hooks.tool_input.{tool}" for tool in tools)))
            yield hook.problem(reads[index].at, name, message, help, cited, by_absence=True)


@rule(
    "hook-input-read-twice",
    "warning",
    on=hooks,
    bad=script("PreToolUse", "tool=$(jq -r .tool_name)", "folder=$(jq -r .cwd)"),
    good=script("PreToolUse", "event=$(cat)", 'tool=$(jq -r .tool_name <<<"$event")'),
)
def read_twice(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A shell hook reads stdin after an earlier command has used it up, and so gets nothing."""
    for at in hook.script.late_reads[:1] if hook.is_whole else ():
        message = "an earlier command has read all of stdin, so this gets nothing"
        yield hook.problem(
            at, "", message, "read it once with `event=$(cat)`, and pass that on", "script-stdin"
        )


def _exit_status_reads(hook: Hook) -> Iterator[Problem]:
    reads = [
        r for r in hook.script.reads if r.path[:-1] == ("tool_response",) and _STATUS.fullmatch(r.path[1])
    ]
    for read in reads[:1] if reads and _tools(hook) == ["Bash"] else ():
        message = f"the response of `Bash` has no `{read.path[1]}`, so this reads nothing"
        help = "a command that fails fires `PostToolUseFailure`: use that event"
        yield hook.problem(read.at, read.path[1], message, help, "script-bash-response", by_absence=True)


def _never_equal(test: Comparison, hook: Hook) -> tuple[str, str, str] | None:
    """Why the field is never this text, what to write, and the evidence."""
    facts, text = hook.facts, test.text
    if (
        test.path == ("tool_input", "file_path")
        and _RELATIVE_PATH.match(text)
        and f"/{text}" not in hook.text
    ):
        tools = _tools(hook)
        if tools and set(tools) <= set(observed.FILE_TOOLS):
            return "is always absolute", "match the end or a segment of the path", "script-absolute-path"
    if test.is_prefix or test.path[1:]:
        return None
    if test.path == ("permission_mode",) and text == "manual":
        return "calls that mode `default`", "write `default`", "script-manual-mode"
    key = {"tool_name": "tools.names", "hook_event_name": "hooks.events"}.get(test.path[0], "")
    # The value that an event's matcher is tested against.
    if test.path[0] in ("source", "trigger", "reason") and len(hook.events) == 1:
        key = f"hooks.matcher.{hook.events[0]}.values"
    values = facts.names(key)
    if not values or text in values:
        return None
    meant = closest(text, values, cutoff=0.99) or (
        tool_aliases(facts).get(text) if key == "tools.names" else None
    )
    if any(each.text == meant for each in hook.script.comparisons) or not (meant or key.endswith(".values")):
        return None
    return "has no such value", f"write {listed([meant] if meant else sorted(values), 'or')}", key


@rule(
    "hook-input-value",
    "warning",
    on=hooks,
    bad=script("PreToolUse", "[[ $(jq -r .tool_name) == bash ]] && date >> shell.log"),
    good=script("PreToolUse", "[[ $(jq -r .tool_name) == Bash ]] && date >> shell.log"),
)
def input_value(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook compares an input field with a value that it never has.

    Tool and event names are case-sensitive, a file tool's path is always absolute, and the mode that is
    labelled Manual arrives as `default`.
    """
    for test in hook.script.comparisons if not hook.names_other_agent else ():
        if test.text not in _STAND_INS and (found := _never_equal(test, hook)):
            why, help, cited = found
            message = f"`{'.'.join(test.path)}` {why}, so it never matches `{test.text[:60]}`"
            yield hook.problem(test.at, test.text, message, help, cited, by_absence=True)
