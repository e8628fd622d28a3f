"""Fields that Claude Code does not know, and required ones that are missing."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.components import examples
from verifier.rules.components.part import Part, folded, is_aside
from verifier.rules.components.schema import RUNS_COMMANDS, Field, meant_field, outcome, owner_of, parts
from verifier.rules.rule import Problem, rule
from verifier.rules.wording import article
from verifier.text import listed, shortened

# These objects hold nothing but Claude Code's own fields.
_CLOSED = ("plugins.option", "plugins.lsp", "plugins.monitor", "marketplace.source.")
_WITHOUT = {
    ("agents", "tools"): ": the subagent inherits every tool",
    ("agents", "disallowedTools"): ": the subagent keeps those tools",
    ("skills", "allowed-tools"): ": the tools are not pre-approved",
    ("rules", "paths"): ": the rule loads in every session",
}


@rule(
    "component-field-unknown",
    "warning",
    on=parts,
    bad=examples.agent("allowed-tools: Read, Grep"),
    good=examples.agent("tools: Read, Grep"),
)
def unknown_field(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field that is meant for Claude Code, under a name that it does not read.

    Skills spell their fields with hyphens and subagents in camel case, and each kind ignores the
    fields of the other. Keys of your own, such as `version` or `author`, are left alone.
    """
    known = facts.names(fact := f"{part.schema}.fields")
    for name, node in part.node.members.items():
        if name in known or is_aside(name):
            continue
        at, message = node.name_span, f"{article(part.noun)} has no field `{shortened(name)}`"
        if meant := meant_field(part, name, node, facts):
            is_mechanical = folded(meant) == folded(name) or (part.schema, meant) in _WITHOUT
            fix = part.rewrite(at, meant, wakes_command=meant in RUNS_COMMANDS) if is_mechanical else None
            is_needed = meant in facts.names(f"{part.schema}.required") and part.schema != "skills"
            ignored = f"Claude Code ignores it{_WITHOUT.get((part.schema, meant), '')}"
            is_lost = is_needed and not (part.is_front_matter and part.plugin is not None)
            message += f", so {outcome(part) if is_lost else ignored}"
            yield part.problem(at, message, f"write `{meant}`", fact, by_absence=True, fix=fix)
        elif owner := owner_of(part, name, node, facts):
            message += f", so Claude Code ignores it: it is a field of {owner}"
            advice = f"remove it, or move it to one of your {owner}"
            yield part.problem(at, message, advice, fact, by_absence=True)
        elif part.schema.startswith(_CLOSED) and name != "source" and _is_complete(part, facts):
            advice = f"use only {listed(sorted(known))}"
            yield part.problem(at, f"{message}, so it cannot take effect", advice, fact, by_absence=True)


def _is_complete(part: Part, facts: Facts) -> bool:
    """Where a required field is missing, an unknown one most likely stands for it."""
    return facts.names(f"{part.schema}.required") <= part.node.members.keys()


@rule(
    "component-field-missing",
    "error",
    on=parts,
    bad={".claude/agents/reviewer.md": "---\nname: reviewer\n---\nReview the diff.\n"},
    good=examples.agent(),
)
def missing_field(part: Part, facts: Facts) -> Iterator[Problem]:
    """A required field is missing.

    Claude Code skips such a subagent without a word, and refuses such a plugin or marketplace.
    """
    if part.standing == "example" or part.schema == "skills":
        return
    members, fact = part.node.members, f"{part.schema}.required"
    given = {name for name, node in members.items() if node.value not in (None, "")}
    if missing := facts.names(fact) - given:
        missing -= {
            meant_field(part, name, node, facts) for name, node in members.items() if name not in missing
        }
    if missing and part.schema == "agents":
        yield from _incomplete_agent(part, missing, facts)
    elif missing:
        names = listed(sorted(missing), "or")
        message = f"this {part.noun} has no {names}, so {outcome(part)}"
        advice = f"add {listed(sorted(missing))}"
        if part.name == "lspServers":
            advice = "remove this wrapper: the file maps each server's name to its config"
        yield part.problem(part.node.name_span, message, advice, fact, is_sure=part.name != "lspServers")
    for name, node in members.items() if not part.is_front_matter else ():
        fact = Field(part, name, node).key("required")
        if isinstance(node.value, dict) and (absent := sorted(facts.names(fact) - node.members.keys())):
            message = f"`{name}` has no {listed(absent, 'or')}, so {outcome(part)}"
            yield part.problem(node.name_span, message, f"add {listed(absent)}", fact)


def _incomplete_agent(part: Part, missing: frozenset[str], facts: Facts) -> Iterator[Problem]:
    at = next(iter(part.node.members.values())).name_span
    if "name" not in missing:
        result = "Claude cannot tell when to use it" if part.plugin is not None else outcome(part)
        message = f"this subagent has no {listed(sorted(missing), 'or')}, so {result}"
        advice = f"add {listed(sorted(missing))}"
        yield part.problem(at, message, advice, "agents.skipped", is_sure=part.plugin is None)
    elif (
        part.is_loaded
        and part.plugin is None
        and not facts.names("agents.fields").isdisjoint(part.node.members)
    ):
        message = "this subagent has no `name`, so Claude Code takes the file for documentation and skips it"
        if part.stem.lower() != "readme":
            yield part.problem(at, message, f"add `name: {part.stem}`", "agents.no_name", is_sure=False)
