"""The site's MDX as plain Markdown. Parsers silently lose the tables inside raw components."""

from textwrap import dedent

from verifier.text import pattern

_EXPORT = pattern(r"(?ms)^export const [^\n]*[{(\[]\n.*?^[})\]]+;?$")
_COMPONENT = pattern(r"(?ms)^( *)<([A-Z]\w*)\b([^\n]*?)(?<!/)>\n(.*?)^\1</\2>$")
_ATTRIBUTE = pattern(r'(\w+)="([^"]*)"')
_HTML_HEADING = pattern(r'<h(\d) id="([^"]*)">\s*(.*?)\s*</h\1>')
# To Markdown, a script that closes itself is HTML that runs to the end of the page.
_EMPTY_TAG = pattern(r'<(?:(?:span|a) id="[^"]{0,200}" ?|script [^<>\n]{0,300})/>')
# The spaces that align a table's columns, matched once from their start.
_PADDING = pattern(r"   (?<!    ) *\|")


def to_markdown(text: str) -> str:
    """Components become what the site's newer format has in their place, so both read alike."""
    text = _PADDING.sub(" |", _EMPTY_TAG.sub("", _EXPORT.sub("", text)))
    text = _HTML_HEADING.sub(lambda found: f"{'#' * int(found[1])} {found[3]} {{#{found[2]}}}", text)
    return _unwrapped(text)


def _unwrapped(text: str) -> str:
    parts, position = [], 0
    for component in _COMPONENT.finditer(text):
        indent, _, attributes, body = component.groups()
        named = dict(_ATTRIBUTE.findall(attributes))
        label = named.get("label") or named.get("title")
        opening = [f"**{label}**", "", named.get("description", ""), ""] if label else []
        lines = ["", *opening, *_unwrapped(dedent(body)).split("\n")]
        parts += [text[position : component.start()], "\n".join(indent + line for line in lines)]
        position = component.end()
    return "".join([*parts, text[position:]])
