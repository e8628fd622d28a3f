"""Names that do not exist, were removed, or that the docs deny."""

import re
from collections.abc import Iterator

from verifier.facts.model import Facts, Remark
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.rules.prose import context, spotting
from verifier.rules.prose.assignments import assigned
from verifier.rules.prose.invocations import invoked
from verifier.rules.prose.mentions import Mention, is_known, is_of_another_kind, is_the_repositorys
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import (
    COMMANDS,
    PATHS,
    SETTINGS,
    SUBCOMMANDS,
    SUBJECTS,
    VARIABLES,
    Subject,
    is_distinctive,
)
from verifier.rules.prose.variables import HOOK_DATA, variables
from verifier.rules.rule import Problem, rule
from verifier.rules.wording import article
from verifier.text import closest, listed, pattern

_PART_OF_A_NAME = pattern(r"[\w/-]|\.\w")
_TOLD_TO_USE = pattern(
    r"(?i)\b(?:run|type|typing|use|using|try|enter|set|setting|add|pass|enable|toggle|invoke|with|via|through|"
    r"raise|increase|lower|reduce|export|configure|change|adjust|tune|should|claude)\b"
    r"[^.;,]{0,40}$|^\w+ $|[:,(] ?$|\b(?:and|or) $"
)
_DOES = pattern(r"(?: command| flag| setting)? (?:[a-z]+s|can|will|to|for)\b|$|[:=]| [-—–(\[<]")
_IN_SENTENCES = (spotting.listed, spotting.typed, assigned, spotting.forgotten, spotting.paths)
_SHORT_SET = 12


def strangers(document: Document) -> list[list[Mention]]:
    """The names that the text vouches for and that neither the docs nor the repository have, by sentence."""
    groups: dict[tuple[int, bool], dict[str, Mention]] = {}
    for read in (invoked, variables, *(_IN_SENTENCES if scan(document).is_guide else ())):
        for mention in filter(_is_stranger, read(document)):
            group = groups.setdefault((mention.passage.start, mention.subject.is_closed), {})
            if all(other.subject.key == mention.subject.key for other in group.values()):
                group.setdefault(mention.name, mention)
    return [list(group.values()) for group in groups.values()]


def _is_stranger(mention: Mention) -> bool:
    passage, document = mention.passage, mention.passage.document
    return not (
        is_known(mention.subject, mention.name, document.facts)
        or mention.name in document.facts.vocabulary.denied
        or is_of_another_kind(mention)
        or not (passage.is_code or scan(document).is_guide)
        or not _is_vouched_for(passage)
        or is_the_repositorys(mention.subject, mention.name, document)
    )


def _is_vouched_for(passage: Passage) -> bool:
    return context.is_current(passage) and not (
        context.is_disowned(passage) or context.is_ahead_of_the_docs(passage)
    )


def _absence(mentions: list[Mention], facts: Facts, message: str, severity: Severity) -> Problem:
    first = mentions[0]
    members = first.subject.members(facts)
    if first.subject is SUBCOMMANDS and " " in first.name:
        shown = facts.vocabulary.starting_with(f"claude {first.name.split()[0]} ")
        members = [command.removeprefix("claude ") for command in shown]
    longer = [
        name for name in members if name.endswith(first.name.lstrip("-")) and is_distinctive(first.name)
    ]
    if meant := closest(first.name, members, 0.85) or (longer[0] if len(longer) == 1 else None):
        help = f"did you mean `{meant}`?"
    elif HOOK_DATA.match(first.name):
        help = "a hook reads this from the JSON on its stdin"
    elif len(members) <= _SHORT_SET:
        help = f"the docs have {listed(members)}"
    else:
        help = "use one that the docs list, or say that this one is not Claude Code's"
    return Problem(first.at, message, help, first.subject.key, severity=severity, by_absence=True)


@rule(
    "prose-invalid-name",
    "error",
    on=strangers,
    bad={"README.md": "Claude Code fires the `PreCommit` hook event before a commit.\n"},
    good={"README.md": "Claude Code fires the `PreToolUse` hook event before a commit.\n"},
)
def invalid_name(mentions: list[Mention], facts: Facts) -> Iterator[Problem]:
    """The text names a hook event, handler type, mode or value that does not exist.

    The docs list these sets in full, so whoever copies the name gets a hook that never runs or a value
    that is refused. Denials, examples labelled as wrong and other products' names are left alone.
    """
    first, names = mentions[0], listed(mention.name for mention in mentions)
    if first.subject.is_closed:
        kind = f"are not {first.subject.plural}" if mentions[1:] else f"is not {article(first.subject.noun)}"
        message = f"{names} {kind} in Claude Code"
        # A tool that wraps Claude Code may have modes or events of its own.
        is_its = "claude " in first.passage.text or context.is_about_it(first.passage)
        yield _absence(mentions, facts, message, "error" if first.is_certain and is_its else "warning")


