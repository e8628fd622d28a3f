"""Fields that are real, and that Claude Code ignores where they stand."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.components import examples
from verifier.rules.components.definitions import definitions
from verifier.rules.components.part import Part, as_boolean, folded
from verifier.rules.rule import Problem, rule

Ignored = Iterator[tuple[str, str, str, str]]
"""The field, where it is ignored, what to do instead, and the fact that says so."""


@rule(
    "component-field-ignored",
    "warning",
    on=definitions,
    bad=examples.plugin() | examples.agent("permissionMode: plan", path="agents/reviewer.md"),
    good=examples.agent("permissionMode: plan"),
)
def ignored_field(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field that has no effect in this place.

    A plugin's subagents cannot bring hooks, MCP servers or a permission mode. A command takes its
    name from its file. A skill's `agent` and `background` need `context: fork`.
    """
    if part.schema not in _BY_SCHEMA:
        return
    for name, where, advice, fact in _BY_SCHEMA[part.schema](part, facts):
        at = part.node.members[name].name_span
        yield part.problem(at, f"Claude Code ignores `{name}` {where}", advice, fact)


@rule(
    "skill-field-in-metadata",
    "warning",
    on=definitions,
    bad=examples.skill("metadata:\n  disable-model-invocation: true"),
    good=examples.skill("disable-model-invocation: true"),
)
def field_in_metadata(part: Part, facts: Facts) -> Iterator[Problem]:
    """A field that steers a skill stands under `metadata`, on which Claude Code does not act."""
    metadata = part.node.get("metadata") if part.schema == "skills" and part.is_loaded else None
    for name, node in metadata.members.items() if metadata else ():
        default, given = facts.value(f"skills.field.{name}.default"), as_boolean(node, facts)
        if (
            "-" in name
            and None not in (default, given)
            and given != default
            and name not in part.node.members
        ):
            message = f"Claude Code does not read `metadata`, so `{name}` stays `{str(default).lower()}`"
            yield part.problem(node.name_span, message, "move it to the top level", "skills.metadata_keys")


def _in_agent(part: Part, facts: Facts) -> Ignored:
    fact = "agents.ignored_in_plugins"
    for name, node in part.node.members.items() if part.plugin is not None else ():
        if name in facts.names(fact) and node.value and node.value != "default":
            advice = "remove it, or ship the subagent in `.claude/agents/`"
            yield name, "in a subagent that comes from a plugin", advice, fact
    if part.plugin is not None:
        return
    if part.node.string_at("memory") and part.project_settings.get("autoMemoryEnabled") is False:
        where = "while this project's `autoMemoryEnabled` is `false`"
        yield "memory", where, "remove one of the two", "agents.memory_off"
    if part.node.string_at("permissionMode") == "bypassPermissions":
        permissions = part.project_settings.get("permissions")
        if isinstance(permissions, dict) and permissions.get("disableBypassPermissionsMode") == "disable":
            where = "here, since this project's settings disable `bypassPermissions`"
            yield "permissionMode", where, "choose another mode", "agents.bypass_off"


def _in_skill(part: Part, facts: Facts) -> Ignored:
    members = part.node.members
    for name, node in members.items():
        if needs := facts.value(fact := f"skills.field.{name}.needs"):
            other = needs.partition(": ")[0]
            # A wrong value of the other field is a finding of its own.
            is_unmet = other not in members or part.node.string_at(other) == "inline"
            if is_unmet and node.value is not None and part.standing != "example":
                yield name, f"without `{needs}`", f"add `{needs}`, or remove `{name}`", fact
    if part.noun == "command" and part.is_loaded and part.plugin is None:
        stem = part.stem
        for name in sorted(facts.names(fact := "skills.ignored_in_commands").intersection(members)):
            if name != "name":
                yield name, "in a command file", f"move the file to `skills/{stem}/SKILL.md`", fact
            elif _renames(part.node.string_at(name) or stem, stem):
                yield name, f"in a command file: the command is `/{stem}`", "rename the file instead", fact


def _renames(name: str, stem: str) -> bool:
    """Whether `name` reads as another command's name, and not as a title or the file's own."""
    return " " not in name and not folded(name).endswith(folded(stem))


def _in_output_style(part: Part, facts: Facts) -> Ignored:
    fact = "output_styles.only_in_plugins"
    for name in sorted(facts.names(fact)) if part.is_loaded and part.plugin is None else ():
        if as_boolean(part.node.get(name), facts):
            yield name, "outside a plugin", "select the style with the `outputStyle` setting", fact


_BY_SCHEMA = {"agents": _in_agent, "skills": _in_skill, "output_styles": _in_output_style}
