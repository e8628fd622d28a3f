"""Values of the right type, in a form that Claude Code cannot use."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, known_entries, project
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.text import pattern, shortened

_ABSOLUTE = pattern(r"[/\\]|[A-Za-z]:[/\\]")
_FOLDER_LISTS = ("permissions.additionalDirectories.*", "worktree.symlinkDirectories.*")


@rule(
    "setting-wrong-form",
    "warning",
    on=known_entries,
    bad=project(enabledPlugins={"formatter": True}),
    good=project(enabledPlugins={"formatter@team-tools": True}),
)
def wrong_form(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A path, pattern or name has the right type, in a form that Claude Code cannot use.

    Some paths must be absolute and one must stay inside the project, `claudeMdExcludes` is compared with
    absolute paths, a list of folders takes no patterns, and a plugin is named together with its marketplace.
    """
    text, cited = entry.text, entry.cited("path")
    if text and (help := _path_advice(text, facts.value(cited))):
        yield Problem(
            entry.node, f"Claude Code does not use `{shortened(text)}` for {entry.subject}", help, cited
        )
    cited = f"constraints.setting.{entry.key.removesuffix('.*')}.entries"
    form = facts.value(cited) if entry.key.endswith(".*") else None
    if form == "plugin id" and "@" not in entry.name:
        message = f"`{shortened(entry.name)}` names no marketplace, so it matches no plugin"
        yield Problem(entry.node.name_span, message, f"write `{shortened(entry.name)}@MARKETPLACE`", cited)
    if (
        form == "absolute glob"
        and text
        and not text.startswith(("*", "~", "{"))
        and not _ABSOLUTE.match(text)
    ):
        message = f"`{shortened(text)}` is compared with absolute paths, so it excludes nothing"
        yield Problem(entry.node, message, f"write `**/{shortened(text.removeprefix('./'))}`", cited)
    if entry.key in _FOLDER_LISTS and text and ("*" in text or text.startswith("$")):
        message = (
            f"`{entry.label}` takes folders, not patterns or variables, so `{shortened(text)}` names none"
        )
        yield Problem(entry.node, message, "name each folder", f"settings.{entry.label}.type")


def _path_advice(path: str, form: str | None) -> str:
    is_absolute = bool(_ABSOLUTE.match(path))
    if form == "absolute" and not is_absolute:
        return "write an absolute path"
    if form == "absolute or home" and not is_absolute and not path.startswith(("~/", "~\\")):
        return "write an absolute path, or one that starts with `~/`"
    if (
        form == "in project"
        and path.startswith(("../", "/tmp/", "~/"))
        and path.rstrip("/") != "~/.claude/plans"
    ):
        return "write a path inside the project, relative to its root"
    return ""


@rule(
    "setting-too-many",
    "warning",
    on=known_entries,
    bad=project(fallbackModel=["fable", "opus", "sonnet", "haiku"]),
    good=project(fallbackModel=["sonnet", "haiku"]),
)
def too_many(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A list has more entries than Claude Code keeps.

    It uses the first few that are distinct and allowed, and ignores the rest.
    """
    cited = entry.cited("most_items")
    distinct = list({item.string: item for item in entry.node.items}.values()) if facts.get(cited) else []
    if distinct and len(distinct) > (most := facts.value(cited)):
        message = f"Claude Code keeps at most {most} entries of {entry.subject}"
        yield Problem(distinct[most], message, "shorten the list", cited)


@rule(
    "setting-in-milliseconds",
    "warning",
    on=settings_in,
    bad=project(statusLine={"type": "command", "command": "date", "refreshInterval": 5000}),
    good=project(statusLine={"type": "command", "command": "date", "refreshInterval": 5}),
)
def in_milliseconds(settings: Settings, facts: Facts) -> Iterator[Problem]:
    """The status line's refresh interval looks like milliseconds, and is read as seconds.

    Only whole thousands are reported.
    """
    node, cited = settings.get("statusLine.refreshInterval"), "settings.statusLine.refreshInterval.type"
    if node and facts.get(cited) and type(node.value) is int and node.value > 0 and not node.value % 1000:
        message = f"`refreshInterval` is in seconds, so this is {node.value // 60:,} minutes"
        yield Problem(node, message, f"write `{node.value // 1000}`", cited)
