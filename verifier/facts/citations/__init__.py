"""The sentences that rules cite for behaviour which is not a value.

They are evidence, not facts: a reworded sentence costs a finding its quote, and is never a change.
Each module maps a name to the page where the sentence is expected and a few words that find it.
"""

from verifier import markdown
from verifier.facts.citations import components, hooks, scripts, settings
from verifier.facts.family import fact
from verifier.facts.model import Fact
from verifier.upstream.pages import Site

CITATIONS = hooks.CITATIONS | scripts.CITATIONS | settings.CITATIONS | components.CITATIONS


def find_citations(site: Site, origin: str) -> dict[str, Fact]:
    return {
        name: _sentence(site, slug, words) or Fact(None, f"{origin}/en/{slug}")
        for name, (slug, *words) in CITATIONS.items()
    }


def _sentence(site: Site, slug: str, words: list[str]) -> Fact | None:
    for page in site.holding(*words, prefer=slug):
        for block in page.blocks if page.slug != "changelog" else ():
            runs = markdown.texts([block]) if all(word in block.text for word in words) else ()
            for sentence in (sentence for _, run in runs for sentence in markdown.sentences(run.text)):
                if all(word in sentence.text for word in words):
                    return fact(None, page, block, sentence.text)
    return None
