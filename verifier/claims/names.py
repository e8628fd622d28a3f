"""The names in a text, by which a section of a user's file is matched with the changelog."""

from verifier import markdown
from verifier.text import pattern

TOPIC = "#"  # marks a plain word of a heading, which says less than a name
MODEL_FAMILY = "(?:Opus|Sonnet|Haiku|Fable)"

_IN_CODE = pattern(r"--[a-z][\w-]+|(?<![\w./~*])/[a-z][\w-]+(?![\w/.])|[A-Za-z_][\w-]*+(?:\.[A-Za-z]\w*+)*+")
_IN_PROSE = pattern(
    r"(?<![\w/.-])(?:--[a-z][\w-]+|/[a-z][\w-]+(?![\w/.])|[A-Za-z][a-z]++[A-Z]\w*|[A-Za-z]++_\w+"
    rf"|{MODEL_FAMILY} \d(?:\.\d)?|(?<=\")[a-z]\w+(?=\":))"
)
_WORD = pattern(r"[a-z]{3,}")
_EVERYWHERE = frozenset({
    "claude", "code", "true", "false", "null", "json", "GitHub", "macOS", "JavaScript", "TypeScript", "the",
    "and", "for", "with", "from", "how", "what", "when", "your", "use", "using", "note", "guide", "reference",
    "example", "overview", "new", "not", "all",
})  # fmt: skip


def names_in(text: str) -> list[str]:
    """In order, each once. A dotted key also gives its last part."""
    in_code = [name for span in markdown.code_spans(text) for name in _IN_CODE.findall(span)]
    last_parts = [name.rpartition(".")[2] for name in in_code if "." in name and not name.islower()]
    found = dict.fromkeys([*in_code, *last_parts, *_IN_PROSE.findall(text)])
    return [
        name
        for name in found
        if 1 < len(name) < 80 and name not in _EVERYWHERE and not name.endswith(".json")
    ]


def topics_in(text: str) -> list[str]:
    words = dict.fromkeys(word.removesuffix("s") for word in _WORD.findall(text.lower()))
    return [TOPIC + word for word in words if word not in _EVERYWHERE]
