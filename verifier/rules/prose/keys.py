"""Which variable, flag, setting or field a name means in a passage, and the values that it takes."""

from verifier.facts.model import Facts
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.subjects import (
    AGENT_FIELDS,
    FLAGS,
    FRONT_MATTER,
    HANDLER_TYPES,
    SEQUENCES,
    SETTINGS,
    SKILL_FIELDS,
    VARIABLES,
    Subject,
    is_distinctive,
    nearest_events,
)

_MATCHED_FIELDS = ("matcher", "matchers", "source", "reason", "trigger", "notification_type")


def settings_key(name: str, facts: Facts) -> str | None:
    """The dotted key that `name` is, or is the end of."""
    return facts.derived(_settings_by_ending).get(name)


def _settings_by_ending(facts: Facts) -> dict[str, str]:
    keys = sorted(facts.names(SETTINGS.key), key=lambda key: (-key.count("."), key))
    endings = ((key.split(".", depth)[-1], key) for key in keys for depth in range(key.count(".") + 1))
    return {ending: key for ending, key in endings if ending == key or is_distinctive(ending)}


def key_of(name: str, passage: Passage) -> str | None:
    """The prefix of the facts about the variable, flag, setting or field that `name` means there."""
    facts = passage.document.facts
    if name in facts.names(VARIABLES.key):
        return VARIABLES.each + name
    if name in facts.names(FLAGS.key):
        # A tool that wraps Claude Code often has a flag of the same name, with other values.
        is_claudes = any("claude" in text.lower() for text in (passage.text, *passage.headings)) and (
            "claude " in passage.text or context.is_about_it(passage)
        )
        return FLAGS.each + name if is_claudes else None
    owners = [(s.topic, s.each + name) for s in (SKILL_FIELDS, AGENT_FIELDS) if name in facts.names(s.key)]
    if key := settings_key(name, facts):
        owners.append((SETTINGS.topic, SETTINGS.each + key))
    if is_distinctive(name) and facts.get(f"hooks.output.{name}.values"):
        owners.append(("hook", f"hooks.output.{name}"))
    if is_distinctive(name) and len(owners) == 1:
        return owners[0][1]
    # A repository may have an `effort` or a `model` of its own.
    if owners and (any(map(FRONT_MATTER.search, passage.near)) or context.is_about_it(passage)):
        return next((key for topic, key in owners if [topic] == context.topics(passage)[:1]), None)
    return None


def values_of(name: str, passage: Passage) -> Subject | None:
    """The closed set of values that `name` takes."""
    facts = passage.document.facts
    if name == "terminalSequence":
        return SEQUENCES
    if name == "type":
        return HANDLER_TYPES if context.topics(passage)[:1] == ["hook"] else None
    if name.lower() in _MATCHED_FIELDS and len(events := nearest_events(passage)) == 1:
        key, noun = f"hooks.matcher.{events[0]}.values", f"`{events[0]}` matcher value"
    else:
        key, noun = f"{key_of(name, passage)}.values", f"value of `{name}`"
    return Subject(key, noun, is_closed=True) if facts.names(key) else None


def closed_sets(facts: Facts) -> list[str]:
    """The keys of the facts that give a closed set of values."""
    return [key for key in facts.facts if key.endswith(".values")]


def plain_keys(facts: Facts) -> frozenset[str]:
    """The keys that take a closed set of values and are also ordinary words."""
    keys = (
        key.split(".")[-2] for key in facts.derived(closed_sets) if key.startswith(("agents.", "skills."))
    )
    return frozenset(key for key in ("type", *keys, *_MATCHED_FIELDS) if not is_distinctive(key))
