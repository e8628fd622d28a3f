"""Limitations that were lifted: "Claude Code cannot ..."."""

import re
from collections.abc import Iterator

from msgspec import Struct

from verifier.environment import DEFAULT_DOCS_URL
from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import SUBJECTS
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

_CUES = (
    "t support",
    "ly support",
    "yet support",
    "t have",
    "t offer",
    "has no",
    "support in claude",
    "cannot",
    "can't",
    "can not",
)
_NEARBY = pattern(r"claude code|agents?\W|hooks\W")
_SAID_OF_A_FEATURE = pattern(r"[a-z] (?:is|are|ha(?:s|ve) been) (?:now )?[dr][ei]")
_DENIED = pattern(
    r"(?i)(?:^\W*(?:an? )?|[,;:] |\b(?:that|because|since|as) |(?=claude code))"
    r"(?P<who>claude code(?: hooks| subagents)?|sub-?agents?|(?:pretooluse )?hooks) (?:currently |still )?"
    r"(?:do(?:es)?(?: not|n't) (?:currently |yet )?(?:support|have|offer)|has no(?: support for)?|cannot|"
    r"can't|can not) "
    r"(?:an? |any |custom |built-in |native )?(?P<what>[\w' -]{3,60}?)(?: support| system| feature)?"
    r"(?=$|[.,;:!)](?!\w)| [—–(-]| (?:yet|so|and|at all|natively)\b)"
)
_NO_SUPPORT = pattern(
    r"(?i)there(?: is|'s) no (?:built-in |native )?(?P<what>[\w -]{3,40}?)(?: support)? in "
    r"(?P<who>claude code)(?:[.,;]| yet|$)"
)
_WITHDRAWN = pattern(
    r"(?i)\W*(?:claude code(?:'s)? )?([a-z]+(?:[ -][a-z]+)?) (?:(?:are|is)(?: now)? deprecated|"
    r"ha(?:ve|s) been (?:deprecated|removed|discontinued))"
    r"(?=$|[.,;:!]| (?:and|so|from claude code|in favou?r)\b)"
)


class Capability(Struct, frozen=True):
    who: str  # a word of the sentence's subject
    what: str  # a pattern for what it is said to lack
    key: str  # the set that shows otherwise
    member: str


_CAPABILITIES = (
    Capability(
        "claude",
        r"background (?:process|command|task|job|shell)e?s|run \w+ in the background",
        "hooks.tool_input.Bash",
        "run_in_background",
    ),
    Capability(
        "agent",
        r"(?:spawn|launch|create|start|call|invoke) (?:\w+ ){0,2}(?:sub-?)?agents?(?: of \w+ own)?|"
        r"be nested|nest",
        "env.names",
        "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH",
    ),
    Capability(
        "claude", r"nest(?:ed|ing) (?:sub-?)?agents", "env.names", "CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH"
    ),
    Capability("agent", r"run in the background", "agents.fields", "background"),
    Capability(
        "hooks",
        r"(?:modify|change|rewrite) (?:the |a )?tool(?:'s)? (?:input|argument|parameter)s?",
        "hooks.event.PreToolUse.output_fields",
        "updatedInput",
    ),
    Capability("hooks", r"run (?:asynchronously|in the background)", "hooks.handler.command.fields", "async"),
    Capability("claude", r"async(?:hronous)? hooks", "hooks.handler.command.fields", "async"),
    Capability("claude", r"hooks in skills|skill(?:-scoped)? hooks", "skills.fields", "hooks"),
    Capability("claude", r"hooks in (?:sub-?)?agents", "agents.fields", "hooks"),
    Capability("claude", r"http hooks", "hooks.handler_types", "http"),
    Capability("claude", r"undo|rewind", "commands.names", "/rewind"),
    Capability("claude", r"web search|search the web", "tools.names", "WebSearch"),
)


def limitations(document: Document) -> list[Passage]:
    scanned = scan(document)
    withdrawals = scanned.offsets(("deprecated", "removed", "discontinued"), _SAID_OF_A_FEATURE, reach=16)
    return scanned.wording_at([*scanned.offsets(_CUES, _NEARBY, reach=32), *withdrawals])


@rule(
    "prose-false-limitation",
    "warning",
    on=limitations,
    bad={"README.md": "Claude Code does not support background processes.\n"},
    good={"README.md": "Claude Code supports background processes.\n"},
)
@context.if_general
def false_limitation(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that Claude Code lacks, or has dropped, something that the docs describe.

    Limitations are lifted quietly, and the workarounds written for them stay.
    """
    withdrawn = _WITHDRAWN.match(passage.bare)
    if withdrawn and context.is_of_claude_code(passage):
        yield from _has_a_page(withdrawn[1], passage, facts)
    found = _DENIED.search(passage.bare) or _NO_SUPPORT.search(passage.bare)
    if not found or context.is_quoted(passage, found["what"]) or context.is_conditional(passage.text):
        return
    who, what, at = found["who"].lower(), found["what"].lower(), passage.span(found["what"])
    denied = next((each for each in _CAPABILITIES if each.who in who and re.fullmatch(each.what, what)), None)
    if denied is None:
        yield from _has_a_page(found["what"], passage, facts) if who == "claude code" else ()
    elif _is_enabled(denied, facts) and context.is_under_claude_code(passage) and not context.is_own(passage):
        kind = next((subject.noun for subject in SUBJECTS if subject.key == denied.key), "field")
        message = f"Claude Code can do this: the docs describe the {kind} `{denied.member}`"
        yield Problem(at, message, "remove the claim", denied.key)


def _is_enabled(capability: Capability, facts: Facts) -> bool:
    # A variable that allows a depth of 1 is the very limit that the text describes.
    default = facts.value(f"env.{capability.member}.default")
    return capability.member in facts.names(capability.key) and str(default) != "1"


def _has_a_page(feature: str, passage: Passage, facts: Facts) -> Iterator[Problem]:
    stem = feature.lower().removesuffix(" servers").replace(" ", "").replace("-", "").removesuffix("s")
    for slug, page in facts.pages.items():
        if slug.replace("-", "") in (stem, f"{stem}s", f"{stem}ing") and not page.moved_to:
            message = f"Claude Code has this feature: the docs describe it on the page `{slug}`"
            yield Problem(
                passage.span(feature), message, "remove the claim", url=f"{DEFAULT_DOCS_URL}/en/{slug}"
            )
