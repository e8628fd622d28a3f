"""A name that the text gives as one of Claude Code's, and whether the docs or the repository know it."""

import re

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document, suffix_of
from verifier.repo.source import Span
from verifier.repo.tree import Tree
from verifier.rules.prose import context
from verifier.rules.prose.keys import settings_key
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.subjects import (
    AGENT_FIELDS,
    COMMANDS,
    EVENTS,
    FLAGS,
    PATHS,
    SETTINGS,
    SKILL_FIELDS,
    SUBCOMMANDS,
    SUBJECTS,
    VARIABLES,
    Subject,
    is_distinctive,
)
from verifier.text import pattern

_CODE = pattern(r"(?:ba|z|fi)?sh|ps1|py|[cm]?[jt]sx?|rb|go|rs|java|ya?ml|toml|env|")
_PREFIXED = {prefix: pattern(rf"{prefix}\w+") for prefix in ("CLAUDE_", "ANTHROPIC_", "DISABLE_")}
_PREFIX = pattern(r"^(?:CLAUDE|ANTHROPIC)_")


class Mention(Struct, frozen=True):
    subject: Subject
    name: str
    at: Span
    passage: Passage
    is_certain: bool = True  # the words say which kind of name it is


def is_known(subject: Subject, name: str, facts: Facts) -> bool:
    """Whether the docs have it, or cannot show that they lack it."""
    if not facts.names(subject.key) or subject.accepts(name, facts) or context.is_placeholder(name):
        return True
    vocabulary = facts.vocabulary
    if name in vocabulary.denied or f"~/{name}" in vocabulary.denied:
        return False
    if subject is VARIABLES:
        families = (known[:-1] for known in facts.names("hooks.env") if known.endswith("*"))
        return vocabulary.has_seen(name) or name.startswith(tuple(families))
    if subject is SETTINGS:
        free_form = any(name.startswith(f"{key}.") for key in ("env", "hooks", "settings"))
        last = name.rpartition(".")[2]
        is_nested = any(key.endswith(f".{name}") for key in facts.names(SETTINGS.key))
        return free_form or is_nested or (is_distinctive(last) and vocabulary.has_seen(last))
    if subject is FLAGS:
        return name in vocabulary.announced or name in ("--help", "--version")
    if subject is SUBCOMMANDS:
        return vocabulary.mentions(f"claude {name}")
    return subject in (EVENTS, COMMANDS, PATHS) and vocabulary.mentions(name)


def is_of_another_kind(mention: Mention) -> bool:
    """`Bash` in "the `Bash` hook" is a true name, loosely used."""
    facts = mention.passage.document.facts
    if mention.subject in (SKILL_FIELDS, AGENT_FIELDS) and mention.is_certain:
        return context.topics(mention.passage) != [mention.subject.topic]
    is_member = any(subject.accepts(mention.name, facts) for subject in SUBJECTS)
    return is_distinctive(mention.name) and (is_member or settings_key(mention.name, facts) is not None)


def is_the_repositorys(subject: Subject, name: str, document: Document) -> bool:
    """Whether it has a command, script or file of that name, or code that uses the variable."""
    tree = document.tree
    if subject is VARIABLES:
        words = _PREFIX.sub("", name).lower().replace("_", "-")
        return ("-" in words and words in tree.shared(_file_names)) or name in tree.shared(_variables_in_code)
    stem = name.rpartition("/")[2].partition(".")[0].lower()
    return subject in (COMMANDS, PATHS) and stem in tree.shared(_file_names)


def _file_names(tree: Tree) -> frozenset[str]:
    """Those of files, less their suffix, and of their folders."""
    return frozenset(
        part.partition(".")[0].lower() for path in tree.files for part in path.split("/")[-2:]
    ) - {""}


def _variables_in_code(tree: Tree) -> frozenset[str]:
    sources = tree.every_source(lambda path: bool(_CODE.fullmatch(suffix_of(path))))
    return frozenset(found[0] for source in sources for found in prefixed_names(source.text))


def prefixed_names(text: str) -> list[re.Match[str]]:
    """The words that begin as Claude Code's variables do."""
    return [found for prefix, name in _PREFIXED.items() if prefix in text for found in name.finditer(text)]
