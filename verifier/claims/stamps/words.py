"""The words that make a date or a version a stamp."""

from verifier.repo.exempt import OTHER_AGENTS
from verifier.text import pattern

_CHECKED = (
    "verified|checked|confirmed|tested|validated|reviewed|audited|reproduced|observed|measured|captured"
    "|probed|synced|synchroni[sz]ed|reconciled|compared|went +(?:through|over)"
)
_CHECK = r"last (?:verification|check|review|audit|sync|test)|verification date"
_CITED = "accessed|fetched|retrieved|consulted|viewed|visited|scraped|taken|(?<=\\()read"
_CURRENT = r"(?:current|accurate|up.to.date|in sync) +(?:for|with|through|to|at|on)"
_BASIS = r"(?:written|built) +(?:for|against)|pinned +against|reflects|known (?:to work|good)"

CUE = pattern(
    rf"(?i)(?:\b|(?<=last))(?:(?P<checked>(?:re-?)?(?:{_CHECKED})|{_CHECK})"
    rf"|(?P<cited>{_CITED})|(?P<as_of>as[ -]+(?:of|at))"
    rf"|(?P<current>{_CURRENT}|{_BASIS})|(?P<updated>last +updated|updated(?! at)|revised|refreshed)"
    r"|(?P<source>(?:docs|documentation)(?= *[(,] *(?:20|[a-z]{3,9} +20))))\b"
)

PRODUCT = (
    r"(?:(?<![\w/-])(?<!\w\.)(?i:claude[\s-]{0,4}(?:code|cli))(?![\w/]|-[a-z])"
    r"|\bCC\b|@anthropic-ai/claude-code)"
)
NAMES_PRODUCT = pattern(PRODUCT)
DOCS_WORD = r"(?:docs?|documentation|reference|change ?log|release notes|manual)"
NAMES_DOCS = pattern(
    r"code\.claude\.com|docs\.(?:claude|anthropic)\.com/[\w/]{0,20}claude-code|anthropics/claude-code\b(?!-)"
    rf"|{PRODUCT}(?:['’]s)?(?:\s+[\w-]+){{0,2}}?\s+(?i:{DOCS_WORD})\b"
    rf"|(?i:{DOCS_WORD})\s+(?:for|of)\s+{PRODUCT}"
)
OTHER_PRODUCT = pattern(
    rf"(?i)\b(?:{OTHER_AGENTS}|aider|openai|chatgpt|claude\.ai|claude (?:desktop|api|opus|sonnet|haiku)"
    r"|claude-(?:opus|sonnet|haiku|fable)|messages api)\b"
)


def words_before(text: str, index: int) -> str:
    """The last few, with single spaces."""
    return " ".join(text[max(index - 100, 0) : index].split())
