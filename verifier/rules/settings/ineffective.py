"""Settings that are valid and do nothing: for the form of their value, or because another one wins."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, known_entries, project
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.text import listed, pattern, shortened

_ABSOLUTE = pattern(r"[/\\]|[A-Za-z]:[/\\]")
# A list whose entries lose to the same entry in another.
_OVERRULED_BY = {
    "enabledMcpjsonServers": "disabledMcpjsonServers",
    "allowedMcpServers": "deniedMcpServers",
    "sandbox.network.allowedDomains": "sandbox.network.deniedDomains",
}
_NEED_HOOKS = ("hooks", "statusLine", "fileSuggestion")
_OVERRIDING_VARIABLES = {"model": "ANTHROPIC_MODEL", "effortLevel": "CLAUDE_CODE_EFFORT_LEVEL"}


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
    absolute paths, and a plugin is named together with its marketplace. Anything else is passed over.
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
    "setting-overruled",
    "warning",
    on=settings_in,
    bad=project(enabledMcpjsonServers=["wiki"], disabledMcpjsonServers=["wiki"]),
    good=project(disabledMcpjsonServers=["wiki"]),
)
def overruled(settings: Settings, facts: Facts) -> Iterator[Problem]:
    """A setting does nothing, because of another in the same file.

    A deny list wins over an allow list, a variable under `env` over its setting, and a key over its alias.
    """
    for weaker, stronger in _OVERRULED_BY.items():
        denied = {repr(item.plain()) for item in settings.items(stronger)}
        for item in settings.items(weaker) if denied else ():
            if repr(item.plain()) in denied:
                message = f"this is also in `{stronger}`, which wins"
                yield Problem(item, message, "remove it from one of the lists", f"settings.{stronger}.type")
    for alias, key in facts.value("settings.aliases", {}).items():
        if "." not in alias and (node := settings.get(alias)) and settings.get(key):
            message = f"`{alias}` is ignored where `{key}`, its other name, is set too"
            yield Problem(node.name_span, message, f"merge it into `{key}`", "settings-alias-ignored")
    yield from _overridden_by_variable(settings)
    yield from _switched_off(settings)
    switch = settings.get("disableAllHooks")
    if switch and switch.value is True and settings.is_loaded:
        silenced = [key for key in _NEED_HOOKS if (node := settings.get(key)) and node.members]
        if silenced:
            message = f"`disableAllHooks` switches off this file's {listed(silenced)}"
            help = "remove it, unless it is set on purpose"
            yield Problem(switch.name_span, message, help, "settings-hooks-disabled", severity="note")


def _overridden_by_variable(settings: Settings) -> Iterator[Problem]:
    for key, variable in _OVERRIDING_VARIABLES.items():
        own, other = settings.get(key), settings.get(f"env.{variable}")
        if own and other and own.string and other.string and own.string != other.string:
            message = f"`{variable}` under `env` takes precedence, so `{key}` has no effect"
            yield Problem(own.name_span, message, "keep one of the two", "env-wins-over-setting")


def _switched_off(settings: Settings) -> Iterator[Problem]:
    def value(key: str) -> object:
        node = settings.get(key)
        return node.plain() if node else None

    bypass_is_disabled = value("permissions.disableBypassPermissionsMode") == "disable"
    auto_is_disabled = "disable" in (value("disableAutoMode"), value("permissions.disableAutoMode"))
    mode = value("permissions.defaultMode")
    # Lists merge across files, but for a managed file this one is read from that file alone.
    lacks_models = settings.scope == "managed" and settings.is_loaded and not value("availableModels")
    causes = {
        "permissions.defaultMode": (
            mode == "bypassPermissions" and bypass_is_disabled and "that mode is disabled"
        )
        or (mode == "auto" and auto_is_disabled and "that mode is disabled"),
        "enforceAvailableModels": value("enforceAvailableModels") is True
        and lacks_models
        and "`availableModels` is empty",
        "vimInsertModeRemaps": value("editorMode") == "normal" and "`editorMode` is not `vim`",
        "sandbox.filesystem.denyRead": value("sandbox.filesystem.disabled") is True
        and settings.scope in ("user", "managed")
        and "`sandbox.filesystem.disabled` is on",
    }
    for key, cause in causes.items():
        if cause and (node := settings.get(key)):
            message = f"`{key}` has no effect while {cause}"
            yield Problem(node.name_span, message, "change one of the two", f"settings.{key}.type")
