"""What the text says of blocking: with which exit code, and on which events."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.prose.subjects import EVENTS, events_in, is_distinctive, nearest_events
from verifier.rules.rule import Problem, rule
from verifier.text import pattern

_EXIT_CODE = "behaviour.blocking_exit_code"
_CODE = r"(?P<code>\d|(?:any |a )?non-?zero)"
_BLOCKS = (
    r"(?:blocks?|den(?:y|ies)|prevents?|rejects?|cancels?|veto(?:es)?|stops the|(?:is an? )?blocking error)\b"
)
_EXITS = r"\bexit(?:s|ing)?(?: with)?(?: (?:an? )?(?:exit )?(?:code|status)(?: of)?)?"
_FROM_A_HOOK = r"(?: (?:from|in) (?:\w+ ){1,3}?hook)?"
_EXIT_BLOCKS = (
    pattern(
        rf"(?i){_EXITS} {_CODE}(?: exit)?"
        rf"(?: code| status)?{_FROM_A_HOOK}(?: to| will| =| *[:→#—–-]+| means| and it|,? which)? +{_BLOCKS}"
    ),
    pattern(
        rf"(?i){_EXITS} {_CODE}(?:,? (?:and|then|so)|,) "
        r"(?:(?:the|that) [\w ]{3,20} (?:is|gets|will be) (?:blocked|denied|cancel+ed|rejected|prevented)|"
        rf"claude(?: code)?(?: will)? {_BLOCKS})"
    ),
    pattern(rf"(?i)\bexit codes?:.{{0,60}}?\b{_CODE} ?[=:] ?{_BLOCKS}"),
    pattern(rf"(?i)\b{_CODE} exit(?: code| status)?s?{_FROM_A_HOOK}(?: will)? {_BLOCKS}"),
    pattern(
        r"(?i)\b(?:blocks?|blocked|^to (?:stop|deny|reject))\b[^.;,]{0,40}?(?:,(?: \w+){0,3}?| by| with|"
        r" (?:when|if) (?:it|the hook|the script)) "
        rf"(?:exit(?:s|ing)?|return(?:s|ing)?)(?: with)?(?: (?:exit )?(?:code|status))? {_CODE}\b"
    ),
)
_HAS_A_CODE = pattern(r"\b\d\b|[Zz]ero")
_CODE_BLOCKS = pattern(rf"(?i){_CODE} {_BLOCKS}")
_LABEL = pattern(rf"(?i)(?:exit )?(?:code )?{_CODE}$")
_OPENS_WITH_BLOCKS = pattern(rf"(?i)(?:\S+(?: \S+)?(?::| [—–-]) )?{_BLOCKS}")
# The worktree events fail on any code but 0, and a commit hook is git's.
_OTHER_RULES = pattern(r"(?i)worktree|pre-(?:commit|push)|\bCI\b")
_NEARBY = pattern(r"exit|non-?zero|can(?:not|'t| not)? (?:be )?(?:block|prevent|cancel)|non-?blocking")

_HOOK_THEN = r"\b(?P<event>[A-Z]\w+)(?: hooks?| event)?(?: \w+ly)? "
_CANNOT_BLOCK = pattern(
    rf"{_HOOK_THEN}(?:(?:(?:is|are) \w+ and )?(?:cannot|can't|can not|can never) (?:block|be blocked|prevent)"
    r"(?: anything| compaction| (?:the|a) (?:prompt|action|tool call))?(?:[.;,:)]|$| and| or| [—–-])"
    r"|(?<!hook )(?:is|are) non-?blocking)"  # "the Stop hook is non-blocking" describes one script
)
_CAN_BLOCK = pattern(
    rf"{_HOOK_THEN}(?:can|may|lets you) (?:block|prevent|veto|cancel|abort)\b"
    r"(?![^.;]*(?:second|slow|until|while|long))"
    r"(?=$|[.,;:]| (?:by|with|it)\b| (?:\w+ ){0,2}?(?:session|start|tool|action|edit|command|subagent|"
    r"notification|compaction|change|exit|execution|[Cc]laude))(?P<what>[^.;]*)"
)
_COLUMN = pattern(r"(?i)(?:can (?:it )?block|blockable)\??$")
_IN_ADVANCE = pattern(r"(?i)\bfrom (?:running|executing)|\bbefore\b|\btool call\b")


def about_blocking(document: Document) -> list[Passage]:
    if "hook" not in document.lowered and "tooluse" not in document.lowered:
        return []
    scanned = scan(document)
    passages = scanned.sentences(
        ("block", "prevent", "denie", "reject", "cancel", "stops the", "to stop", "to deny"),
        _NEARBY,
        reach=90,
    )
    return passages + [
        cell for header in passages if _COLUMN.match(header.text) for cell in scanned.below(header)
    ]


@rule(
    "prose-wrong-exit-code",
    "error",
    on=about_blocking,
    bad={"README.md": "In a Claude Code hook, exit code 1 blocks the tool call.\n"},
    good={"README.md": "In a Claude Code hook, exit code 2 blocks the tool call.\n"},
)
def wrong_exit_code(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that a hook blocks with an exit code that does not block.

    Any other failing code is a non-blocking error, so a guard written from this text lets the action through.
    """
    key = _EXIT_CODE
    actual, code = str(facts.value(key, "")), _code_said_to_block(passage)
    is_right = code in ("0", actual) or (not code.isdecimal() and actual in passage.bare)
    if not actual or not code or is_right or context.is_negated(passage) or not context.is_current(passage):
        return
    is_of_hooks = any(map(is_distinctive, nearest_events(passage))) or (
        "hook" in context.topics(passage)
        and (nearest_events(passage) or context.is_under_claude_code(passage))
    )
    if is_of_hooks and not any(map(_OTHER_RULES.search, passage.near)):
        message = f"only exit code {actual} blocks; after any other, Claude Code reports an error and goes on"
        # A repository's own runner may turn other codes into the blocking one.
        is_of_an_event = nearest_events(passage) or (context.is_about_it(passage) and not passage.is_code)
        severity: Severity = "error" if is_of_an_event and not context.is_own(passage) else "warning"
        yield Problem(passage.span(code), message, f"write exit code {actual}", key, severity=severity)


