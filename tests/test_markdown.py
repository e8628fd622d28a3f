from hypothesis import given
from hypothesis import strategies as st

from verifier import markdown

PIECES = [
    "# ",
    "## ",
    "> ",
    "- ",
    "1. ",
    "  ",
    "\n",
    "\n\n",
    "```",
    "|",
    "|-|-|\n",
    "`a`",
    "é🙂",
    "<!--",
    "-->",
    "x",
    "\t",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_block_text_lines_up_with_the_source(text):
    for block in markdown.parse(text):
        assert block.end <= len(text)
        assert all(shown in (text[block.start + i], " ") for i, shown in enumerate(block.text))
        for cell in (cell for row in block.rows for cell in row):
            assert text[cell.start : cell.start + len(cell.text)] == cell.text


def test_blocks_know_their_kind_depth_and_heading():
    blocks = markdown.parse("# A\n\n## B\n\n- one\n  - two\n\n## C\n\n> quoted\n> text\n")
    assert [(b.kind, b.text, b.depth, b.heading and b.heading.text) for b in blocks] == [
        ("heading", "A", 1, None),
        ("heading", "B", 2, "A"),
        ("item", "one", 1, "B"),
        ("item", "two", 2, "B"),
        ("heading", "C", 2, "A"),
        ("paragraph", "quoted\n  text", 0, "C"),
    ]


def test_plain_text_drops_markup_but_not_inside_code():
    assert markdown.plain("**Use** [`a*b*`](x) or\n*this*\\_") == "Use `a*b*` or this_"
