"""Fetch the docs site, and read its Markdown and HTML into pages."""
