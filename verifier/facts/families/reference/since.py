"""The release that introduced each name. A wrong answer raises false errors, so doubt gives none.

The key is `since.NAME`, or `since.FAMILY.NAME` where two families share the name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from verifier.facts.families.reference import models
from verifier.facts.families.reference.introductions import Name, first_mentions
from verifier.facts.families.reference.wording import sentences
from verifier.facts.family import QUOTE_LENGTH, Disagreement, Extracted, Family, fact, per_page
from verifier.facts.model import Fact
from verifier.facts.releases import changelog_page, read_releases
from verifier.facts.tables import cell_names, shown
from verifier.facts.wording import VERSION
from verifier.markdown import Block
from verifier.text import pattern, shortened, version_key
from verifier.upstream.pages import Page, Site

_NAME_SETS = pattern(
    r"(?:env|tools|commands)\.names|settings\.keys|cli\.flags|permissions\.modes"
    r"|hooks\.(?:events|handler_types|env|\w+\.common)|(?!hooks\.tool_input).*[._]fields"
)
_OWN_PREFIX = {"cli": "cli.flag"}
_ONE_NAME = pattern(r"[\[*]*`([^`\s]+)")
_VERSIONED = pattern(r" v\d")
# A sentence to itself. "Opening finished sessions requires ..." is about one behaviour.
_REQUIRES = pattern(
    r"(?:Requires|Available in|Added in|Th(?:e|is) (?:key|variable|event|setting|flag|field) requires)"
    rf" (?:Claude Code )?v{VERSION}(?: (?:or|and) later)?(?:\.?$|,? and (?!later))"
)
_OFFERS_A_VALUE = ("Set to `", "Set it to `")


def _names(site: Site, facts: Mapping[str, Fact]) -> Extracted:
    listed_on = _listed_names(site, facts)
    changelog = changelog_page(site)
    mentions = first_mentions(read_releases(site), listed_on)
    for name, pages in listed_on.items():
        key = f"since.{name.family}.{name.text}" if name.shared else f"since.{name.text}"
        mention = mentions.get(name)
        # A page may have rows for both owners of a shared name.
        stated = None if name.shared else _stated(name.text, pages)
        if key in facts:
            continue
        if stated and not (mention and version_key(mention.version) < version_key(stated.value)):
            yield key, stated
        elif changelog and mention and mention.introduces:
            yield key, Fact(mention.version, changelog.url, shortened(shown(mention.entry), QUOTE_LENGTH))
            if stated:
                yield Disagreement(
                    f"the changelog adds `{name.text}` in {mention.version}, but its page says {stated.value}"
                )


def _listed_names(site: Site, facts: Mapping[str, Fact]) -> dict[Name, list[Page]]:
    """Every family's names, each with the pages that describe it."""
    by_url = {page.url: page for page in site.pages.values()}
    found: dict[tuple[str, str], list[Page]] = defaultdict(list)
    for key, listed in facts.items():
        if isinstance(listed.value, list) and _NAME_SETS.fullmatch(key):
            family = "env" if key == "hooks.env" else key.partition(".")[0]
            for name in listed.value:
                own = facts.get(f"{_OWN_PREFIX.get(family, family)}.{name}.status", listed)
                page = by_url.get(own.url.partition("#")[0])
                found[family, name] += [page] if page and page not in found[family, name] else []
    owners = Counter(name for _, name in found)
    return {Name(family, name, owners[name] > 1): pages for (family, name), pages in found.items()}


def _stated(name: str, pages: list[Page]) -> Fact | None:
    stated = (found for page in pages for found in _requirements(page).get(name, ()))
    return min(stated, key=lambda found: version_key(found.value), default=None)


@per_page
def _requirements(page: Page) -> dict[str, list[Fact]]:
    found: dict[str, list[Fact]] = defaultdict(list)
    for block, names, text in _descriptions(page):
        said = sentences(shown(text)) if names else []
        for index, sentence in enumerate(said):
            subject, _, rest = sentence.partition(" requires ")
            required = _REQUIRES.match(f"Requires {rest}" if subject.strip("`") in names else sentence)
            if required and not _ends_with_second_value(said[:index]):
                for name in names:
                    found[name.partition(" ")[0]].append(fact(required[1], page, block, sentence))
    return found


def _ends_with_second_value(said: list[str]) -> bool:
    """A requirement that follows the offer of one more value may be that value's alone."""
    return len(said) > 1 and said[0].startswith(_OFFERS_A_VALUE) and said[-1].startswith(_OFFERS_A_VALUE)


def _descriptions(page: Page) -> Iterator[tuple[Block, list[str], str]]:
    """The rows, and the paragraphs that open a name's section, in which a version stands."""
    for before, block in pairwise(page.blocks):
        if block.kind == "paragraph" and before.kind == "heading" and _VERSIONED.search(block.text):
            yield block, cell_names(before.text.partition(" {#")[0]), block.text
        elif block.heading and block.text.startswith(
            ("The key requires", "This key requires", f"{block.heading.text} requires")
        ):
            yield block, cell_names(block.heading.text), block.text
    for block in page.blocks:
        versioned = [(row, cell) for row in block.rows[1:] for cell in row if _VERSIONED.search(cell.text)]
        column = _name_column(block) if versioned else 0
        for row, cell in versioned:
            if not cell.text.startswith("On this event"):  # the name itself is older
                yield block, cell_names(row[column].text), cell.text


def _name_column(table: Block) -> int:
    """The column with most different names in code, which an example command is not."""
    columns = zip(*table.rows[1:], strict=False)
    counts = [len({name[1] for cell in cells if (name := _ONE_NAME.match(cell.text))}) for cells in columns]
    return counts.index(max(counts))


FAMILY = Family("since", models.requirements, derive=_names)
