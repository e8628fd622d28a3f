"""What the text says of models: what an alias means, which is current, and what runs on which."""

import re
from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.models import ModelFault, judge_model
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.rule import Problem, rule
from verifier.text import listed, pattern, version_key

_MODEL = pattern(
    r"(?i)\b(?:claude[- ](?P<before>\d(?:[.-]\d)?)[- ](?P<older>[a-z]{4,})"
    r"|(?:claude-)?(?!claude)(?P<family>[a-z]{4,})[- ](?P<version>\d(?:[.-]\d)?)(?![\dx%km]|\.\d))"
)
_BESIDE_A_VERSION = pattern(r"[a-z][ -]\d|\d[ -][a-z]")
_ELSEWHERE = pattern(
    r"(?i)bedrock|vertex|foundry|google|aws|azure|gateway|provider|_MODEL\b|\bpin|overrid|third-party"
)
_RESOLVES = pattern(
    r"(?i)(?:`(?:/model |--model )?(?P<alias>\w+)`(?: alias)?|\b(?P<word>\w+) alias),?"
    r"(?: which)?(?: \w+ly| now| still)? ?"
    r"(?:(?:(?:resolves|maps|points|refers|expands|switches) )?(?:to|at)|means|selects|(?:gives|gets) you|"
    r"uses|[=→:(—–-]|->|is(?: an alias for| short for)?)(?: ?(?:currently|the latest(?: \w+)?,?|"
    r"claude))* ?[`(]?$"
)
_OPENS_A_CELL = pattern(r"(?i)(?:currently|latest(?: \w+)?|claude|\W)*")
_CURRENT_MODELS = pattern(r"(?i)\b(?:latest|newest|current|(?-i:GA))\b.{0,20}\b(?:models|line-?up)")
_CURRENT_BEFORE = pattern(
    r"(?i)\b(?:(?:latest|newest|current|(?-i:GA)|default) (?:[\w-]+ ){0,2}?"
    r"(?:models?|line-?up|flagship|sonnet|opus)"
    r"(?: ids?)?(?: in claude code)?(?: \([^()]*\))?(?: is| are|:|,| \()|"
    r"claude code (?:uses|runs on|defaults to))"
    r"[^;]{0,60}$"
)
_CURRENT_AFTER = pattern(
    r"(?i)`?(?: is (?:currently )?(?:the|anthropic's|claude code's) | \(|, the )"
    r"(?:latest|newest|current|default model)\b"
)
_ONLY = pattern(r"(?i)\bonly\b|\bexclusive")
_OPEN_ENDED = pattern(r"\+|later|newer|above|\bnot\b")
_RUNS_ON = (
    r"\b{agent}\b`?(?: (?:sub-?)?agent)?(?:,? (?:which |always |still )*"
    r"(?:runs on|uses|is powered by|defaults to|is pinned to)(?: the)?(?: fast)?(?: Claude)? | \(|: )`?(\w+)"
)
_SELECTED = pattern(r"model[ =]\"?(claude-[\w.-]{0,60}\w)")
_SELECTS = pattern(r"\bclaude |/model|ANTHROPIC_")


class Model(Struct, frozen=True):
    """A model with a version, as a passage names it."""

    written: str
    start: int
    end: int
    family: str
    version: tuple[int, ...]


def _models_in(text: str, facts: Facts) -> list[Model]:
    models = (
        Model(
            found[0],
            *found.span(),
            (found["family"] or found["older"]).lower(),
            version_key(found["version"] or found["before"]),
        )
        for found in _MODEL.finditer(text)
    )
    return [model for model in models if model.family in facts.names("models.aliases")]


def _has_model(text: str, name: str, facts: Facts) -> bool:
    wanted = (name.partition(" ")[0].lower(), version_key(name))
    return any((model.family, model.version) == wanted for model in _models_in(text, facts))


def about_models(document: Document) -> list[Passage]:
    return scan(document).sentences(document.facts.derived(_families), _BESIDE_A_VERSION, reach=2)


