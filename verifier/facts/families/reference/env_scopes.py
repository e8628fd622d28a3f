"""`env.NAME.ignored_in`: the settings files whose `env` block cannot set a variable."""

from collections.abc import Iterator

from verifier.facts.families.reference.listing import Entry, shown
from verifier.facts.families.reference.setting_sections import FILES
from verifier.facts.families.reference.wording import sentences
from verifier.facts.family import Extracted, fact
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Site

_NAME = pattern(r"`([A-Z][A-Z0-9_]+[A-Z0-9])`")
_IT = r"(?:it|this variable|a copy delivered)"
_EVERYWHERE = pattern(
    rf"ignored (?:from|in) every (?:settings )?file|ignores {_IT} (?:in|through) a settings (?:file's )?`env`"
)
_IN_REPOSITORY = pattern(
    rf"^Project and local settings can(?:'t|not) set|(?:^Ignored|ignores {_IT}) in project and local settings"
)
_EXCEPTION = pattern(r"still appl|\bexcept\b|\bapart from\b")


def _scopes(sentence: str) -> list[str]:
    if _EVERYWHERE.search(sentence):
        return FILES
    return ["project", "local"] if _IN_REPOSITORY.search(sentence) else []


def from_row(entry: Entry) -> Extracted:
    for sentence in sentences(entry.text) if "gnore" in entry.text else ():
        if (scopes := _scopes(sentence)) and not _EXCEPTION.search(sentence):
            yield f"env.{entry.name}.ignored_in", entry.fact(scopes, sentence)


def from_lists(site: Site) -> Extracted:
    """A bullet states the scopes, and it or the bullets under it name the variables."""
    for page in site.holding(
        "roject and local settings can", "`env`", "**Scope", prefer="settings-reference"
    ):
        for opening, *nested in _bullets(page.blocks):
            rule = sentences(shown(opening.text))[0]
            if scopes := _scopes(rule):
                for block in [opening, *_without_exceptions(nested)]:
                    for name in _NAME.findall(sentences(shown(block.text))[0]):
                        yield f"env.{name}.ignored_in", fact(scopes, page, block, rule)


def _without_exceptions(nested: list[Block]) -> list[Block]:
    """The bullets, less any group under which a remark says that some values still apply."""
    depths = [block.depth for block in nested if block.kind != "item" and "still appl" in block.text]
    return [block for block in nested if block.kind == "item" and block.depth <= min(depths, default=9)]


def _bullets(blocks: list[Block]) -> Iterator[list[Block]]:
    """Each outer bullet that speaks of ignoring or of what cannot be set, with all that is nested in it."""
    for start, block in enumerate(blocks):
        if block.kind == "item" and block.depth == 1 and ("ignored" in block.text or "t set" in block.text):
            end = start + 1
            while end < len(blocks) and _is_nested(blocks[end]):
                end += 1
            yield blocks[start:end]


def _is_nested(block: Block) -> bool:
    return block.kind != "heading" and block.depth > (block.kind == "item")
