"""`claude` command lines, in fences, code spans and plain text."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.prose.mentions import Mention, is_known
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import FLAGS, SUBCOMMANDS, Subject
from verifier.text import pattern

_LONGEST = 2000
_CLAUDE = pattern(r"claude(?<![\w./@:=-]claude)(?= +[-a-z\"'\\])")
_COMMAND_POSITION = pattern(
    r"(?:^[\s>]*(?:[$%❯] |(?:- )?(?:run: )?|RUN )?|[`|;&(] ?|\b(?:[Rr]un|[Rr]unning|with|[Uu]se|[Tt]ype|"
    r"exec|time|then|do) |alias \S+=[\"'])"
    r"(?:\w+=\S* )*$"
)
_AS_ARGUMENT = pattern(r"\w (?:run|exec|with|use) claude")
_WORD = pattern(r"""(?:[ \t]|\\\n)+((?:"[^"]*"|'[^']*'|<[\w -]+>|\$\([^()]*\)|[^\s"'`|;&<>()#\\])+)""")
_SHELLS = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell", "fish"})
_MOST_COMMAND_WORDS = 3  # `claude plugin marketplace add`
_ACTIONS_OF_A_GROUP = 6
_ENGLISH = pattern("an?|and|code|for|help|i[ns]|m[ey]|o[fnr]|that|the|this|to|upgrade|will|with")


class Word(Struct, frozen=True):
    text: str
    at: Span


def command_lines(document: Document) -> list[list[Word]]:
    """The words after each `claude` that stands where a command would."""
    text = document.text
    starts = (found.span() for found in _CLAUDE.finditer(text))
    return [
        words
        for start, end in starts
        if _COMMAND_POSITION.search(text[max(start - 200, 0) : start].rpartition("\n")[2])
        and (words := list(takewhile(lambda word: word.text not in ("--", "claude"), _words(text, end))))
    ]


def _words(text: str, position: int) -> Iterator[Word]:
    limit = position + _LONGEST
    while found := _WORD.match(text, position, limit):
        position, word = found.end(), found[1].strip("[]").rstrip(".,:*")
        name, equals, value = word.partition("=") if word.startswith("--") else (word, "", "")
        start = text.find(name, found.start(1))
        yield Word(name, Span(start, start + len(name)))
        if equals:
            yield Word(value, Span(start + len(name) + 1, position))


def invoked(document: Document) -> Iterator[Mention]:
    """The flags, values and subcommands that the docs lack."""
    for words in document.derived(command_lines):
        for subject, word in _strangers(words, document.facts):
            passage = scan(document).at(word.at.start)
            if not passage:
                continue
            in_span = passage.raw.count("`", 0, word.at.start - passage.start) % 2 == 1
            is_shell = passage.block.language in _SHELLS and not passage.text.startswith("#")
            is_an_argument = is_shell and _AS_ARGUMENT.search(passage.text)
            if not is_an_argument and (subject is not SUBCOMMANDS or in_span or is_shell):
                yield Mention(subject, word.text.strip("\"'"), word.at, passage)


def _is_no_action_of(group: str, word: str, facts: Facts) -> bool:
    """Only where the docs show many actions: after any other subcommand, a word is an argument."""
    is_group = len(facts.vocabulary.starting_with(f"claude {group} ")) >= _ACTIONS_OF_A_GROUP
    is_shown = any(facts.vocabulary.has_seen(f"claude {each} {word}") for each in (group, "*"))
    return is_group and not is_shown and len(word) > 2 and not _ENGLISH.fullmatch(word)


def _strangers(words: list[Word], facts: Facts) -> Iterator[tuple[Subject, Word]]:
    bare = list(takewhile(lambda word: SUBCOMMANDS.fits(word.text), words))
    if bare and not is_known(SUBCOMMANDS, bare[0].text, facts):
        is_prompt = len(bare) > _MOST_COMMAND_WORDS + 1 or any(_ENGLISH.fullmatch(word.text) for word in bare)
        if not is_prompt:
            yield SUBCOMMANDS, bare[0]
        return
    if len(bare) > 1 and _is_no_action_of(bare[0].text, bare[1].text, facts):
        yield SUBCOMMANDS, Word(f"{bare[0].text} {bare[1].text}", Span(bare[0].at.start, bare[1].at.end))
        return
    # What follows a subcommand's arguments may be another program's: `claude mcp add x npx y --z`.
    own = words[: len(bare) + 1] if bare else words
    for word, following in zip(own, [*words[1:], None], strict=False):
        if FLAGS.fits(word.text) and not is_known(FLAGS, word.text, facts):
            if not bare or (len(bare) < _MOST_COMMAND_WORDS and not facts.vocabulary.mentions(word.text)):
                yield FLAGS, word
        elif following and not bare:
            values = Subject(f"cli.flag.{word.text}.values", f"value of `{word.text}`", is_closed=True)
            value = following.text.strip("\"'")
            if values.fits(value) and not is_known(values, value, facts):
                yield values, following
