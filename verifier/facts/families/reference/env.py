"""Environment variables."""

from verifier.facts.families.reference import env_scopes
from verifier.facts.families.reference.listing import Entry, entries, listing
from verifier.facts.families.reference.mentions import affirmed
from verifier.facts.families.reference.wording import (
    closed_values,
    sentences,
    stated_default,
    stated_range,
    status_facts,
)
from verifier.facts.family import Extracted, fact, per_page
from verifier.facts.passages import items_after
from verifier.facts.tables import name_set, shown
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_LANDMARKS = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "BASH_DEFAULT_TIMEOUT_MS",
    "BASH_MAX_OUTPUT_LENGTH",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
    "CLAUDE_CODE_USE_BEDROCK",
    "DISABLE_COST_WARNINGS",
    "DISABLE_TELEMETRY",
    "MAX_THINKING_TOKENS",
    "MCP_TIMEOUT",
)
_NAME = pattern(r"[A-Z][A-Z0-9_]{2,}")
_MENTION = pattern(r"`(?:export |\$\{?)?([A-Z][A-Z0-9]*_[A-Z0-9_]*[A-Z0-9])[`=}]")
_PLACEHOLDERS = ("MY_", "YOUR_", "EXAMPLE_")
_OLDER_NAME = pattern(
    r"(?:older|legacy|former|previous) name,? `([A-Z0-9_]+)`,? (?:is (?:also|still)|still|also)"
)
_ABOVE_ZERO = ("Accepts a positive whole number", "Takes plain digits only; `0`")
_DIGIT = pattern(r"\d")
_ANY_VALUE = pattern(r"Set (?:it |this )?to any non-empty value")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _NAME.fullmatch, "env-vars")):
        return
    listed = entries(found)
    names = {entry.name for entry in listed}
    yield "env.names", name_set(names, found[0])
    for entry in listed:
        yield from _variable(entry)
    yield from _read_as_set_or_unset(found[0].page)
    yield from env_scopes.from_lists(site)
    older = {
        old: entry.name
        for entry in listed
        if " name" in entry.text
        for old in _OLDER_NAME.findall(entry.text)
    }
    if older:
        yield "env.aliases", found[0].fact(dict(sorted(older.items())))
    # The listed ones too, so that a variable which gains a row is not reported as lost.
    yield "env.mentioned", name_set(names.union(*map(_mentions, site.pages.values())), found[0])


def _variable(entry: Entry) -> Extracted:
    prefix = f"env.{entry.name}"
    yield from status_facts(prefix, entry)
    for default, unit, sentence in stated_default(entry.text):
        # "Default: 10 minutes" is not the value of a variable that counts milliseconds.
        if not unit or unit.upper().removesuffix("S") in entry.name:
            yield f"{prefix}.default", entry.fact(default, sentence)
    for values, sentence in closed_values(entry.text):
        yield f"{prefix}.values", entry.fact(values, sentence)
    for sentence in sentences(entry.text):
        for attribute, value in _said_in(sentence).items():
            if value:
                yield f"{prefix}.{attribute}", entry.fact(value, sentence)


def _said_in(sentence: str) -> dict[str, object]:
    return {
        "ignored_in": env_scopes.ignored_in(sentence),
        "any_value_enables": bool(_ANY_VALUE.match(sentence)),
        "range": _DIGIT.search(sentence) and "-separated" not in sentence and stated_range(sentence),
        "no_effect": sentence.startswith("Accepted for compatibility") and "has no effect" in sentence,
        "reads": _read_as(sentence),
    }


def _read_as(sentence: str) -> str | None:
    if "as a number, not a Boolean" in sentence:
        return "number"
    if sentence.startswith(_ABOVE_ZERO):
        return "count"
    return "milliseconds" if " milliseconds" in sentence[:40] else None


def _read_as_set_or_unset(page: Page) -> Extracted:
    """The list of variables that even `0` turns on."""
    for block in page.blocks:
        if block.kind == "paragraph" and "any non-empty value" in block.text:
            for item in items_after(page, block):
                if _NAME.fullmatch(name := shown(item.text).strip("`")):
                    yield f"env.{name}.any_value_enables", fact(True, page, block, block.text)


@per_page
def _mentions(page: Page) -> set[str]:
    return {name for name in affirmed(page, _MENTION) if not name.startswith(_PLACEHOLDERS)}