def _code_said_to_block(passage: Passage) -> str:
    for form in _EXIT_BLOCKS if _HAS_A_CODE.search(passage.bare) else ():
        if found := form.search(passage.bare):
            return found["code"]
    if "exit" in passage.column.lower() and (found := _CODE_BLOCKS.match(passage.bare)):
        return found["code"]
    if _OPENS_WITH_BLOCKS.match(passage.bare) and any("exit" in text.lower() for text in passage.near):
        label = _LABEL.match(next(iter(passage.cells or passage.keys), "").replace("`", ""))
        return label["code"] if label else ""
    return ""


@rule(
    "prose-wrong-blocking",
    "error",
    on=about_blocking,
    bad={"README.md": "In Claude Code, a `PreToolUse` hook cannot block.\n"},
    good={"README.md": "In Claude Code, a `Notification` hook cannot block.\n"},
)
@context.if_general
def wrong_blocking(passage: Passage, facts: Facts) -> Iterator[Problem]:
    """The text says that hooks on an event can block when they cannot, or the reverse."""
    for event, can in _said_to_block(passage, facts):
        key = f"hooks.event.{event}.can_block"
        if (
            facts.value(key) is (not can)
            and not context.is_own(passage)
            and "async" not in " ".join(passage.near).lower()
        ):
            truth = "cannot block" if can else "can block"
            severity: Severity = "error" if context.is_about_it(passage) else "warning"
            message = f"a `{event}` hook {truth}"
            yield Problem(passage.span(), message, f"say that it {truth}", key, severity=severity)


def _said_to_block(passage: Passage, facts: Facts) -> Iterator[tuple[str, bool]]:
    answer = passage.bare.lower().strip("✅❌ ")
    labels = [cell.strip("`") for cell in passage.cells[:2]] if _COLUMN.match(passage.column) else []
    for event in facts.names(EVENTS.key).intersection(labels):
        if answer == "no" or (answer == "yes" and not _has_a_say(event, facts)):
            yield event, answer == "yes"
    for found in _CANNOT_BLOCK.finditer(passage.bare):
        yield found["event"], False
    for found in _CAN_BLOCK.finditer(passage.bare):
        event = found["event"]
        if not _has_a_say(event, facts) or (event.startswith("Post") and _IN_ADVANCE.search(found["what"])):
            yield event, True
    events, code = events_in(passage.bare, facts), _code_said_to_block(passage)
    is_plain = len(events) == 1 and code.isdecimal() and not context.is_negated(passage)
    if is_plain and code == str(facts.value(_EXIT_CODE)) and not _has_a_say(events[0], facts):
        yield events[0], True


def _has_a_say(event: str, facts: Facts) -> bool:
    """Tool events answer with a `decision`, which writers fairly call blocking, whatever exit codes do."""
    return "tool_name" in facts.names(f"hooks.event.{event}.input_fields")
