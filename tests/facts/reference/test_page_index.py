import pytest

from tests.corpus import site_of
from verifier.facts.page_index import index_pages


def anchors(text, **others):
    return index_pages(site_of({"guide": text, **others}))["guide"].anchors


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("## Set `box.lid` (beta)", "set-box-lid-beta"),
        ("## What's next?", "what\u2019s-next"),
        ("## What's next?", "whats-next"),
        ("## Ask with /btw", "ask-with-/btw"),
        ("## Input\n\n## Input", "input-2"),
        ('<h3 id="my-own">\n  Title\n</h3>', "my-own"),
        ('<span id="old-name" />', "old-name"),
        ("> [tab] On Linux\n>\n> ### Inside", "inside"),
        ('<Accordion title="More detail">', "more-detail"),
        ("See [above](#custom%2Fid).", "custom/id"),
    ],
)
def test_live_anchors(text, live):
    assert live in anchors(text)


def test_a_comment_in_a_fence_is_no_heading():
    assert anchors("````md\n```sh\n# one\n```\n# two\n````\n\n## Three") == ["three"]


def test_what_another_page_links_to_is_live():
    other = (
        "[a](/docs/en/guide#one) [b](https://code.claude.com/docs/en/guide.md#two) [c](/docs/en/else#three)"
    )
    assert anchors("", other=other) == ["one", "two"]
