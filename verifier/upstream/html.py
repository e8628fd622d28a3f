"""A rendered page of the docs as Markdown, so that each extractor exists once."""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import indent

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag
from bs4.element import NavigableString, PageElement

_NOT_CONTENT = "script, style, svg, button, nav, [aria-hidden=true], a[aria-label='Navigate to header']"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "p", "div", "section", "details", "blockquote", "ul", "ol", "pre", "table"}
_EMPHASIS = {"strong": "**", "b": "**", "em": "*", "i": "*"}
# The renderer curls the quotes that the Markdown has straight.
_AS_TYPED = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "…": "...", "\u200b": ""})


def to_markdown(html: str) -> str:
    """Empty for anything but a whole page of the docs, such as an error page or an empty shell."""
    try:
        document = BeautifulSoup(html, "html.parser")
        title, content = document.select_one("h1#page-title"), document.select_one("#content")
        if not title or not content or "</html>" not in html.lower():
            return ""
        for element in content.select(_NOT_CONTENT):
            element.decompose()
        body = "\n\n".join(_blocks(content))
        return body and f"# {_line(title)}\n\n{body}\n"
    except (ParserRejectedMarkup, RecursionError):
        return ""


def _is_block(element: PageElement) -> bool:
    return isinstance(element, Tag) and (element.name in _BLOCKS or element.get("data-as") == "p")


def _blocks(parent: Tag) -> Iterator[str]:
    for are_blocks, run in groupby(parent.children, _is_block):
        if are_blocks:
            yield from (block for element in run if isinstance(element, Tag) for block in _block(element))
        elif paragraph := " ".join("".join(map(_inline, run)).split()):
            yield paragraph


def _block(element: Tag) -> Iterator[str]:
    if element.name in _HEADINGS:
        yield f"{'#' * int(element.name[1])} {_line(element)}"
    elif element.name == "pre":
        code = element.get_text().rstrip("\n")
        fence = "`" * max(_longest_ticks(code) + 1, 3)
        yield f"{fence}{element.get('language') or ''}\n{code}\n{fence}"
    elif element.name in ("ul", "ol"):
        marker = "* " if element.name == "ul" else "1. "
        for item in element.find_all("li", recursive=False):
            yield marker + indent("\n\n".join(_blocks(item)), " " * len(marker)).lstrip()
    elif element.name == "table":
        yield _table(element)
    else:
        yield from _blocks(element)


def _table(table: Tag) -> str:
    rows = [
        [_line(cell).replace("|", "\\|") for cell in row.find_all(["th", "td"], recursive=False)]
        for row in table.find_all("tr")
    ]
    rows[1:1] = [["-"] * len(header) for header in rows[:1]]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _line(element: Tag) -> str:
    return " ".join("".join(map(_inline, element.children)).split())


def _inline(element: PageElement) -> str:
    if not isinstance(element, Tag):
        is_text = type(element) is NavigableString  # comments are a subclass
        return re.sub(r"[*`<\[]", r"\\\g<0>", str(element).translate(_AS_TYPED)) if is_text else ""
    if element.name == "code":
        ticks = "`" * (_longest_ticks(code := element.get_text()) + 1)
        return f"`{code}`" if ticks == "`" else f"{ticks} {code} {ticks}"
    inner = "".join(map(_inline, element.children))
    if element.name == "a" and element.get("href"):
        return f"[{inner}]({element['href']})"
    if mark := _EMPHASIS.get(element.name):
        return f"{mark}{inner}{mark}"
    return f" {inner} " if element.name in ("br", "li") or _is_block(element) else inner


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
