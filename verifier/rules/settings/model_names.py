"""Model names in config: settings, `env`, front matter and hook handlers."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.tree import joined
from verifier.rules.models import FaultKind, bare_name, is_model_name, judge_model
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.settings import may_hold_settings
from verifier.rules.settings.entries import Entry, known_entries, project
from verifier.text import listed, pattern, shortened

_CHOOSING_KEYS = frozenset({"model", "advisorModel"})
_LISTING_KEYS = frozenset({"availableModels.*", "fallbackModel.*"})
_MODEL_VARIABLE = pattern(r"(?:ANTHROPIC|CLAUDE_CODE)_\w*MODEL$")
_PINS_AN_ALIAS = pattern(r"ANTHROPIC_DEFAULT_[A-Z]+_MODEL$")
_OTHER_PROVIDER = pattern(
    r'"(?:ANTHROPIC_\w{0,20}BASE_URL|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE))"'
)
_PLAIN_NAME = pattern(r"[\w .\[\]-]{1,100}$")  # not a template's placeholder, or a list of choices
_COMPONENTS = frozenset({"skill", "command", "agent"})


class ModelName(Struct, frozen=True, eq=False):
    document: Document
    node: Node
    is_pinned: bool = False  # stands where naming one version is the point
    is_loaded: bool = True

    @property
    def text(self) -> str:
        return str(self.node.value)


def _settings_entries(document: Document) -> list[Entry]:
    return document.derived(known_entries) if document.derived(may_hold_settings) else []


def model_names(document: Document) -> list[ModelName]:
    found = [*_in_front_matter(document), *_in_hooks(document)]
    found += [name for entry in _settings_entries(document) for name in _in_settings(entry)]
    return [name for name in found if _PLAIN_NAME.match(name.node.string or "") and name.text != "inherit"]


def _in_settings(entry: Entry) -> Iterator[ModelName]:
    document, is_loaded = entry.settings.document, entry.settings.is_loaded
    is_variable = entry.key == "env.*" and entry.name in document.facts.names("env.names")
    if entry.key == "availableModels.*" and _starts_a_served_id(entry.text, document.facts):
        return
    if entry.text and (entry.key in _CHOOSING_KEYS or entry.key in _LISTING_KEYS):
        yield ModelName(document, entry.node, entry.key in _LISTING_KEYS, is_loaded)
    elif entry.text and is_variable and _MODEL_VARIABLE.match(entry.name):
        yield ModelName(document, entry.node, bool(_PINS_AN_ALIAS.match(entry.name)), is_loaded)


def _starts_a_served_id(text: str | None, facts: Facts) -> bool:
    served = (
        name for name in facts.names("models.ids") if facts.value(f"models.id.{name}.status") == "current"
    )
    return any(name.startswith(f"{text}-") for name in served)


def _in_front_matter(document: Document) -> Iterator[ModelName]:
    span = document.front_matter_span
    if span and document.role.kind in _COMPONENTS and "model:" in document.text[span.start : span.end]:
        root = document.front_matter.root if document.front_matter else None
        if root and (node := root.get("model")):
            yield ModelName(document, node, is_loaded=document.role.scope != "unknown")


def _in_hooks(document: Document) -> Iterator[ModelName]:
    text = document.text
    if not ('"model"' in text and '"prompt"' in text) and not ("hooks:" in text and "prompt:" in text):
        return
    from verifier.rules.hooks.subjects import handlers

    for handler in document.derived(handlers):
        if handler.node.get("prompt") and (node := handler.node.get("model")):
            yield ModelName(document, node, is_loaded=not handler.config.is_example)


def _has_other_provider(document: Document) -> bool:
    """A cloud provider or a gateway has its own model names and its own retirement dates."""
    base = document.role.base
    shared = document.tree.source(joined(base, ".claude/settings.json")) if base is not None else None
    return any(_OTHER_PROVIDER.search(source.text) for source in (document.source, shared) if source)


def _faults(name: ModelName, facts: Facts, *kinds: FaultKind) -> Iterator[Problem]:
    fault = judge_model(name.text, facts)
    if fault and fault.kind in kinds and not name.document.derived(_has_other_provider):
        yield fault.at(name.node)


@rule(
    "model-retired",
    "error",
    on=model_names,
    bad=project(model="claude-3-opus-20240229"),
    good=project(model="opus"),
)
def retired(name: ModelName, facts: Facts) -> Iterator[Problem]:
    """Config names a model that is retired, or soon will be.

    Requests for a retired model fail. A deprecated one is a warning. Nothing is reported for a cloud
    provider's own ids, or where the settings choose a provider or gateway, since those keep their own dates.
    """
    yield from _faults(name, facts, "retired", "deprecated")


@rule(
    "model-unknown",
    "warning",
    on=model_names,
    bad=project(model="claude-sonnet-4.6"),
    good=project(model="sonnet"),
)
def unknown(name: ModelName, facts: Facts) -> Iterator[Problem]:
    """Config names a model that does not exist.

    The usual causes are a dot for a dash, a display name, and an invented date or version. Where the
    settings choose a cloud provider or a gateway, any name passes.
    """
    aliases = facts.names("models.aliases")
    if judge_model(name.text, facts):
        yield from _faults(name, facts, "unknown")
    elif aliases and name.is_loaded and not is_model_name(name.text, facts):
        if name.document.derived(_has_other_provider):
            return
        yield Problem(
            name.node,
            f"`{shortened(name.text)}` is no Claude model, so only a gateway could serve it",
            f"write a full id, or {listed(sorted(filter(str.isalpha, aliases)), 'or')}",
            "models.aliases",
            by_absence=True,
        )


def _pinned(document: Document) -> frozenset[str]:
    return frozenset(name.text for name in document.derived(model_names) if name.is_pinned)


@rule(
    "model-behind-alias",
    "warning",
    on=model_names,
    bad=project(model="claude-sonnet-4-6"),
    good=project(model="sonnet"),
)
def behind_alias(name: ModelName, facts: Facts) -> Iterator[Problem]:
    """Config pins a model that is older than the one its alias now stands for.

    It still works. A whole generation behind, it has more likely been forgotten than chosen; an older point
    release is only a note. Allowlists, fallbacks and variables that pin an alias are left alone, and so is
    an id that one of them repeats.
    """
    if name.text not in name.document.derived(_pinned):
        yield from _faults(name, facts, "generation behind", "release behind")


@rule(
    "model-alias-for-id",
    "warning",
    on=_settings_entries,
    bad=project(env={"ANTHROPIC_DEFAULT_HAIKU_MODEL": "sonnet"}),
    good=project(env={"ANTHROPIC_DEFAULT_HAIKU_MODEL": "claude-sonnet-5"}),
)
def alias_for_id(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """An alias stands where only a full model id works.

    The variables that say what an alias means take a full id, and so do the keys of `modelOverrides`.
    """
    aliases, help = facts.names("models.aliases"), "write a full id from `verifier facts models.ids`"
    if entry.key == "env.*" and _PINS_AN_ALIAS.match(entry.name) and bare_name(entry.text or "") in aliases:
        if not entry.settings.document.derived(_has_other_provider):
            message = f"`{entry.name}` takes a full model id, so the alias in it is not resolved"
            yield Problem(entry.node, message, help, "model-variable-takes-id")
    elif entry.key == "modelOverrides":
        for name, member in entry.node.members.items():
            if name in aliases:
                message = f"`modelOverrides` is keyed by full model id, so `{name}` is ignored"
                yield Problem(member.name_span, message, help, "model-override-keys")


@rule(
    "model-too-new",
    "error",
    on=model_names,
    bad=project(model="claude-opus-5"),
    good=project(model="opus"),
    target="2.1.200",
)
def too_new(name: ModelName, facts: Facts) -> Iterator[Problem]:
    """Config names a model that the version given with `--target` does not support.

    An alias is reported only where its family has no older model for it to stand for.
    """
    text, target = bare_name(name.text), name.document.target
    if not target:
        return
    family = [known for known in facts.names("models.ids") if f"-{text}-" in known]
    model = facts.value(f"models.id.{family[0] if len(family) == 1 else text}.name")
    if is_after_target(since := facts.value(f"since.{model}"), name.document):
        message = f"{model} needs Claude Code {since}, so {target} cannot use `{name.text}`"
        yield Problem(
            name.node, message, f"raise the target to {since}, or name an older model", f"since.{model}"
        )
