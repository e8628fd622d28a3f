"""`env.NAME.ignored_in`: the settings files whose `env` block cannot set a variable."""

from collections.abc import Iterator

from verifier.facts.families.reference.setting_sections import FILES
from verifier.facts.families.reference.wording import sentences
from verifier.facts.family import Extracted, fact
from verifier.facts.tables import shown
from verifier.facts.wording import VERSION
from verifier.markdown import Block
from verifier.text import pattern, version_key
from verifier.upstream.pages import Site

_NAME = pattern(r"`([A-Z][A-Z0-9_]+[A-Z0-9])`")
_IT = r"(?:it|th(?:is|e) variable|a copy delivered|`1`)"
_EVERYWHERE = pattern(
    rf"ignored (?:from|in) every (?:settings )?file|ignores {_IT} (?:in|through) a settings (?:file's )?`env`"
    r"|never from a settings file|`env` blocks? can't (?:set it|turn it on)"
)
_IN_REPOSITORY = pattern(
    rf"^Project and local settings can(?:'t|not) set|(?:^Ignored|ignores {_IT}) in project and local settings"
    r"|a value in project or local settings doesn't turn it on"
)
_NOT_FROM = pattern(r"and not from ((?:(?:managed|project|local),? (?:or )?)+)settings")
_VERSION = pattern(rf"\bv{VERSION}")
_REFUSES = pattern(r"ignored|t set|not from")
_EXCEPTION = pattern(r"still appl|\bexcept\b|\bapart from\b(?! the off values)")


def ignored_in(sentence: str) -> list[str]:
    """Where a value that turns something on is ignored. One that turns it off may still apply."""
    if ("settings" not in sentence and "file" not in sentence) or _EXCEPTION.search(sentence):
        return []
    if _EVERYWHERE.search(sentence):
        return FILES
    if named := _NOT_FROM.search(sentence):
        return [file for file in FILES if file in named[1]]
    return ["project", "local"] if _IN_REPOSITORY.search(sentence) else []


def from_lists(site: Site) -> Extracted:
    """A bullet states the scopes, and it or the bullets under it name the variables."""
    for page in site.holding(
        "roject and local settings can", "`env`", "**Scope", prefer="settings-reference"
    ):
        for opening, *nested in _bullets(page.blocks):
            rule = sentences(shown(opening.text))[0]
            if scopes := ignored_in(rule):
                for block in [opening, *(item for item in nested if item.kind == "item")]:
                    for name in _NAME.findall(sentences(shown(block.text))[0]):
                        yield f"env.{name}.ignored_in", fact(scopes, page, block, rule)
                if versions := [version for block in nested for version in _VERSION.findall(block.text)]:
                    # The list grew over several releases, and holds as a whole only from the last.
                    yield "env.ignored_since", fact(max(versions, key=version_key), page, opening, rule)


def _bullets(blocks: list[Block]) -> Iterator[list[Block]]:
    """Each outer bullet that speaks of ignoring or of what cannot be set, with all that is nested in it."""
    for start, block in enumerate(blocks):
        if block.kind == "item" and block.depth == 1 and _REFUSES.search(block.text):
            end = start + 1
            while end < len(blocks) and _is_nested(blocks[end]):
                end += 1
            yield blocks[start:end]


def _is_nested(block: Block) -> bool:
    """Whether it belongs to the outer bullet before it. An item of depth 1 is the next such bullet."""
    return block.kind != "heading" and block.depth > (1 if block.kind == "item" else 0)
