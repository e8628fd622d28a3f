"""Settings that do nothing because another one in the same file wins."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import project
from verifier.rules.settings.recognise import Settings, settings_in
from verifier.text import listed

# A list whose entries lose to the same entry in another.
_OVERRULED_BY = {
    "enabledMcpjsonServers": "disabledMcpjsonServers",
    "allowedMcpServers": "deniedMcpServers",
    "sandbox.network.allowedDomains": "sandbox.network.deniedDomains",
}
_MODE_SWITCHES = (
    ("bypassPermissions", "permissions.disableBypassPermissionsMode"),
    ("auto", "permissions.disableAutoMode"),
    ("auto", "disableAutoMode"),
)
_NEED_HOOKS = ("hooks", "statusLine", "fileSuggestion")
_OVERRIDING_VARIABLES = {"model": "ANTHROPIC_MODEL", "effortLevel": "CLAUDE_CODE_EFFORT_LEVEL"}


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
    for key, cause in _switches(settings):
        if node := settings.get(key):
            message = f"`{key}` has no effect while {cause}"
            yield Problem(node.name_span, message, "change one of the two", f"settings.{key}.type")


def _switches(settings: Settings) -> Iterator[tuple[str, str]]:
    """The keys that would do nothing in these settings, each with the cause."""

    def value(key: str) -> object:
        node = settings.get(key)
        return node.plain() if node else None

    for mode, switch in _MODE_SWITCHES:
        if value("permissions.defaultMode") == mode and value(switch) == "disable":
            yield "permissions.defaultMode", f"`{switch}` is set"
            break
    # Lists merge across files, but for a managed file this one is read from that file alone.
    is_policy = settings.scope == "managed" and settings.is_loaded
    if is_policy and value("enforceAvailableModels") is True and not value("availableModels"):
        yield "enforceAvailableModels", "`availableModels` is empty"
    if value("editorMode") == "normal":
        yield "vimInsertModeRemaps", "`editorMode` is not `vim`"
    if value("sandbox.filesystem.disabled") is True and settings.scope in ("user", "managed"):
        yield "sandbox.filesystem.denyRead", "`sandbox.filesystem.disabled` is on"
