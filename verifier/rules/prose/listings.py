"""Which set of names a list gives, and whether it is meant as the whole of it."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from verifier import markdown
from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.enumerations import Enumeration, lists_at, series_in
from verifier.rules.prose.keys import closed_sets, plain_keys, values_of
from verifier.rules.prose.nouns import Noun, nouns_in
from verifier.rules.prose.scan import Scan, scan
from verifier.rules.prose.subjects import EVENTS, HANDLER_TYPES, SEQUENCES, SUBJECTS, Subject, is_distinctive
from verifier.text import pattern

Extent = Literal["some", "implied", "all"]

# Words that lead to a list whose members are ordinary words; the weak ones only with a member close by.
_CUES = ("hook event", "hook type", "handler type", "of hook", "permission mode", "osc ")
_WEAK_CUES = (
    "` hooks",
    "effort",
    "built-in ",
    "front matter",
    "frontmatter",
    "model alias",
    "transport",
    "matcher",
)
_BEHIND, _AHEAD = 20, 160
_SERIES_NEARBY = pattern(
    r"[`\"*)](?:, | or | and |, or |, and | ?\\?[|/] ?)\**[`\"]|\w\\?\|\w|"
    r"\w(?:, | or | and | \| )\w+(?: \d+)?(?:[,.)\n]| \|| are |$)|only [^\n]{0,30}[`\"]"
)
_LIST_FOLLOWS = pattern(r"[^\n]{0,100}\n+(?:[^\n]{1,200}\n+)?(?: *(?:[-*]|\d+\.) [`*]|\|)")
_ENTRY_OPENING = pattern(r"\n[ >]*(?:[-*+]|\d+\.|\|(?: *\d+ *\|)?) *[*`$\[]*(?:-\w, )?$")
_WORDS = pattern(r"[\w/-]+")

_NEUTRAL = pattern(
    r"(?i)\W*(?:(?:the|all|of|only|an?|its|these|following|supported|available|valid|allowed|accepted|"
    r"possible|official|real|full|complete|list|set|current|documented|built-?in|different|claude|code|s|"
    r"has|supports|provides|offers|fires|there|here|are|is|exactly|just|every|accepts|allows|takes|can|be|"
    r"must|may|one|either|in|to|\d+|two|three|four|five|six|seven|eight|nine|ten|hooks?|handler|skills?|"
    r"subagents?|md|front|matter|frontmatter|yaml|mcp|reference|overview|comes?|exist|values?|options?|"
    r"choices|currently|field|setting|flag|key|enum|and|optional|for|which|always|allowlist|each|your|"
    r"string|lets|through|permits|recogni[sz]es)\b\W*)*+"
)
_LINKS_NOUN_TO_LIST = pattern(
    r"(?i)(?:\W+(?:in|of|for|that|claude|code|skill|md|supports|has|accepts|are|is|can|must|be|one|either|"
    r"include|includes|including|such|as|like|e\.g|example|supported|available|allowed|exist|only|the|"
    r"following|takes|recogni[sz]es)\b){0,7}\W*"
)
_SAYS_SOME = pattern(
    r"(?i)\b(?:such as|e\.g|examples?|for instance|includ(?:e|es|ing)|like|some|among|common(?:ly)?|"
    r"typical(?:ly)?|usual(?:ly)?|most|main|major|core|useful|important|popular|recommended|etc|others?|more|"
    r"several|few|partial|subset|selected|basic|essential|primary|relevant|required|need|often|not)\b|"
    r"\.\.\.|…"
)
_SAYS_ALL = pattern(
    r"(?i)\b(?:all|only|complete|full|every|exactly|either|one of|must be|valid|allowed|set is|are$)"
)
_SAYS_THESE = pattern(
    r"(?i)\b(?:are|supported|available|possible|accepted|accepts|supports|takes|has|can be|values|options)\b"
)
_GIVES_VALUES = pattern(
    r"(?i)\b(?:values?|options|choices|one of|either|accepts|takes|(?:can|must|may) be)\b\W*(?:are\W*)?$"
)
_NOTHING_ELSE = pattern(r",? (?:and )?nothing (?:else|more)\W*$")
_RESTRICTED = pattern(r"(?i) ?\(?only\b| (?!(?:and|but|so|hooks?|defaults?|\w+ claude code)\b)[a-z]")
_FRONT_MATTER_TAKES = pattern(r"(?i)front ?matter(?= (?:only )?(?:supports|accepts|recogni[sz]es|takes)|$)")
_MATCHERS = ("matcher", "matchers")
_CLAUSE_END = pattern(r"[;:.—#] ")
_SUPPORTED_HOOKS = pattern(r"(?i)claude code (?:only |currently )*(?:supports|has|runs)(?: only)? $")


class Listing(Struct, frozen=True):
    enumeration: Enumeration
    subject: Subject
    extent: Extent
    is_named: bool  # the words say which set it is; otherwise only its members do


def listings(document: Document) -> list[Listing]:
    found = (_by_key(each) or _by_noun(each) or _by_members(each) for each in _enumerations(scan(document)))
    return [listing for listing in found if listing]


def _landmarks(facts: Facts) -> frozenset[str]:
    """The names that no list could hold by chance, and the keys that take a closed set of values."""
    keys = facts.derived(closed_sets)
    names = {key.split(".")[-2] for key in keys}.union(*map(facts.names, [*keys, *(s.key for s in SUBJECTS)]))
    return frozenset(map(str.lower, filter(is_distinctive, {name.rpartition(".")[2] for name in names})))


def _enumerations(scanned: Scan) -> Iterator[Enumeration]:
    text = scanned.document.lowered
    landmarks = scanned.words & scanned.document.facts.derived(_landmarks)
    keys = scanned.words & scanned.document.facts.derived(plain_keys)
    named = list(scanned.offsets(landmarks))
    weak = scanned.offsets([*_WEAK_CUES, *(f"`{key}`" for key in keys)])
    nouns = [
        *scanned.offsets(_CUES),
        *(offset for offset in weak if _has_member_near(scanned.document, offset)),
    ]
    windows = _windows([*named, *nouns])
    series = [found.start() for window in windows for found in _SERIES_NEARBY.finditer(text, *window)]
    for passage in scanned.wording_at(series):
        yield from series_in(passage)
    entries = [offset for offset in named if _ENTRY_OPENING.search(text, max(offset - 24, 0), offset)]
    entries += [found.end() for offset in nouns if (found := _LIST_FOLLOWS.match(text, offset))]
    indexes = {markdown.index_at(scanned.document.blocks, offset) for offset in entries} - {-1}
    for index in sorted({scanned.list_starts[index] for index in indexes}):
        yield from lists_at(scanned, index)


def _windows(offsets: list[int]) -> list[list[int]]:
    """The stretches of text around `offsets`, joined where they overlap."""
    windows: list[list[int]] = []
    for offset in sorted(offsets):
        if not windows or offset - _BEHIND > windows[-1][1]:
            windows.append([max(offset - _BEHIND, 0), 0])
        windows[-1][1] = offset + _AHEAD
    return windows


def _has_member_near(document: Document, offset: int) -> bool:
    words = _WORDS.findall(document.text, max(offset - 40, 0), offset + 300)
    return not document.facts.derived(_members).isdisjoint(words)


def _members(facts: Facts) -> frozenset[str]:
    keys = [key for key in facts.derived(closed_sets) if not key.startswith(("settings.", "env."))]
    keys += [subject.key for subject in SUBJECTS if subject.is_listed]
    return frozenset().union(*map(facts.names, keys))


def _share(enumeration: Enumeration, subject: Subject) -> float:
    facts = enumeration.passage.document.facts
    accepted = subject.accepted(facts)
    return sum(item.name in accepted for item in enumeration.items) / len(enumeration.items)


def _by_key(enumeration: Enumeration) -> Listing | None:
    """The values of a key: "`effort` accepts ...", or a list in the key's row."""
    passage, intro = enumeration.passage, enumeration.intro
    if not enumeration.is_inline and not intro.endswith(":"):
        return None
    spelled = [word for word in _WORDS.findall(intro) if is_distinctive(word) or word in _MATCHERS]
    keys = passage.keys if enumeration.is_inline else []
    for name in [*markdown.code_spans(intro)[-1:], *reversed(spelled[-2:]), *keys]:
        if subject := values_of(name, passage):
            return _values(enumeration, subject, name)
    return None


