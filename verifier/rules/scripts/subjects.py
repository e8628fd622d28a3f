"""Every hook script that a document runs, shows or is."""

from collections.abc import Iterator

from verifier.markdown import Block
from verifier.repo.document import Document
from verifier.repo.exempt import calls_it_wrong, is_test, labelled_wrong
from verifier.repo.plugins import plugins_around
from verifier.repo.source import Span
from verifier.rules.scripts import may_run_script, may_show_script
from verifier.rules.scripts.configured import (
    commands,
    configured_hooks,
    hook_in_file,
    uses_nearby,
    with_dispatched,
)
from verifier.rules.scripts.hook import OTHER_AGENT, Hook
from verifier.rules.scripts.model import Language, Script, Write
from verifier.rules.scripts.programs import language_of
from verifier.rules.scripts.reading import read_script
from verifier.rules.scripts.trace import Wiring
from verifier.text import pattern

_FENCES: dict[str, str] = {"shell": "sh", "python": "py", "python3": "py", "javascript": "js", "node": "js"}
_HEADER = pattern(r'(?:\s*+(?:(?:#|//)[^\n]*+|"""[\s\S]*?"""|/\*[\s\S]*?\*/|.use strict.;?|set -[^\n]*+))*+')
_WORD = pattern(r"[A-Z][A-Za-z]+")
_SEPARATOR = pattern(r"[-_]")
_COMMENT = pattern(r"(?m)(?:^|[ \t])(?:#|//) ?([^\n]{1,200})")
_MANAGES_HOOKS = pattern(
    r"(?i)install|set.?up|regist|configur|generat|simulat|migrat|\badds?\b|\bhooks\b(?![/.])|usage"
)
_ONLY_HOOKS_READ = ("tool_input", "hook_event_name", "stop_hook_active", "tool_response")
_ONLY_HOOKS_PRINT = ("hookSpecificOutput", "permissionDecision", "terminalSequence")


def hooks(document: Document) -> list[Hook]:
    found = list(configured_hooks(document)) if document.derived(may_run_script) else []
    if document.derived(may_show_script):
        found += _in_fences(document) if document.is_markdown else _standalone(document)
    return found


def _standalone(document: Document) -> Iterator[Hook]:
    language = language_of(document.path, document.text)
    if language is None or is_test(document.path):
        return
    if uses := uses_nearby(document, document.path):
        yield from hook_in_file(document, document.source, uses)
    elif _is_ours(document, f"{document.path} {_header(document.text)}"):
        yield from _judged_by_content(document, language, Span(0, len(document.text)), "")


def _in_fences(document: Document) -> Iterator[Hook]:
    blocks = document.blocks
    for before, block, after in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        if block.kind != "code" or not _may_be_hook(block.text):
            continue
        introduction = " ".join(b.text[-300:] for b in (block.heading, before) if b and b.kind != "code")
        context = f"{document.path} {introduction} {_header(block.text)}"
        if not _is_ours(document, context) or labelled_wrong(block, before, after) or _shows_mistake(block):
            continue
        if language := language_of(_FENCES.get(block.language, block.language), block.text):
            yield from _judged_by_content(document, language, Span(block.start, block.end), introduction)
        elif '"hookSpecificOutput"' in block.text:
            yield from _shown_output(document, block)


def _may_be_hook(text: str) -> bool:
    if any(word in text for word in (*_ONLY_HOOKS_READ, *_ONLY_HOOKS_PRINT)):
        return True
    return "hook" in _header(text).lower() or text.lstrip().startswith("#!")


def _shows_mistake(block: Block) -> bool:
    return any(map(calls_it_wrong, _COMMENT.findall(block.text)))


def _header(text: str) -> str:
    opening = _HEADER.match(text[:3000])
    return opening[0] if opening else ""


def _is_ours(document: Document, context: str) -> bool:
    """Other agents copied the event names and the fields."""
    if OTHER_AGENT.search(context := context.lower()):
        return "claude" in context
    if "claude" in document.lowered or "claude" in document.path.lower():
        return True
    in_plugin = plugins_around(document.path.rpartition("/")[0], document.tree)
    return bool(in_plugin) or not OTHER_AGENT.search(document.lowered)