def _families(facts: Facts) -> list[str]:
    return [name for name in sorted(facts.names("models.aliases")) if facts.get(f"models.alias.{name}")]


@rule(
    "prose-outdated-model",
    "error",
    on=about_models,
    bad={"README.md": "In Claude Code, `sonnet` resolves to Sonnet 4.\n"},
    good={"README.md": "In Claude Code, `sonnet` resolves to the latest Sonnet.\n"},
)
@context.if_general
def outdated_model(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that an alias resolves to an older model, or presents an older model as the current one.

    The comparison is with what the alias means on the Anthropic API. Text about another provider, a
    pinned version or an earlier release is left alone. An outdated line-up is a warning.
    """
    for model in _models_in(passage.text, facts):
        key = f"models.alias.{model.family}"
        actual = facts.value(key)
        if not actual or model.version >= version_key(actual):
            continue
        is_for_alias = _is_given_for_alias(passage, model)
        if not (is_for_alias or _is_given_as_current(passage, model)) or _has_model(
            passage.vicinity, actual, facts
        ):
            continue
        if any(map(_ELSEWHERE.search, [*passage.near, *passage.cells])):
            return
        at = passage.span(model.written)
        if is_for_alias:
            message = f"`{model.family}` resolves to {actual} on the Anthropic API, not to {model.written}"
            yield Problem(at, message, f"write {actual}, or name no version", key)
        else:
            message = f"this gives {model.written} as current, but `{model.family}` now resolves to {actual}"
            help = f"write {actual}, or the alias `{model.family}`, which follows new releases"
            yield Problem(at, message, help, key, severity="warning")


def _is_given_for_alias(passage: Passage, model: Model) -> bool:
    if found := _RESOLVES.search(passage.text, max(model.start - 80, 0), model.start):
        return (found["alias"] or found["word"].lower()) == model.family
    is_its_row = passage.keys[:1] == [model.family] and _OPENS_A_CELL.fullmatch(passage.text, 0, model.start)
    return bool(passage.row and is_its_row) and any("alias" in text.lower() for text in passage.near)


def _is_given_as_current(passage: Passage, model: Model) -> bool:
    if _CURRENT_BEFORE.search(passage.text, 0, model.start) or _CURRENT_AFTER.match(passage.text, model.end):
        is_meant = "default" not in passage.text.lower() or context.names_claude_code(passage)
        return is_meant and not context.is_own(passage)
    is_entry = passage.row or passage.block.kind == "item"
    is_line_up = is_entry and _CURRENT_MODELS.search(
        next(iter(passage.introductions or passage.headings), "")
    )
    is_repeated = passage.row and passage.run is not passage.row[0] and _MODEL.search(passage.cells[0])
    return (
        bool(is_line_up)
        and not is_repeated
        and not context.is_disowned(passage)
        and not context.is_own(passage)
    )


@rule(
    "prose-wrong-model-support",
    "error",
    on=about_models,
    bad={"README.md": "In Claude Code, `max` effort is for Opus 4.6 only.\n"},
    good={"README.md": "In Claude Code, `max` effort is not on every model.\n"},
)
@context.if_general
def wrong_model_support(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that an effort level works only on certain models, and the docs list more."""
    text = passage.text
    for only in _ONLY.finditer(text):
        start = max(text.rfind("(", 0, only.start()), text.rfind(";", 0, only.start()), 0)
        end = only.end() if start else len(text)
        models = [
            model for model in _models_in(text, facts) if start <= model.start < max(end, only.end() + 30)
        ]
        if not models or min(abs(only.start() - models[-1].end), abs(models[0].start - only.end())) > 24:
            continue
        before, after = text[: models[0].start].lower(), text[models[-1].end :][:24].lower()
        words = [*reversed(re.findall(r"[a-z]+", before)), *re.findall(r"supports? `?([a-z]+)", after)]
        level = next((word for word in words if facts.get(f"behaviour.effort_models.{word}")), None)
        key = f"behaviour.effort_models.{level}"
        others = [name for name in facts.value(key, ()) if not _has_model(text[start:], name, facts)]
        is_of_effort = any("effort" in near.lower() for near in passage.near) and not context.is_own(passage)
        if others and is_of_effort and not _OPEN_ENDED.search(text, models[0].start, models[-1].end + 12):
            message = f"`{level}` effort also works on {listed(others).replace('`', '')}"
            yield Problem(
                passage.span(models[0].written), message, "name those too, or drop the restriction", key
            )


def about_agents(document: Document) -> list[Passage]:
    scanned, facts = scan(document), document.facts
    models = scanned.words & facts.names("models.aliases") - {"default", "best"}
    agents = scanned.words.intersection(map(str.lower, _agents(facts)))
    return scanned.wording_at(scanned.near(scanned.offsets(models), agents, reach=60)) if agents else []


def _agents(facts: Facts) -> list[str]:
    return sorted(facts.names("agents.builtin") - {"claude"})


@rule(
    "prose-wrong-agent-model",
    "error",
    on=about_agents,
    bad={"README.md": "Claude Code's Explore subagent runs on Haiku.\n"},
    good={"README.md": "Claude Code's Explore subagent inherits your model.\n"},
)
@context.if_general
def wrong_agent_model(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that a built-in subagent runs on a model other than the one in the docs."""
    for agent in _agents(facts):
        said = _model_given_for(agent, passage)
        actual = facts.value(key := f"behaviour.agent_model.{agent.lower()}")
        is_another = actual and said.lower() in facts.names("models.aliases") - {actual, "default"}
        if is_another and _is_the_built_in(agent, passage) and not context.is_own(passage):
            truth = (
                "inherits the model of the main conversation"
                if actual == "inherit"
                else f"runs on `{actual}`"
            )
            message = f"the built-in `{agent}` subagent {truth}"
            yield Problem(passage.span(said), message, "say so, or name no model", key)


def _model_given_for(agent: str, passage: Passage) -> str:
    if passage.column.lower() == "model" and agent in passage.keys:
        return passage.bare.partition(" ")[0]
    found = agent in passage.text and re.search(_RUNS_ON.format(agent=re.escape(agent)), passage.text)
    return found[1] if found else ""


def _is_the_built_in(agent: str, passage: Passage) -> bool:
    """A stage of the repository's own pipeline may be called Plan too."""
    around = " ".join([*passage.near, *passage.headings]).lower()
    is_among_its_kind = sum(name in passage.vicinity for name in _agents(passage.document.facts)) > 2
    return (
        "built-in" in around
        or f"{agent} subagent" in passage.bare
        or is_among_its_kind
        or (f"{agent} agent" in passage.bare and context.is_about_it(passage))
    )


def retired_selections(document: Document) -> list[tuple[Span, ModelFault]]:
    """The faulty model ids after `--model`, `/model` and `ANTHROPIC_MODEL=`."""
    scanned = scan(document)
    return [
        (Span(*found.span(1)), fault)
        for found in (_SELECTED.finditer(document.lowered) if scanned.is_guide else ())
        if document.lowered.endswith(("--", "/", "anthropic_"), 0, found.start())
        and (fault := judge_model(found[1], document.facts))
        and fault.kind in ("retired", "deprecated")
        and (passage := scanned.at(found.start()))
        and _SELECTS.search(passage.text)
        and context.is_current(passage)
        and not context.is_disowned(passage)
    ]


@rule(
    "prose-retired-model",
    "warning",
    on=retired_selections,
    bad={"README.md": "Start Claude Code with `claude --model claude-3-opus-20240229`.\n"},
    good={"README.md": "Start Claude Code with `claude --model opus`.\n"},
)
def retired_model(selection: tuple[Span, ModelFault], facts: Facts) -> Iterator[Problem]:
    """An example starts Claude Code on a model that is retired, or soon will be."""
    at, fault = selection
    yield fault.at(at, "warning")
