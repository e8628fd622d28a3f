"""The release that introduced each name. A wrong answer raises false errors, so doubt gives none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from verifier.facts.families.reference.introductions import first_mentions, introduces
from verifier.facts.families.reference.listing import shown
from verifier.facts.families.reference.models import MODEL
from verifier.facts.families.reference.wording import VERSION
from verifier.facts.family import QUOTE_LENGTH, Disagreement, Extracted, Family, fact, per_page
from verifier.facts.model import Fact
from verifier.facts.releases import changelog_page, read_releases
from verifier.facts.tables import cell_names
from verifier.markdown import Block
from verifier.text import pattern, shortened, version_key
from verifier.upstream.pages import Page, Site

_NAME_SETS = pattern(
    r"(?:env|tools|commands)\.names|settings\.keys|cli\.flags|hooks\.(?:events|handler_types|env|\w+\.common)"
    r"|permissions\.modes|.*[._]fields"
)
# A sentence to itself. "Opening finished sessions requires ..." is about one behaviour.
_REQUIRES = pattern(
    rf"(?:^|[.)}}] ?)(?:Requires|Available in|Added in|This (?:key|field|event|setting|flag) requires) "
    rf"(?:Claude Code )?v{VERSION}(?: (?:or|and) later)?(?:\.(?!\d)|$| and )"
)
_VERSIONED = pattern(r" v\d")
_MODEL_REQUIRES = pattern(rf"({MODEL}) requires (?:Claude Code )?v{VERSION} or later")


def _models(site: Site) -> Extracted:
    for page in site.holding("`opusplan`", "| **`sonnet`**", prefer="model-config"):
        for block in page.blocks:
            for found in _MODEL_REQUIRES.finditer(block.text) if " requires " in block.text else ():
                if found[1].split()[0].lower() in page.text and not found[1].startswith("Claude"):
                    yield f"since.{found[1]}", fact(found[2], page, block, found[0])


def _names(site: Site, facts: Mapping[str, Fact]) -> Extracted:
    pages = {page.url: page for page in site.pages.values()}
    families: dict[str, set[str]] = defaultdict(set)
    required: dict[str, list[Fact]] = defaultdict(list)
    for key, listed in facts.items():
        if isinstance(listed.value, list) and _NAME_SETS.fullmatch(key):
            page = pages.get(listed.url.partition("#")[0])
            for name in listed.value:
                families[name].add(key.partition(".")[0])
                required[name] += _requirements(page).get(name, ()) if page else ()
    # One key cannot date two things that share a name.
    unique = {name: owners.pop() for name, owners in families.items() if len(owners) == 1}
    changelog = changelog_page(site)
    mentions = first_mentions(read_releases(site), unique)
    for name, family in unique.items():
        stated = min(required[name], key=lambda found: version_key(found.value), default=None)
        mention = mentions.get(name)
        if stated and not (mention and version_key(mention.version) < version_key(stated.value)):
            yield f"since.{name}", stated
        elif changelog and mention and introduces(mention, name, family):
            yield (
                f"since.{name}",
                Fact(mention.version, changelog.url, shortened(shown(mention.entry), QUOTE_LENGTH)),
            )
            if stated:
                yield Disagreement(
                    f"the changelog adds `{name}` in {mention.version}; its page requires {stated.value}"
                )


@per_page
def _requirements(page: Page) -> dict[str, list[Fact]]:
    """The versions that names require, from their rows or the prose that opens their sections."""
    found: dict[str, list[Fact]] = defaultdict(list)
    for block, names, text in _descriptions(page):
        if requirement := _REQUIRES.search(shown(text)):
            for name in names:
                found[name.partition(" ")[0]].append(
                    fact(requirement[1], page, block, requirement[0].lstrip(".) "))
                )
    return found


def _descriptions(page: Page) -> Iterator[tuple[Block, list[str], str]]:
    for before, block in pairwise(page.blocks):
        if block.kind == "paragraph" and before.kind == "heading" and " v" in block.text:
            yield block, cell_names(before.text), block.text
        for row in block.rows[1:]:
            for cell in row:
                if _VERSIONED.search(cell.text):
                    named = (
                        names for other in row if other is not cell and (names := cell_names(other.text))
                    )
                    yield block, next(named, []), cell.text


FAMILY = Family("since", _models, derive=_names)
