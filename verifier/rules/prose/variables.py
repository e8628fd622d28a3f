"""Environment variables. Most `CLAUDE_*` names that the docs lack are the repository's own."""

from collections.abc import Iterator

from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.prose import concerns_claude_code, context
from verifier.rules.prose.mentions import Mention, is_known, is_the_repositorys, prefixed_names
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import VARIABLES
from verifier.text import pattern

_CONTINUES_A_NAME = pattern(r"\w|(?<!env)\.")
_USED = pattern(
    r"(?:\$\{?|\$env:|env\.|environ\W+(?:get\W+)?|getenv\W+|\b(?:export|ENV|[Ss]et(?:ting)?) `?)$"
)
_EXPANDED = pattern(r"\$\{?(\w+)")
_CALLED_ONE = pattern(r"(?i)\benv|variable")
HOOK_DATA = pattern(r"CLAUDE_(?:TOOL|FILE|HOOK_(?:EVENT|INPUT|TYPE)|USER_PROMPT|NOTIFICATION$)")
_RUNS_CLAUDE = pattern(r"(?m)(?:^|=\S{0,200} )claude(?: |$)")


def variables(document: Document) -> Iterator[Mention]:
    verdicts: dict[str, bool] = {}
    for found in prefixed_names(document.text):
        name = found[0]
        if found.start() and _CONTINUES_A_NAME.match(document.text, found.start() - 1):
            continue
        if name not in verdicts:
            verdicts[name] = _is_stranger(name, document)
        passage = scan(document).at(found.start()) if verdicts[name] else None
        if passage and not passage.is_json and _is_used(name, passage) and _is_attributed(name, passage):
            yield Mention(VARIABLES, name, Span(*found.span()), passage)


def _is_stranger(name: str, document: Document) -> bool:
    if not VARIABLES.fits(name) or is_known(VARIABLES, name, document.facts):
        return False
    # CLAUDE_SYNC_TOKEN belongs to the `claude-sync` that the text describes.
    tool = f"claude-{name.split('_')[1].lower()}"
    is_named_for_a_tool = tool != "claude-code" and tool in scan(document).words
    return not (
        is_named_for_a_tool
        or name in document.derived(_set_and_read)
        or is_the_repositorys(VARIABLES, name, document)
    )


def _set_and_read(document: Document) -> set[str]:
    """The variables that the document's own examples both give a value and expand."""
    text = document.text
    assigned = {found[0] for found in prefixed_names(text) if text.startswith("=", found.end())}
    return assigned.intersection(_EXPANDED.findall(text))


def _is_used(name: str, passage: Passage) -> bool:
    """As a variable, and not as a constant or a label."""
    before, _, after = passage.text.partition(name)
    if _USED.search(before) or (after.startswith("=") and passage.may_be_shell):
        return True
    return not passage.is_code and (
        any(map(_CALLED_ONE.search, passage.near)) or context.has_it_as_actor(passage)
    )


def _is_attributed(name: str, passage: Passage) -> bool:
    if HOOK_DATA.match(name) and "hook" in context.topics(passage):
        return True
    if not name.startswith(("CLAUDE_", "ANTHROPIC_")):
        return "Claude Code" in passage.text and not context.is_own(passage)
    if name.startswith("CLAUDE_CODE_") and _is_among_real_ones(passage):
        return True
    if context.is_own(passage) or _is_set_for_a_hook(name, passage):
        return False
    return (
        name.startswith("CLAUDE_CODE_")
        or context.names_claude_code(passage)
        or (passage.is_code and bool(_RUNS_CLAUDE.search(passage.vicinity)))
        or _is_a_guess(name, passage)
        or _is_among_real_ones(passage)
    )


def _is_among_real_ones(passage: Passage) -> bool:
    """In a table of Claude Code's variables."""
    return passage.block in passage.document.derived(_tables_of_real_ones) and context.is_about_it(passage)


def _tables_of_real_ones(document: Document) -> set[Block]:
    names = document.facts.names(VARIABLES.key)
    return {
        block
        for block in document.blocks
        if (rows := block.rows[1:])
        and sum(row[0].text.strip("`$ ") in names for row in rows) * 2 >= len(rows)
    }


def _is_set_for_a_hook(name: str, passage: Passage) -> bool:
    """What the user sets in a text on hooks is for the hook's script to read."""
    is_set = f"{name}=" in passage.text and not name.startswith("CLAUDE_CODE_")
    return (
        is_set and "Claude Code" not in passage.before + passage.text and context.topics(passage) == ["hook"]
    )


def _is_a_guess(name: str, passage: Passage) -> bool:
    """An export that ends as a real name does: CLAUDE_MAX_TURNS for CLAUDE_CODE_MAX_TURNS."""
    ending, document = name[name.index("_") :], passage.document
    return (
        f"export {name}" in passage.text
        and document.derived(concerns_claude_code)
        and any(f"_{known}".endswith(ending) for known in document.facts.names(VARIABLES.key))
    )
