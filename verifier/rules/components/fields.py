"""Every part against its schema in the docs: names, types, values, required fields and versions."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.components import examples
from verifier.rules.components.definitions import definitions
from verifier.rules.components.manifests import manifests
from verifier.rules.components.part import Part, as_boolean, folded, with_article
from verifier.rules.components.spelling import known_fields, meant_field, owner_of
from verifier.rules.rule import Problem, rule
from verifier.text import closest, listed, shortened, version_key

_FRONT_MATTER = frozenset({"skills", "agents", "rules", "output_styles"})
# These objects hold nothing but Claude Code's own fields.
_CLOSED = ("plugins.option", "plugins.lsp", "plugins.monitor", "marketplace.source.")
_LOST = {
    "marketplace": "the marketplace does not load",
    "marketplace.entry": "the plugin cannot be installed",
    "marketplace.source": "the plugin cannot be installed",
    "mcp": "Claude Code skips the server",
    "plugins.lsp": "the server does not start",
    "agents": "Claude Code skips the file",
}
_WITHOUT = {
    ("agents", "tools"): ": the subagent inherits every tool",
    ("agents", "disallowedTools"): ": the subagent keeps those tools",
    ("skills", "allowed-tools"): ": the tools are not pre-approved",
    ("rules", "paths"): ": the rule loads in every session",
}
# Naming one of these rightly lets a command run that did not.
_RUNS_COMMANDS = frozenset(
    {"hooks", "mcpServers", "lspServers", "command", "allowed-tools", "headersHelper", "permissionMode"}
)


def parts(document: Document) -> list[Part]:
    found = document.derived(definitions) + document.derived(manifests)
    return [part for part in found if document.facts.names(f"{part.schema}.fields")]


def _fields(part: Part, facts: Facts) -> Iterator[tuple[str, str, Node]]:
    """The schema, name and value of each known field. The docs give nested ones a dotted name."""
    known = known_fields(part, facts)
    for name, node in part.node.members.items():
        nested = ((f"{name}.{inner}", member) for inner, member in node.members.items())
        for field, value in ((name, node), *nested) if node.members else ((name, node),):
            if field in known:
                is_inherited = field not in facts.names(f"{part.schema}.fields")
                yield "plugins" if is_inherited else part.schema, field, value


def _lost(part: Part) -> str:
    return _LOST.get(".".join(part.schema.split(".")[:2]), "the plugin fails to load")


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
    known, fact = known_fields(part, facts), f"{part.schema}.fields"
    for name, node in part.node.members.items():
        if (
            name in known
            or name.startswith(("//", "_", "$"))
            or (part.is_placeholder(node) and not node.string)
        ):
            continue
        at, message = node.name_span, f"{with_article(part.noun)} has no field `{shortened(name)}`"
        if meant := meant_field(part, name, node, facts):
            is_mechanical = folded(meant) == folded(name) or (part.schema, meant) in _WITHOUT
            fix = part.rewrite(at, meant, wakes_command=meant in _RUNS_COMMANDS) if is_mechanical else None
            message += f", so Claude Code ignores it{_WITHOUT.get((part.schema, meant), '')}"
            yield part.problem(at, message, f"write `{meant}`", fact, by_absence=True, fix=fix)
        elif owner := owner_of(part, name, node, facts):
            message += f", so Claude Code ignores it: it is a field of {owner}"
            yield part.problem(
                at, message, f"remove it, or move it to one of your {owner}", fact, by_absence=True
            )
        elif part.schema.startswith(_CLOSED) and not (name == "source" and "source" in part.schema):
            advice = f"use only {listed(sorted(known))}"
            yield part.problem(at, f"{message}, so it cannot take effect", advice, fact, by_absence=True)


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
        message = f"this {part.noun} has no {names}, so {_lost(part)}"
        yield part.problem(part.node.name_span, message, f"add {listed(sorted(missing))}", fact)
    for schema, name, node in _fields(part, facts) if part.schema not in _FRONT_MATTER else ():
        fact = f"{schema}.field.{name}.required"
        if isinstance(node.value, dict) and (absent := sorted(facts.names(fact) - node.members.keys())):
            message = f"`{name}` has no {listed(absent, 'or')}, so {_lost(part)}"
            yield part.problem(node.name_span, message, f"add {listed(absent)}", fact)


def _incomplete_agent(part: Part, missing: frozenset[str], facts: Facts) -> Iterator[Problem]:
    at = next(iter(part.node.members.values())).name_span
    if "name" not in missing:
        outcome = "Claude cannot tell when to use it" if part.plugin is not None else _lost(part)
        message = f"this subagent has no {listed(sorted(missing), 'or')}, so {outcome}"
        advice = f"add {listed(sorted(missing))}"
        yield part.problem(at, message, advice, "agents.skipped", is_sure=part.plugin is None)
    elif (
        part.is_loaded
        and part.plugin is None
        and not facts.names("agents.fields").isdisjoint(part.node.members)
    ):
        message = "this subagent has no `name`, so Claude Code takes the file for documentation and skips it"
        stem = part.document.path.rpartition("/")[2].removesuffix(".md")
        if stem.lower() != "readme":
            yield part.problem(at, message, f"add `name: {stem}`", "agents.skipped", is_sure=False)


@rule(
    "component-field-type",
    "error",
    on=parts,
    bad=examples.plugin(author="Acme"),
    good=examples.plugin(author={"name": "Acme"}),
)
def wrong_type(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field has a value of the wrong type.

    One such value stops a whole plugin from loading. In front matter, the field is not applied.
    """
    for schema, name, node in _fields(part, facts):
        fact = f"{schema}.field.{name}.type"
        wanted = facts.value(fact)
        if not wanted or _fits(part, name, node, wanted, facts) or part.is_placeholder(node):
            continue
        is_dropped = name == "metadata" or part.schema in _FRONT_MATTER
        outcome = "Claude Code does not apply it" if is_dropped else _lost(part)
        shape = " or ".join(map(with_article, wanted.split(" or ")))
        found = (
            f"`{shortened(node.value, 40)}`"
            if node.string and wanted == "boolean"
            else with_article(node.type_name)
        )
        message = f"`{name}` is {found} and must be {shape}, so {outcome}"
        is_sure = name != "metadata"
        yield part.problem(
            node, message, f"write {_retyped(name, node, wanted) or shape}", fact, is_sure=is_sure
        )


