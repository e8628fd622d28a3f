"""A matcher that is written as permission rules, and its repair."""

from verifier.findings import Fix
from verifier.rules.hooks import edits
from verifier.rules.hooks.condition import condition_fault, evaluates_if
from verifier.rules.hooks.diagnosis import Case, Mistake
from verifier.rules.hooks.matcher import read_matcher
from verifier.rules.hooks.subjects import handlers_of
from verifier.rules.hooks.wording import code
from verifier.rules.permission_syntax import PermissionRule, parse_rule, split_rules
from verifier.rules.tool_names import tool_aliases
from verifier.text import closest, listed


def permission_rules(case: Case) -> Mistake | None:
    matcher = case.matcher
    if matcher.kind not in ("regex", "invalid"):
        return None
    parsed = [parse_rule(part) for _, part in split_rules(matcher.text)]
    rules = [rule for rule in parsed if rule]
    suspects = [rule for rule in rules if _is_meant_as_rule(case, rule)]
    dead = [rule for rule in suspects if matcher.kind == "invalid" or not _works_as_regex(case, rule)]
    if not dead:
        return None
    is_all_dead = matcher.kind == "invalid" or len(dead) == len(parsed)
    reading = "an invalid regex" if matcher.kind == "invalid" else "a regex on the tool's name"
    effect = "the hook never fires" if is_all_dead else f"{code(str(dead[0]))} never matches"
    if matcher.kind == "regex" and "" in matcher.parts:
        effect = "its empty alternative makes the hook fire on every tool"
    names = "|".join(dict.fromkeys(rule.tool for rule in rules))
    help = f"write {code(names)}"
    if needs_if := [rule for rule in dead if not rule.covers_every_call]:
        help += f", and move {listed(needs_if, most=3)} into `if`, one rule for each handler"
    fix = _repair(case, rules, names) if all(parsed) and len(dead) == len(suspects) else None
    message = f"a matcher is not a permission rule: this is read as {reading}, so {effect}"
    return case.mistake("permission rule", message, help, "matcher-tool-names", fix=fix)


def _is_meant_as_rule(case: Case, rule: PermissionRule) -> bool:
    if not rule.specifier or not rule.tool.isidentifier():
        return False
    tools = [*case.facts.names("tools.names"), *tool_aliases(case.facts)]
    return rule.specifier.startswith("*") or closest(rule.tool, tools, cutoff=1) is not None


def _works_as_regex(case: Case, rule: PermissionRule) -> bool:
    """`Task(Create|Update)` has the form of a rule too."""
    alone = read_matcher(str(rule), case.group.event, case.facts)
    return bool(alone.fires_on(case.facts.names("tools.names"), tool_aliases(case.facts)))


def _repair(case: Case, rules: list[PermissionRule], names: str) -> Fix | None:
    """Tool names in the matcher, and a copy of each handler for each rule."""
    if all(rule.covers_every_call for rule in rules):
        return case.becomes(names)
    config, handlers = case.group.config, handlers_of(case.group)
    if any("if" in handler.node.members for handler in handlers):
        return None
    conditions = _conditions(case, rules)
    changes = [edits.rewritten(config, case.node, names)]
    changes += [edits.one_handler_each(handler, conditions) for handler in handlers]
    return edits.waking(config, [edit for change in changes for edit in change]) if all(changes) else None


def _conditions(case: Case, rules: list[PermissionRule]) -> list[str]:
    """The rules as values of `if`, less those of unknown tools. Empty if one of them could not work."""
    facts = case.facts
    if "if" not in facts.names("hooks.handler.command.fields") or not evaluates_if(case.group.event, facts):
        return []
    whole = {rule.tool for rule in rules if rule.covers_every_call}
    conditions = (rule.tool if rule.tool in whole else str(rule) for rule in rules)
    faults = {condition: condition_fault(condition, facts) for condition in conditions}
    if any(fault and not fault.instead and not fault.by_absence for fault in faults.values()):
        return []
    return [condition for condition, fault in faults.items() if not (fault and fault.by_absence)]