def _judged_by_content(
    document: Document, language: Language, span: Span, introduction: str
) -> Iterator[Hook]:
    text = document.text[span.start : span.end]
    header, facts = _header(text), document.facts
    told = _configured_events(document, f"{introduction} {header}") or _own_events(header, document)
    if not told and not any(word in text for word in (*_ONLY_HOOKS_READ, *_ONLY_HOOKS_PRINT)):
        return
    script = read_script(language, text, span.start, Wiring())
    is_whole = not document.is_markdown or text.lstrip().startswith("#!")
    is_told_of = told and not _MANAGES_HOOKS.search(f"{document.path.rpartition('/')[2]} {header}")
    if _acts_as_hook(script) or (is_told_of and (script.takes_input or text.lstrip().startswith("#!"))):
        # The prose around a script may be about another event than the one that it answers to.
        events = told or tuple(sorted({*_events_in(introduction, document), *_answered(script, document)}))
        yield Hook(
            document=document,
            source=document.source,
            span=span,
            script=script,
            events=with_dispatched(events, script, text, facts),
            is_whole=is_whole,
        )


def _configured_events(document: Document, words: str) -> tuple[str, ...]:
    """The events that the same page gives to a script whose file name is among `words`."""
    shown = document.derived(commands) if document.is_markdown and document.derived(may_run_script) else []
    named = (each for each in shown if any(run.path.rpartition("/")[2] in words for run in each.script.runs))
    events = {command.handler.event or "" for command in named}
    return tuple(sorted(events)) if events <= document.facts.names("hooks.events") else ()


def _own_events(header: str, document: Document) -> tuple[str, ...]:
    """A header may mention another event, and give its own only as `post-tool-use` or in the file's name."""
    named = _events_in(header, document)
    spelled = _SEPARATOR.sub("", f"{document.path.rpartition('/')[2]} {header}".lower()) if named else ""
    events = (each for each in document.facts.names("hooks.events") if not each.istitle())
    return tuple(sorted({*named, *(each for each in events if each.lower() in spelled)}))


def _events_in(words: str, document: Document) -> tuple[str, ...]:
    """`Stop` and `Setup` are also plain words, so they count only next to `hook` or in backticks."""
    lowered = words.lower()
    named = document.facts.names("hooks.events").intersection(
        _WORD.findall(words) if "hook" in lowered else ()
    )
    forms = ("{} hook", "`{}`", '"{}"', "event: {}", "hook: {}", "({})")
    sure = (e for e in named if not e.istitle() or any(form.format(e.lower()) in lowered for form in forms))
    return tuple(sorted(named)) if any(sure) else ()


def _acts_as_hook(script: Script) -> bool:
    printed = (write.value for write in script.writes if isinstance(write.value, dict))
    return any(read.path[0] in _ONLY_HOOKS_READ for read in script.reads) or any(
        name in value for value in printed for name in _ONLY_HOOKS_PRINT
    )


def _answered(script: Script, document: Document) -> Iterator[str]:
    for write in script.writes:
        specific = write.value.get("hookSpecificOutput") if isinstance(write.value, dict) else None
        event = specific.get("hookEventName") if isinstance(specific, dict) else None
        if isinstance(event, str) and event in document.facts.names("hooks.events"):
            yield event


def _shown_output(document: Document, block: Block) -> Iterator[Hook]:
    """A JSON example of what a hook prints."""
    for snippet in (each for each in document.snippets if each.block is block):
        root = snippet.root
        if root and root.get("hookSpecificOutput") and not snippet.parsed.flaws:
            span = Span(max(root.start, block.start), min(root.end, block.end))
            script = Script(writes=[Write("stdout", root.plain(), span)])
            events = tuple(_answered(script, document))
            yield Hook(
                document=document,
                source=document.source,
                span=span,
                script=script,
                events=events,
                is_whole=False,
            )