def _values(enumeration: Enumeration, subject: Subject, key: str) -> Listing | None:
    intro, facts = enumeration.intro, enumeration.passage.document.facts
    before, _, after = intro.rpartition(key)
    clause = _CLAUSE_END.split(after.rstrip(": ") + " ")[-1].strip()
    # "The guard returns `permissionDecision`: ..." tells what one program does with the key.
    words = [word for word in _WORDS.findall(f"{before} {clause}") if not EVENTS.accepts(word, facts)]
    is_described = not before.strip("`") and intro.endswith(": ")  # "Effort for this agent: `low`, ..."
    is_plain = is_described or bool(_NEUTRAL.fullmatch(" ".join(words)))
    share = _share(enumeration, subject)
    if share < 0.5 and not (
        is_plain and (share or (subject is not HANDLER_TYPES and _GIVES_VALUES.search(intro)))
    ):
        return None
    is_one_choice = key.lower().startswith("matcher") and "|" in enumeration.passage.text
    extent = _extent(enumeration, clause, "some" if is_one_choice else "implied") if is_plain else "some"
    return Listing(enumeration, subject, extent, is_named=True)


def _by_noun(enumeration: Enumeration) -> Listing | None:
    """A list after its noun. Of the subjects that the noun may mean, the members decide."""
    intro = _CLAUSE_END.split(enumeration.intro.replace("`", "").rstrip(": "))[-1]
    if _share(enumeration, HANDLER_TYPES) >= 0.5 and enumeration.rest.startswith(" hook"):
        is_total = _SUPPORTED_HOOKS.search(intro + " ")
        return Listing(
            enumeration, HANDLER_TYPES, _extent(enumeration, intro, "some") if is_total else "some", True
        )
    # "The front matter supports ..." and a table under "Front matter" list fields without saying so.
    intro = _FRONT_MATTER_TAKES.sub("frontmatter fields", intro)
    nouns = [noun for noun in nouns_in(intro) if _introduces(noun, intro, enumeration)]
    if not nouns:
        return None
    topics = context.topics(enumeration.passage)[:1]
    noun = max(nouns, key=lambda noun: (_share(enumeration, noun.subject), noun.subject.topic in topics))
    is_meant = noun.subject is SEQUENCES or (
        context.is_about_it(enumeration.passage)
        and (noun.is_full or noun.subject is EVENTS or noun.subject.topic in topics)
    )
    # "A model alias (`opus`, `sonnet`)" shows examples, where "the type is either ..." gives them all.
    is_whole = (
        noun.is_plural or "only" in intro or "every " in intro.lower() or bool(_GIVES_VALUES.search(intro))
    )
    is_plain = bool(_NEUTRAL.fullmatch(f"{intro[: noun.start]} {intro[noun.end :]}"))
    # "Permission modes: a, b, c" reads as all of them, but a tool that uses some events lists them so too.
    is_label = noun.is_full and noun.subject is not EVENTS and enumeration.intro.endswith(": ")
    otherwise: Extent = "implied" if is_label and len(enumeration.items) > 2 else "some"
    extent = _extent(enumeration, intro, otherwise) if is_meant and is_whole and is_plain else "some"
    return Listing(enumeration, noun.subject, extent, noun.is_full)


