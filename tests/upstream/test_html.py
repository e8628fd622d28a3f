import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fake_site import FakeSite
from verifier.refresh import refresh
from verifier.upstream.html import to_markdown
from verifier.upstream.pages import Page


def rendered(content, title="Tools"):
    return f'<!doctype html><html><h1 id="page-title">{title}</h1><div id="content">{content}</div></html>'


def test_a_rendered_page_becomes_markdown():
    html = rendered("""
        <h2><div><a aria-label="Navigate to header" href="#use">\u200b</a></div><span>Use</span></h2>
        <span data-as="p">It’s <strong>quick</strong>, 2 * 3<!-- -->; see <a href="/en/x">this</a>.</span>
        <ul><li><code>a</code>: one<ul><li>inner</li></ul></li></ul>
        <div><button>Copy</button><pre language="sh"><code>echo `date`\n</code></pre></div>
        <table><tr><th>Key</th></tr><tr><td><code>a|b</code></td></tr></table><script>run()</script>
    """)
    assert to_markdown(html).split("\n\n") == [
        "# Tools",
        "## Use",
        "It's **quick**, 2 \\* 3; see [this](/en/x).",
        "* `a`: one",
        "  * inner",
        "```sh\necho `date`\n```",
        "| Key |\n| - |\n| `a\\|b` |\n",
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<html><h1>Error 500</h1></html>",
        rendered(""),
        rendered("<p>Cut</p>")[:-7],
        rendered("<div>" * 5000 + "x"),
    ],
    ids=["error", "shell", "cut", "nested"],
)
def test_other_html_gives_nothing(html):
    assert to_markdown(html) == ""


TAGS = ["table", "tr", "td", "ul", "li", "pre", "code", "h2", "a", "div", "svg", "button"]


@given(
    st.lists(st.sampled_from([*(f"<{end}{tag}>" for tag in TAGS for end in ("", "/")), "`", "|", "x", "<!["]))
)
def test_any_markup_converts(parts):
    markdown = to_markdown(rendered("".join(parts)))
    assert not markdown or Page("", "", markdown).blocks[0].text == "Tools"


def test_a_page_with_no_markdown_is_read_from_its_html():
    with FakeSite().mocked() as site:
        refresh()
        rows = "".join(f"<tr><td><code>{name}</code></td><td>Built in</td></tr>" for name in site.tools)
        html = httpx.Response(200, html=rendered(f"<table><tr><th>Tool</th><th>Use</th></tr>{rows}</table>"))
        site.responses["tools-reference"] = iter([httpx.Response(404), html]).__next__
        result = refresh()
    assert (result.problems, result.changes, site.hits["en/tools-reference"]) == ([], [], 1)


def test_a_script_that_closes_itself_does_not_swallow_the_page():
    blocks = Page("", "", '# A\n\n<script src="/a.js" defer />\n\n## B\n').blocks
    assert [block.text for block in blocks] == ["A", "B"]
