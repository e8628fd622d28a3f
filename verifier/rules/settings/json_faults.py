"""Faults of the JSON itself, in every JSON file that Claude Code loads."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Evidence, Fix, Severity
from verifier.repo.document import Document
from verifier.repo.nodes import Flaw
from verifier.repo.source import Edit, Span
from verifier.rules.observed import SEEN, Fault, consequence, is_comment_key, lost_on
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.recognise import settings_in
from verifier.text import counted, pattern, shortened

_TEMPLATE_SYNTAX = pattern(r"\{\{|\{%|<%")
_RUNS_OR_ALLOWS = pattern(
    r'"(?:hooks|command|env|defaultMode|additionalDirectories|sandbox|agent|(?:allow|enable|auto|skip)\w*'
    r'|\w{1,40}(?:Helper|Refresh|Export|Wrapper|Marketplaces))"'
)
_SETTINGS = ".claude/settings.json"
_MANIFEST = {".claude-plugin/plugin.json": '{"name": "tidy"}\n'}


def loaded_files(document: Document) -> list[Document]:
    """And the settings templates, which will be. An empty settings file is taken for one with no settings."""
    if document.role.kind == "other":
        return [document] if document.suffix == "json" and document.derived(settings_in) else []
    is_empty_settings = document.role.kind == "settings" and not document.text.strip()
    return [] if is_empty_settings else [document]


def wakes_when_loaded(document: Document) -> bool:
    """Whether a file that Claude Code rejects today would run or allow something once it is mended."""
    return document.role.kind not in ("settings", "other") or bool(_RUNS_OR_ALLOWS.search(document.text))


def _flaws(document: Document, *kinds: str) -> list[Flaw]:
    return [flaw for flaw in document.snippets[0].parsed.flaws if flaw.kind in kinds]


def _page(facts: Facts) -> str:
    """The link for a fault that no sentence of the docs describes."""
    return Evidence.of(facts.get("settings-strict-json")).url


def _loss(document: Document, fault: Fault) -> str:
    if document.role.kind == "other":
        return f"once this is used as settings, {consequence(fault, 'settings')}"
    seen = consequence(fault, document.role.kind) if document.role.scope != "managed" else ""
    return seen or "Claude Code cannot load this file"


@rule(
    "json-syntax",
    "error",
    on=loaded_files,
    bad={_SETTINGS: '{\n  "permissions": {"deny": ["Read(./.env)"]},\n}\n'},
    good={_SETTINGS: '{\n  "permissions": {"deny": ["Read(./.env)"]}\n}\n'},
)
def json_syntax(document: Document, facts: Facts) -> Iterator[Problem]:
    """A file that Claude Code loads is not strict JSON.

    Settings, plugin hooks, manifests and `.mcp.json` allow no comment and no trailing comma. One of either
    costs the whole file, its hooks and deny rules included, and a `claude -p` run shows no dialog about it.
    In a settings template this is a warning.
    """
    cited = "settings-strict-json"
    severity: Severity = "warning" if document.role.kind == "other" else "error"
    if severity == "error" and (faults := _flaws(document, "syntax", "ellipsis")):
        if not _TEMPLATE_SYNTAX.search(document.text) or not _in_template_syntax(document, faults[0]):
            cause = faults[0].detail[:1].lower() + faults[0].detail[1:] or "`...` is no value"
            message = (
                f"this is not valid JSON ({cause.removesuffix(' at')}), so nothing in the file is loaded"
            )
            yield Problem(faults[0].span, message, "mend the syntax here or just before", cited)
        return
    for flaw in _flaws(document, "trailing comma"):
        fix = Fix([Edit(flaw.span.start, flaw.span.end, "")], wakes_when_loaded(document))
        message = f"JSON allows no trailing comma: {_loss(document, 'trailing comma')}"
        yield Problem(flaw.span, message, "remove the comma", cited, severity=severity, fix=fix)
    if comments := _flaws(document, "comment"):
        which = "the comment" if len(comments) == 1 else f"all {counted(len(comments), 'comment')}"
        message = f"JSON allows no comments: {_loss(document, 'comment')}"
        # What a comment says is lost with it, so this repair is made only when asked for.
        fix = Fix([_removal(flaw.span, document.text) for flaw in comments], wakes_command=True)
        yield Problem(comments[0].span, message, f"remove {which}", cited, severity=severity, fix=fix)


def _removal(comment: Span, text: str) -> Edit:
    """With the spaces before it, and with its line if it has that to itself."""
    start = comment.start
    while text.endswith((" ", "\t"), 0, start):
        start -= 1
    is_alone = (not start or text[start - 1] == "\n") and text.startswith("\n", comment.end)
    return Edit(start, comment.end + is_alone, "")


def _in_template_syntax(document: Document, flaw: Flaw) -> bool:
    """A project template's file is loaded only after it is rendered."""
    line, _ = document.source.position(flaw.span.start)
    return bool(_TEMPLATE_SYNTAX.search(document.source.lines[line - 1]))


