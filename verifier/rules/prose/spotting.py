"""The ways that text gives a name as Claude Code's: by its noun, in a list, or as a command or path."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.roles import meant_folder
from verifier.repo.source import Span
from verifier.rules.prose import context, phrases
from verifier.rules.prose.enumerations import name_in
from verifier.rules.prose.listings import Listing, listings
from verifier.rules.prose.mentions import Mention, is_known, is_the_repositorys
from verifier.rules.prose.nouns import Noun, nouns_in
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import (
    AGENT_FIELDS,
    COMMANDS,
    EVENTS,
    FLAGS,
    FRONT_MATTER,
    PATHS,
    SETTINGS,
    SKILL_FIELDS,
    TOOLS,
    VARIABLES,
    Subject,
    input_fields,
    is_distinctive,
    nearest_events,
)
from verifier.text import pattern

_BESIDE_A_NOUN = pattern(
    r"`(?:\*\*)? (?:(?:hook|event|setting|permission mode|effort level|handler type|flag|tool|field|"
    r"front ?matter|input field|lifecycle|slash command|command|key)|env|to `?claude|"
    r"(?:in|to|from|on) [^\n]{0,30}(?:settings|input|stdin|payload))"
)
_NOUN_CUES = (
    "hook event",
    "permission mode `",
    "hook type `",
    "effort level `",
    "setting `",
    "built-in command",
    "receive `",
    "receives `",
    "on stdin",
)
_NAMES = r"(?:`[^`]+`(?:, |,? (?:and|or) ))*`[^`]+`|\b[A-Za-z]+[A-Z]\w+"
_NAMES_BEFORE = pattern(rf"(?:{_NAMES})(?= $)")
_NAMES_AFTER = pattern(rf" (?:called |named )?({_NAMES})")
_ONE_NAME = pattern(r"`[^`]+`|^\w+$")
_NOUN_GOES_ON = pattern(r" (?:of|block)\b| (?:file|script|folder|director|section|handler|page)")
_IN_SETTINGS = pattern(
    r"(?i)\b(?:set|add|put|enable|reads) `([^`]+)`(?: to \S+)? (?:in|to|from) (?:your |the )?"
    r"(?:claude code )?\S*settings\b"
)
_PASSED = pattern(r"`(--[^`]+)` to (?:Claude Code\b|`claude`)")
_INPUT_FIELD = pattern(
    r"`(\w+)` (?:input )?(?:field|key|property)|under `(\w+_\w+)`|"
    r"hooks? (?:read|get)s? `(\w+_\w+)` (?:from|in|on) (?:its |the )?(?:input|stdin|payload)"
)
_RECEIVED = pattern(rf"hooks? receives? ({_NAMES})")
_ON_INPUT = pattern(r"(?i)\b(?:input|stdin|payload|receives?)\b")
_LIKE_AN_EVENT = pattern(
    r"(?:[Pp]re|[Pp]ost|On|Before|After)[A-Z]|\w+(?:Start|End|Stop|Submit|Complete|Error|Change|Save)e?d?$"
)

_RUNS_A_COMMAND = pattern(r"(?i)\b(?:run|type|use|enter|with) `/|\bcommand")
_CONFIG_PATH = pattern(
    r"\.claude(?:(?:/[\w.-]{1,60}\.(?:json|ya?ml|toml)|ignore|rc|\.(?:ya?ml|toml))\b|/(?P<folder>[\w-]{1,40})(?=/?`))"
)
_READS = pattern(
    r"(?i)\bclaude(?: code)? (?:\w+ )?(?:reads|loads|looks|honou?rs|respects|checks|stores|keeps|skips|"
    r"ignores|will)\b"
)
_HOLDS_CONFIG = pattern(
    r"(?i)\b(?:hooks|settings|permissions|servers)(?: \w+){0,2} (?:in|from|at|under) \S*$"
)


def listed(document: Document) -> Iterator[Mention]:
    for listing in document.derived(listings):
        subject = listing.subject
        for item in listing.enumeration.items:
            is_name = subject.fits(item.name) and (item.is_code or is_distinctive(item.name))
            if (
                is_name
                and not is_known(subject, item.name, document.facts)
                and _vouches(listing, item.passage)
            ):
                yield Mention(subject, item.name, item.at, item.passage, listing.is_named)


def _vouches(listing: Listing, passage: Passage) -> bool:
    """Whether a list is of Claude Code's names alone. Many mix them with the repository's own."""
    if listing.subject is EVENTS:
        return True
    if listing.subject is VARIABLES:
        return False  # read one by one, since a list of variables holds other programs' too
    if listing.subject.is_closed or listing.subject in (COMMANDS, TOOLS):
        return (listing.is_named or context.has_it_as_actor(passage)) and not context.is_own(passage)
    is_front_matter = any(map(FRONT_MATTER.search, passage.surroundings))
    is_its_table = bool(passage.row) and listing.is_named and context.is_of_claude_code(passage)
    if listing.subject is FLAGS:
        # A wrapper's own options speak of Claude Code too, so it must be named above the list.
        whole = listing.enumeration
        is_introduced = whole.is_inline or any(map(phrases.CLAUDE_CODE.search, passage.near[1:]))
        return (
            _is_under_its_cli(passage) or is_its_table or (is_introduced and context.is_attributed(passage))
        )
    return (is_its_table or context.is_attributed(passage)) and (
        is_front_matter or listing.subject not in (SKILL_FIELDS, AGENT_FIELDS)
    )


def _is_under_its_cli(passage: Passage) -> bool:
    headings = filter(context.names_it_alone, passage.headings)
    return any("claude code cli" in heading.lower() for heading in headings)


def typed(document: Document) -> Iterator[Mention]:
    """Names beside their noun, as in "the `PreCommit` event" and "the permission mode `ask`"."""
    scanned = scan(document)
    offsets = [found.start() for found in _BESIDE_A_NOUN.finditer(document.lowered)]
    unknown = [offset for offset in offsets if _may_be_a_stranger(document, offset)]
    for passage in scanned.wording_at([*unknown, *scanned.offsets(_NOUN_CUES)]):
        for subject, name, is_certain in _typed_names(passage):
            is_stranger = subject.fits(name) and not is_known(subject, name, document.facts)
            if is_stranger and _is_meant(subject, name, passage, is_certain):
                yield Mention(subject, name, passage.span(name), passage, is_certain)


def _may_be_a_stranger(document: Document, closing: int) -> bool:
    """A test that needs no parsing, for the code span that closes at `closing` and the noun after it."""
    before = document.text[max(closing - 120, 0) : closing].rsplit("`", 2)
    name, noun = name_in(before[-1]), document.lowered[closing : closing + 12].strip("`* ")
    if noun.startswith(("flag", "to claude", "to `claude")):
        return FLAGS.fits(name) and not is_known(FLAGS, name, document.facts)
    if noun.startswith(("command", "slash")):
        return any(word in before[-2:][0][-40:].lower() for word in ("built-in", "claude"))
    if noun.startswith(("tool", "env")):
        return not is_known(TOOLS if noun.startswith("tool") else VARIABLES, name, document.facts)
    if noun.startswith(("field", "key")):
        return name not in document.facts.names(SKILL_FIELDS.key) | document.facts.names(AGENT_FIELDS.key)
    return is_distinctive(name) or not noun.startswith(("in ", "to ", "from ", "on "))


def _typed_names(passage: Passage) -> Iterator[tuple[Subject, str, bool]]:
    text = passage.text
    for noun in nouns_in(text):
        if _is_telling(noun, passage) and not _NOUN_GOES_ON.match(text, noun.end):
            before, after = _NAMES_BEFORE.search(text, 0, noun.start), _NAMES_AFTER.match(text, noun.end)
            names = before[0] if before else after[1] if after and noun.is_full and not noun.is_plural else ""
            for written in _ONE_NAME.findall(names):
                if "`" in written or noun.subject is EVENTS:
                    says_kind = noun.is_full or bool(FRONT_MATTER.search(text, noun.start, noun.end))
                    yield noun.subject, name_in(written), says_kind
    for written in _IN_SETTINGS.findall(text):
        yield SETTINGS, name_in(written), True
    for written in _PASSED.findall(text):
        yield FLAGS, name_in(written), True
    is_of_input = _ON_INPUT.search(text) and "tool_input" not in text
    if is_of_input and len(events := nearest_events(passage)) == 1:
        received = (name for names in _RECEIVED.findall(text) for name in markdown.code_spans(names))
        fields = [*map("".join, _INPUT_FIELD.findall(text)), *(name for name in received if "_" in name)]
        yield from ((input_fields(events[0]), name, False) for name in fields)


def _is_telling(noun: Noun, passage: Passage) -> bool:
    if noun.subject in (SKILL_FIELDS, AGENT_FIELDS) and not noun.is_full:
        is_in_front_matter = any(map(FRONT_MATTER.search, [passage.text, *passage.headings[:1]]))
        return is_in_front_matter and [noun.subject.topic] == context.topics(passage)[:1]
    if noun.subject is COMMANDS:
        return noun.is_full or "built-in `/" in passage.text or context.has_it_as_actor(passage)
    return noun.is_full or noun.subject in (EVENTS, FLAGS, TOOLS)


def _is_meant(subject: Subject, name: str, passage: Passage, is_certain: bool) -> bool:
    facts = passage.document.facts
    if subject is EVENTS:
        is_like_one = is_certain or (bool(_LIKE_AN_EVENT.match(name)) and context.is_of_claude_code(passage))
        return is_like_one and "hook" in context.topics(passage) and context.is_under_claude_code(passage)
    if subject.key.endswith(".input_fields"):
        nested = (key for key in facts.facts if key.startswith(("hooks.tool_input.", "hooks.output.")))
        return not any(name in facts.names(key) for key in nested)
    if subject is VARIABLES:
        # Those with Claude Code's prefix have a reader of their own.
        is_hook_data = name.startswith(("TOOL_", "FILE_PATH")) and "hook" in context.topics(passage)
        return is_hook_data and context.is_attributed(passage)
    if subject is FLAGS:
        is_its = context.has_it_as_actor(passage) or (
            (is_certain or _is_under_its_cli(passage)) and context.is_attributed(passage)
        )
        return is_its and not facts.vocabulary.mentions(name)
    if subject in (SETTINGS, TOOLS) and not _is_like_a_name(subject, name, passage):
        return False
    return (
        not context.is_own(passage)
        if subject.is_closed or subject is COMMANDS or (subject is SETTINGS and "." in name)
        else context.is_attributed(passage)
    )


def _is_like_a_name(subject: Subject, name: str, passage: Passage) -> bool:
    # A dotted key with a strange head is another program's: `editor.formatOnSave`.
    head, dot, _ = name.partition(".")
    if dot:
        return subject.accepts(head, passage.document.facts)
    return is_distinctive(name) or (
        "settings.json" in passage.text and context.topics(passage) == ["settings"]
    )


def forgotten(document: Document) -> Iterator[Mention]:
    """Commands that Claude Code once announced and its docs no longer have."""
    scanned = scan(document)
    for name in scanned.words & document.facts.derived(_announced_commands):
        for offset in scanned.offsets([f"`{name}`", f"`{name} "]):
            passage = scanned.at(offset + 1)
            if (
                passage
                and context.is_attributed(passage)
                and any(map(_RUNS_A_COMMAND.search, passage.near[:2]))
            ):
                yield Mention(COMMANDS, name, Span(offset + 1, offset + 1 + len(name)), passage)


def _announced_commands(facts: Facts) -> frozenset[str]:
    return frozenset(filter(COMMANDS.fits, facts.vocabulary.announced))


def paths(document: Document) -> Iterator[Mention]:
    for found in _CONFIG_PATH.finditer(document.text):
        path = found[0]
        if found["folder"] and not meant_folder(found["folder"]):
            continue
        is_denied = (
            document.text.endswith("~/", 0, found.start()) and f"~/{path}" in document.facts.vocabulary.denied
        )
        if is_denied or is_known(PATHS, path, document.facts) or is_the_repositorys(PATHS, path, document):
            continue
        passage = scan(document).at(found.start())
        if passage and not passage.is_code and (found["folder"] or not context.is_own(passage)):
            before = passage.bare.partition(path)[0]
            is_config = "/" not in path or _HOLDS_CONFIG.search(before)
            is_read = _READS.search(passage.bare) or (is_config and context.names_claude_code(passage))
            if found["folder"] or is_read:
                yield Mention(PATHS, path, Span(*found.span()), passage)
