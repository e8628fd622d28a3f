"""Rules on hook config: its shape, events, matchers and handlers."""

from verifier.repo.document import Document
from verifier.rules.rule import Gate


def may_hold_hooks(document: Document) -> bool:
    text = document.searchable
    if '"hooks"' in text or '"matcher"' in text or (document.is_markdown and "hooks:" in text):
        return True
    if '"command"' not in text and '"prompt"' not in text:
        return False
    # A handler may be shown alone, or stand right under an event that is outside `hooks`.
    is_shown = not document.is_json and "hook" in document.searchable_lowered
    return is_shown or any(f'"{event}"' in text for event in document.facts.names("hooks.events"))


_MODULES = (
    "shape",
    "fields",
    "behaviour",
    "http",
    "placeholders",
    "matchers",
    "conditions",
    "condition_patterns",
    "mcp_names",
    "target",
)
GATES: list[Gate] = [(may_hold_hooks, _MODULES)]
