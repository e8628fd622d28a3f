"""Mistakes in a matcher that is tested against a tool's name."""

from verifier.findings import Severity
from verifier.rules.hooks import patterns
from verifier.rules.hooks.diagnosis import Case, Mistake, Mistakes
from verifier.rules.hooks.wording import code
from verifier.rules.tool_names import UNLISTED_TOOLS, is_former_tool, tool_aliases
from verifier.rules.wording import did_you_mean
from verifier.text import closest, listed, pattern

_WORD = pattern(r"[\w-]+")
_SEPARATOR = pattern(r"\s+(?:or|and|OR|AND)\s+|\\\||[\s;/,|&\"']+")
_GROUPED_NAMES = pattern(r"\^?\((?:\?:)?([\w|]+)\)\$?")
_NAME_IN_REGEX = pattern(r"\^?(\w+)(?:\$|\.\*)?")
_MCP_SERVER_ONLY = pattern(r"\^?(mcp(?:__((?:(?!__)[\w-])*))?)(?:__)?\$?")
_MCP_GLOB = pattern(r"mcp__\*__\w")
_SLASH_COMMAND = pattern(r"/[a-z][\w:-]{0,60}")
_ON_COMMANDS = "hooks.matcher.UserPromptExpansion.on"
_MCP_MISSPELLED = pattern(r"\^?(?i:mcp)(?:_[a-z]|[:/-]\w)|\^?MCP_")
_UNANCHORED_EXCLUSION = pattern(r"\(\?![^()]*\)(?:\.[*+])?")
_NOT_FOR_MCP = pattern(r"[\^(?:\\]*[A-Z]|\^(?!m)[a-z$]")
_LIST_AS_CLASS = pattern(r"\[[\w\s,|\"']{4,}\]")


def _matched(case: Case, part: str) -> list[str]:
    tools = sorted(case.facts.names("tools.names"))
    return case.matcher.alone(part).fires_on(tools, tool_aliases(case.facts))


def tool_mistakes(case: Case) -> Mistakes:
    """Of a list or a valid regex."""
    if not case.facts.names("tools.names"):
        return
    if mistake := _too_wide(case) or _wrong_separator(case):
        yield mistake
        return
    dead = [part for part in case.matcher.parts if not _matched(case, part)]
    for find in (_wrong_case, _mcp, _foreign, _unknown):
        if found := find(case, dead):
            explained, mistake = found
            dead = [part for part in dead if part not in explained]
            yield mistake
    yield from _skipped(case)


def _effect(case: Case, parts: list[str]) -> str:
    return (
        "the hook never fires"
        if set(parts) >= set(case.matcher.parts)
        else f"{listed(parts, most=3)} matches nothing"
    )


def _too_wide(case: Case) -> Mistake | None:
    text = case.matcher.text
    if case.matcher.kind != "regex":
        return None
    if "" in case.matcher.parts:
        narrowed = "|".join(filter(None, case.matcher.parts))
        return case.mistake(
            "always fires",
            "an empty alternative matches anything, so the hook fires on every tool",
            f"write {code(narrowed)}",
        )
    if _LIST_AS_CLASS.fullmatch(text):
        message = (
            "brackets make a class of characters, so the hook fires on any tool with one of these letters"
        )
        return case.mistake("always fires", message, f"write {code('|'.join(_WORD.findall(text)))}")
    tools = case.facts.names("tools.names")
    if _UNANCHORED_EXCLUSION.fullmatch(text.removeprefix("^")) and len(_matched(case, text)) == len(tools):
        if not text.startswith("^"):
            message = "the regex is unanchored, so it excludes nothing and the hook fires on every tool"
            return case.mistake("always fires", message, f"write {code('^' + text)}")
        for old, new in tool_aliases(case.facts).items():
            if {old, new} & set(_WORD.findall(text)):
                message = f"`{new}` is also tested under its old name `{old}`, so it is not excluded"
                return case.mistake("always fires", message, f"exclude both: `^(?!({new}|{old})$)`")
    return None


def _wrong_separator(case: Case) -> Mistake | None:
    """Names that would all work with a bare `|` between them."""
    matcher, tools = case.matcher, case.facts.names("tools.names")
    names = [closest(name, tools, cutoff=1) or name for name in _SEPARATOR.split(matcher.text) if name]
    are_names = all(name in tools or name == "*" or name.startswith("mcp__") for name in names)
    broken = [part for part in matcher.parts if patterns.foreign_character(part)]
    if not names or not are_names or not broken or "(" in matcher.text or "[" in matcher.text:
        return None
    reason = (
        "in a regex only a bare `|` separates names"
        if matcher.kind == "regex"
        else "only `|` and `,` separate names"
    )
    meant = "*" if "*" in names else "|".join(names)
    return case.mistake(
        "never fires",
        f"{reason}, so {_effect(case, broken)}",
        f"write {code(meant)}",
        fix=case.becomes(meant),
    )


Explanation = tuple[list[str], Mistake] | None  # the parts that a mistake accounts for


def _names_in(case: Case, part: str) -> list[str]:
    """The plain names that a part is made of, if that is all it is."""
    if case.matcher.kind == "list":
        return [part]
    found = _GROUPED_NAMES.fullmatch(part) or _NAME_IN_REGEX.fullmatch(part)
    return found[1].split("|") if found else []


