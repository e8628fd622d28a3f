"""Text that makes no claim about today's Claude Code: other agents' files, history, copies, bad examples."""

from verifier.markdown import Block, sentences
from verifier.text import pattern

OTHER_AGENTS = "codex|cursor|gemini|copilot|windsurf|opencode|kiro|qwen|factory|cline|roo|trae|codebuddy|zed"

_OTHER_AGENTS_PATH = pattern(
    rf"(?i)(?:^|/)(?:\.(?:{OTHER_AGENTS}|vscode|devcontainer)(?:-plugin)?/|\.github/(?:hooks|agents|prompts)/"
    rf"|(?:[^/]*[-_.])?(?:{OTHER_AGENTS})(?:[-_.][^/]*)?\.jsonc?$|GEMINI\.md$)"
)
_HISTORY_PATH = pattern(r"(?i)(?:^|/)(?:change-?logs?|changes|history|release[-_]?notes|releases)(?:[./]|$)")
_TEST_PATH = pattern(
    r"(?i)(?:^|/)(?:(?:tests?|specs?|__tests__|fixtures?|testdata)/|tests?[-_.])|[._-](?:tests?|spec)\."
)
_FIXTURE_PATH = pattern(r"(?:^|/)(?:(?:tests?|__tests__)/(?:[^/]+/)?fixtures?|__fixtures__|testdata)/")
_OWN_OUTPUT = pattern(
    r'\{\s*(?:"(?:schema|format)": ?\d+,\s*)?"docs": ?\{\s*"date": ?"[\d-]+",\s*"source"'
    r"|(?:\x1b\[[\d;]+m)*Using the \w+ docs of \d|## verifier: "
    r'|\s*<!doctype html>\s*<html lang="en">\s*<head>\s*<meta name="generator" content="verifier">'
)
_CONFIG_PATH = pattern(r"[\w./-]{1,200}\.jsonc?\b")
# A short label may be one word. In a sentence, "avoid" or "invalid" is usually about something else.
_LONGEST_LABEL = 60
_WRONG_LABEL = pattern(
    r"(?i)[❌✗✘🚫⛔]|\b(?:wrong|bad|incorrect|anti-?patterns?|mistakes?|pitfalls?)\b"
    # Guides are often translated, with their examples as they were.
    r"|[错錯][误誤](?:示|的|写|寫|[做用]法|\W*$)|反例|不正确|間違|悪い例|誤った|잘못된|나쁜 예"
    r"|\b(?:incorrect[oae]|incorret[oa]|errad[oa]|falsch|mauvais|yanlış|неправильно|неверно)\b"
    r"|^\W*(?:invalid|broken|avoid|don'?t|do not|not this|before|old|legacy|deprecated)\b"
    r"(?:\W*$|\s*[:(—–*-]| (?:this|do|use|write|example|config|format|form|syntax|way)\b)"
)
_WRONG_SENTENCE = pattern(
    r"(?i)[❌✗✘🚫⛔]|\b(?:(?:is|are|was|looks?) (?:wrong|incorrect|invalid|broken)"
    r"|(?:common|the|this|my) mistake"
    r"|(?:do not|don'?t|never) (?:do|write|copy|use) (?:this|it like)"
    r"|never (?:fire[sd]?|match(?:e[sd])?|r[au]ns?)\b"
    r"|(?:does|will|did|wo)(?: not|n't) (?:work|fire|match)|looked like this|used to (?:be|write|have|look)"
    r"|(?:instead of|rather than)(?: this)?:)"
)
_RIGHT_LABEL = pattern(
    r"(?i)[✅✓✔]|\b(?:correct(?:ed)?|good|right|fix(?:ed)?|solution|instead\b(?! of))\b"
    r"|^\W*(?:after|new|do)\W*$"
)
_POINTS_BACK = pattern(r"(?i)(?:this|that|the above)\b")


def belongs_to_another_agent(path: str) -> bool:
    return bool(_OTHER_AGENTS_PATH.search(path))


def is_shown_for_another_agent(before: Block | None) -> bool:
    """Whether the words that lead to an example name files to put it in, and all are other agents'."""
    lead = sentences(before.text[-400:])[-1].text if before and before.kind != "code" else ""
    paths = _CONFIG_PATH.findall(lead) if "claude" not in lead.lower() else []
    return bool(paths) and all(map(belongs_to_another_agent, paths))


def is_test(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


def is_fixture(path: str) -> bool:
    """A test's input, which may be wrong on purpose."""
    return ("fixture" in path or "testdata" in path) and bool(_FIXTURE_PATH.search(path))


def is_history(path: str) -> bool:
    return bool(_HISTORY_PATH.search(path))


def is_copied_docs(text: str) -> bool:
    return "> ## Documentation Index" in text[:2000] or " theme={null}" in text


def is_own_output(text: str) -> bool:
    """A saved report or dashboard repeats the claims and config of other files."""
    return bool(_OWN_OUTPUT.match(text))


def calls_it_wrong(label: str) -> bool | None:
    """What a caption or comment says of its example: wrong, right, or nothing."""
    if _RIGHT_LABEL.search(label):
        return False
    is_wrong = _WRONG_SENTENCE.search(label) or (len(label) <= _LONGEST_LABEL and _WRONG_LABEL.search(label))
    return True if is_wrong else None


def labelled_wrong(block: Block, before: Block | None, after: Block | None = None) -> bool:
    """Whether the blocks around an example show it as what not to do. The nearest label wins."""
    labels = [block.info]
    if before and before.kind != "code":
        labels.append(sentences(before.text[-400:])[-1].text)
    if (
        after
        and after.kind == "paragraph"
        and _POINTS_BACK.match(after.text)
        and not after.text.endswith(":")
    ):
        labels.append(sentences(after.text[:400])[0].text)
    if block.heading:
        labels.append(block.heading.text[:200])
    return next((verdict for label in labels if (verdict := calls_it_wrong(label)) is not None), False)