def _introduces(noun: Noun, intro: str, enumeration: Enumeration) -> bool:
    if enumeration.is_inline and not _LINKS_NOUN_TO_LIST.fullmatch(intro, noun.end):
        return False
    share = _share(enumeration, noun.subject)
    if noun.is_full:
        return share > 0 or _is_foreign_set(enumeration, noun.subject)
    return share == 1 or (
        share >= 0.5 and noun.subject.topic in ("", *context.topics(enumeration.passage)[:1])
    )


def _is_foreign_set(enumeration: Enumeration, subject: Subject) -> bool:
    """A list with no true member is judged only where it is plainly given as Claude Code's."""
    is_code = all(item.is_code and subject.fits(item.name) for item in enumeration.items)
    is_another = any(_share(enumeration, other) for other in (EVENTS, HANDLER_TYPES))
    return subject.is_closed and is_code and not is_another and context.names_claude_code(enumeration.passage)


def _by_members(enumeration: Enumeration) -> Listing | None:
    """A list that mostly holds one subject's unmistakable names."""
    facts, names = enumeration.passage.document.facts, [item.name for item in enumeration.items]
    in_header = [noun.subject for noun in nouns_in(enumeration.header)] if enumeration.header else []
    for subject in SUBJECTS:
        members = list(filter(subject.accepted(facts).__contains__, names))
        is_enough = len(members) >= (1 if subject in in_header else 3) and len(members) * 2 >= len(names)
        if is_enough and any(map(is_distinctive, members)):
            return Listing(enumeration, subject, "some", is_named=False)
    return None


def _extent(enumeration: Enumeration, intro: str, otherwise: Extent) -> Extent:
    passage, rest = enumeration.passage, enumeration.rest
    around = rest[:40].partition("(")[0] if enumeration.is_inline else " ".join(passage.introductions[:1])
    if _NOTHING_ELSE.match(rest):
        return "all"
    if _SAYS_SOME.search(f"{intro} {passage.column} {around}") or _RESTRICTED.match(rest):
        return "some"
    if len(enumeration.items) == 1:
        return "all" if "only" in intro else "some"
    if _SAYS_ALL.search(intro):
        return "all"
    return "implied" if _SAYS_THESE.search(intro) else otherwise