@rule(
    "prose-unknown-name",
    "warning",
    on=strangers,
    bad={"README.md": "Claude Code sets `$CLAUDE_TOOL_NAME` for each hook.\n"},
    good={"README.md": "Claude Code sets `$CLAUDE_PROJECT_DIR` for each hook.\n"},
)
def unknown_name(mentions: list[Mention], facts: Facts) -> Iterator[Problem]:
    """The text gives a variable, flag, command, setting, field or path as Claude Code's; the docs have none.

    Absence alone is not enough: the words around the name must attribute it to Claude Code, and the
    repository must have no code, command or file of that name. An undocumented name may still work,
    which is why this is a warning; saying "undocumented" beside it silences the rule.
    """
    subject, names = mentions[0].subject, listed((mention.name for mention in mentions), "or")
    if not subject.is_closed:
        effect = (
            ", so `claude` would take it as a prompt" if subject is SUBCOMMANDS and " " not in names else ""
        )
        yield _absence(mentions, facts, f"the docs have no {subject.noun} {names}{effect}", "warning")


def _occurrences(document: Document, subject: Subject, name: str) -> Iterator[Mention]:
    """Where a guide gives `name` as something that works."""
    text, scanned = document.text, scan(document)
    for start in scanned.offsets([name.lower()]):
        end = start + len(name)
        is_part = _PART_OF_A_NAME.match(text[max(start - 1, 0) : start]) or _PART_OF_A_NAME.match(text, end)
        passage = scanned.at(start) if text[start:end] == name and not is_part else None
        if not passage or passage.is_json or passage.block.kind == "heading":
            continue
        if _is_vouched_for(passage):
            yield Mention(subject, name, Span(start, end), passage)


def _retired_names(facts: Facts) -> list[tuple[Subject, str]]:
    marked = [
        (subject, name)
        for subject in SUBJECTS
        for name in subject.members(facts)
        if is_distinctive(name) and facts.value(f"{subject.each}{name}.status") == "removed"
    ]
    return marked + [
        (COMMANDS, name) for name in facts.vocabulary.removed if not COMMANDS.accepts(name, facts)
    ]


def removed(document: Document) -> list[Mention]:
    words = scan(document).words
    return [
        mention
        for subject, name in (document.facts.derived(_retired_names) if words else ())
        if name.lower() in words
        for mention in _occurrences(document, subject, name)
        if _is_recommended(mention)
    ]


def _is_recommended(mention: Mention) -> bool:
    """Shown in use, listed or said to do something, and not merely spoken of. Nor is it the repository's."""
    passage = mention.passage
    before, _, after = passage.bare.partition(mention.name)
    is_offered = passage.is_code or _TOLD_TO_USE.search(before) or (len(before) < 5 and _DOES.match(after))
    is_unmistakable = mention.subject in (VARIABLES, SETTINGS) or before.endswith("claude ")
    return bool(is_offered) and (
        is_unmistakable
        or not (
            context.is_own(passage) or is_the_repositorys(mention.subject, mention.name, passage.document)
        )
    )


@rule(
    "prose-removed-name",
    "error",
    on=removed,
    bad={"README.md": "In Claude Code, type `/vim` to edit as in Vim.\n"},
    good={"README.md": "In Claude Code, type `/config` to edit as in Vim.\n"},
)
def removed_name(mention: Mention, facts: Facts) -> Iterator[Problem]:
    """The text recommends a command, flag, variable or setting that the docs mark as removed.

    Text that says it was removed, or speaks of an earlier release, is left alone.
    """
    key = mention.subject.each + mention.name
    remark = facts.vocabulary.removed.get(mention.name, Remark(""))
    version, replacement = facts.value(f"{key}.removed_in", remark.version), facts.value(f"{key}.replacement")
    yield Problem(
        mention.at,
        f"`{mention.name}` was removed from Claude Code" + (f" in v{version}" if version else ""),
        f"write `{replacement}`" if replacement else "take it out, or say that it was removed",
        f"{key}.status",
        url=remark.url,
    )


def denied(document: Document) -> list[Mention]:
    found = [
        mention
        for name in (document.facts.vocabulary.denied if scan(document).is_guide else ())
        if name in document.text
        for mention in _occurrences(document, VARIABLES if VARIABLES.fits(name) else PATHS, name)
    ]
    return list(filter(_is_relied_on, found))


def _is_relied_on(mention: Mention) -> bool:
    """A repository is free to define a variable of its own by that name, or to pass the file to a flag."""
    passage = mention.passage
    if mention.subject is PATHS:
        return not re.search(rf"-config[ =]\"?{re.escape(mention.name)}", passage.document.text)
    return context.is_attributed(passage) and not is_the_repositorys(
        VARIABLES, mention.name, passage.document
    )


@rule(
    "prose-denied-name",
    "error",
    on=denied,
    bad={"README.md": "Claude Code reads your MCP servers from `~/.claude/mcp.json`.\n"},
    good={"README.md": "Claude Code reads your MCP servers from `~/.claude.json`.\n"},
)
def denied_name(mention: Mention, facts: Facts) -> Iterator[Problem]:
    """The text relies on a path or variable that the docs say Claude Code does not read.

    These are the wrong guesses common enough for the docs to name them.
    """
    yield Problem(
        mention.at,
        f"the docs say that Claude Code does not read `{mention.name}`",
        "use what the linked section gives in its place",
        url=facts.vocabulary.denied[mention.name].url,
        severity=None if context.names_claude_code(mention.passage) else "warning",
    )