def _fits(part: Part, name: str, node: Node, wanted: str, facts: Facts) -> bool:
    if part.schema not in _FRONT_MATTER:
        # Claude Code took a map of commands long before the docs said so.
        inherited = (
            facts.value(f"plugins.field.{name}.type", "") if part.schema == "marketplace.entry" else ""
        )
        return node.type_name in f"{wanted} {inherited}" or (name, node.type_name) == ("commands", "object")
    if wanted == "boolean":
        return node.value is None or as_boolean(node, facts) is not None
    return (
        node.value is None or node.type_name in wanted or (wanted == "number" and str(node.value).isdecimal())
    )


def _retyped(name: str, node: Node, wanted: str) -> str:
    text = shortened(node.string or "", 60)
    if wanted == "boolean":
        return "`true` or `false`"
    if text and name in ("author", "owner"):
        return f'`{{"name": "{text}"}}`'
    return "the URL alone" if name == "repository" else ""


@rule(
    "component-field-value",
    "error",
    on=parts,
    bad=examples.agent("permissionMode: readOnly"),
    good=examples.agent("permissionMode: plan"),
)
def unknown_value(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field has a value outside those that the docs list for it.

    Claude Code does not apply such a value in front matter, and refuses it in JSON.
    """
    for schema, name, node in _fields(part, facts):
        fact = f"{schema}.field.{name}.values"
        values = facts.names(fact)
        if (
            not values
            or node.string in values
            or part.is_placeholder(node)
            or _asks_for_nothing(part, name, node, values)
        ):
            continue
        written = shortened(part.document.text[node.start : node.end].strip("\"'"), 40)
        outcome = "Claude Code does not apply it" if part.schema in _FRONT_MATTER else _lost(part)
        meant = closest(written, values)
        is_respelling = meant and node.string and folded(meant) == folded(written)
        wakes = name in _RUNS_COMMANDS or part.schema not in _FRONT_MATTER
        yield part.problem(
            node,
            f"`{written}` is not a value of `{name}`, so {outcome}",
            f"write `{meant}`" if meant else f"write {listed(sorted(values), 'or')}",
            fact,
            is_sure=len(values) > 1,
            by_absence=True,
            fix=part.rewrite(node, meant, wakes_command=wakes) if meant and is_respelling else None,
        )


def _asks_for_nothing(part: Part, name: str, node: Node, values: frozenset[str]) -> bool:
    """Whether front matter names the default, a token budget for `effort`, or data of the author's own."""
    if part.schema not in _FRONT_MATTER:
        return False
    if node.value is None or node.value is False or node.string in ("", "none", "inherit", "inline"):
        return True
    is_own_data = len(values) == 1 and (node.items or node.members or " " in (node.string or ""))
    return bool(is_own_data) or (name == "effort" and node.type_name == "number")


@rule(
    "component-too-new",
    "error",
    on=parts,
    target="2.1.200",
    bad=examples.skill("context: fork\nbackground: false"),
    good=examples.skill("context: fork"),
)
def too_new(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field or value that the `--target` version of Claude Code does not have yet."""
    target = part.document.target
    for at, what, key in _dated(part, facts) if target else ():
        since = facts.get(key)
        if target and since and version_key(since.value) > version_key(target):
            message = f"{what} needs Claude Code {since.value}, and the target is {target}"
            # A changelog may have announced only one use of a name.
            is_sure = "changelog" not in since.url
            yield part.problem(
                at, message, f"do without it, or raise the target to {since.value}", key, is_sure=is_sure
            )


def _dated(part: Part, facts: Facts) -> Iterator[tuple[Span | Node, str, str]]:
    if part.schema.startswith("marketplace.source."):
        yield part.node.get("source") or part.node, f"the {part.noun}", f"since.{part.schema}"
    for schema, name, node in _fields(part, facts):
        scoped = f"since.{schema}.{name}"
        yield node.name_span, f"`{name}`", scoped if facts.get(scoped) else f"since.{name}"
        if node.string:
            yield node, f"`{name}: {node.string}`", f"{scoped}.{node.string}"
        is_boolean = part.schema == "skills" and facts.value(f"skills.field.{name}.type") == "boolean"
        if is_boolean and (word := str(node.value).lower()) in facts.names("skills.boolean_words"):
            yield node, f"`{word}` as a boolean", "since.skills.boolean_words"
        for path in node.items or [node] if (part.schema, name) == ("plugins", "skills") else ():
            if path.string == ".":
                yield path, 'the path `"."`', "since.plugins.dot_path"
