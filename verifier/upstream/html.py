"""A rendered page of the docs as Markdown, so that each extractor exists once."""


def to_markdown(html: str) -> str:
    return ""
