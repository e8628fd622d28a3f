"""What a passage is doing: whom it is about, in which tense, and whether it means what it says.

Every reader asks here, so a way of not making a claim needs to be taught only once.
"""

from functools import wraps
from typing import Literal

from verifier.facts.model import Facts
from verifier.repo.exempt import labelled_wrong
from verifier.rules.prose import phrases
from verifier.rules.prose.passages import Passage
from verifier.rules.rule import Check, Problem
from verifier.text import version_key

Topic = Literal["hook", "skill", "agent", "settings", "plugin", "mcp", ""]


def is_in_earnest(passage: Passage) -> bool:
    """Whether it is said of Claude Code, and meant. An annotated line is left to its annotation."""
    return not (
        "docs-claim:" in passage.lines
        or _is_about_another_product(passage)
        or _is_history(passage)
        or _is_unmeant(passage)
    )


def is_current(passage: Passage) -> bool:
    """Whether it is said in earnest, and of the present."""
    return is_in_earnest(passage) and not phrases.PAST.search(passage.so_far)


def is_general(passage: Passage) -> bool:
    """Whether it is current, and not tied to one release or circumstance."""
    return is_current(passage) and not is_dated(passage) and not is_qualified(passage)


def _is_about_another_product(passage: Passage) -> bool:
    """The nearest words that name any product decide."""
    for text in passage.surroundings:
        if phrases.OTHER_AGENT.search(text):
            return True
        if phrases.CLAUDE_CODE.search(text):
            return False
        if phrases.OTHER_SOFTWARE.search(text):
            return True
    return False


def _is_history(passage: Passage) -> bool:
    return bool(
        any(phrases.PAST.search(lead[-120:]) for lead in passage.introductions if lead.endswith(":"))
        or (passage.is_code and phrases.PAST.search(passage.before))
        or any(phrases.RECORD.search(heading) or phrases.PAST.search(heading) for heading in passage.headings)
        or (passage.block.kind == "item" and phrases.CHANGE_ENTRY.match(passage.block.text))
        or phrases.DATED_PATH.search(passage.document.path)
    )


def _is_unmeant(passage: Passage) -> bool:
    if passage.is_code and labelled_wrong(passage.block, next(iter(passage.leads), None)):
        return True
    if passage.block.language == "diff" and passage.raw.startswith("-"):
        return True
    if passage.is_code and phrases.FAILED.match(passage.after):
        return True
    labels = [passage.text, passage.before, passage.column, *passage.introductions[:1]]
    return bool(
        phrases.UNREAL.search(passage.so_far)
        or (not passage.is_code and phrases.REFUTED.match(passage.after))
        or any(phrases.UNREAL.search(lead) for lead in passage.introductions if lead.endswith(":"))
        or any(map(phrases.WRONG_LABEL.search, labels))
        or any(map(phrases.WRONG_HEADING.search, passage.headings[:2]))
    )


def if_general(check: Check[Passage]) -> Check[Passage]:
    """Keeps a rule's problems only where `is_general`: asked last, since most passages are right."""

    @wraps(check)
    def checked(passage: Passage, facts: Facts) -> list[Problem]:
        problems = list(check(passage, facts))
        return problems if problems and is_general(passage) else []

    return checked


def is_negated(passage: Passage) -> bool:
    return bool(phrases.NEGATION.search(passage.bare))


def is_qualified(passage: Passage) -> bool:
    """Whether it opens by narrowing its scope: "On Bedrock, ...", "In a plugin, ..."."""
    return bool(phrases.QUALIFIED.match(passage.so_far))


def is_conditional(words: str) -> bool:
    return bool(phrases.CONDITIONAL.search(words))


def is_our_choice(clause: str) -> bool:
    """Whether a value is the writer's own, or advice."""
    return bool(phrases.OUR_CHOICE.search(clause))


def calls_it_broken(passage: Passage) -> bool:
    return bool(phrases.BROKEN.search(" ".join([passage.bare, passage.after, *passage.cells])))


def is_dated(passage: Passage) -> bool:
    """Whether it describes one release: "the 27 events in v2.1.111"."""
    return bool(phrases.DATED.search(passage.so_far))


def is_ahead_of_the_docs(passage: Passage) -> bool:
    """Whether it names a release that came after the docs at hand, which cannot speak for that."""
    latest = version_key(passage.document.facts.docs.cli_version or "")
    named = map(version_key, phrases.RELEASE.findall(passage.so_far))
    return any(version[:1] == latest[:1] and version > latest for version in named)


def is_quoted(passage: Passage, words: str) -> bool:
    """Whether `words` are someone else's, in quotation marks."""
    return passage.bare.partition(words)[0].count('"') % 2 == 1


def is_disowned(passage: Passage) -> bool:
    """Whether the writer denies, doubts or warns against the names in it."""
    around = [passage.before if passage.is_code else passage.after, *passage.cells, passage.column]
    leads = [lead[-160:] for lead in passage.introductions]
    # A value may be spelled `reject` or `hidden`, and says nothing by that.
    texts = (phrases.CODE_VALUE.sub("`x`", text) for text in (passage.premise, passage.text, *around, *leads))
    return any(map(phrases.DISOWNED.search, [*texts, *passage.headings[:1]]))


def is_placeholder(name: str) -> bool:
    return bool(phrases.PLACEHOLDER.search(name))


def has_it_as_actor(passage: Passage) -> bool:
    """Whether Claude Code is said to have or do it, there or in the words that lead to its list."""
    leads = [lead for lead in passage.introductions[:1] if lead.endswith(":")]
    return any(map(phrases.AS_ACTOR.search, [passage.bare, *leads]))


def is_own(passage: Passage) -> bool:
    """Whether it is about what the repository itself has or does."""
    for text in passage.near:
        if phrases.AS_ACTOR.search(text):
            return False
        if phrases.OWN.search(phrases.CODE_WORD.sub("", text)):
            return True
    return False


def names_claude_code(passage: Passage) -> bool:
    """Whether Claude Code is named close by, and not merely as what the repository was made for."""
    return bool(phrases.CLAUDE_CODE.search(passage.text)) or any(
        phrases.AS_ACTOR.search(text) or names_it_alone(text) for text in passage.near
    )


def is_attributed(passage: Passage) -> bool:
    """Whether a name in it is given as Claude Code's."""
    return names_claude_code(passage) and not is_own(passage)


def is_under_claude_code(passage: Passage) -> bool:
    """Whether Claude Code is named anywhere above it."""
    return any(map(phrases.CLAUDE_CODE.search, [*passage.surroundings, passage.opening]))


def is_about_it(passage: Passage) -> bool:
    """Whether its section is about Claude Code itself, and not about something made for it."""
    is_introduced_so = names_it_alone(passage.opening) and not phrases.OWN.search(passage.opening)
    return names_claude_code(passage) or any(map(names_it_alone, passage.headings)) or is_introduced_so


def is_of_claude_code(passage: Passage) -> bool:
    """Whether its section is about Claude Code, and it is not about the repository."""
    return is_about_it(passage) and not is_own(passage)


def names_it_alone(text: str) -> bool:
    return bool(phrases.CLAUDE_CODE.search(text)) and not phrases.MADE_FOR_IT.search(text)


def topics(passage: Passage) -> list[str]:
    """What kinds of configuration the nearest words that name any are about."""
    for text in passage.surroundings:
        if found := [
            str(topic.lastgroup) for topic in phrases.TOPIC.finditer(phrases.CODE_WORD.sub("", text))
        ]:
            return list(dict.fromkeys(found))
    return []