def _wrong_case(case: Case, dead: list[str]) -> Explanation:
    tools = [*case.facts.names("tools.names"), *tool_aliases(case.facts)]
    names = [name for part in case.matcher.parts for name in _names_in(case, part)]
    # Where both spellings stand, the second is for another agent.
    respelled = {
        name: tool
        for name in names
        if name not in tools and (tool := closest(name, tools, cutoff=1)) and tool not in names
    }
    wrong = [part for part in case.matcher.parts if respelled.keys() & set(_names_in(case, part))]
    if not wrong:
        return None
    meant = case.with_parts(
        {part: _WORD.sub(lambda word: respelled.get(word[0], word[0]), part) for part in wrong}
    )
    effect = _effect(case, wrong if set(wrong) <= set(dead) else [*respelled])
    # With no anchor, `write.*` may be meant for the tools of MCP servers.
    is_open = case.matcher.kind == "regex" and not all(part.startswith("^") for part in wrong)
    if is_open:
        effect = f"{listed(respelled, 'or')} matches no built-in tool"
    return wrong, case.mistake(
        "wrong case",
        f"tool names are case-sensitive, so {effect}",
        f"write {code(meant)}",
        "matcher-case",
        severity="warning" if is_open else None,
        fix=case.becomes(meant),
    )


def _mcp(case: Case, dead: list[str]) -> Explanation:
    meant = {}
    for part in dead:
        is_exact = case.matcher.kind == "list" or part.endswith("$")
        if is_exact and (server := _MCP_SERVER_ONLY.fullmatch(part)):
            meant[part] = f"mcp__{server[2]}__.*" if server[2] else "mcp__.*"
        elif _MCP_GLOB.match(part):
            meant[part] = part.replace("__*__", "__.*__")
    if meant:
        reason = (
            "`*` only repeats the character before it"
            if "*" in next(iter(meant))
            else "a server's name is not a whole tool name"
        )
        # The list turns into a regex, in which `Edit` would match `NotebookEdit` too.
        anchored = {part: f"^{part}$" for part in case.matcher.parts if case.matcher.kind == "list"}
        text = case.with_parts(anchored | meant)
        message = f"{reason}, so {_effect(case, [*meant])}"
        return [*meant], case.mistake(
            "mcp", message, f"write {code(text)}", "matcher-mcp", fix=case.becomes(text)
        )
    if odd := [part for part in dead if _MCP_MISSPELLED.match(part)]:
        message = f"MCP tools are named `mcp__SERVER__TOOL`, so {_effect(case, odd)}"
        return odd, case.mistake(
            "mcp", message, "write `mcp__SERVER__.*`", "hook-mcp-names", severity="warning"
        )
    return None


def _foreign(case: Case, dead: list[str]) -> Explanation:
    needs = {part: sign for part in dead if (sign := patterns.foreign_character(part))}
    if not needs:
        return None
    sign = next(iter(needs.values()))
    shown = "white space" if sign.isspace() else code(sign)
    message = (
        f"a matcher sees only the tool's name, which never has {shown} in it, so {_effect(case, [*needs])}"
    )
    help = "name the tool here, and filter its arguments with `if`, as in `Bash(git *)` or `Edit(*.ts)`"
    if _SLASH_COMMAND.fullmatch(first := next(iter(needs))) and case.facts.get(_ON_COMMANDS):
        help = f"to catch a typed command, use the event `UserPromptExpansion` with the matcher `{first[1:]}`"
    return [*needs], case.mistake("never fires", message, help, "matcher-tool-names")


def _unknown(case: Case, dead: list[str]) -> Explanation:
    """Tools are an open set, and any regex with no anchor may be meant for an MCP tool."""
    facts = case.facts
    is_list = case.matcher.kind == "list"
    suspects = [part for part in dead if "mcp_" not in part and (is_list or _NOT_FOR_MCP.match(part))]
    suspects = [part for part in suspects if not case.matcher.alone(part).fires_on(UNLISTED_TOOLS)]
    if not suspects:
        return None
    live = case.matcher.fires_on(facts.names("tools.names"), tool_aliases(facts))
    near = next(
        (
            tool
            for part in suspects
            if (tool := closest(part, facts.names("tools.names"), 0.8)) and tool not in live
        ),
        None,
    )
    # Beside tools that work, a former tool, or another agent's, costs nothing.
    is_spare = all(is_former_tool(part, facts) or (part.islower() and not near) for part in suspects)
    help = did_you_mean(near, "remove it, or name a tool from `verifier facts tools.names`")
    if suspects[0].lower() in ("all", "any"):
        help = 'write `"*"` to match every tool'
    message = f"the docs list no tool that {listed(suspects, 'or', 3)} would match"
    message += ", so the hook never fires" if len(suspects) == len(case.matcher.parts) else ""
    severity: Severity | None = "note" if is_spare and len(suspects) < len(case.matcher.parts) else None
    return suspects, case.mistake(
        "unknown tool", message, help, "tools.names", severity=severity, by_absence=True
    )


def _skipped(case: Case) -> Mistakes:
    key = f"hooks.matcher.{case.group.event}.skips"
    if skipped := sorted(case.facts.names(key).intersection(case.matcher.parts)):
        yield case.mistake(
            "never fires", f"`{case.group.event}` does not fire for {listed(skipped)}", "remove it", key
        )
