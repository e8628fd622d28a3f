"""Rules for settings, permissions, model names, and the JSON syntax of every file that is loaded."""

from collections.abc import Callable

from verifier.repo.document import Document
from verifier.rules.rule import Gate
from verifier.text import pattern

_JSON_KEY = pattern(r'"([a-z]\w*+)" ?:')
_TELLTALE_KEYS = frozenset({"allow", "ask", "deny", "permissions", "sandbox"})
_TELLTALE_TEXT = ('"CLAUDE_', '"ANTHROPIC_', "settings.json", "settings.local.json", "claude-code-settings")


def may_hold_settings(document: Document) -> bool:
    if document.is_json and document.role.kind != "other":
        return document.role.kind == "settings"
    text = document.searchable
    if '":' not in text:
        return False
    if document.path.endswith("settings.json") or any(telltale in text for telltale in _TELLTALE_TEXT):
        return True
    keys = set(_JSON_KEY.findall(document.text))
    return not keys.isdisjoint(_TELLTALE_KEYS) or not all(
        key.islower() for key in keys & document.facts.names("settings.keys")
    )


def _may_be_loaded_json(document: Document) -> bool:
    return document.is_json and (document.role.kind != "other" or document.derived(may_hold_settings))


def _may_misplace_settings(document: Document) -> bool:
    text = document.searchable
    is_named = ".claude.json" in document.path or ".claude.json" in text
    return is_named and ('"permissions"' in text or '"hooks"' in text or '"env"' in text)


def _settings_with(*words: str) -> Callable[[Document], bool]:
    return lambda document: (
        document.derived(may_hold_settings) and any(word in document.searchable for word in words)
    )


def _may_name_a_model(document: Document) -> bool:
    text, span = document.searchable, document.front_matter_span
    if span and "model:" in document.text[span.start : span.end]:
        return True
    if '"model"' in text and '"prompt"' in text and '"hooks"' in text:
        return True
    return _settings_with('"model', "Model", "_MODEL")(document)


GATES: list[Gate] = [
    (_may_be_loaded_json, ("json_faults",)),
    (_settings_with('"'), ("keys", "scopes", "values", "forms", "overruled")),
    (_settings_with("mcp__", "McpjsonServers"), ("mcp_names",)),
    (_may_misplace_settings, ("global_config",)),
    (_settings_with("Line", "Suggestion", "Helper", "Refresh", "Export"), ("commands",)),
    (_settings_with("Marketplaces"), ("marketplaces",)),
    (_settings_with('"env"'), ("env",)),
    (_settings_with('"sandbox"', '"network"', '"excludedCommands"'), ("sandbox",)),
    (
        _settings_with('"allow"', '"ask"', '"deny"'),
        tuple(f"permission_{part}" for part in ("names", "specifiers", "paths", "commands", "shadows")),
    ),
    (_may_name_a_model, ("model_names",)),
    (lambda document: document.target and document.derived(may_hold_settings), ("target",)),
    (lambda document: "jq " in document.searchable and "settings" in document.searchable, ("jq_paths",)),
]
