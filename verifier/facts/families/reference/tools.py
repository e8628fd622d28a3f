"""The built-in tools."""

from verifier.facts.families.reference.listing import entries, listing
from verifier.facts.families.reference.wording import status_facts
from verifier.facts.family import Extracted, per_page
from verifier.facts.model import Fact
from verifier.facts.tables import name_set
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_LANDMARKS = (
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "NotebookEdit",
    "Read",
    "TodoWrite",
    "WebFetch",
    "WebSearch",
    "Write",
)
_NAME = pattern(r"[A-Za-z]\w+")
_RENAMED = pattern(r"[Tt]he `?([A-Z]\w+)`? tool was renamed (?:to )?`?([A-Z]\w+)`?[^\n]{0,200}?\balias")
_FORMERLY = pattern(r"`([A-Z]\w+)`(?: \(previously|\. The previous names?) ([^\n.]{1,120}?)\balias")
_OLD_NAME = pattern(r"`([A-Z]\w+)`")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _NAME.fullmatch, "tools-reference")):
        return
    listed = entries(found)
    names = {entry.name for entry in listed}
    yield "tools.names", name_set(names, found[0])
    for entry in listed:
        yield from status_facts(f"tools.{entry.name}", entry)
    renames = [(page, *pair) for _, page in sorted(site.pages.items()) for pair in _renames(page)]
    if renames := [(page, old, new) for page, old, new in renames if new in names]:
        yield "tools.aliases", Fact(dict(sorted((old, new) for _, old, new in renames)), renames[0][0].url)


@per_page
def _renames(page: Page) -> list[tuple[str, str]]:
    """Each old name with the new one, where the old one still works."""
    renamed = _RENAMED.findall(page.text) if " tool was renamed" in page.text else []
    formerly = _FORMERLY.findall(page.text) if "previous" in page.text and "alias" in page.text else []
    return [*renamed, *((old, new) for new, olds in formerly for old in _OLD_NAME.findall(olds))]
