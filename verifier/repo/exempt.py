"""Text that makes no claim about today's Claude Code: other agents' files, history, copies, bad examples."""

from verifier.markdown import Block
from verifier.text import pattern

OTHER_AGENTS = "codex|cursor|gemini|copilot|windsurf|opencode|kiro|qwen|factory|cline|roo|trae|codebuddy|zed"

_OTHER_AGENTS_PATH = pattern(
    rf"(?i)(?:^|/)(?:\.(?:{OTHER_AGENTS}|vscode|devcontainer)(?:-plugin)?/|\.github/(?:hooks|agents|prompts)/"
    rf"|(?:[^/]*[-_.])?(?:{OTHER_AGENTS})(?:[-_.][^/]*)?\.jsonc?$|GEMINI\.md$)"
)
_HISTORY_PATH = pattern(r"(?i)(?:^|/)(?:change-?logs?|changes|history|release[-_]?notes|releases)(?:[./]|$)")
_SAYS_WRONG = pattern(
    r"(?i)[❌✗✘🚫]|\b(?:wrong|bad|incorrect|invalid|broken|anti-?pattern|mistake|avoid|do not do"
    r"|don'?t(?: do| use| write|:)|never (?:fires?|match(?:es)?)|does(?: not|n't) work|won't work)\b"
    r"|^\W*(?:before|old|legacy)\b[^.]{0,30}$"
)
_SAYS_RIGHT = pattern(r"(?i)[✅✓✔]|\b(?:correct|good|right|instead|fix(?:ed)?|after)\b")


def belongs_to_another_agent(path: str) -> bool:
    return bool(_OTHER_AGENTS_PATH.search(path))


def is_history(path: str) -> bool:
    return bool(_HISTORY_PATH.search(path))


def is_copied_docs(text: str) -> bool:
    return "> ## Documentation Index" in text[:2000] or " theme={null}" in text


def labelled_wrong(block: Block, before: Block | None) -> bool:
    """Whether an example is shown as what not to do. `before` is the block above it."""
    opening = block.text.lstrip().partition("\n")[0]
    labels = [
        opening if opening.startswith(("//", "#", "/*")) else "",
        block.info,
        before.text[-200:] if before and before.kind != "code" else "",
    ]
    for label in labels:
        if _SAYS_RIGHT.search(label) or _SAYS_WRONG.search(label):
            return not _SAYS_RIGHT.search(label)
    return False