@rule(
    "json-byte-order-mark",
    "error",
    on=loaded_files,
    bad=_MANIFEST | {"hooks/hooks.json": '\ufeff{"hooks": {}}\n'},
    good=_MANIFEST | {"hooks/hooks.json": '{"hooks": {}}\n'},
)
def byte_order_mark(document: Document, facts: Facts) -> Iterator[Problem]:
    """A plugin's JSON file starts with a byte order mark.

    Some Windows editors and PowerShell write one. Claude Code skips it in a settings file, but drops a
    plugin's `hooks/hooks.json` that has one. For the other files it is a warning, since they were not tried.
    """
    kind = document.role.kind
    if document.source.has_bom and kind not in ("settings", "other"):
        effect = consequence("bom", kind) or f"in a plugin's hooks that loses the whole file ({SEEN})"
        yield Problem(
            Span(0, 1),
            f"the file starts with a byte order mark: {effect}",
            "save it as UTF-8 without a BOM",
            url=_page(facts),
            severity=None if lost_on("bom", kind) else "warning",
        )


@rule(
    "json-duplicate-key",
    "error",
    on=loaded_files,
    bad={_SETTINGS: '{"permissions": {"deny": ["Read(./.env)"], "deny": ["WebFetch"]}}\n'},
    good={_SETTINGS: '{"permissions": {"deny": ["Read(./.env)", "WebFetch"]}}\n'},
)
def duplicate_key(document: Document, facts: Facts) -> Iterator[Problem]:
    """An object has the same key twice, so the first value is lost.

    Claude Code keeps only the last one and says nothing. It is the usual result of pasting a second `hooks`
    or `permissions` block into a file. Where both values are equal, this is only a note.
    """
    root = document.snippets[0].root
    for node in root.walk() if root else ():
        for name, member in node.members.items():
            if member.replaces and not is_comment_key(name):
                line, _ = document.source.position(member.replaces.name_span.start)
                is_same = member.replaces.plain() == member.plain() and not member.replaces.replaces
                yield Problem(
                    member.name_span,
                    f"`{shortened(name)}` is also set on line {line}, and Claude Code keeps only this one",
                    "remove one of them" if is_same else "merge the two into one",
                    url=_page(facts),
                    severity="note" if is_same else None,
                )


@rule(
    "json-too-deep",
    "warning",
    on=loaded_files,
    bad={_SETTINGS: '{"env": ' + "[" * 101 + "]" * 101 + "}\n"},
    good={_SETTINGS: '{"env": {}}\n'},
)
def too_deep(document: Document, facts: Facts) -> Iterator[Problem]:
    """A file is nested too deeply to be checked.

    No config of Claude Code's is more than a few levels deep. Nothing in such a file was checked, so it
    is reported instead of passed.
    """
    for flaw in _flaws(document, "limit"):
        message = f"the file is {flaw.detail}, so nothing in it was checked"
        yield Problem(flaw.span, message, "remove the nesting", url=_page(facts))
