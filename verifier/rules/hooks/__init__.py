"""Rules on hook config: its shape, events, matchers and handlers."""

from verifier.repo.document import Document
from verifier.rules.rule import Gate


def may_hold_hooks(document: Document) -> bool:
    text = document.text
    if document.is_json and '"command"' in text:
        return True  # a handler may stand right under an event that stands outside `hooks`
    return '"hooks"' in text or '"matcher"' in text or "hooks:" in text or 'ToolUse"' in text


_MODULES = ("shape", "fields", "behaviour", "placeholders", "matchers", "conditions", "mcp_names", "target")
GATES: list[Gate] = [(may_hold_hooks, _MODULES)]
